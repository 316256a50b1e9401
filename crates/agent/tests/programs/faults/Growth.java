package faults;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;

/** Repeats something, and prints by how many KiB the process grew after the first rounds. */
public final class Growth {
    private static final int ROUNDS = 30;
    private static final int EARLY_ROUNDS = 10;

    /** The cheapest way to look up a new name. */
    private static final class Empty extends ClassLoader {
        @Override
        public java.net.URL getResource(String name) {
            return null;
        }
    }

    private static int names;

    public static void main(String[] args) throws Exception {
        byte[] bytes = Loaders.subjectBytes();
        ClassLoader empty = new Empty();
        Callable<?> step = switch (args[0]) {
            case "loaders" -> () -> Loaders.useOnce(bytes);
            case "calls" -> () -> Subjects.First.class.getField("count").get(new Subjects.First());
            case "names" -> () -> empty.getResource("faults/absent/" + names++);
            default -> throw new IllegalArgumentException(args[0]);
        };
        Subjects.use("First");
        int perRound = Integer.parseInt(args[1]) / ROUNDS;
        long early = 0;
        for (int round = 1; round <= ROUNDS; round++) {
            for (int i = 0; i < perRound; i++) {
                step.call();
            }
            System.gc();
            if (round == EARLY_ROUNDS) {
                awaitWriter();
            }
            if (round <= EARLY_ROUNDS) {
                early = Math.max(early, residentKib());
            }
        }
        System.out.println(residentKib() - early);
    }

    /** The agent writes behind the program, and what that takes belongs to the early rounds. */
    private static void awaitWriter() throws InterruptedException {
        long before;
        do {
            before = cpuMillis();
            Thread.sleep(1000);
        } while (cpuMillis() - before > 50);
    }

    private static long cpuMillis() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis();
    }

    private static long residentKib() throws Exception {
        String status = Files.readString(Path.of("/proc/self/status"));
        return Long.parseLong(status.split("VmRSS:")[1].split("kB")[0].strip());
    }
}
