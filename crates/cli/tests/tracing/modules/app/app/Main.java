package app;

/** Reaches native code only through other modules. */
public class Main {
    public static void main(String[] args) {
        foreign.Loader.load(args[0]);
        System.out.println(bound.Native.answer() + registered.Native.answer());
    }
}
