import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;

/** What snippets call, and a launcher for methods that take and return an {@code int}. */
public class Log {
    public static void event(String name, Object[] values) {
        System.out.println(name + Arrays.toString(values));
    }

    public static void fail() {
        throw new IllegalStateException("from a snippet");
    }

    public static void main(String[] classes) throws Exception {
        for (String name : classes) {
            try {
                System.out.println(Class.forName(name).getMethod("run", int.class).invoke(null, 7));
            } catch (InvocationTargetException e) {
                Throwable cause = e.getCause();
                System.out.println(cause.getClass() + " " + cause.getStackTrace()[0].getLineNumber());
            }
        }
    }
}
