import java.io.IOException;

/** Gets one method compiled, says so, and waits for its input to end. */
public class Subject {
    static int work(int[] from, int[] to, Object key) {
        System.arraycopy(from, 0, to, 0, to.length);
        return key.toString().length() + to[1];
    }

    public static void main(String[] arguments) throws IOException {
        Object[] keys = {"a", 1, 'c'};
        for (int i = 0; i < 20_000; i++) {
            work(new int[99], new int[i % 90 + 2], keys[i % keys.length]);
        }
        System.out.println("compiled");
        System.in.read();
    }
}
