import java.io.InputStream;
import java.util.Properties;

/** Reads a class name from a resource and calls the class by reflection, as frameworks do. */
public class Hello {
    public static void main(String[] arguments) throws Exception {
        Properties settings = new Properties();
        try (InputStream in = Hello.class.getResourceAsStream("hello.properties")) {
            settings.load(in);
        }
        Class<?> type = Class.forName(settings.getProperty("greeter"));
        Object greeter = type.getDeclaredConstructor().newInstance();
        System.out.println(type.getDeclaredMethod("greet", String.class).invoke(greeter, "world"));
    }
}

class Greeter {
    String greet(String name) {
        return "Hello, " + name + "!";
    }
}
