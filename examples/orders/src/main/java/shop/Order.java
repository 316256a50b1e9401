package shop;

/** What a customer asks for, as it arrives in JSON. */
public class Order {
    public String item;
    public int quantity;
}
