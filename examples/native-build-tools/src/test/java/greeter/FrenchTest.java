package greeter;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class FrenchTest {
    @Test
    void greets() throws ReflectiveOperationException {
        assertEquals("Bonjour", Greetings.in("French"));
    }
}
