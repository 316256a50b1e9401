package java.lang.invoke;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.Hidden;

/** What the JDK's ways to native code call, once they are woven. */
public final class ReachtraceNatives {
    private static final int LOADING = 0;
    private static final int LOADED = 1;
    private static final int LOOKING_UP = 2;
    private static final int LOOKED_UP = 3;
    private static final int FOUND_SYMBOL = 4;
    private static final int DOWNCALL = 5;
    private static final int RESTRICTED = 6;

    /** Keeps the keys of restricted calls apart from those of the probe table. */
    private static final int RESTRICTED_ROW = -1;

    /** Functions that the agent has heard of, each within {@link #WINDOW} slots from its home. */
    private static final long[] functions = new long[4096];
    private static final int WINDOW = 8;

    private ReachtraceNatives() {}

    @Hidden
    public static void loading(Class<?> caller) {
        report(LOADING, caller, null, null, 0);
    }

    /** The outcome is the JDK's object for the library, or an exception. */
    @Hidden
    public static void loaded(Object outcome, String name) {
        report(LOADED, null, name, outcome, 0);
        // The library may lie where another did.
        for (int slot = 0; slot < functions.length; slot++) {
            functions[slot] = 0;
        }
    }

    @Hidden
    public static void lookingUp() {
        report(LOOKING_UP, null, null, null, 0);
    }

    /** The library is a string or a path, which is asked for its text only if its code is the JDK's. */
    @Hidden
    public static void lookedUp(Throwable failure, Object library) {
        if (library != null && library.getClass().getModule() == Object.class.getModule()) {
            report(LOOKED_UP, null, library.toString(), failure, 0);
        }
    }

    /** The loader cannot name a function that was chosen for the processor, as {@code strlen} is. */
    @Hidden
    public static void foundSymbol(long address, String name) {
        if (address != 0) {
            report(FOUND_SYMBOL, null, name, null, address);
            for (int slot = home(address); slot < home(address) + WINDOW; slot++) {
                functions[slot] = functions[slot] == address ? 0 : functions[slot];
            }
        }
    }

    /** Runs for each handle that is made for a function, and for each call of a function. */
    @ForceInline @Hidden
    public static void downcall(long address) {
        if (functions[home(address)] != address) {
            downcallAwayFromHome(address);
        }
    }

    @ForceInline @Hidden
    private static int home(long address) {
        return (int) (address * 0x9E3779B97F4A7C15L >>> 55) * WINDOW;
    }

    @Hidden
    private static void downcallAwayFromHome(long address) {
        int free = home(address) + WINDOW - 1;
        for (int slot = free; slot >= home(address); slot--) {
            if (functions[slot] == address) {
                return;
            }
            free = functions[slot] == 0 ? slot : free;
        }
        if (report(DOWNCALL, null, null, null, address)) {
            functions[free] = address;
        }
    }

    /** The JDK checks {@code caller} for native access. For a native method, that is its class. */
    @ForceInline @Hidden
    public static void restricted(Class<?> caller, Class<?> owner, String method, boolean isNativeMethod) {
        String name = isNativeMethod ? null : method;
        if (ReachtraceKey.find(RESTRICTED_ROW, caller, 0, name, null, null) == ReachtraceKey.UNKNOWN) {
            firstRestricted(caller, owner, name);
        }
    }

    @DontInline @Hidden
    private static void firstRestricted(Class<?> caller, Class<?> owner, String name) {
        try {
            if (observe(RESTRICTED, caller, name, owner, 0)) {
                ReachtraceKey.intern(RESTRICTED_ROW, caller, 0, name, null, null);
            }
        } catch (StackOverflowError | OutOfMemoryError exhausted) {
            // The next call is reported again.
        }
    }

    @DontInline @Hidden
    private static boolean report(int what, Class<?> caller, String name, Object detail, long address) {
        try {
            return observe(what, caller, name, detail, address);
        } catch (StackOverflowError | OutOfMemoryError exhausted) {
            return false;
        }
    }

    /** Returns whether the agent has taken note. */
    @Hidden
    private static native boolean observe(int what, Class<?> caller, String name, Object detail, long address);
}
