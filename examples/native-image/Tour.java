import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;

/**
 * Uses a resource, reflection, a proxy, serialization, JNI and the foreign function API. The names
 * come from a file, so the image builder cannot work them out by itself.
 */
@SuppressWarnings("restricted")
public final class Tour {
    public static final class Greeter {
        public String greeting = "Hello";

        public String greet(String name) {
            return greeting + ", " + name;
        }
    }

    public interface Named {
        String name();
    }

    record Order(String item, ArrayList<Integer> amounts) implements Serializable {}

    /** Read and called from tour.c alone. */
    static final class Counter {
        int count = 20;

        int twice(int value) {
            return 2 * value;
        }
    }

    private static final Properties NAMES = new Properties();

    private static native int countInC(Counter counter);

    public static void main(String[] args) throws Throwable {
        try (InputStream names = Tour.class.getResourceAsStream("tour.properties")) {
            NAMES.load(names);
        }
        System.out.println("reflection: " + greet());
        System.out.println("proxy: " + proxy().name());
        System.out.println("serialization: " + copy(new Order("tea", new ArrayList<>(List.of(1, 2)))));
        System.loadLibrary("tour");
        System.out.println("JNI: " + countInC(new Counter()));
        System.out.println("foreign: " + Arrays.toString(sortInC(3, 1, 2)));
    }

    private static Object greet() throws ReflectiveOperationException {
        Class<?> type = Class.forName(NAMES.getProperty("class"));
        Object greeter = type.getConstructor().newInstance();
        type.getField(NAMES.getProperty("field")).set(greeter, "Welcome");
        return type.getMethod(NAMES.getProperty("method"), String.class).invoke(greeter, "world");
    }

    private static Named proxy() throws ClassNotFoundException {
        Class<?>[] interfaces = {Class.forName(NAMES.getProperty("interface"))};
        return (Named) Proxy.newProxyInstance(
                Tour.class.getClassLoader(), interfaces, (proxy, method, values) -> method.getName());
    }

    private static Object copy(Object original) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(original);
        }
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    /** Calls the C library's qsort, which calls back. */
    private static int[] sortInC(int... numbers) throws Throwable {
        Linker linker = Linker.nativeLinker();
        MethodHandle qsort = linker.downcallHandle(
                linker.defaultLookup().find("qsort").orElseThrow(),
                FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS));
        FunctionDescriptor comparison = FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS);
        MethodHandle compare = MethodHandles.lookup()
                .findStatic(Tour.class, NAMES.getProperty("comparator"), comparison.toMethodType());
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment array = arena.allocateFrom(JAVA_INT, numbers);
            MemorySegment callback = linker.upcallStub(compare, comparison, arena);
            qsort.invokeExact(array, (long) numbers.length, JAVA_INT.byteSize(), callback);
            return array.toArray(JAVA_INT);
        }
    }

    static int compare(MemorySegment left, MemorySegment right) {
        return Integer.compare(intAt(left), intAt(right));
    }

    /** Metadata cannot give an address a target layout, so in an image it arrives without a size. */
    private static int intAt(MemorySegment address) {
        return address.reinterpret(JAVA_INT.byteSize()).get(JAVA_INT, 0);
    }
}
