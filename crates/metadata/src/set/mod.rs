//! A set of facts, each under its conditions.

mod cover;
mod notes;
mod reshape;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

pub(crate) use notes::{Note, Notes, Place};
pub use reshape::in_package;

use crate::{Condition, Fact, Kind, Name, Part, TypeRef};

pub(crate) type Parts = IndexSet<Part, RandomState>;

/// What is needed of one type under one condition. It is never left empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct TypeEntry {
    pub condition: Condition,
    pub reflection: Parts,
    pub jni: Parts,
}

/// A set of facts with conditions, and whatever else their files held.
///
/// The set is literal: it holds what was inserted, and different conditions never combine.
/// [`Metadata::covers`] and [`Metadata::subtract`] go by meaning. An empty set allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Metadata {
    /// Reflection and JNI, which are the bulk. A type's entries are sorted by condition.
    pub(crate) types: IndexMap<TypeRef, Vec<TypeEntry>, RandomState>,
    /// All other facts, each with its sorted conditions.
    pub(crate) others: IndexMap<Fact, Vec<Condition>, RandomState>,
    pub(crate) notes: Notes,
    pub(crate) class_data: BTreeMap<Name, Arc<[u8]>>,
    /// Those of `others` that cover resources besides themselves, compiled on first use.
    patterns: OnceLock<Arc<[cover::Pattern]>>,
}

impl Metadata {
    /// An empty set.
    pub fn new() -> Metadata {
        Metadata::default()
    }

    /// Adds a fact, and says whether it is new.
    pub fn insert(&mut self, condition: Condition, fact: Fact) -> bool {
        match fact {
            Fact::Reflection(subject, part) => {
                self.entry(subject, condition).reflection.insert(part)
            }
            Fact::Jni(subject, part) => self.entry(subject, condition).jni.insert(part),
            fact => {
                if cover::is_pattern(&fact) {
                    self.patterns.take();
                }
                let conditions = self.others.entry(fact).or_default();
                let place = conditions.binary_search(&condition).err();
                place
                    .map(|index| conditions.insert(index, condition))
                    .is_some()
            }
        }
    }

    /// The entry for a type, to which the caller must add a part.
    pub(crate) fn entry(&mut self, subject: TypeRef, condition: Condition) -> &mut TypeEntry {
        let entries = self
            .types
            .entry(subject)
            .or_insert_with(|| Vec::with_capacity(1));
        let index = find(entries, &condition).unwrap_or_else(|index| {
            let entry = TypeEntry {
                condition,
                ..TypeEntry::default()
            };
            entries.insert(index, entry);
            index
        });
        &mut entries[index]
    }

    /// Supplies the bytes of the [predefined class](Fact::PredefinedClass) with this hash.
    pub fn insert_class_data(&mut self, hash: impl Into<Name>, bytes: impl Into<Arc<[u8]>>) {
        self.class_data
            .entry(hash.into())
            .or_insert_with(|| bytes.into());
    }

    /// The bytes of the predefined class with this hash.
    pub fn class_data(&self, hash: &str) -> Option<&[u8]> {
        self.class_data.get(hash).map(|bytes| &**bytes)
    }

    /// Whether the set holds this very fact under this very condition.
    pub fn contains(&self, condition: &Condition, fact: &Fact) -> bool {
        let entry = |subject| {
            let entries = self.entries(subject);
            find(entries, condition).ok().map(|index| &entries[index])
        };
        match fact {
            Fact::Reflection(subject, part) => {
                entry(subject).is_some_and(|entry| entry.reflection.contains(part))
            }
            Fact::Jni(subject, part) => {
                entry(subject).is_some_and(|entry| entry.jni.contains(part))
            }
            fact => self.conditions(fact).binary_search(condition).is_ok(),
        }
    }

    fn entries(&self, subject: &TypeRef) -> &[TypeEntry] {
        self.types.get(subject).map_or(&[], Vec::as_slice)
    }

    fn conditions(&self, fact: &Fact) -> &[Condition] {
        self.others.get(fact).map_or(&[], Vec::as_slice)
    }

    /// Every fact under each of its conditions, in an order that depends only on the insertions.
    pub fn iter(&self) -> impl Iterator<Item = (&Condition, Fact)> {
        let typed = self.type_entries().flat_map(|(subject, entry)| {
            let reflection = entry.reflection.iter().cloned();
            let jni = entry.jni.iter().cloned();
            reflection
                .map(|part| Fact::Reflection(subject.clone(), part))
                .chain(jni.map(|part| Fact::Jni(subject.clone(), part)))
                .map(|fact| (&entry.condition, fact))
        });
        typed.chain(
            self.other_facts()
                .map(|(condition, fact)| (condition, fact.clone())),
        )
    }

    pub(crate) fn type_entries(&self) -> impl Iterator<Item = (&TypeRef, &TypeEntry)> {
        let types = self.types.iter();
        types.flat_map(|(subject, entries)| entries.iter().map(move |entry| (subject, entry)))
    }

    pub(crate) fn other_facts(&self) -> impl Iterator<Item = (&Condition, &Fact)> {
        let others = self.others.iter();
        others.flat_map(|(fact, conditions)| conditions.iter().map(move |when| (when, fact)))
    }

    /// How many pairs [`Metadata::iter`] gives.
    pub fn len(&self) -> usize {
        let entries = self.type_entries();
        let typed = entries.map(|(_, entry)| entry.reflection.len() + entry.jni.len());
        typed.chain(self.others.values().map(Vec::len)).sum()
    }

    /// Whether there is no fact.
    pub fn is_empty(&self) -> bool {
        self.types.is_empty() && self.others.is_empty()
    }

    /// How many facts there are of each kind that occurs.
    pub fn counts(&self) -> BTreeMap<Kind, usize> {
        let mut counts = BTreeMap::new();
        for (_, fact) in self.iter() {
            *counts.entry(fact.kind()).or_default() += 1;
        }
        counts
    }

    /// Keeps only the facts that `keep` accepts.
    pub fn retain(&mut self, mut keep: impl FnMut(&Condition, &Fact) -> bool) {
        self.types.retain(|subject, entries| {
            entries.retain_mut(
                |TypeEntry {
                     condition,
                     reflection,
                     jni,
                 }| {
                    reflection
                        .retain(|p| keep(condition, &Fact::Reflection(subject.clone(), p.clone())));
                    jni.retain(|p| keep(condition, &Fact::Jni(subject.clone(), p.clone())));
                    !(reflection.is_empty() && jni.is_empty())
                },
            );
            !entries.is_empty()
        });
        self.others.retain(|fact, conditions| {
            conditions.retain(|condition| keep(condition, fact));
            !conditions.is_empty()
        });
        self.patterns.take();
    }

    /// Adds all that `other` holds, and says whether any of it is new. Merging is associative,
    /// commutative and idempotent.
    pub fn merge(&mut self, other: &Metadata) -> bool {
        let mut grown = self.notes.merge(&other.notes);
        for (subject, theirs) in other.type_entries() {
            let ours = self.entry(subject.clone(), theirs.condition.clone());
            grown |= unite(&mut ours.reflection, &theirs.reflection);
            grown |= unite(&mut ours.jni, &theirs.jni);
        }
        for (condition, fact) in other.other_facts() {
            grown |= self.insert(condition.clone(), fact.clone());
        }
        for (hash, bytes) in &other.class_data {
            self.insert_class_data(hash.clone(), bytes.clone());
        }
        grown
    }

    /// Removes what `other` [provides](Metadata::provides).
    pub fn subtract(&mut self, other: &Metadata) {
        self.retain(|condition, fact| !other.provides(condition, fact));
    }
}

fn find(entries: &[TypeEntry], condition: &Condition) -> Result<usize, usize> {
    entries.binary_search_by(|entry| entry.condition.cmp(condition))
}

fn unite(ours: &mut Parts, theirs: &Parts) -> bool {
    let before = ours.len();
    for part in theirs {
        if !ours.contains(part) {
            ours.insert(part.clone());
        }
    }
    ours.len() > before
}

impl PartialEq for Metadata {
    fn eq(&self, other: &Metadata) -> bool {
        self.types == other.types && self.others == other.others && self.notes == other.notes
    }
}

impl Eq for Metadata {}

impl Extend<(Condition, Fact)> for Metadata {
    fn extend<I: IntoIterator<Item = (Condition, Fact)>>(&mut self, facts: I) {
        for (condition, fact) in facts {
            self.insert(condition, fact);
        }
    }
}

impl FromIterator<(Condition, Fact)> for Metadata {
    fn from_iter<I: IntoIterator<Item = (Condition, Fact)>>(facts: I) -> Metadata {
        let mut metadata = Metadata::new();
        metadata.extend(facts);
        metadata
    }
}

/// Collects unconditional facts.
impl FromIterator<Fact> for Metadata {
    fn from_iter<I: IntoIterator<Item = Fact>>(facts: I) -> Metadata {
        facts
            .into_iter()
            .map(|fact| (Condition::ALWAYS, fact))
            .collect()
    }
}
