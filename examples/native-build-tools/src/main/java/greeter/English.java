package greeter;

import java.util.function.Supplier;

final class English implements Supplier<String> {
    @Override
    public String get() {
        return "Hello";
    }
}
