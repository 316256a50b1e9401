package faults;

import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.zip.ZipFile;

/** Mocks classes that hold probes, which has them retransformed, and then takes the tour. */
public final class Mocking {
    public static void main(String[] args) throws Throwable {
        Method method = mock(Method.class);
        when(method.getName()).thenReturn("mocked");
        ClassLoader loader = mock(ClassLoader.class);
        when(loader.getName()).thenReturn("too");
        mock(Field.class);
        mock(ZipFile.class).getEntry("absent");
        System.out.println(method.getName() + " " + loader.getName());
        Tour.main(args);
    }
}
