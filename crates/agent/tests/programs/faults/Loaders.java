package faults;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;

/** Uses a copy of a subject in each of many loaders, drops them, and counts the survivors. */
public final class Loaders {
    private static final String SUBJECT = "faults.Subjects$First";

    private static final class Disposable extends ClassLoader {
        Disposable(byte[] bytes) {
            super(null);
            defineClass(SUBJECT, bytes, 0, bytes.length);
        }
    }

    static WeakReference<ClassLoader> useOnce(byte[] bytes) throws Exception {
        ClassLoader loader = new Disposable(bytes);
        Class<?> type = Class.forName(SUBJECT, true, loader);
        Subjects.use(type);
        // The class as an array's component, as a parameter and inside a method type.
        Array.newInstance(type, 1);
        try {
            Object.class.getMethod("absent", type);
        } catch (NoSuchMethodException expected) {
            MethodHandles.publicLookup().findConstructor(type, MethodType.methodType(void.class));
        }
        loader.getResource("faults/absent.txt");
        return new WeakReference<>(loader);
    }

    static byte[] subjectBytes() throws IOException {
        try (InputStream in = Loaders.class.getResourceAsStream("Subjects$First.class")) {
            return in.readAllBytes();
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = subjectBytes();
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        for (int i = 0; i < Integer.parseInt(args[0]); i++) {
            loaders.add(useOnce(bytes));
        }
        for (int attempt = 0; attempt < 100 && !loaders.isEmpty(); attempt++) {
            System.gc();
            Thread.sleep(100);
            loaders.removeIf(loader -> loader.refersTo(null));
        }
        System.out.println(loaders.size() + " loaders left");
    }
}
