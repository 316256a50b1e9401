package shop;

import java.io.IOException;

public class Main {
    public static void main(String[] arguments) throws IOException {
        Checkout checkout = new Checkout(Receipt::new);
        System.out.println(checkout.place("{\"item\": \"tea\", \"quantity\": 2}"));
    }
}
