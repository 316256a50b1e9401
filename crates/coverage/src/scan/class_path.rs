//! Where the traced JVMs found their classes.

use std::collections::BTreeSet;
use std::path::PathBuf;

use metadata::class_path::expand;
use recording::{Jvm, Recording};

fn traced_jvms(recording: &Recording) -> impl Iterator<Item = &Jvm> {
    let jvms = recording.jvms().map(|run| &run.jvm);
    jvms.filter(|jvm| jvm.not_traced.is_none())
}

/// The class and module paths of the latest run, then whatever else classes were loaded from, by
/// other loaders or in earlier runs.
///
/// A source that the latest run had on its paths is kept even if it is gone by now, so that the
/// scan says what is missing.
pub fn traced_class_path(recording: &Recording) -> Vec<PathBuf> {
    let mut entries = Vec::from_iter(traced_jvms(recording).flat_map(Jvm::search_path));
    let sources = recording
        .covered_classes()
        .filter_map(|(class, _, covered)| {
            let source = PathBuf::from(covered.source.as_deref()?);
            // A loader may name any place as its source, even the root of the file system.
            let file = source.join(class.replace('.', "/") + ".class");
            // The source launcher's classes are in no file at all.
            let is_source = source.extension().is_some_and(|end| end == "java");
            (!is_source && (!source.is_dir() || file.is_file())).then_some(source)
        });
    let sources: BTreeSet<PathBuf> = sources.collect();
    let lost = entries
        .iter()
        .filter(|entry| sources.contains(*entry) && !entry.exists());
    let lost: BTreeSet<PathBuf> = lost.cloned().collect();
    entries.extend(sources);
    expand(&entries).into_iter().chain(lost).collect()
}

/// The feature releases that choose among a multi-release jar's versions of a class.
pub(super) fn releases(recording: &Recording) -> BTreeSet<u32> {
    let feature = |jvm: &Jvm| {
        jvm.java_version
            .split(|it: char| !it.is_ascii_digit())
            .next()?
            .parse()
            .ok()
    };
    let mut releases: BTreeSet<u32> = traced_jvms(recording).filter_map(feature).collect();
    if releases.is_empty() {
        releases.insert(u32::MAX);
    }
    releases
}
