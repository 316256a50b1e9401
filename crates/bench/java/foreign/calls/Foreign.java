package calls;

import static calls.Call.add;
import static calls.Call.keep;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** The foreign function API, apart from the rest because JDK 17 cannot compile it. */
final class Foreign {
    private static final Linker LINKER = Linker.nativeLinker();
    private static final FunctionDescriptor TO_INT = FunctionDescriptor.of(JAVA_INT);

    /** A descriptor whose parameters spell the number in binary. */
    private static FunctionDescriptor descriptor(int number) {
        return TO_INT.appendArgumentLayouts(Integer.toBinaryString(number).chars()
                .mapToObj(digit -> digit == '0' ? JAVA_INT : JAVA_LONG)
                .toArray(MemoryLayout[]::new));
    }

    @SuppressWarnings("restricted")
    static void addCalls() {
        FunctionDescriptor[] descriptors = new FunctionDescriptor[1000];
        Arrays.setAll(descriptors, Foreign::descriptor);

        add("MemorySegment.reinterpret", s -> keep(MemorySegment.NULL.reinterpret(s.number).byteSize()));
        add("AbstractLinker.downcallHandle0", s -> keep(LINKER.downcallHandle(descriptors[s.number])));
        add("AbstractLinker.upcallStub", s -> {
            try (Arena arena = Arena.ofConfined()) {
                keep(LINKER.upcallStub(s.one, TO_INT, arena));
            }
        });
    }
}
