package demo;

import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;

/** Prints what a program can learn of its marked self, and runs a class from a loader of its own. */
@SuppressWarnings("serial")
public class Mirror implements Serializable {
    public static void main(String[] args) throws Exception {
        Class<?> self = new Mirror().getClass();
        System.out.println(self.getDeclaredMethods().length + " " + self.getDeclaredFields().length);
        System.out.println(ObjectStreamClass.lookup(self).getSerialVersionUID());
        try {
            Class.forName(args[0] + "Missing");
        } catch (ClassNotFoundException e) {
            System.out.println(Arrays.toString(e.getStackTrace()));
        }
        URL[] plugins = {Path.of(args[0]).toUri().toURL()};
        try (URLClassLoader loader = new ChildFirst(plugins)) {
            Object arguments = new String[] {"left", "java.lang.String"};
            loader.loadClass("demo.Branches").getMethod("main", String[].class).invoke(null, arguments);
        }
    }

    /** Looks for every class, the agent's included, through probed APIs. */
    static class ChildFirst extends URLClassLoader {
        ChildFirst(URL[] urls) {
            super(urls, null);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            URL file = getResource(name.replace('.', '/') + ".class");
            return file != null && file.getProtocol().equals("file") ? findClass(name) : Class.forName(name);
        }
    }
}
