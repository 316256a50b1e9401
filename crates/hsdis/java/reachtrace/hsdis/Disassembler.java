package reachtrace.hsdis;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Decodes machine code with an hsdis plugin. An instance may be shared between threads.
 *
 * <p>The native half is in reachtrace's own plugin, which is looked for on
 * {@code java.library.path} and then in the JDK.
 */
public final class Disassembler {
    /** Receives the text and the events of a plugin, in order. */
    @FunctionalInterface
    public interface Visitor {
        /** Part of the text of an instruction. */
        void print(String text);

        /** An address other than 0 within the text of an instruction, for which a name may be printed. */
        default void printAddress(long address) {
            print("0x" + Long.toHexString(address));
        }

        /** An instruction starts at {@code address}. */
        default void beginInstruction(long address) {}

        /** The instruction ends before {@code next}. */
        default void endInstruction(long next) {}

        /** The architecture, such as {@code i386:x86-64}. */
        default void architecture(String name) {}

        /** Any other event, such as {@code insns} and {@code /insns} around all instructions. */
        default void otherEvent(String tag, long argument) {}
    }

    private static long ownEntry;

    private final long entry;

    /**
     * Uses reachtrace's plugin.
     *
     * @throws UnsatisfiedLinkError if it cannot be found
     */
    public Disassembler() {
        entry = loadNativeHalf();
    }

    /**
     * Uses the plugin in the file {@code plugin}, which then stays loaded.
     *
     * @throws UnsatisfiedLinkError with the loader's message, if it cannot be loaded or is no plugin
     */
    public Disassembler(Path plugin) {
        loadNativeHalf();
        String path = plugin.toAbsolutePath().toString();
        try {
            entry = load(path);
        } catch (RuntimeException failure) {
            throw new UnsatisfiedLinkError(failure.getMessage());
        }
    }

    /**
     * Decodes {@code code} as if its first byte were at {@code address}. If the visitor throws, it
     * is not called again, and this method throws the same exception.
     */
    public void decode(byte[] code, long address, Visitor visitor) {
        decode(code, address, "", visitor);
    }

    /** The same with the plugin's options, such as {@code intel} or {@code mach=aarch64}. */
    public void decode(byte[] code, long address, String options, Visitor visitor) {
        Objects.requireNonNull(code, "code");
        Objects.requireNonNull(options, "options");
        Objects.requireNonNull(visitor, "visitor");
        run(entry, code, address, options, visitor);
    }

    @SuppressWarnings("restricted")
    private static synchronized long loadNativeHalf() {
        if (ownEntry != 0) {
            return ownEntry;
        }
        String arch = System.getProperty("os.arch").replace("x86_64", "amd64");
        String name = System.mapLibraryName("hsdis-" + arch).replaceFirst("^lib", "");
        String directories = System.getProperty("java.library.path") + File.pathSeparator
                + System.getProperty("sun.boot.library.path");
        List<String> failures = new ArrayList<>();
        for (String directory : directories.split(File.pathSeparator)) {
            File file = new File(directory, name).getAbsoluteFile();
            try {
                if (!directory.isEmpty() && file.isFile()) {
                    System.load(file.getPath());
                    return ownEntry = load(null);
                }
            } catch (UnsatisfiedLinkError failure) {
                // It may be another plugin of the same name, with ours further on.
                failures.add(file + ": " + failure.getMessage());
            }
        }
        throw new UnsatisfiedLinkError("reachtrace's " + name + " is not in " + directories
                + "; run `reachtrace install hsdis --into DIR` and pass -Djava.library.path=DIR"
                + (failures.isEmpty() ? "" : " " + failures));
    }

    private static native long load(String path);

    private static native void run(long entry, byte[] code, long address, String options, Visitor visitor);
}
