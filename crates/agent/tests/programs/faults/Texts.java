package faults;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ListResourceBundle;
import java.util.Locale;
import java.util.ResourceBundle;

/** Finds a bundle as a properties file in the directory "other", and then as this class. */
public final class Texts extends ListResourceBundle {
    @Override
    protected Object[][] getContents() {
        return new Object[0][];
    }

    public static void main(String[] args) throws Exception {
        try (URLClassLoader other = new URLClassLoader(new URL[] {new File("other").toURI().toURL()}, null)) {
            ResourceBundle.getBundle("faults.Texts", Locale.ROOT, other);
        }
        ResourceBundle.getBundle("faults.Texts", Locale.ROOT);
        System.out.println("done");
    }
}
