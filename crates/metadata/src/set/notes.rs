//! What files hold besides facts: `reason`, `comment`, and all that a newer builder may add.

use std::collections::{BTreeMap, BTreeSet};

use crate::json::Value;
use crate::{Condition, Fact, FileKind, Name};

/// What a note is attached to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Place {
    /// The top-level object of a file.
    File(FileKind),
    /// The object that holds the sections of foreign calls.
    ForeignCalls,
    /// The object that holds `includes` and `excludes`.
    ResourcePatterns,
    /// An array of entries, by its key. The notes here are whole entries that we cannot interpret.
    Section(FileKind, &'static str),
    /// The entry or member that states a fact. A type's entry goes by its `Part::Type`.
    Entry(Condition, Fact),
}

/// One key and its value.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Note {
    pub key: Name,
    pub value: Value<'static>,
    /// Whether it stood in one of the legacy files, which may then hold it again.
    pub legacy: bool,
}

impl Note {
    /// Whether the value is free text, as a string or an array of them.
    pub fn is_remark(&self) -> bool {
        matches!(&*self.key, "reason" | "comment")
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Notes(BTreeMap<Place, BTreeSet<Note>>);

impl Notes {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn insert(&mut self, place: Place, note: Note) -> bool {
        self.0.entry(place).or_default().insert(note)
    }

    /// The notes at a place, sorted by key and value.
    pub fn at(&self, place: &Place) -> impl Iterator<Item = &Note> + use<'_> {
        self.0.get(place).into_iter().flatten()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Place, &Note)> {
        let places = self.0.iter();
        places.flat_map(|(place, notes)| notes.iter().map(move |note| (place, note)))
    }

    pub fn merge(&mut self, other: &Notes) -> bool {
        other.iter().fold(false, |grown, (place, note)| {
            self.insert(place.clone(), note.clone()) | grown
        })
    }
}
