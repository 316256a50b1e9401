package faults;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.Set;

/** A loader that shows its classes only a few of the JDK's. */
public final class Sandbox extends ClassLoader {
    private static final Set<String> ALLOWED = Set.of("java.lang.Object", "java.lang.Runnable");

    public static class Base {}

    /** Has a method that looks like a loader's. */
    public static final class Plugin extends Base implements Runnable {
        public URL getResource(String name) {
            return null;
        }

        @Override
        public void run() {
            getResource("absent");
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (ALLOWED.contains(name)) {
            return super.loadClass(name, resolve);
        }
        if (!name.startsWith("faults.Sandbox$")) {
            throw new ClassNotFoundException(name);
        }
        try (InputStream in = getSystemResourceAsStream(name.replace('.', '/') + ".class")) {
            byte[] bytes = in.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException unreadable) {
            throw new ClassNotFoundException(name, unreadable);
        }
    }

    public static void main(String[] args) throws Exception {
        ((Runnable) new Sandbox().loadClass("faults.Sandbox$Plugin").getConstructor().newInstance()).run();
        System.out.println("plugged in");
    }
}
