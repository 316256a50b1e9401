package app;

public final class Main {
    public static void main(String[] arguments) throws Exception {
        plain.Plugins.find("app.Main");
        codec.Codec.prepare();
        store.Store.open();
    }
}
