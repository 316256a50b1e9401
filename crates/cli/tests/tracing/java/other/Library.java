package other;

/** Stands for a dependency that reflects on behalf of the application. */
public class Library {
    public static void load(String name) {
        try {
            Class.forName(name);
        } catch (ClassNotFoundException absent) {
            // A failed lookup is a fact too.
        }
    }
}
