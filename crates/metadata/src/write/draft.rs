//! The entries of a set, sorted into the sections of one format.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use super::Loss;
use super::types::TypeView;
use crate::json::Value;
use crate::{Condition, Fact, FileKind, Format, Metadata, Name};

pub type Members<'a> = Vec<(Cow<'a, str>, Value<'a>)>;

/// An array of entries: its file, and its key, which is empty if the file is that array.
pub type Section = (FileKind, &'static str);

pub const FOREIGN_SECTIONS: [&str; 3] = ["downcalls", "upcalls", "directUpcalls"];

pub struct Draft<'a> {
    pub metadata: &'a Metadata,
    pub format: Format,
    /// Type entries are the bulk, so they become JSON one by one, as they are written.
    pub types: Vec<TypeView<'a>>,
    pub sections: BTreeMap<Section, Vec<Value<'a>>>,
    pub losses: RefCell<BTreeSet<Loss>>,
}

impl<'a> Draft<'a> {
    pub fn new(metadata: &'a Metadata, format: Format) -> Self {
        let mut draft = Draft {
            metadata,
            format,
            types: Vec::new(),
            sections: BTreeMap::new(),
            losses: RefCell::default(),
        };
        draft.place_types();
        draft.place_other_facts();
        draft.place_unknown_entries();
        draft
    }

    /// Moves the foreign calls from the combined file to their own.
    pub fn separating_foreign_calls(mut self, wanted: bool) -> Self {
        for key in FOREIGN_SECTIONS.into_iter().filter(|_| wanted) {
            let calls = self.sections.remove(&(FileKind::Combined, key));
            self.sections
                .entry((FileKind::Foreign, key))
                .or_default()
                .extend(calls.into_iter().flatten());
        }
        self
    }

    pub fn is_legacy(&self) -> bool {
        self.format == Format::Legacy
    }

    pub fn calls_for(&self, kind: FileKind) -> bool {
        match kind {
            FileKind::Combined => !self.is_legacy(),
            FileKind::Reflect | FileKind::Jni | FileKind::Proxy => self.is_legacy(),
            FileKind::Foreign => self.has_content(kind),
            _ => self.is_legacy() || self.has_content(kind),
        }
    }

    fn has_content(&self, kind: FileKind) -> bool {
        self.sections.keys().any(|section| section.0 == kind) || self.has_file_notes(kind)
    }

    pub fn push(&mut self, section: Section, entry: Members<'a>) {
        self.sections
            .entry(section)
            .or_default()
            .push(Value::Object(entry));
    }

    pub fn section(&self, kind: FileKind, key: &'static str) -> &[Value<'a>] {
        self.sections.get(&(kind, key)).map_or(&[], Vec::as_slice)
    }

    pub fn lose(&self, condition: &Condition, fact: Fact) {
        self.losses
            .borrow_mut()
            .insert(Loss::Fact(condition.clone(), fact));
    }
}

/// The members with which an entry of a file starts.
pub fn conditional(kind: FileKind, condition: &Condition) -> Members<'_> {
    let key = match kind {
        FileKind::Combined => "typeReached",
        _ => "typeReachable",
    };
    let value = |name: &'_ str| Value::Object(vec![member(key, name.to_owned())]);
    Vec::from_iter(
        condition
            .type_name()
            .map(|name| member("condition", value(name))),
    )
}

pub fn member<'a>(key: &'static str, value: impl Into<Value<'a>>) -> (Cow<'a, str>, Value<'a>) {
    (key.into(), value.into())
}

pub fn names(names: &[Name]) -> Value<'_> {
    names.iter().map(|name| &**name).collect()
}
