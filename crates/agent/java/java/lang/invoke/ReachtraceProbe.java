package java.lang.invoke;

import java.io.ObjectStreamClass;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.util.List;
import java.util.zip.ZipFile;
import jdk.internal.reflect.CallerSensitive;
import jdk.internal.reflect.Reflection;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.Hidden;
import jdk.internal.vm.annotation.IntrinsicCandidate;

/**
 * What woven methods call. It answers "seen already?" and leaves every decision to the agent.
 *
 * <p>Each public method stands for one variant of {@code probes::Operands}. It takes the woven
 * method's result (null at entry and after an exception), the operands, and a site: the row of the
 * probe table times four, plus {@link #EXIT} and {@link #AROUND}.
 *
 * <p>{@code getCallerClass} skips frames marked {@code LambdaForm.Compiled}, which only this package
 * can name. Woven methods have that mark, as do those here that lead to {@link #see}, which so learns
 * who called at no cost in compiled code. Without {@code IntrinsicCandidate} beside it, HotSpot prints
 * a warning. Methods for APIs that are slow anyway are not forced inline, which spares the JIT.
 */
public final class ReachtraceProbe {
    private static final int EXIT = 1;
    /** The row reports at entry too, so an exit matters only if the entry did. */
    private static final int AROUND = 2;

    private static final int ENTERED = 1;
    private static final int FOUND = 2;
    private static final int FAILED = 4;

    // The agent's verdicts, as in `site::Verdict`.
    private static final int AGAIN = 0;
    private static final int SEEN = 2;
    private static final int SEEN_FOR_OWNER = 3;

    private static final long ACCESS_CHECK_CACHE = ReachtraceKey.offset(AccessibleObject.class, "accessCheckCache");

    private ReachtraceProbe() {}

    /**
     * Reports a call unless the agent has asked not to hear of it again. The key is the row with
     * {@code subject} to {@code types}; {@code extra} is only passed on.
     */
    @CallerSensitive @ForceInline @Hidden
    public static void see(Object result, Object subject, int number, String name, Object detail, Class<?>[] types,
            Object extra, int site) {
        ReachtraceKey key = ReachtraceKey.find(site >> 2, subject, number, name, detail, types);
        int phase = (site & EXIT) == 0 ? ENTERED : result != null ? FOUND : FAILED;
        if ((key.phases & phase) != 0 || site % 4 == AROUND + EXIT && (key.phases & ENTERED) == 0) {
            return;
        }
        Object caller = extra instanceof ZipFile ? extra : Reflection.getCallerClass();
        if (!key.isSeenFor(caller, phase)) {
            report(site, phase, result, subject, number, name, detail, types, extra, caller);
        }
    }

    /**
     * As {@link #see} at the entry of a method that uses a member. Once that needs no more reports,
     * an object that has been made accessible gets the method's name as a mark. The mark goes
     * into the JDK's cache of access checks. The JDK checks no such object, and ignores strings there.
     */
    @CallerSensitive @ForceInline @Hidden
    public static void member(Object result, Class<?> type, int slot, AccessibleObject member, String mark, int site) {
        if (ReachtraceKey.UNSAFE.getReference(member, ACCESS_CHECK_CACHE) == mark) {
            return;
        }
        ReachtraceKey key = ReachtraceKey.find(site >> 2, type, slot, null, null, null);
        if ((key.phases & ENTERED) != 0) {
            mark(member, mark);
            return;
        }
        Object caller = Reflection.getCallerClass();
        if (caller != null && caller == key.owner) {
            mark(member, mark);
        } else if (!key.isSeenFor(caller, ENTERED)) {
            report(site, ENTERED, result, type, slot, null, null, null, member, caller);
        }
    }

    /** The first mark stays, so that threads which read and write one field do not fight over it. */
    @Hidden
    @SuppressWarnings("deprecation")
    private static void mark(AccessibleObject member, String mark) {
        if (member.isAccessible()
                && !(ReachtraceKey.UNSAFE.getReference(member, ACCESS_CHECK_CACHE) instanceof String)) {
            ReachtraceKey.UNSAFE.putReference(member, ACCESS_CHECK_CACHE, mark);
        }
    }

    @ForceInline @Hidden @LambdaForm.Compiled @IntrinsicCandidate
    public static void handle(Object result, Class<?> type, String name, MethodType signature, int site) {
        see(result, type, 0, name, null, signature == null ? null : signature.ptypes(), null, site);
    }

    @Hidden @LambdaForm.Compiled @IntrinsicCandidate
    public static void bound(Object result, Object receiver, String name, MethodType signature, int site) {
        if (receiver != null) {
            handle(result, receiver.getClass(), name, signature, site);
        }
    }

    @ForceInline @Hidden @LambdaForm.Compiled @IntrinsicCandidate
    public static void reflected(Object result, Object reflected, int site) {
        if (reflected instanceof Member member) {
            Class<?>[] types = member instanceof Executable code ? code.getParameterTypes() : null;
            see(result, member.getDeclaringClass(), 0, member.getName(), null, types, member, site);
        }
    }

    @ForceInline @Hidden @LambdaForm.Compiled @IntrinsicCandidate
    public static void resultClass(Object result, int site) {
        see(result, result.getClass(), 0, null, null, null, null, site);
    }

    @Hidden @LambdaForm.Compiled @IntrinsicCandidate
    public static void loader(Object result, Object receiver, String name, String module, int site) {
        if (receiver instanceof ClassLoader) {
            see(result, null, 0, name, module, null, null, site);
        }
    }

    @Hidden
    public static void construction(Object result, Class<?> type, Constructor<?> constructor, int site) {
        Class<?>[] types = constructor == null ? null : new Class<?>[] {constructor.getDeclaringClass()};
        see(result, type, 0, null, null, types, constructor, site);
    }

    /** The result is part of the key, since another loader may find another bundle. */
    @Hidden
    public static void bundle(Object result, String name, Object locale, int site) {
        see(result, result, 0, name, locale, null, null, site);
    }

    /** The answer depends on the file and not on the caller, so the file takes the caller's place. */
    @Hidden
    public static void zipEntry(Object result, Object file, String name, int site) {
        // Class loading asks every jar for every class, and no rule wants these names.
        if (name != null && !name.endsWith(".class") && !name.startsWith("META-INF/")) {
            see(result, null, 0, name, null, null, file, site);
        }
    }

    @Hidden
    public static void streamClass(Object result, ObjectStreamClass description, int site) {
        if (description != null) {
            see(result, null, 0, description.getName(), null, null, null, site);
        }
    }

    /** Descriptors, layouts and options are sealed, so comparing them runs only the JDK's code. */
    @Hidden
    public static void foreign(Object result, MethodHandle target, Object function, Object[] options, int site) {
        Object detail = options == null || options.length == 0 ? function : List.of(function, List.of(options));
        see(result, target, detail.hashCode(), null, detail, null, new Object[] {function, options}, site);
    }

    @DontInline @Hidden
    private static void report(int site, int phase, Object result, Object subject, int number, String name,
            Object detail, Class<?>[] given, Object extra, Object caller) {
        try {
            // Another thread could change the program's array between the report and the key.
            Class<?>[] types = given == null ? null : given.clone();
            int verdict = observe(site, result, subject, name, detail, types, extra, caller);
            if (verdict == AGAIN) {
                return;
            }
            ReachtraceKey key = ReachtraceKey.intern(site >> 2, subject, number, name, detail, types);
            if (verdict == SEEN) {
                key.phases |= phase;
            } else {
                key.seenFor(caller, phase);
                key.owner = verdict == SEEN_FOR_OWNER ? caller : key.owner;
            }
        } catch (StackOverflowError | OutOfMemoryError exhausted) {
            // The call itself may need less than we do, and the next one is reported again.
        }
    }

    @Hidden
    private static native int observe(int site, Object result, Object subject, String name, Object detail,
            Class<?>[] types, Object extra, Object caller);
}
