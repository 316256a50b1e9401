//! The filters that apply unless they are switched off.

use super::Action::{self, Exclude, Include};
use super::{Filter, Reach};

/// The Graal compiler and Truffle, which bring their own support for native images.
const COMPILER: &[&str] = &[
    "com.oracle.graal.**",
    "com.oracle.truffle.**",
    "jdk.graal.compiler.**",
    "org.graalvm.compiler.**",
];

/// Parts of the JDK whose own dynamic accesses the image builder provides for.
const SUPPORTED_BY_THE_BUILDER: &[&str] = &[
    "com.sun.crypto.provider.**",
    "com.sun.java.util.jar.pack.**",
    "com.sun.net.ssl.**",
    "com.sun.nio.file.**",
    "com.sun.nio.sctp.**",
    "com.sun.nio.zipfs.**",
    "java.io.**",
    "java.lang.**",
    "java.math.**",
    "java.net.**",
    "java.nio.**",
    "java.text.**",
    "java.time.**",
    "java.util.**",
    "javax.crypto.**",
    "javax.lang.model.**",
    "javax.net.**",
    "javax.tools.**",
    "jdk.internal.**",
    "jdk.jfr.**",
    "jdk.net.**",
    "jdk.nio.**",
    "jdk.vm.**",
    "sun.invoke.**",
    "sun.launcher.**",
    "sun.management.ManagementFactoryHelper$LoggingMXBeanAccess",
    "sun.misc.**",
    "sun.net.**",
    "sun.nio.**",
    "sun.reflect.**",
    "sun.text.**",
    "sun.util.**",
];

/// Classes among those that act on names or classes which the program gives them.
const ON_BEHALF_OF_THE_PROGRAM: &[&str] = &[
    "java.io.ObjectInputFilter$Config",
    "java.lang.ClassLoader",
    "java.lang.Module",
    "java.net.URLConnection",
    "java.util.Collections",
    "java.util.ServiceLoader$LazyClassPathLookupIterator",
    "java.util.concurrent.atomic.*",
    "java.util.random.*",
    "jdk.internal.loader.BootLoader",
    "sun.invoke.util.BytecodeDescriptor",
    "sun.net.www.protocol.http.*",
    "sun.reflect.misc.*",
    "sun.util.resources.Bundles",
    // The callers of a library's `JNI_OnLoad`.
    "java.lang.ClassLoader$NativeLibrary",
    "jdk.internal.loader.NativeLibraries$NativeLibraryImpl",
    // These load the classes that a system property or a configuration file names.
    "java.net.URL",
    "java.nio.channels.spi.AsynchronousChannelProvider$ProviderHolder",
    "java.nio.channels.spi.SelectorProvider$Holder",
    "java.nio.file.FileSystems$DefaultFileSystemHolder",
    "java.time.zone.ZoneRulesProvider",
    "java.time.zone.ZoneRulesProvider$1",
    "java.util.concurrent.ForkJoinPool",
    "java.util.logging.*",
    "java.util.prefs.Preferences",
    "javax.net.ssl.SSLServerSocketFactory$DefaultFactoryHolder",
    "javax.net.ssl.SSLSocketFactory$DefaultFactoryHolder",
];

impl Filter {
    /// The classes whose accesses count: all but most of the JDK and the Graal compiler.
    pub fn builtin_caller() -> Self {
        Self::builtin_access()
            .with(Exclude, SUPPORTED_BY_THE_BUILDER)
            .with(Include, ON_BEHALF_OF_THE_PROGRAM)
            .with(Exclude, &["java.util.concurrent.atomic.AtomicReference"])
    }

    /// The classes that facts may be about: all but the Graal compiler's.
    pub fn builtin_access() -> Self {
        Self::everything().with(Exclude, COMPILER)
    }

    fn with(mut self, action: Action, patterns: &[&'static str]) -> Self {
        for pattern in patterns {
            let (name, reach) = Reach::split(pattern);
            self.insert(name.into(), reach, action, None);
        }
        self
    }
}
