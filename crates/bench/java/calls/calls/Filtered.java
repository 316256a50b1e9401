package calls;

import static calls.Call.add;
import static calls.Call.keep;

import java.lang.reflect.Array;

/** A caller that the user's filter excludes. No other class uses these members. */
final class Filtered {
    static void addCalls() {
        add("filtered Method.invoke", s -> keep(s.filteredMethod.invoke(s.model)));
        add("filtered Field.getInt", s -> keep(s.filteredField.getInt(s.model)));
        add("filtered Constructor.newInstance", s -> keep(s.filteredConstructor.newInstance(1)));
        add("filtered Class.getMethod", s -> keep(s.face.getMethod("count")));
        add("filtered Class.forName", s -> keep(Class.forName(s.classInMethod.getName())));
        add("filtered Array.newInstance", s -> keep(Array.newInstance(s.classInMethod, 1)));
    }
}
