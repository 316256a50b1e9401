package java.lang.invoke;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.Hidden;

/** What the marks for coverage call. It tells the agent of each mark once. */
public final class ReachtraceMarks {
    /** Room for ten times the marks of a large application. Any beyond it are reported every time. */
    private static final boolean[] REPORTED = new boolean[1 << 18];

    private ReachtraceMarks() {}

    /** Only reads once the mark is known, so that threads do not contend for the flags. */
    @ForceInline @Hidden
    public static void hit(int mark) {
        if (mark >= REPORTED.length || !REPORTED[mark]) {
            report(mark);
        }
    }

    @DontInline @Hidden
    private static void report(int mark) {
        try {
            if (observe(mark) && mark < REPORTED.length) {
                REPORTED[mark] = true;
            }
        } catch (StackOverflowError exhausted) {
            // The program may need less stack than we do, and the next hit is reported again.
        }
    }

    @Hidden
    private static native boolean observe(int mark);
}
