import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Reads a line of names and then one expression a line, and prints which names each matches. */
final class Oracle {
    private Oracle() {}

    public static void main(String[] args) throws IOException {
        List<String> lines = Files.readAllLines(Path.of(args[0]));
        for (String regex : lines.subList(1, lines.size())) {
            Stream<String> names = Stream.of(lines.get(0).split(" "));
            System.out.println(String.join(" ", names.map(name -> "" + name.matches(regex)).toList()));
        }
    }
}
