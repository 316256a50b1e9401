package foreign;

import java.lang.foreign.MemorySegment;

/** Calls restricted methods, and declares no native one. */
public class Loader {
    private Loader() {}

    @SuppressWarnings("restricted")
    public static void load(String library) {
        System.load(library);
        MemorySegment.NULL.reinterpret(1);
    }
}
