import java.nio.file.Path;
import reachtrace.hsdis.Disassembler;

/** Uses the binding in every way and prints what it sees. Arguments: another plugin, and a library that is none. */
public class Bound {
    static final byte[] CODE = {0x55, (byte) 0xe8, (byte) 0xfa, 0, 0, 0, (byte) 0xc3};

    static class Printer implements Disassembler.Visitor {
        @Override
        public void print(String text) {
            System.out.print(text);
        }

        @Override
        public void printAddress(long address) {
            print("<" + Long.toHexString(address) + ">");
        }

        @Override
        public void beginInstruction(long address) {
            print(Long.toHexString(address) + " ");
        }

        @Override
        public void endInstruction(long next) {
            print(" " + Long.toHexString(next) + "\n");
        }

        @Override
        public void architecture(String name) {
            print(name + "\n");
        }

        @Override
        public void otherEvent(String tag, long argument) {
            print(tag + " " + Long.toHexString(argument) + "\n");
        }
    }

    public static void main(String[] arguments) {
        Disassembler ours = new Disassembler();
        ours.decode(CODE, 0xffff_8000_0000_1000L, "mach=amd64", new Printer());

        IllegalStateException stop = new IllegalStateException();
        int[] calls = {0};
        try {
            ours.decode(CODE, 0, text -> {
                calls[0]++;
                throw stop;
            });
        } catch (IllegalStateException caught) {
            System.out.println("same exception: " + (caught == stop) + ", calls: " + calls[0]);
        }

        byte[] nop = {0x1f, 0x20, 0x03, (byte) 0xd5};
        ours.decode(new byte[] {0x55}, 0, "mach=amd64,intel",
                outer -> ours.decode(nop, 0, "mach=aarch64", inner -> System.out.println(outer + ", " + inner)));
        ours.decode(new byte[20_000], 0, "mach=amd64", text -> calls[0]++);
        System.out.println("calls: " + calls[0]);

        new Disassembler(Path.of(arguments[0])).decode(CODE, 0x20, "some options", new Printer());
        for (String path : new String[] {"absent-\u00e9.so", arguments[1]}) {
            try {
                new Disassembler(Path.of(path));
            } catch (UnsatisfiedLinkError failure) {
                System.err.println(failure.getMessage());
            }
        }
    }
}
