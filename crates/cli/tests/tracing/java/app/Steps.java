package app;

import java.io.File;

/** Takes each argument, a verb and its object, as a step. It avoids NIO, which has facts. */
public class Steps {
    public static void main(String[] steps) throws Exception {
        for (String step : steps) {
            String[] words = step.split(":", 2);
            take(words[0], words[1]);
        }
    }

    private static void take(String verb, String object) throws Exception {
        switch (verb) {
            case "class" -> load(object);
            case "field" -> Model.class.getDeclaredField(object).get(new Model());
            case "resource" -> Steps.class.getClassLoader().getResource(object);
            case "left" -> Left.load(object);
            case "right" -> Right.load(object);
            case "property" -> System.out.println(System.getProperty(object));
            case "echo" -> System.in.transferTo(System.out);
            case "touch" -> new File(object).createNewFile();
            case "await" -> await(new File(object).getAbsoluteFile());
            case "exit" -> System.exit(Integer.parseInt(object));
            default -> throw new IllegalArgumentException(verb);
        }
    }

    static void load(String name) {
        try {
            Class.forName(name);
        } catch (ClassNotFoundException absent) {
            // A failed lookup is a fact too.
        }
    }

    /** Gives up when the test's directory has gone, so that a failed test leaves no process. */
    private static void await(File file) throws InterruptedException {
        while (!file.exists() && file.getParentFile().exists()) {
            Thread.sleep(20);
        }
    }
}
