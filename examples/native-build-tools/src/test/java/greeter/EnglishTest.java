package greeter;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class EnglishTest {
    @Test
    void greets() throws ReflectiveOperationException {
        assertEquals("Hello", Greetings.in("English"));
    }
}
