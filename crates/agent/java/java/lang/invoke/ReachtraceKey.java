package java.lang.invoke;

import java.lang.ref.WeakReference;
import jdk.internal.misc.Unsafe;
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
    private static final int NO_TYPES = 2;
    private static final int MAX_CALLERS = 32;
    private static final int MAX_NAME_LENGTH = 1024;
    /** Keeps a full table under about 2% of the heap. */
    private static final long MAX_SLOTS = Math.min(1 << 21, Runtime.getRuntime().maxMemory() >> 11);

    static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final long CLASS_NAME = offset(Class.class, "name");
    private static final long STRING_HASH = offset(String.class, "hash");

    /** Stands for any call that the table does not hold. It is never seen. */
    static final ReachtraceKey UNKNOWN = new ReachtraceKey(0, null, 0, null, null, null);

    private static ReachtraceKey[] table = new ReachtraceKey[8192];
    private static int count;

    private final int hash;
    /** The row, and which parts are null. The JIT folds it to a constant, and then reads no such part. */
    private final int form;
    private final int number;
    private final String name;
    private final Object detail;
    private final WeakReference<Object>[] types;

    /** The phases that need no report, whoever calls. */
    int phases;
    private Caller callers;
    /** A JDK class for which the call needs no report, and whose objects nobody else can get. */
    Object owner;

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
    @SuppressWarnings("unchecked")
    private ReachtraceKey(int row, Object subject, int number, String name, Object detail, Class<?>[] classes) {
        super(subject);
        this.hash = hash(false, row, subject, number, name, classes);
        this.form = form(row, subject, classes);
        this.number = number;
        this.name = name;
        this.detail = detail;
        this.types = classes == null ? null : (WeakReference<Object>[]) new WeakReference<?>[classes.length];
        for (int i = 0; classes != null && i < classes.length; i++) {
            types[i] = classes[i] == null ? null : new WeakReference<>(classes[i]);
        }
    }

    @ForceInline @Hidden
    private static int form(int row, Object subject, Class<?>[] types) {
        return row << 2 | (subject == null ? NO_SUBJECT : 0) | (types == null ? NO_TYPES : 0);
    }

    /** Returns -1 on a JDK that has no such field. */
    static long offset(Class<?> type, String field) {
        try {
            return UNSAFE.objectFieldOffset(type, field);
        } catch (InternalError absent) {
            return -1;
        }
    }

    @ForceInline @Hidden
    private static int hash(boolean isQuick, int row, Object subject, int number, String name, Class<?>[] types) {
        int hash = (row * 0x10001 + number) * 0x9E3779B9;
        if (subject instanceof Class<?> type) {
            hash += hash(isQuick, type) * 0x3D4D51CB;
        }
        if (name != null) {
            hash += hash(isQuick, name) * 0x2545F491;
        }
        if (types != null && types.length > 0) {
            Class<?> first = types[0];
            hash += (types.length + (first == null ? 0 : hash(isQuick, first))) * 0x6C8E9CF5;
        }
        return Integer.reverseBytes(hash);
    }

    @ForceInline @Hidden
    private static int hash(boolean isQuick, Class<?> type) {
        Object name = isQuick && CLASS_NAME > 0 ? UNSAFE.getReference(type, CLASS_NAME) : type.getName();
        return name instanceof String known ? hash(isQuick, known) : 0;
    }

    @ForceInline @Hidden
    private static int hash(boolean isQuick, String text) {
        return isQuick && STRING_HASH > 0 ? UNSAFE.getInt(text, STRING_HASH) : text.hashCode();
    }

    /**
     * Returns {@link #UNKNOWN} if the table has no such key.
     *
     * <p>C2 copies this into hot callers, so it has only a quick look: at one slot, with the names
     * and hashes that the JDK has cached, and comparing texts by identity. C1 finds it too large to
     * copy, and calls what C2 has made of it.
     */
    @Hidden
    static ReachtraceKey find(int row, Object subject, int number, String name, Object detail, Class<?>[] types) {
        ReachtraceKey[] slots = table;
        ReachtraceKey key = slots[hash(true, row, subject, number, name, types) & (slots.length - 1)];
        if (key != null && key.name == name && key.detail == detail && key.has(row, subject, number, types)) {
            return key;
        }
        return search(row, subject, number, name, detail, types);
    }

    @DontInline @Hidden
    private static ReachtraceKey search(int row, Object subject, int number, String name, Object detail,
            Class<?>[] types) {
        int hash = hash(false, row, subject, number, name, types);
        ReachtraceKey[] slots = table;
        ReachtraceKey key = slots[hash & (slots.length - 1)];
        for (int distance = 1; key != null && distance <= WINDOW; distance++) {
            if (key.hash == hash && key.has(row, subject, number, types)
                    && (name == key.name || name != null && name.equals(key.name))
                    && (detail == key.detail || detail != null && detail.equals(key.detail))) {
                return key;
            }
            key = slots[(hash + distance) & (slots.length - 1)];
        }
        return UNKNOWN;
    }

    @ForceInline @Hidden
    private boolean has(int row, Object subject, int number, Class<?>[] classes) {
        return form == form(row, subject, classes)
                && this.number == number
                && (subject == null || refersTo(subject))
                && (classes == null || hasTypes(classes));
    }

    @ForceInline @Hidden
    private boolean hasTypes(Class<?>[] classes) {
        if (types.length != classes.length) {
            return false;
        }
        for (int i = 0; i < classes.length; i++) {
            Class<?> type = classes[i];
            if (type == null ? types[i] != null : types[i] == null || !types[i].refersTo(type)) {
                return false;
            }
        }
        return true;
    }

    /** As with {@link #find}, only C2 copies this, and only where it is hot. */
    @Hidden
    boolean isSeenFor(Object caller, int phase) {
        Caller latest = callers;
        return latest != null && caller != null
                && (latest.phase == phase && latest.refersTo(caller) || isAmong(latest.next, caller, phase));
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
        ReachtraceKey key = search(row, subject, number, name, detail, types);
        if (key == UNKNOWN) {
            key = new ReachtraceKey(row, subject, number, name, detail, types);
            if (name == null || name.length() <= MAX_NAME_LENGTH) {
                // A table at most an eighth full keeps nearly every key in its home slot.
                if (++count > table.length / 8) {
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
        int size = live > old.length / 16 ? old.length * 2 : old.length;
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
