package calls;

import java.util.LinkedHashMap;
import java.util.Map;

/** One use of a traced API. */
interface Call {
    /** Every call by its name, which starts with that of the probed method. */
    Map<String, Call> ALL = new LinkedHashMap<>();

    void on(Subject subject) throws Throwable;

    static void add(String name, Call call) {
        ALL.put(name, call);
    }

    /** Keeps a result from being optimised away, at no cost: the JVM is told it is a black hole. */
    static void keep(Object result) {}

    static void keep(boolean result) {}

    static void keep(long result) {}

    static void keep(double result) {}
}
