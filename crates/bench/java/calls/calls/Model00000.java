package calls;

import java.io.Serializable;
import java.lang.invoke.MethodHandles;

/** The class that is reflected on. The benchmark copies it, with other digits in each name. */
public class Model00000 implements Model, Serializable {
    private static final long serialVersionUID = 1;

    public interface Face {
        int count();

        default void rest() {}
    }

    public static class Failure extends Exception {
        private static final long serialVersionUID = 1;

        public Failure(String message) { super(message); }
    }

    public static Object shared;

    public transient Object reference;
    public boolean aBoolean;
    public byte aByte;
    public char aChar;
    public short aShort;
    public int anInt;
    public long aLong;
    public float aFloat;
    public double aDouble;
    public int forFiltered;

    public Model00000() {}

    public Model00000(int forFiltered) {
        class Local {}
        reference = Local.class;
    }

    public static int one() { return 1; }

    public int count() { return anInt; }

    public int forFiltered() { return forFiltered; }

    @Override
    public MethodHandles.Lookup lookup() { return MethodHandles.lookup(); }

    @Override
    public Class<?> face() { return Face.class; }

    @Override
    public Class<?> failure() { return Failure.class; }

    @Override
    public Object[] emptyArray() { return new Face[0]; }

    @Override
    public Class<?> classInMethod() {
        class Local {}
        return Local.class;
    }

    @Override
    public Class<?> classInConstructor() { return (Class<?>) new Model00000(0).reference; }

    @Override
    public Serializable lambda() { return (Runnable & Serializable) () -> {}; }
}
