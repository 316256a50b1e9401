//! Putting back what files held besides facts.

use std::collections::BTreeSet;

use super::Loss;
use super::draft::{Draft, FOREIGN_SECTIONS, Members};
use crate::json::Value;
use crate::set::{Note, Place};
use crate::{Condition, Fact, FileKind, Format};

impl<'a> Draft<'a> {
    /// Appends to an object in `file` the notes of the facts that it states.
    pub fn annotate<I: IntoIterator<Item = Fact>>(
        &self,
        object: &mut Members<'a>,
        file: FileKind,
        condition: &Condition,
        facts: impl FnOnce() -> I,
    ) {
        if !self.metadata.notes.is_empty() {
            let places = facts()
                .into_iter()
                .map(|fact| Place::Entry(condition.clone(), fact));
            object.extend(self.notes(file, places));
        }
    }

    /// The notes at some places, as the members of one object in `file`.
    pub fn notes(&self, file: FileKind, places: impl IntoIterator<Item = Place>) -> Members<'a> {
        let notes = &self.metadata.notes;
        let found: BTreeSet<&Note> = places
            .into_iter()
            .flat_map(|place| notes.at(&place))
            .collect();
        // The schemas of the legacy files allow no remarks, so we add none to them.
        let (kept, lost): (Vec<&Note>, _) = found
            .into_iter()
            .partition(|note| file == FileKind::Combined || note.legacy || !note.is_remark());
        lost.into_iter().for_each(|note| self.lose_note(note));
        let groups = kept.chunk_by(|a, b| a.key == b.key);
        groups
            .map(|group| ((&*group[0].key).into(), self.reconcile(group)))
            .collect()
    }

    /// One value for a key to which merged files gave several.
    fn reconcile(&self, notes: &[&'a Note]) -> Value<'a> {
        let first = notes[0];
        let mut value = first.value.clone();
        let differing = notes.iter().filter(|note| note.value != first.value);
        let is_list = |note: &&Note| note.is_remark() || note.value.as_array().is_some();
        if !notes.iter().all(is_list) {
            differing.for_each(|note| self.lose_note(note));
        } else if differing.count() > 0 {
            let mut seen = BTreeSet::new();
            let items = notes.iter().flat_map(|note| items(&note.value));
            value = items.filter(|item| seen.insert(*item)).cloned().collect();
        }
        let needs_string = matches!(self.format, Format::Graalvm23 | Format::Graalvm24);
        if needs_string && &*first.key == "reason" {
            let lines: Option<Vec<&str>> = items(&value).iter().map(Value::as_str).collect();
            value = lines.map(|lines| lines.join("; ").into()).unwrap_or(value);
        }
        value
    }

    fn lose_note(&self, note: &Note) {
        let text = match &*note.key {
            "" => note.value.to_string(),
            key => format!("{}: {}", Value::from(key), note.value),
        };
        self.losses.borrow_mut().insert(Loss::Text(text));
    }

    pub fn has_file_notes(&self, kind: FileKind) -> bool {
        let has = |place| self.metadata.notes.at(&place).next().is_some();
        has(Place::File(kind)) || kind == FileKind::Resource && has(Place::ResourcePatterns)
    }

    /// Entries of unknown meaning can only go back into the section from which they came.
    pub fn place_unknown_entries(&mut self) {
        let has_foreign_calls = self.format == Format::Graalvm25;
        for (place, note) in self.metadata.notes.iter() {
            let has_place = match place {
                Place::Section(FileKind::Combined, key) if FOREIGN_SECTIONS.contains(key) => {
                    has_foreign_calls
                }
                Place::ForeignCalls => has_foreign_calls,
                Place::File(FileKind::Combined) | Place::Section(FileKind::Combined, _) => {
                    !self.is_legacy()
                }
                Place::Section(FileKind::Reflect | FileKind::Jni | FileKind::Proxy, _) => {
                    self.is_legacy()
                }
                _ => true,
            };
            match place {
                _ if !has_place => self.lose_note(note),
                Place::Section(kind, key) => {
                    self.sections
                        .entry((*kind, key))
                        .or_default()
                        .push(note.value.clone());
                }
                _ => {}
            }
        }
    }
}

fn items<'v, 'a>(value: &'v Value<'a>) -> &'v [Value<'a>] {
    value.as_array().unwrap_or(std::slice::from_ref(value))
}
