package shop;

/** A payment provider. */
public interface Payments {
    Receipt charge(int cents);
}
