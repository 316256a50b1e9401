package calls;

import static calls.Call.add;
import static calls.Call.keep;

import java.io.IOException;
import java.io.InputStream;
import java.lang.module.ModuleFinder;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.ResourceBundle;
import java.util.zip.ZipFile;
import jdk.internal.loader.BuiltinClassLoader;

/** Class loaders, resources and bundles. */
final class Resources {
    private static final BuiltinClassLoader LOADER = (BuiltinClassLoader) ClassLoader.getSystemClassLoader();
    private static final Custom CUSTOM = new Custom();

    private static final class Custom extends ClassLoader {
        Class<?> systemClass(String name) throws ClassNotFoundException {
            return findSystemClass(name);
        }

        URL inModule(String name) throws IOException {
            return findResource(null, name);
        }

        @Override
        protected URL findResource(String name) {
            return LOADER.findResource(name);
        }

        @Override
        public InputStream getResourceAsStream(String name) {
            return InputStream.nullInputStream();
        }
    }

    private static Module inOwnLayer(Path jar) {
        ModuleLayer boot = ModuleLayer.boot();
        var modules = boot.configuration().resolve(ModuleFinder.of(jar), ModuleFinder.of(), List.of("calls"));
        return boot.defineModulesWithOneLoader(modules, null).findModule("calls").orElseThrow();
    }

    static void addCalls() throws Exception {
        ZipFile jar = new ZipFile(System.getProperty("java.class.path"));
        Module layered = inOwnLayer(Path.of(jar.getName()));

        add("ClassLoader.loadClass", s -> keep(LOADER.loadClass(s.name)));
        add("ClassLoader.findSystemClass", s -> keep(CUSTOM.systemClass(s.name)));
        add("ClassLoader.getResource", s -> keep(LOADER.getResource(s.resource)));
        add("ClassLoader.getResources", s -> keep(LOADER.getResources(s.resource).nextElement()));
        add("ClassLoader.getResourceAsStream", s -> keep(CUSTOM.getResourceAsStream(s.resource)));
        add("ClassLoader.findResource", s -> keep(CUSTOM.inModule(s.resource)));
        add("BuiltinClassLoader.findResource", s -> keep(LOADER.findResource(null, s.resource)));
        add("BuiltinClassLoader.findResourceAsStream", s -> LOADER.findResourceAsStream(null, s.resource).close());
        add("Loader.getResource", s -> keep(layered.getClassLoader().getResource(s.resource)));
        add("Loader.getResources", s -> keep(layered.getClassLoader().getResources(s.resource).nextElement()));
        add("Loader.findResource", s -> layered.getResourceAsStream(s.resource).close());
        add("ZipFile.getEntry", s -> keep(jar.getEntry(s.resource)));
        add("ResourceBundle.getBundleImpl", s -> keep(ResourceBundle.getBundle(s.bundle, Locale.ROOT)));
    }
}
