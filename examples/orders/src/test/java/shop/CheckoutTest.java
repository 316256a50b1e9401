package shop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.spy;
import static org.mockito.Mockito.when;

import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.Test;

class CheckoutTest {
    @Test
    void chargesForTheWholeOrder() throws IOException {
        // Mockito calls Receipt.getCents by reflection here, before Jackson does.
        assertEquals(1, spy(new Receipt(1)).getCents());

        Payments payments = mock(Payments.class);
        when(payments.charge(700)).thenReturn(new Receipt(700));
        assertEquals("{\"cents\":700}", new Checkout(payments).place(fixture("/two-teas.json")));
    }

    private static String fixture(String name) throws IOException {
        try (InputStream in = CheckoutTest.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
