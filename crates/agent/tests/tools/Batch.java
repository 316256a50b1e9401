import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.spi.ToolProvider;

/** Runs the commands in a file: on each line, a JDK tool and its arguments, separated by tabs. */
public final class Batch {
    public static void main(String[] args) throws Exception {
        int status = 0;
        for (String line : Files.readAllLines(Path.of(args[0]))) {
            String[] words = line.split("\t");
            ToolProvider tool = ToolProvider.findFirst(words[0]).orElseThrow();
            status |= tool.run(System.out, System.err, Arrays.copyOfRange(words, 1, words.length));
        }
        System.exit(status);
    }
}
