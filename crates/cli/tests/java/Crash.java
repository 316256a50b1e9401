import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;

/** Crashes in compiled code. */
public class Crash {
    static final Object UNSAFE = unsafe();
    static final MethodHandle PUT = method("putLong", MethodType.methodType(void.class, long.class, long.class));
    static final MethodHandle ALLOCATE = method("allocateMemory", MethodType.methodType(long.class, long.class));

    static Object unsafe() {
        try {
            Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
            field.setAccessible(true);
            return field.get(null);
        } catch (ReflectiveOperationException failure) {
            throw new AssertionError(failure);
        }
    }

    static MethodHandle method(String name, MethodType type) {
        try {
            return MethodHandles.lookup().bind(UNSAFE, name, type);
        } catch (ReflectiveOperationException failure) {
            throw new AssertionError(failure);
        }
    }

    static int poke(long address) throws Throwable {
        PUT.invokeExact(address, 0x1234L);
        return String.valueOf(address).length();
    }

    public static void main(String[] arguments) throws Throwable {
        long address = (long) ALLOCATE.invokeExact(8L);
        for (int i = 0; i < 30_000; i++) {
            poke(address);
        }
        poke(16);
    }
}
