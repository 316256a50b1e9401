//! What is known of one JVM.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use metadata::class_path::modules;

use crate::{
    Event, Jvm, JvmId, LibraryLoad, NativeBinding, NativeLibrary, ReachedTypes, RestrictedCall,
    TraceKind, TracedName, Warning,
};

impl Jvm {
    /// The directories and jars of its class path and module path.
    pub fn search_path(&self) -> Vec<PathBuf> {
        let absolute = |entry| Path::new(&self.working_directory).join(entry);
        let modules = self.module_path.iter().map(absolute).flat_map(modules);
        let class_path = self.class_path.iter().map(absolute);
        class_path.chain(modules).collect()
    }
}

/// A JVM, and the events that are about it and not about the program. Each is there once.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct JvmRun {
    /// Its id.
    pub id: JvmId,
    /// What it is.
    pub jvm: Jvm,
    /// The time of its latest record, in milliseconds since 1970.
    pub last_heard: u64,
    /// Its warnings.
    pub warnings: IndexSet<Warning>,
    /// The types that it reached. They are not kept when a run is saved.
    pub reached_types: BTreeSet<String>,
    /// Its shared objects by name, each with the range that it had last.
    pub libraries: BTreeMap<String, NativeLibrary>,
    /// Its requests to load a library.
    pub loads: IndexSet<LibraryLoad>,
    /// Its native methods and downcalls.
    pub bindings: IndexSet<NativeBinding>,
    /// Its calls that need native access.
    pub restricted_calls: IndexSet<RestrictedCall>,
    /// Whether each traced name matched a class.
    pub traced_names: BTreeMap<(TraceKind, String), bool>,
}

impl JvmRun {
    /// The events that would make this again, its identity first.
    pub(crate) fn events(&self) -> Vec<Event> {
        let mut events = vec![self.jvm.clone().into()];
        events.extend(self.warnings.iter().cloned().map(Event::from));
        events.extend(self.libraries.values().cloned().map(Event::from));
        events.extend(self.loads.iter().cloned().map(Event::from));
        events.extend(self.bindings.iter().cloned().map(Event::from));
        events.extend(self.restricted_calls.iter().cloned().map(Event::from));
        events.extend(self.traced_names.iter().map(|((kind, pattern), &matched)| {
            TracedName {
                kind: *kind,
                pattern: pattern.clone(),
                matched,
            }
            .into()
        }));
        if !self.reached_types.is_empty() {
            let names = self.reached_types.iter().cloned().collect();
            events.push(ReachedTypes { names }.into());
        }
        events
    }
}
