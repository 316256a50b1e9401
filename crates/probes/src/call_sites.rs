use crate::{Meaning, PROBES, Target};

/// A method, with all its overloads, whose call may need metadata.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CallSite {
    /// The internal name of the class that declares it.
    pub class: &'static str,
    /// Its name.
    pub method: &'static str,
    /// Whether the image builder needs no metadata for a call whose operands are all constants.
    pub folds_constants: bool,
}

/// Public methods that are not probed themselves but lead to one that is.
const ENTRANCES: &[(&str, &str, bool)] = &[
    ("java/io/ObjectInputStream", "readObject", false),
    ("java/io/ObjectInputStream", "readUnshared", false),
    ("java/io/ObjectOutputStream", "writeObject", false),
    ("java/io/ObjectOutputStream", "writeUnshared", false),
    ("java/lang/Class", "getResource", true),
    ("java/lang/Class", "getResourceAsStream", true),
    ("java/lang/ClassLoader", "getSystemResource", false),
    ("java/lang/ClassLoader", "getSystemResourceAsStream", false),
    ("java/lang/ClassLoader", "getSystemResources", false),
    ("java/lang/ClassLoader", "resources", false),
    ("java/lang/Module", "getResourceAsStream", false),
    ("java/lang/foreign/Linker", "downcallHandle", false),
    ("java/lang/foreign/Linker", "upcallStub", false),
    ("java/util/ResourceBundle", "getBundle", false),
    ("java/util/ServiceLoader", "load", false),
    (
        "java/util/concurrent/atomic/AtomicIntegerFieldUpdater",
        "newUpdater",
        true,
    ),
    (
        "java/util/concurrent/atomic/AtomicLongFieldUpdater",
        "newUpdater",
        true,
    ),
    (
        "java/util/concurrent/atomic/AtomicReferenceFieldUpdater",
        "newUpdater",
        true,
    ),
];

/// The dynamic APIs as a program's code names them, sorted and without repeats.
pub fn call_sites() -> Vec<CallSite> {
    use Meaning::*;
    let probed = PROBES.iter().filter_map(|probe| {
        let folds_constants = match probe.meaning {
            ZipEntry | Bundle | StreamClass | SerializedLambda | Downcall | Upcall => return None,
            Resource if probe.method.starts_with("find") => return None,
            ClassByName => probe.target == Target::Method("java/lang/Class"),
            Query | FieldLookup | MethodLookup | MethodHandle | FieldHandle | Proxy | ArrayOf
            | Allocate => true,
            _ => false,
        };
        Some(CallSite {
            class: probe.target.class(),
            method: probe.method,
            folds_constants,
        })
    });
    let entrances = ENTRANCES
        .iter()
        .map(|&(class, method, folds_constants)| CallSite {
            class,
            method,
            folds_constants,
        });
    let mut sites: Vec<CallSite> = probed.chain(entrances).collect();
    sites.sort_unstable();
    sites.dedup_by_key(|site| (site.class, site.method));
    sites
}
