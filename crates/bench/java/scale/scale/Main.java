package scale;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Programs that are large in one way each. The arguments are that way and the size. */
public final class Main {
    private static final int FACTS_PER_PART = 10;
    private static final int REPEATED_FACTS = 1000;
    private static final int REPEATED_CALLS = 200_000;

    private record Slot(Object part, Field field) {}

    public static void main(String[] args) throws Exception {
        int size = Integer.parseInt(args[1]);
        System.out.println(switch (args[0]) {
            case "facts" -> reach(size).size();
            case "classes" -> load(size);
            case "threads" -> inParallel(size);
            case "depth" -> descend(size);
            default -> throw new IllegalArgumentException(args[0]);
        });
    }

    private static List<Slot> reach(int facts) throws ReflectiveOperationException {
        List<Slot> slots = new ArrayList<>();
        for (int i = 0; i < facts / FACTS_PER_PART; i++) {
            Class<?> type = Class.forName("scale.Part".concat(Integer.toString(100_000 + i).substring(1)));
            Object part = type.getConstructor().newInstance();
            for (Field field : type.getFields()) {
                field.setInt(part, i);
                slots.add(new Slot(part, field));
            }
        }
        return slots;
    }

    private static long repeat(List<Slot> slots, int calls) throws ReflectiveOperationException {
        long sum = 0;
        for (int i = 0; i < calls; i++) {
            Slot slot = slots.get(i % slots.size());
            sum += slot.field.getInt(slot.part);
        }
        return sum;
    }

    private static String load(int classes) {
        Part part = new Part00000();
        for (int i = 1; i < classes; i++) {
            part = part.next();
        }
        return part.getClass().getName();
    }

    private static long inParallel(int threads) throws Exception {
        Callable<Long> share = () -> repeat(reach(REPEATED_FACTS), REPEATED_CALLS / threads);
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        long sum = 0;
        for (Future<Long> result : pool.invokeAll(Collections.nCopies(threads, share))) {
            sum += result.get();
        }
        pool.shutdown();
        return sum;
    }

    private static long descend(int depth) throws ReflectiveOperationException {
        return depth > 1 ? descend(depth - 1) : repeat(reach(REPEATED_FACTS), REPEATED_CALLS);
    }
}
