package registered;

/** Its method is bound by {@code RegisterNatives}, which needs no native access. */
public class Native {
    private Native() {}

    public static native int answer();
}
