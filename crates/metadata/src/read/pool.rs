//! Where a loader gathers what large inputs repeat.
//!
//! The directories of many runs say nearly the same. Checking each repetition against a
//! [`Metadata`] would wander through memory far beyond the processor's caches, so names are shared
//! here, and the parts of types are kept as numbers until all is read.

use std::collections::HashSet;
use std::hash::Hash;
use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use crate::{Condition, Metadata, Name, Part, TypeRef};

/// How a part of a type is used.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Via {
    Reflection,
    Jni,
}

#[derive(Default)]
pub(super) struct Pool {
    names: HashSet<Name, RandomState>,
    lists: HashSet<Arc<[Name]>, RandomState>,
    parts: IndexSet<(Via, Part), RandomState>,
    /// Sorted indices into `parts`. A new part has the highest, so most insertions append.
    entries: IndexMap<(TypeRef, Condition), Vec<u32>, RandomState>,
}

impl Pool {
    pub fn name(&mut self, text: &str) -> Name {
        share(&mut self.names, text)
    }

    pub fn list(&mut self, names: &[Name]) -> Arc<[Name]> {
        share(&mut self.lists, names)
    }

    pub fn add(&mut self, key: (TypeRef, Condition), parts: impl Iterator<Item = (Via, Part)>) {
        let indices = self.entries.entry(key).or_default();
        for part in parts {
            let index = self.parts.insert_full(part).0 as u32;
            if let Err(place) = indices.binary_search(&index) {
                indices.insert(place, index);
            }
        }
    }

    pub fn absorb(&mut self, other: Pool) {
        other.drain(|key, parts| self.add(key, parts.iter().map(|&part| part.clone())));
    }

    pub fn drain_into(self, metadata: &mut Metadata) {
        self.drain(|(subject, condition), parts| {
            let entry = metadata.entry(subject, condition);
            for (via, set) in [
                (Via::Reflection, &mut entry.reflection),
                (Via::Jni, &mut entry.jni),
            ] {
                let chosen = parts.iter().filter(|part| part.0 == via);
                set.reserve_exact(chosen.clone().count());
                set.extend(chosen.map(|part| part.1.clone()));
            }
        });
    }

    fn drain(self, mut take: impl FnMut((TypeRef, Condition), &[&(Via, Part)])) {
        let mut parts = Vec::new();
        for (key, indices) in self.entries {
            parts.clear();
            parts.extend(indices.iter().map(|&index| &self.parts[index as usize]));
            take(key, &parts);
        }
    }
}

fn share<T>(known: &mut HashSet<Arc<T>, RandomState>, value: &T) -> Arc<T>
where
    T: ?Sized + Hash + Eq,
    for<'a> Arc<T>: From<&'a T>,
{
    known.get(value).cloned().unwrap_or_else(|| {
        let shared = Arc::from(value);
        known.insert(Arc::clone(&shared));
        shared
    })
}
