package faults;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Field;
import java.util.concurrent.locks.LockSupport;
import sun.misc.Unsafe;

/** Uses a subject, misses the class that its second argument names, and goes on as its first says. */
public final class Lifetime {
    public static void main(String[] args) throws Exception {
        Subjects.use("First");
        String tag = args.length > 1 ? args[1] : "Untagged";
        Subjects.miss(tag);
        System.out.println("ready");
        switch (args[0]) {
            case "end" -> {}
            case "halt" -> Runtime.getRuntime().halt(7);
            case "wait" -> missEachLineOfInput();
            case "crash" -> {
                missEachLineOfInput();
                crash();
            }
            case "repeat" -> {
                while (System.in.available() == 0) {
                    Subjects.use("First");
                    Subjects.miss(tag);
                    Thread.sleep(1);
                }
            }
            case "trickle" -> missWithoutEnd(tag, 1_000_000);
            case "storm" -> {
                for (int i = 0; i < 4; i++) {
                    String own = tag + i;
                    new Thread(() -> missWithoutEnd(own, 0)).start();
                }
                Thread.sleep(50);
                System.exit(7);
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    private static void missWithoutEnd(String tag, long pauseNanos) {
        for (int i = 0; ; i++) {
            Subjects.miss(tag + "_" + i);
            LockSupport.parkNanos(pauseNanos);
        }
    }

    private static void missEachLineOfInput() {
        new BufferedReader(new InputStreamReader(System.in)).lines().forEach(Subjects::miss);
    }

    @SuppressWarnings("removal")
    private static void crash() throws ReflectiveOperationException {
        Field theUnsafe = Unsafe.class.getDeclaredField("theUnsafe");
        theUnsafe.setAccessible(true);
        ((Unsafe) theUnsafe.get(null)).getObject(null, 8);
    }
}
