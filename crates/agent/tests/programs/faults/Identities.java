package faults;

/**
 * Prints identity hashes, which the main thread draws from a sequence that is the same in every run:
 * the start of that sequence, or the hashes before and after reaching some new facts.
 */
public final class Identities {
    public static void main(String[] args) throws Exception {
        if (args[0].equals("sequence")) {
            for (int i = 0; i < 1000; i++) {
                System.out.println(new Object().hashCode());
            }
            return;
        }
        Subjects.use("First");
        Subjects.miss("First");
        System.out.println(new Object().hashCode());
        Subjects.use("Second");
        Subjects.miss("Second");
        System.out.println(new Object().hashCode());
    }
}
