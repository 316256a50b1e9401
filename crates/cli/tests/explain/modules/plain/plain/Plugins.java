package plain;

public final class Plugins {
    private Plugins() {}

    public static Class<?> find(String name) throws ClassNotFoundException {
        return Class.forName(name);
    }
}
