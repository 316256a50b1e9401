package demo;

/** Makes one of two reflective calls. */
public class Branches {
    public static void main(String[] args) throws Exception {
        if (args[0].equals("left")) {
            Class.forName(args[1]);
        } else {
            Class.forName(args[1]).getDeclaredFields();
        }
        System.out.println("as compiled");
    }

    static void neverCalled(Class<?> type) throws Exception {
        type.getConstructors();
        Class.forName("demo.Branches");
    }
}
