package java.lang.invoke;

import java.lang.ref.WeakReference;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.Hidden;

/**
 * One call that the agent has heard of, and the table of all such calls.
 *
 * <p>The table may forget but never lies: keys are compared in full, and a race can only lose an
 * entry or a bit, which costs one more report. So it needs no lock. Classes are held weakly, and
 * hashed by name, because asking for an identity hash would shift those that the program gets.
 */
final class ReachtraceKey extends WeakReference<Object> {
    /** How many slots from its home a key may lie. */
    private static final int WINDOW = 32;
    private static final int NO_SUBJECT = 1;
    private static final int MAX_CALLERS = 32;
    private static final int MAX_NAME_LENGTH = 1024;
    /** Keeps a full table under about 2% of the heap. */
    private static final long MAX_SLOTS = Math.min(1 << 20, Runtime.getRuntime().maxMemory() >> 12);

    /** Stands for any call that the table does not hold. It is never seen. */
    static final ReachtraceKey UNKNOWN = new ReachtraceKey(0, 0, null, 0, null, null, null);

    private static ReachtraceKey[] table = new ReachtraceKey[4096];
    private static int count;

    private final int hash;
    /** The row, and which parts are null. The JIT folds it to a constant, and then reads no such part. */
    private final int form;
    private final int number;
    private final String name;
    private final Object detail;
    private final WeakReference<?>[] types;

    /** The phases that need no report, whoever calls. */
    int phases;
    private Caller callers;

    /** A caller for which one phase needs no report. */
    private static final class Caller extends WeakReference<Object> {
        final int phase;
        final int position;
        final Caller next;

        @Hidden
        Caller(Object caller, int phase, Caller next) {
            super(caller);
            this.phase = phase;
            this.position = next == null ? 0 : next.position + 1;
            this.next = next;
        }
    }

    @Hidden
    private ReachtraceKey(int hash, int row, Object subject, int number, String name, Object detail,
            Class<?>[] classes) {
        super(subject);
        this.hash = hash;
        this.form = form(row, subject, name, detail, classes);
        this.number = number;
        this.name = name;
        this.detail = detail;
        this.types = classes == null ? null : new WeakReference<?>[classes.length];
        for (int i = 0; classes != null && i < classes.length; i++) {
            types[i] = classes[i] == null ? null : new WeakReference<>(classes[i]);
        }
    }

    @ForceInline @Hidden
    private static int form(int row, Object subject, String name, Object detail, Class<?>[] types) {
        return row << 4 | (subject == null ? NO_SUBJECT : 0) | (name == null ? 2 : 0) | (detail == null ? 4 : 0)
                | (types == null ? 8 : 0);
    }

    @ForceInline @Hidden
    private static int hash(int row, Object subject, int number, String name, Class<?>[] types) {
        int hash = row * 0x10001 + number;
        if (subject instanceof Class<?> type) {
            hash += type.getName().hashCode() * 0x3D4D51CB;
        }
        if (name != null) {
            hash += name.hashCode() * 0x2545F491;
        }
        if (types != null && types.length > 0) {
            Class<?> first = types[0];
            hash += types.length * 0x1003F + (first == null ? 0 : first.getName().hashCode());
        }
        return Integer.rotateRight(hash * 0x9E3779B9, 11);
    }

    /** Returns {@link #UNKNOWN} if the table has no such key. */
    @ForceInline @Hidden
    static ReachtraceKey find(int row, Object subject, int number, String name, Object detail, Class<?>[] types) {
        int hash = hash(row, subject, number, name, types);
        ReachtraceKey[] slots = table;
        // Nearly every key lies in one of three slots, and a loop would cost more than the search.
        ReachtraceKey key = slots[hash & (slots.length - 1)];
        if (key != null && key.hash != hash) {
            key = slots[(hash + 1) & (slots.length - 1)];
            if (key != null && key.hash != hash) {
                key = slots[(hash + 2) & (slots.length - 1)];
            }
        }
        if (key != null && key.is(row, subject, number, name, detail, types)) {
            return key;
        }
        return search(hash, row, subject, number, name, detail, types);
    }

    @DontInline @Hidden
    private static ReachtraceKey search(int hash, int row, Object subject, int number, String name,
            Object detail, Class<?>[] types) {
        ReachtraceKey[] slots = table;
        for (int distance = 0; distance < WINDOW; distance++) {
            ReachtraceKey key = slots[(hash + distance) & (slots.length - 1)];
            if (key == null) {
                break;
            }
            if (key.hash == hash && key.is(row, subject, number, name, detail, types)) {
                return key;
            }
        }
        return UNKNOWN;
    }

    @ForceInline @Hidden
    private boolean is(int row, Object subject, int number, String name, Object detail, Class<?>[] classes) {
        return form == form(row, subject, name, detail, classes)
                && this.number == number
                && (subject == null || get() == subject)
                && (name == null || name == this.name || name.equals(this.name))
                && (detail == null || detail == this.detail || detail.equals(this.detail))
                && (classes == null || hasTypes(classes));
    }

    @ForceInline @Hidden
    private boolean hasTypes(Class<?>[] classes) {
        if (types.length != classes.length) {
            return false;
        }
        for (int i = 0; i < classes.length; i++) {
            Class<?> type = classes[i];
            if (type == null ? types[i] != null : types[i] == null || types[i].get() != type) {
                return false;
            }
        }
        return true;
    }

    @ForceInline @Hidden
    boolean isSeenFor(Object caller, int phase) {
        Caller latest = callers;
        return latest != null && caller != null
                && (latest.get() == caller && latest.phase == phase || isAmong(latest.next, caller, phase));
    }

    @DontInline @Hidden
    private static boolean isAmong(Caller first, Object caller, int phase) {
        for (Caller known = first; known != null; known = known.next) {
            if (known.get() == caller && known.phase == phase) {
                return true;
            }
        }
        return false;
    }

    @Hidden
    void seenFor(Object caller, int phase) {
        Caller known = callers;
        callers = new Caller(caller, phase, known == null || known.position == MAX_CALLERS ? null : known);
    }

    @DontInline @Hidden
    static ReachtraceKey intern(int row, Object subject, int number, String name, Object detail, Class<?>[] types) {
        int hash = hash(row, subject, number, name, types);
        ReachtraceKey key = search(hash, row, subject, number, name, detail, types);
        if (key == UNKNOWN) {
            key = new ReachtraceKey(hash, row, subject, number, name, detail, types);
            if (name == null || name.length() <= MAX_NAME_LENGTH) {
                // A table at most a quarter full keeps nearly every key in its home slot.
                if (++count > table.length / 4) {
                    rebuild();
                }
                key.putInto(table);
            }
        }
        return key;
    }

    @Hidden
    private void putInto(ReachtraceKey[] slots) {
        int distance = 0;
        while (distance < WINDOW && slots[(hash + distance) & (slots.length - 1)] != null) {
            distance++;
        }
        slots[(hash + (distance < WINDOW ? distance : count & (WINDOW - 1))) & (slots.length - 1)] = this;
    }

    /** Drops the keys of unloaded classes and makes room. At the limit, it starts afresh. */
    @Hidden
    private static void rebuild() {
        count = 0;
        ReachtraceKey[] old = table;
        int live = 0;
        for (ReachtraceKey key : old) {
            live += key != null && key.isLive() ? 1 : 0;
        }
        int size = live > old.length / 8 ? old.length * 2 : old.length;
        if (size > old.length && size > MAX_SLOTS) {
            table = new ReachtraceKey[old.length];
            return;
        }
        ReachtraceKey[] slots = new ReachtraceKey[size];
        for (ReachtraceKey key : old) {
            if (key != null && key.isLive()) {
                key.putInto(slots);
            }
        }
        count = live;
        table = slots;
    }

    @Hidden
    private boolean isLive() {
        for (int i = 0; types != null && i < types.length; i++) {
            if (types[i] != null && types[i].refersTo(null)) {
                return false;
            }
        }
        return (form & NO_SUBJECT) != 0 || !refersTo(null);
    }
}
