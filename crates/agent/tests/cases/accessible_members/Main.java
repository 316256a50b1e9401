package cases;

import static cases.Probe.show;

import cases.framework.Framework;
import java.lang.reflect.Field;
import java.lang.reflect.Method;

public class Main {
    public static class Subject {
        private static int count;
        private static String secret() { return "secret"; }
        private static String late() { return "late"; }
    }

    public static void main(String[] args) throws Exception {
        Method secret = Subject.class.getDeclaredMethod("secret");
        Method late = Subject.class.getDeclaredMethod("late");
        Field count = Subject.class.getDeclaredField("count");
        secret.setAccessible(true);
        late.setAccessible(true);
        count.setAccessible(true);
        for (int i = 0; i < 50; i++) {
            secret.invoke(null);
            count.setInt(null, count.getInt(null) + 1);
            Framework.invoke(late);
        }
        show("filtered caller first", () -> late.invoke(null));

        secret.setAccessible(false);
        count.setAccessible(false);
        show("a nestmate", () -> secret.invoke(null) + " " + count.getInt(null));
        show("a stranger's call", () -> Framework.invoke(secret));
        show("a stranger's read", () -> Framework.read(count));
    }
}
