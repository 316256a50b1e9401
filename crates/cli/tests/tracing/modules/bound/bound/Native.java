package bound;

/** Its method is found by name, which needs native access. */
public class Native {
    private Native() {}

    public static native int answer();
}
