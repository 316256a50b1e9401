package app;

/** One of two paths to the same lookup. */
class Left {
    static void load(String name) {
        other.Library.load(name);
    }
}
