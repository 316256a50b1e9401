package calls;

import java.io.Serializable;
import java.lang.invoke.MethodHandles;

/** What only a model's own code can hand out without making a traced call. */
public interface Model {
    MethodHandles.Lookup lookup();

    Class<?> face();

    Class<?> failure();

    Object[] emptyArray();

    Class<?> classInMethod();

    Class<?> classInConstructor();

    Serializable lambda();
}
