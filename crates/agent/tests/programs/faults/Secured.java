package faults;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.Callable;

/** Prints what a security manager allows and forbids. */
public final class Secured {
    public static void main(String[] args) throws Exception {
        Subjects.use("First");
        attempt(() -> Subjects.Second.class.getDeclaredFields());
        attempt(() -> String.class.getDeclaredFields());
        attempt(() -> String.class.getDeclaredMethod("length"));
        attempt(() -> Subjects.class.getClasses());
        attempt(() -> Class.forName("sun.misc.Unsafe"));
        attempt(() -> Class.forName("java.lang.String", false, null));
        attempt(() -> Class.forName(Object.class.getModule(), "java.lang.String"));
        attempt(() -> MethodHandles.lookup().findClass("faults.Tour"));
        attempt(() -> MethodType.fromMethodDescriptorString("()V", null));
        attempt(() -> Secured.class.getResource("Secured.class"));
    }

    private static void attempt(Callable<?> step) throws Exception {
        try {
            System.out.println(step.call() == null ? "nothing" : "allowed");
        } catch (SecurityException refusal) {
            System.out.println(refusal.getMessage());
        }
    }
}
