import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Methods whose shapes are awkward to splice into. */
public class Subject {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Marker {}

    @Retention(RetentionPolicy.RUNTIME)
    @interface Rich {
        ElementType[] value();
    }

    @Target(ElementType.TYPE_USE)
    @interface Typed {}

    Subject(String name, long size) {
        this(name == null ? new StringBuilder(size > 0 ? "a" : "b") : name);
        name = null;
        size++;
    }

    private Subject(CharSequence name) {}

    static int loopAtStart(int count) {
        while (count > 0) {
            count--;
        }
        return count;
    }

    static double reassigns(long wide, String text, double other) {
        switch ((int) wide) {
            case 1, 2, 3 -> text = "dense";
            default -> text = "other";
        }
        wide = text.length();
        switch ((int) wide) {
            case 5, 5000 -> other++;
            default -> other--;
        }
        return other;
    }

    synchronized void fails(String text, int[] array) {
        synchronized (Subject.class) {
            text = text.trim();
            array[0] = 1;
        }
    }

    @Rich({ElementType.METHOD, ElementType.FIELD})
    static Object catches(Object value) {
        try {
            @Typed String text = (@Typed String) value;
            return text;
        } catch (@Typed ClassCastException e) {
            return "caught";
        }
    }

    @Override
    public String toString() {
        return "subject";
    }

    public static int run(int unused) throws Exception {
        Subject subject = new Subject(null, 3);
        loopAtStart(2);
        reassigns(2, "first", 0.5);
        catches(1);
        try {
            subject.fails(" x ", null);
        } catch (NullPointerException e) {
            System.out.println("line " + e.getStackTrace()[0].getLineNumber());
        }
        return Subject.class.getDeclaredMethod("catches", Object.class).getAnnotations().length;
    }
}
