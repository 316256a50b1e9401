package greeter;

import java.util.function.Supplier;

final class French implements Supplier<String> {
    @Override
    public String get() {
        return "Bonjour";
    }
}
