//! The native code of a run: its libraries, who asked for them, and who needs native access.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use recording::{Class, Frame, JvmRun, LibraryLoad, NativeBinding, NativeLibrary, Recording};

use super::unpacked::Packed;

/// What `--enable-native-access` calls the class path.
const UNNAMED: &str = "ALL-UNNAMED";

/// The C library and what a JVM itself links to, by the start of their file names. Any other
/// library in `/usr/lib` came with some package, and may be missing where the image runs.
const SYSTEM_LIBRARIES: &str = "linux-vdso. linux-gate. ld-linux ld-musl libc. libm. libdl. \
    libpthread. librt. libresolv. libutil. libnss_ libgcc_s. libstdc++. libz.";

/// Where a library comes from, which decides whether it must be shipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    Application,
    /// The program unpacks it from a resource, as its image will.
    Resource,
    System,
    Jdk,
    Reachtrace,
}

pub struct Library<'a> {
    pub provider: Provider,
    /// The JVMs that had it, and where.
    pub mappings: Vec<(&'a JvmRun, &'a NativeLibrary)>,
    pub loads: Vec<&'a LibraryLoad>,
    pub bindings: Vec<&'a NativeBinding>,
}

/// A class's module, location and name.
type ClassPlace<'a> = (&'a str, Option<&'a str>, &'a str);

#[derive(Default)]
pub struct Inventory<'a> {
    /// By path, or by the name of their resource, since each JVM unpacks a copy of its own.
    pub libraries: BTreeMap<Cow<'a, str>, Library<'a>>,
    /// The requests that gave no library, or none that could be told.
    pub other_loads: Vec<&'a LibraryLoad>,
    /// The native methods and downcalls whose code is in no library.
    pub other_bindings: Vec<&'a NativeBinding>,
    /// What each class outside the JDK does that needs native access.
    pub access: BTreeMap<ClassPlace<'a>, (&'a Class, BTreeSet<&'a str>)>,
}

impl<'a> Inventory<'a> {
    pub fn of(recording: &'a Recording) -> Inventory<'a> {
        let mut inventory = Inventory::default();
        let packed = Packed::of(recording);
        for run in recording.jvms() {
            inventory.add_libraries(run, &packed);
            inventory.add_access(run);
        }
        for library in inventory.libraries.values_mut() {
            if library.provider == Provider::Resource {
                keep_first(&mut library.loads, |load| requester(load));
            }
        }
        let loads = inventory
            .libraries
            .values_mut()
            .map(|library| &mut library.loads);
        for loads in loads.chain([&mut inventory.other_loads]) {
            keep_first(loads, |load| {
                (&load.api, &load.name, &load.failure, requester(load))
            });
        }
        let bindings = inventory
            .libraries
            .values_mut()
            .map(|library| &mut library.bindings);
        for bindings in bindings.chain([&mut inventory.other_bindings]) {
            keep_first(bindings, |&binding| {
                (&binding.method, &binding.symbol, &binding.caller)
            });
        }
        inventory
    }

    /// The narrowest value of `--enable-native-access`, or `None` if none is needed.
    pub fn native_access(&self) -> Option<String> {
        let modules: BTreeSet<&str> = self.access.keys().map(|(module, ..)| *module).collect();
        (!modules.is_empty()).then(|| Vec::from_iter(modules).join(","))
    }

    fn add_libraries(&mut self, run: &'a JvmRun, packed: &Packed<'a>) {
        let copies = run.loads.iter();
        let copies: BTreeMap<_, _> = copies
            .filter_map(|load| Some((loaded_by(load, run)?, packed.source_of(load)?)))
            .collect();
        let key = |name: &'a str| copies.get(name).cloned().unwrap_or(name.into());
        let home = run.libraries.keys().find_map(|name| java_home(name));
        for (name, mapped) in &run.libraries {
            let provider = if file_name(name).contains("reachtrace.") {
                Provider::Reachtrace
            } else if copies.contains_key(name.as_str()) {
                Provider::Resource
            } else if home.is_some_and(|home| name.starts_with(home)) {
                Provider::Jdk
            } else if is_systems(name) {
                Provider::System
            } else {
                Provider::Application
            };
            let library = Library {
                provider,
                mappings: vec![],
                loads: vec![],
                bindings: vec![],
            };
            let library = self.libraries.entry(key(name)).or_insert(library);
            library.mappings.push((run, mapped));
        }
        for load in &run.loads {
            let Some(library) =
                loaded_by(load, run).and_then(|name| self.libraries.get_mut(&key(name)))
            else {
                self.other_loads.push(load);
                continue;
            };
            library.loads.push(load);
        }
        for binding in &run.bindings {
            let name = binding.library.as_deref();
            let Some(library) = name.and_then(|name| self.libraries.get_mut(&key(name))) else {
                self.other_bindings.push(binding);
                continue;
            };
            library.bindings.push(binding);
        }
    }

    fn add_access(&mut self, run: &'a JvmRun) {
        for call in run
            .restricted_calls
            .iter()
            .filter(|call| !call.caller.is_jdk())
        {
            let class = &*call.caller;
            let module = class.module.as_deref().unwrap_or(UNNAMED);
            let place = (module, class.location.as_deref(), &*class.name);
            self.access
                .entry(place)
                .or_insert((class, BTreeSet::new()))
                .1
                .insert(&call.api);
        }
    }
}

fn keep_first<T, K: Eq + std::hash::Hash>(items: &mut Vec<T>, key: impl Fn(&T) -> K) {
    let mut seen = std::collections::HashSet::new();
    items.retain(|item| seen.insert(key(item)));
}

/// The frame that asked for a library.
pub fn requester(load: &LibraryLoad) -> Option<&Frame> {
    load.caller
        .as_ref()
        .or_else(|| load.stack.first_outside_jdk())
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn is_systems(library: &str) -> bool {
    SYSTEM_LIBRARIES
        .split(' ')
        .any(|start| file_name(library).starts_with(start))
        || library.starts_with("/usr/lib/") && library.ends_with(".dylib")
        || library.starts_with("/System/")
        || library.to_lowercase().starts_with("c:\\windows\\")
}

/// The JDK's directory, with its last separator, if `library` is `HOME/lib/server/libjvm.so`.
fn java_home(library: &str) -> Option<&str> {
    let is_jvm = matches!(file_name(library), "libjvm.so" | "libjvm.dylib" | "jvm.dll");
    let (end, _) = library
        .rmatch_indices(['/', '\\'])
        .nth(2)
        .filter(|_| is_jvm)?;
    Some(&library[..=end])
}

/// The library that a request gave. The loader's name for it can differ from Java's by links.
fn loaded_by<'a>(load: &LibraryLoad, run: &'a JvmRun) -> Option<&'a str> {
    let asked = load.path.as_deref().unwrap_or(&load.name);
    let file = file_name(asked);
    let files = [
        file.to_owned(),
        format!("lib{file}.so"),
        format!("lib{file}.dylib"),
        format!("{file}.dll"),
    ];
    let mut names = run
        .libraries
        .keys()
        .map(String::as_str)
        .filter(|_| load.failure.is_none());
    let same_path = names.clone().find(|name| *name == asked);
    same_path.or_else(|| names.find(|name| files.iter().any(|file| file == file_name(name))))
}
