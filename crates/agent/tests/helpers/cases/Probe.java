package cases;

import java.lang.reflect.Member;
import java.util.ArrayList;
import java.util.List;

/** Prints the outcome of a step in a form that is the same on every run and every JDK. */
public final class Probe {
    public interface Step {
        Object run() throws Throwable;
    }

    public static void show(String label, Step step) {
        String outcome;
        try {
            outcome = render(step.run());
        } catch (Throwable failure) {
            outcome = "threw " + failure.getClass().getName();
        }
        System.out.println(label + ": " + outcome);
    }

    /** The same text, in a form that the image builder cannot fold into a constant. */
    public static String late(String text) {
        return new String(text.toCharArray());
    }

    private static String render(Object value) {
        if (value instanceof Object[] elements) {
            List<String> sorted = new ArrayList<>();
            for (Object element : elements) {
                sorted.add(render(element));
            }
            sorted.sort(null);
            return sorted.toString();
        }
        if (value instanceof Class<?> type) {
            return type.getName();
        }
        if (value instanceof Member member) {
            return member.getDeclaringClass().getName() + "#" + member.getName();
        }
        String text = String.valueOf(value);
        boolean identity = value != null && text.startsWith(value.getClass().getName() + "@");
        return identity ? "a " + value.getClass().getName() : text;
    }
}
