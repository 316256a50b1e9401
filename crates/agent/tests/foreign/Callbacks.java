import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.invoke.MethodHandles;

/** Makes an upcall that takes a pointer, with a target layout if there is an argument. */
@SuppressWarnings("restricted")
public class Callbacks {
    public static void main(String[] arguments) {
        MemoryLayout pointer = arguments.length > 0 ? ADDRESS.withTargetLayout(JAVA_INT) : ADDRESS;
        FunctionDescriptor function = FunctionDescriptor.ofVoid(pointer);
        for (int i = 0; i < 2; i++) {
            Linker.nativeLinker().upcallStub(MethodHandles.empty(function.toMethodType()), function, Arena.global());
        }
    }
}
