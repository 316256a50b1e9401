package scale;

/** One of a long chain of classes. */
public interface Part {
    Part next();
}
