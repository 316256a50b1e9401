//! Every shared library that this process has had. The state is the process's, as the loader's is.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use parking_lot::Mutex;
use platform::LoadedLibrary;
use recording::{Address, NativeLibrary};

#[derive(Default)]
struct Known {
    /// The loader's count of changes at the last look.
    changes: Option<u64>,
    seen: HashSet<LoadedLibrary>,
    unrecorded: Vec<NativeLibrary>,
    /// Those whose unloading of others we get to see.
    watched: HashSet<LoadedLibrary>,
}

/// Never held while the loader is called: `look` also runs in destructors, under the loader's lock.
static KNOWN: LazyLock<Mutex<Known>> = LazyLock::new(Mutex::default);

fn look() {
    let changes = Some(platform::library_changes());
    if KNOWN.lock().changes == changes {
        return;
    }
    let loaded = platform::loaded_libraries();
    let mut known = KNOWN.lock();
    known.changes = changes;
    for library in loaded {
        if known.seen.insert(library.clone()) {
            let (base_address, top_address) = (Address(library.base), Address(library.top));
            known.unrecorded.push(NativeLibrary {
                name: library.name,
                base_address,
                top_address,
            });
        }
    }
}

/// The libraries that have appeared since the last call, even if they have gone again.
pub fn news() -> Vec<NativeLibrary> {
    look();
    std::mem::take(&mut KNOWN.lock().unrecorded)
}

/// Makes sure that nothing loaded now can unload a library unseen. Returns those that have gone
/// since the last call, whose place the next library may take.
pub fn watch() -> Vec<LoadedLibrary> {
    let loaded = platform::loaded_libraries();
    let has_gone = |library: &LoadedLibrary| !loaded.contains(library);
    let gone = KNOWN.lock().watched.extract_if(has_gone).collect();
    for library in loaded {
        let is_new = KNOWN.lock().watched.insert(library.clone());
        if is_new {
            platform::watch_unloading_by(&library.name, look);
        }
    }
    gone
}

/// The library that the loader has just opened when it was asked for `name`.
pub fn opened_as(name: &str) -> Option<String> {
    let real_path = std::fs::canonicalize(name).ok();
    let is_it = |loaded: &String| {
        let loaded = Path::new(loaded);
        loaded.ends_with(name) || real_path.as_deref() == Some(loaded)
    };
    platform::loaded_libraries()
        .into_iter()
        .map(|library| library.name)
        .rfind(is_it)
}
