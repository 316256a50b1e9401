use std::ops::Range;

use crate::{Meaning, PROBES, Probe};

/// A method whose call may need metadata.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CallSite {
    /// The internal name of the class that declares it.
    pub class: &'static str,
    /// Its name.
    pub method: &'static str,
    /// How its descriptor starts; `(` stands for all overloads.
    pub descriptor: &'static str,
    /// The operands, counted with the receiver, that must be constants for the image builder to
    /// resolve the call without metadata. `None` if it never does so under its default options.
    pub folded_by: Option<Range<usize>>,
    /// Whether the builder then takes the result for a constant too.
    pub yields_constant: bool,
}

const ALL: Option<Range<usize>> = Some(0..usize::MAX);
const ANY: &str = "(";
const BY_NAME: &str = "(Ljava/lang/String;)";
const BUNDLE_BY_NAME: &str = "(Ljava/lang/String;";
const READ: &str = "()Ljava/lang/Object;";
const WRITE: &str = "(Ljava/lang/Object;)V";

const LOADER: &str = "java/lang/ClassLoader";
const INPUT: &str = "java/io/ObjectInputStream";
const OUTPUT: &str = "java/io/ObjectOutputStream";
const BUNDLE: &str = "java/util/ResourceBundle";

/// Public methods that are not probed themselves but lead to one that is.
#[rustfmt::skip]
const ENTRANCES: &[(&str, &str, &str, Option<Range<usize>>)] = &[
    ("java/io/ObjectInput", "readObject", READ, None),
    ("java/io/ObjectOutput", "writeObject", WRITE, None),
    (INPUT, "readObject", READ, None),
    (INPUT, "readUnshared", READ, None),
    (OUTPUT, "writeObject", WRITE, None),
    (OUTPUT, "writeUnshared", WRITE, None),
    ("java/io/ObjectStreamClass", "lookup", ANY, None),
    ("java/io/ObjectStreamClass", "lookupAny", ANY, None),
    ("java/lang/Class", "getResource", ANY, ALL),
    ("java/lang/Class", "getResourceAsStream", ANY, ALL),
    (LOADER, "getSystemResource", BY_NAME, None),
    (LOADER, "getSystemResourceAsStream", BY_NAME, None),
    (LOADER, "getSystemResources", BY_NAME, None),
    (LOADER, "resources", BY_NAME, None),
    ("java/lang/Module", "getResourceAsStream", ANY, None),
    ("java/lang/foreign/Linker", "downcallHandle", ANY, None),
    ("java/lang/foreign/Linker", "upcallStub", ANY, None),
    (BUNDLE, "getBundle", BUNDLE_BY_NAME, None),
    ("java/util/ServiceLoader", "load", ANY, None),
    ("java/util/ServiceLoader", "loadInstalled", ANY, None),
    ("java/util/concurrent/atomic/AtomicIntegerFieldUpdater", "newUpdater", ANY, ALL),
    ("java/util/concurrent/atomic/AtomicLongFieldUpdater", "newUpdater", ANY, ALL),
    ("java/util/concurrent/atomic/AtomicReferenceFieldUpdater", "newUpdater", ANY, ALL),
];

/// The JDK's public classes that inherit a [`CallSite`], each with its superclass.
pub const JDK_SUBCLASSES: &[(&str, &str)] = &[
    ("java/net/URLClassLoader", "java/security/SecureClassLoader"),
    ("java/security/SecureClassLoader", LOADER),
    ("java/util/ListResourceBundle", BUNDLE),
    ("java/util/PropertyResourceBundle", BUNDLE),
    ("javax/management/loading/MLet", "java/net/URLClassLoader"),
];

impl CallSite {
    /// Whether code can also name the method through a subclass.
    pub fn is_inheritable(&self) -> bool {
        matches!(self.class, LOADER | INPUT | OUTPUT | BUNDLE)
    }

    /// Folding follows the invocation plugins of GraalVM 25's builder.
    fn of(probe: &Probe) -> Option<CallSite> {
        use Meaning::*;
        let class = probe.target.class();
        let (folded_by, yields_constant) = match (probe.meaning, probe.method) {
            // No program names these; `ENTRANCES` has the ways to them.
            (ZipEntry | Bundle | StreamClass | SerializedLambda | Downcall | Upcall, _)
            | (Resource, "findResource" | "findResourceAsStream")
            | (Serializable, "lookup") => return None,
            (ClassByName, "forName") if probe.descriptor.starts_with("(Ljava/lang/String;") => {
                (Some(0..2), true)
            }
            (ClassByName, "findClass") => (ALL, true),
            (MethodHandle, "bind") | (Use, "invokeDefault") => (None, false),
            (FieldLookup | MethodLookup | MethodHandle | FieldHandle | Unreflect, _) => (ALL, true),
            (Use, _) | (ArrayOf, "newInstance") => (Some(0..1), false),
            (Proxy, _) => (Some(1..2), false),
            (FieldOffset | Allocate | SerializationConstructor, _) => (Some(1..usize::MAX), false),
            _ => (None, false),
        };
        Some(CallSite {
            class,
            method: probe.method,
            descriptor: probe.descriptor,
            folded_by,
            yields_constant,
        })
    }
}

/// The dynamic APIs as a program's code names them, sorted and without repeats.
pub fn call_sites() -> Vec<CallSite> {
    let entrances = ENTRANCES.iter().cloned();
    let entrances = entrances.map(|(class, method, descriptor, folded_by)| CallSite {
        class,
        method,
        descriptor,
        folded_by,
        yields_constant: false,
    });
    let mut sites: Vec<CallSite> = PROBES
        .iter()
        .filter_map(CallSite::of)
        .chain(entrances)
        .collect();
    sites.sort_unstable_by_key(|site| (site.class, site.method, site.descriptor));
    sites.dedup();
    sites
}
