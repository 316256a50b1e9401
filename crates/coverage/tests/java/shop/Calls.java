package shop;

import java.io.ObjectInput;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.function.Function;

/** A comment after a line lists its sites; an exclamation mark stands for constant arguments. */
public class Calls {
    static class Loader extends URLClassLoader {
        Loader() {
            super(new URL[0]);
        }
    }

    static class Lookalike {
        Class<?> loadClass(String name) {
            return null;
        }
    }

    static void dynamic(String name, Class<?> type, ObjectInput input) throws Exception {
        Class.forName(name); // Class.forName
        Class.forName("shop." + name); // Class.forName
        type.getMethod("run").invoke(null); // Class.getMethod Method.invoke
        Calls.class.getMethod("run", type); // Class.getMethod
        Calls.class.getDeclaredMethods(); // Class.getDeclaredMethods
        input.readObject(); // ObjectInput.readObject
        new Loader().loadClass(name); // ClassLoader.loadClass
        new Lookalike().loadClass(name);
        type.getName();
    }

    static void references(List<String> names, ClassLoader loader) {
        Function<Class<?>, Method[]> methods = Class::getMethods; // Class.getMethods
        names.forEach(loader::getResource); // ClassLoader.getResource
        names.forEach(name -> loader.resources(name)); // ClassLoader.resources
    }

    static void constant(ClassLoader loader, InvocationHandler handler, int size) throws Exception {
        Class.forName("shop.Order"); // Class.forName!
        Class.forName("shop.Order", false, loader); // Class.forName!
        Class.forName("shop.Order").getField("id"); // Class.forName! Class.getField!
        Calls.class.getMethod("run", int.class, String.class); // Class.getMethod!
        Method method = Calls.class.getMethod("run"); // Class.getMethod!
        if (size > 0) {
            method.invoke(handler, size + 1); // Method.invoke!
        }
        Class<?>[] types = {Runnable.class};
        Proxy.newProxyInstance(loader, types, handler); // Proxy.newProxyInstance!
        Array.newInstance(String.class, size); // Array.newInstance!
        Calls.class.getResource("logo.png"); // Class.getResource!
        MethodType signature = MethodType.methodType(void.class, long.class);
        MethodHandles.lookup().findStatic(Calls.class, "run", signature); // MethodHandles.Lookup.findStatic!
    }

    static void nearlyConstant(boolean flag, String passed, Class<?> type) throws Exception {
        Class.forName(flag ? "a" : "b"); // Class.forName
        String name = "a";
        if (flag) {
            name = "b";
        }
        Class.forName(name); // Class.forName
        if (flag) {
            passed = "c";
        }
        Class.forName(passed); // Class.forName
        Class<?>[] escaped = {String.class};
        java.util.Arrays.fill(escaped, type);
        Calls.class.getConstructor(escaped); // Class.getConstructor
        Class<?>[] changed = {String.class};
        changed[0] = type;
        Calls.class.getConstructor(changed); // Class.getConstructor
        Class<?>[] sometimes = {String.class};
        if (flag) {
            sometimes[0] = int.class;
        }
        Calls.class.getConstructor(sometimes); // Class.getConstructor
    }
}
