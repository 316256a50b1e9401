package store;

public final class Store {
    private Store() {}

    @SuppressWarnings("restricted")
    public static void open() {
        System.loadLibrary("store");
    }
}
