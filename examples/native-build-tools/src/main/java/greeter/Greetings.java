package greeter;

import java.util.function.Supplier;

/** Finds a greeting by the name of its language, which a native image needs metadata for. */
public final class Greetings {
    private Greetings() {}

    public static Object in(String language) throws ReflectiveOperationException {
        Object greeting = Class.forName("greeter." + language).getDeclaredConstructor().newInstance();
        return ((Supplier<?>) greeting).get();
    }
}
