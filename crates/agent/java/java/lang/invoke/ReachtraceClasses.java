package java.lang.invoke;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.Hidden;

/**
 * What the classes named by {@code trace-init} and {@code trace-new} call. It runs no constructor,
 * since any class may be one of them.
 */
public final class ReachtraceClasses {
    /** The sites of which the agent has seen enough. A race can only lose a mark until its next call. */
    private static boolean[] finished = new boolean[256];

    static {
        // Binding a native method runs constructors, so it has to happen before any is woven.
        observe(-1);
    }

    private ReachtraceClasses() {}

    /** A static initialiser or a constructor begins. A site stands for one of the two in one class. */
    @ForceInline @Hidden
    public static void begin(int site) {
        boolean[] marks = finished;
        if (site >= marks.length || !marks[site]) {
            report(site);
        }
    }

    @DontInline @Hidden
    private static void report(int site) {
        try {
            if (observe(site)) {
                boolean[] marks = finished;
                if (site >= marks.length) {
                    boolean[] larger = new boolean[2 * site];
                    System.arraycopy(marks, 0, larger, 0, marks.length);
                    marks = larger;
                }
                marks[site] = true;
                finished = marks;
            }
        } catch (StackOverflowError | OutOfMemoryError exhausted) {
            // The constructor itself may need less than we do.
        }
    }

    /** Corrects the JVM's answer for serialization, which hashes it into the default version. */
    @Hidden
    public static boolean hadInitializer(boolean hasInitializer, Class<?> type) {
        return hasInitializer && !wasGivenInitializer(type);
    }

    /** Returns whether the site is finished. */
    @Hidden
    private static native boolean observe(int site);

    @Hidden
    private static native boolean wasGivenInitializer(Class<?> type);
}
