package faults;

import java.lang.reflect.Field;

/** Reaches one fact a million times by one path, and then once by another. */
public final class Paths {
    static final class Reader {
        static int read(Field field) throws IllegalAccessException {
            return field.getInt(new Subjects.First());
        }
    }

    static final class Often {
        static void run(Field field) throws IllegalAccessException {
            for (int i = 0; i < 1_000_000; i++) {
                Reader.read(field);
            }
        }
    }

    static final class Once {
        static void run(Field field) throws IllegalAccessException {
            Reader.read(field);
        }
    }

    public static void main(String[] args) throws Exception {
        Field field = Subjects.First.class.getField("count");
        Often.run(field);
        Once.run(field);
        System.out.println("done");
    }
}
