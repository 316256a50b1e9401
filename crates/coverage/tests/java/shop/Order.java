package shop;

/** A model class, with one call site. */
public class Order {
    private long id;
    private String note;
    private boolean paid;

    public long getId() {
        return id;
    }

    public String getNote() {
        return note;
    }

    public boolean isPaid() {
        return paid;
    }

    public void setNote(String note) {
        this.note = note;
    }

    Class<?> noteClass() throws ClassNotFoundException {
        return Class.forName(note);
    }
}
