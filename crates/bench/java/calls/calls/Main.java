package calls;

import java.io.BufferedReader;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Prints the names of the calls on one line, then answers requests, so that the rounds of several
 * JVMs can take turns. Fields are separated by tabs. A request is a call's name, a number of
 * subjects and a number of threads; the answer is the nanoseconds of CPU time for each call.
 *
 * <p>The arguments are the number of subjects and the longest warm-up of a call, in milliseconds.
 */
public final class Main {
    interface Repeater {
        void repeat(Call call, Subject[] subjects, int times) throws Throwable;
    }

    private static final ThreadMXBean CLOCK = ManagementFactory.getThreadMXBean();
    private static final long ROUND_NANOS = 3_000_000;
    /** Enough for the last compiler tier, since -Xbatch makes the thread wait for it. */
    private static final int WARM_UP_CALLS = 40_000;
    private static final int WARM_UP_BATCH = 25;

    private static final ExecutorService THREADS = Executors.newCachedThreadPool();

    /** Set by each copy of the loop, since reflecting on a hidden class would make the agent warn. */
    static Repeater newestLoop;

    private final Call call;
    private final Repeater loop;
    private final Subject[] subjects;
    private final int threads;
    private int times;

    private Main(Call call, Repeater loop, Subject[] subjects, int threads, long warmUpNanos) throws Throwable {
        this.call = call;
        this.loop = loop;
        this.subjects = subjects;
        this.threads = threads;
        time(subjects.length);
        long spent = 0;
        int batch = Math.max(WARM_UP_BATCH, subjects.length);
        for (int made = 0; made < WARM_UP_CALLS && spent < warmUpNanos; made += batch) {
            spent += time(batch);
        }
        times = batch;
        while (time(times) < ROUND_NANOS / threads) {
            times *= 2;
        }
    }

    private long time(int times) throws Throwable {
        long start = CLOCK.getCurrentThreadCpuTime();
        loop.repeat(call, subjects, times);
        return CLOCK.getCurrentThreadCpuTime() - start;
    }

    private double round() throws Throwable {
        if (threads == 1) {
            return (double) time(times) / times;
        }
        CyclicBarrier start = new CyclicBarrier(threads);
        Callable<Long> share = () -> {
            start.await();
            try {
                return time(times);
            } catch (Throwable failure) {
                throw new IllegalStateException(failure);
            }
        };
        double total = 0;
        for (Future<Long> nanos : THREADS.invokeAll(Collections.nCopies(threads, share))) {
            total += nanos.get();
        }
        return total / times / threads;
    }

    private static Repeater newLoop() throws Exception {
        try (InputStream code = Main.class.getResourceAsStream("Loop.class")) {
            MethodHandles.lookup().defineHiddenClass(code.readAllBytes(), true);
            return newestLoop;
        }
    }

    public static void main(String[] args) throws Throwable {
        Subject[] subjects = new Subject[Integer.parseInt(args[0])];
        long warmUpNanos = Long.parseLong(args[1]) * 1_000_000;
        for (int i = 0; i < subjects.length; i++) {
            subjects[i] = new Subject(i);
        }
        Reflection.addCalls();
        Handles.addCalls();
        Resources.addCalls();
        Serialization.addCalls();
        Jni.addCalls(subjects);
        Filtered.addCalls();
        if (Runtime.version().feature() >= 21) {
            Class.forName("calls.Foreign").getDeclaredMethod("addCalls").invoke(null);
        }
        System.out.println(String.join("\t", Call.ALL.keySet()));

        Map<String, Repeater> loops = new HashMap<>();
        Map<String, Main> measurements = new HashMap<>();
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        try {
            for (String request; (request = requests.readLine()) != null; ) {
                String[] fields = request.split("\t");
                String name = fields[0];
                if (!loops.containsKey(name)) {
                    loops.put(name, newLoop());
                }
                if (!measurements.containsKey(request)) {
                    Subject[] some = Arrays.copyOf(subjects, Integer.parseInt(fields[1]));
                    int threads = Integer.parseInt(fields[2]);
                    measurements.put(request, new Main(Call.ALL.get(name), loops.get(name), some, threads, warmUpNanos));
                }
                System.out.println(measurements.get(request).round());
            }
        } finally {
            THREADS.shutdown();
        }
    }
}
