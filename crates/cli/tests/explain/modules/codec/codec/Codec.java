package codec;

public final class Codec {
    private Codec() {}

    /** A load that fails needs native access too. */
    @SuppressWarnings("restricted")
    public static boolean prepare() {
        try {
            System.loadLibrary("absent-codec");
            return true;
        } catch (UnsatisfiedLinkError absent) {
            return false;
        }
    }
}
