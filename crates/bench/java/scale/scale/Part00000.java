package scale;

/** Ten facts and a call site. The benchmark copies it, with other digits in each name. */
public final class Part00000 implements Part {
    public int a, b, c, d, e, f, g, h;

    @Override
    public Part next() {
        return new Part99999();
    }

    public static Class<?> neverCalled(String name) throws ClassNotFoundException {
        return Class.forName(name);
    }
}

/** Stands for the next copy. */
final class Part99999 implements Part {
    @Override
    public Part next() {
        return this;
    }
}
