package shop;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;

/** Prices an order and charges for it. */
public class Checkout {
    private final ObjectMapper mapper = new ObjectMapper();
    private final Payments payments;

    public Checkout(Payments payments) {
        this.payments = payments;
    }

    public String place(String json) throws IOException {
        Order order = mapper.readValue(json, Order.class);
        Receipt receipt = payments.charge(price(order.item) * order.quantity);
        return mapper.writeValueAsString(receipt);
    }

    private int price(String item) throws IOException {
        try (InputStream prices = Checkout.class.getResourceAsStream("prices.json")) {
            return mapper.readTree(prices).required(item).intValue();
        }
    }
}
