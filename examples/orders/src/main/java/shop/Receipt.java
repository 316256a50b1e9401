package shop;

/** What the customer gets back, as JSON. */
public class Receipt {
    private final int cents;

    Receipt(int cents) {
        this.cents = cents;
    }

    public int getCents() {
        return cents;
    }
}
