package app;

/** One of two paths to the same lookup. */
class Right {
    static void load(String name) {
        other.Library.load(name);
    }
}
