import java.nio.file.Files;
import java.nio.file.Path;

/** Links the classes that a file lists, which verifies them, and prints the rejected ones. */
public class Link {
    public static void main(String[] args) throws Exception {
        for (String name : Files.readAllLines(Path.of(args[0]))) {
            try {
                Class.forName(name, false, null).getConstructors();
            } catch (VerifyError | ClassFormatError rejected) {
                System.out.println(name + " " + rejected.getClass().getSimpleName());
                System.err.println(rejected);
            }
        }
    }
}
