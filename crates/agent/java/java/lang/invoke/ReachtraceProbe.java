package java.lang.invoke;

import java.io.ObjectStreamClass;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.util.List;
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
 * can name. Woven methods have that mark, so {@link #member} and {@link #see} learn who called them,
 * at no cost in compiled code. Without {@code IntrinsicCandidate} beside it, HotSpot prints a warning.
 *
 * <p>Only two calls and the test between them are inlined. A search that is copied into every caller
 * saves a nanosecond there, and holds up the JIT by more than that ever gains.
 */
public final class ReachtraceProbe {
    private static final int EXIT = 1;
    /** The row reports at entry too, so an exit matters only if the entry did. */
    private static final int AROUND = 2;

    private static final int ENTERED = 1;
    private static final int FOUND = 2;
    private static final int FAILED = 4;

    // The agent's verdicts. Between them lies "seen for this caller".
    private static final int AGAIN = 0;
    private static final int SEEN = 2;

    private ReachtraceProbe() {}

    /** Reflection objects are copied on every lookup; their class and slot stay the same. */
    @CallerSensitive @ForceInline @Hidden
    public static void member(Object result, Class<?> type, int slot, Object member, int site) {
        ReachtraceKey key = unsettled(site, result, type, slot);
        if (key != null) {
            hearMember(key, Reflection.getCallerClass(), site, type, slot, member, result);
        }
    }

    /** The key is the row with {@code subject} to {@code types}; {@code extra} is only passed on. */
    @CallerSensitive @ForceInline @Hidden
    public static void see(Object result, Object subject, String name, Object detail, Class<?>[] types, Object extra,
            int site) {
        ReachtraceKey key = unsettled(site, result, subject, name, detail, types);
        if (key != null) {
            hear(key, Reflection.getCallerClass(), site, result, subject, name, detail, types, extra);
        }
    }

    @ForceInline @Hidden @LambdaForm.Compiled @IntrinsicCandidate
    public static void handle(Object result, Class<?> type, String name, MethodType signature, int site) {
        see(result, type, name, null, signature == null ? null : signature.ptypes(), null, site);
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
            see(result, member.getDeclaringClass(), member.getName(), null, types, member, site);
        }
    }

    @ForceInline @Hidden @LambdaForm.Compiled @IntrinsicCandidate
    public static void resultClass(Object result, int site) {
        member(result, result.getClass(), 0, null, site);
    }

    @Hidden @LambdaForm.Compiled @IntrinsicCandidate
    public static void loader(Object result, Object receiver, String name, String module, int site) {
        if (receiver instanceof ClassLoader) {
            see(result, null, name, module, null, null, site);
        }
    }

    @DontInline @Hidden
    public static void construction(Object result, Class<?> type, Constructor<?> constructor, int site) {
        Class<?>[] types = constructor == null ? null : new Class<?>[] {constructor.getDeclaringClass()};
        seeFor(null, site, result, type, null, null, types, constructor);
    }

    /** The result is part of the key, since another loader may find another bundle. */
    @DontInline @Hidden
    public static void bundle(Object result, String name, Object locale, int site) {
        seeFor(null, site, result, result, name, locale, null, null);
    }

    /** The answer depends on the file and not on the caller, so the file takes the caller's place. */
    @DontInline @Hidden
    public static void zipEntry(Object result, Object file, String name, int site) {
        // Class loading asks every jar for every class, and no rule wants these names.
        if (name != null && !name.endsWith(".class") && !name.startsWith("META-INF/")) {
            seeFor(file, site, result, null, name, null, null, file);
        }
    }

    @DontInline @Hidden
    public static void streamClass(Object result, ObjectStreamClass description, int site) {
        if (description != null) {
            seeFor(null, site, result, null, description.getName(), null, null, null);
        }
    }

    /** Descriptors, layouts and options are sealed, so comparing them runs only the JDK's code. */
    @DontInline @Hidden
    public static void foreign(Object result, MethodHandle target, Object function, Object[] options, int site) {
        Object detail = options == null || options.length == 0 ? function : List.of(function, List.of(options));
        int number = detail.hashCode();
        if (unsettled(ReachtraceKey.find(site >> 2, target, number, null, detail, null), site, result) != null) {
            report(null, site, result, target, number, null, detail, null, new Object[] {function, options});
        }
    }

    /** As {@link #see}, for rows that caller filters do not apply to. */
    @Hidden
    private static void seeFor(Object scope, int site, Object result, Object subject, String name, Object detail,
            Class<?>[] types, Object extra) {
        ReachtraceKey key = unsettled(site, result, subject, name, detail, types);
        if (key != null) {
            hear(key, scope, site, result, subject, name, detail, types, extra);
        }
    }

    @DontInline @Hidden
    private static ReachtraceKey unsettled(int site, Object result, Class<?> type, int slot) {
        return unsettled(ReachtraceKey.find(site >> 2, type, slot, null, null, null), site, result);
    }

    @DontInline @Hidden
    private static ReachtraceKey unsettled(int site, Object result, Object subject, String name, Object detail,
            Class<?>[] types) {
        return unsettled(ReachtraceKey.find(site >> 2, subject, 0, name, detail, types), site, result);
    }

    /** Returns null if the call needs no report, whoever made it. */
    @ForceInline @Hidden
    private static ReachtraceKey unsettled(ReachtraceKey key, int site, Object result) {
        boolean isSettled = (key.phases & phase(site, result)) != 0
                || (site & (AROUND | EXIT)) == (AROUND | EXIT) && (key.phases & ENTERED) == 0;
        return isSettled ? null : key;
    }

    @ForceInline @Hidden
    private static int phase(int site, Object result) {
        return (site & EXIT) == 0 ? ENTERED : result != null ? FOUND : FAILED;
    }

    @DontInline @Hidden
    private static void hearMember(ReachtraceKey key, Object caller, int site, Class<?> type, int slot, Object member,
            Object result) {
        if (!key.isSeenFor(caller, phase(site, result))) {
            report(caller, site, result, type, slot, null, null, null, member);
        }
    }

    @DontInline @Hidden
    private static void hear(ReachtraceKey key, Object caller, int site, Object result, Object subject, String name,
            Object detail, Class<?>[] types, Object extra) {
        if (!key.isSeenFor(caller, phase(site, result))) {
            report(caller, site, result, subject, 0, name, detail, types, extra);
        }
    }

    @DontInline @Hidden
    private static void report(Object caller, int site, Object result, Object subject, int number, String name,
            Object detail, Class<?>[] given, Object extra) {
        try {
            // Another thread could change the program's array between the report and the key.
            Class<?>[] types = given == null ? null : given.clone();
            int verdict = observe(site, result, subject, name, detail, types, extra, caller);
            if (verdict == AGAIN) {
                return;
            }
            ReachtraceKey key = ReachtraceKey.intern(site >> 2, subject, number, name, detail, types);
            if (verdict == SEEN) {
                key.phases |= phase(site, result);
            } else {
                key.seenFor(caller, phase(site, result));
            }
        } catch (StackOverflowError | OutOfMemoryError exhausted) {
            // The call itself may need less than we do, and the next one is reported again.
        }
    }

    @Hidden
    private static native int observe(int site, Object result, Object subject, String name, Object detail,
            Class<?>[] types, Object extra, Object caller);
}
