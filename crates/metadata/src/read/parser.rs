//! What the readers of all documents share: objects, lists, names, conditions and notes.

use std::sync::Arc;

use super::pool::{Pool, Via};
use crate::json::{Error, Position, Reader, Result, Token, Value};
use crate::set::{Note, Place};
use crate::{Condition, Fact, FileKind, Format, Metadata, Name, Part, TypeRef, source_name};

/// Where an object stood, and the keys in it that its reader did not know.
pub(super) struct Object {
    start: Position,
    pub notes: Vec<Note>,
}

impl Object {
    pub fn require<T>(&self, key: &str, value: Option<T>) -> Result<T> {
        value.ok_or_else(|| Error::new(self.start, format!("this object lacks the key \"{key}\"")))
    }
}

/// An element of a section.
pub(super) struct Entry {
    pub object: Object,
    pub condition: Condition,
}

pub(super) struct Parser<'p, 'r> {
    pub kind: FileKind,
    pub reader: &'p mut Reader<'r>,
    pub out: &'p mut Metadata,
    /// `None` for a document too small to gain from one.
    pool: Option<&'p mut Pool>,
    /// The current entry has a shape whose meaning we do not know.
    pub puzzled: bool,
    /// The oldest builder that knows all that was read.
    pub needs: Format,
    /// Whether there was a section that the newest generation no longer has.
    pub has_old_section: bool,
    spare_keys: Vec<String>,
    spare_list: Vec<Name>,
}

impl<'p, 'r> Parser<'p, 'r> {
    pub fn new(
        kind: FileKind,
        reader: &'p mut Reader<'r>,
        out: &'p mut Metadata,
        pool: Option<&'p mut Pool>,
    ) -> Self {
        Parser {
            kind,
            reader,
            out,
            pool,
            puzzled: false,
            needs: Format::Graalvm23,
            has_old_section: false,
            spare_keys: Vec::new(),
            spare_list: Vec::new(),
        }
    }

    pub fn is_legacy(&self) -> bool {
        self.kind != FileKind::Combined
    }

    pub fn need(&mut self, format: Format) {
        self.needs = self.needs.max(format);
    }

    pub fn name(&mut self) -> Result<Name> {
        let text = self.reader.string()?;
        Ok(self
            .pool
            .as_mut()
            .map_or_else(|| text.into(), |pool| pool.name(text)))
    }

    pub fn type_name(&mut self) -> Result<Name> {
        let text = source_name(self.reader.string()?);
        Ok(self
            .pool
            .as_mut()
            .map_or_else(|| (&*text).into(), |pool| pool.name(&text)))
    }

    /// An array of names, each read by `item`.
    pub fn names(&mut self, item: impl Fn(&mut Self) -> Result<Name>) -> Result<Arc<[Name]>> {
        self.spare_list.clear();
        self.array(|parser| {
            let name = item(parser)?;
            parser.spare_list.push(name);
            Ok(())
        })?;
        let names = &self.spare_list[..];
        Ok(self
            .pool
            .as_mut()
            .map_or_else(|| names.into(), |pool| pool.list(names)))
    }

    pub fn array(&mut self, mut element: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.reader.begin_array()?;
        while self.reader.next_element()? {
            element(self)?;
        }
        Ok(())
    }

    /// Reads an object. `member` reads the value of each key that it knows, and says if it did.
    pub fn object(
        &mut self,
        mut member: impl FnMut(&mut Self, &str) -> Result<bool>,
    ) -> Result<Object> {
        self.reader.peek()?;
        let mut object = Object {
            start: self.reader.position(),
            notes: Vec::new(),
        };
        let mut key = self.spare_keys.pop().unwrap_or_default();
        self.reader.begin_object()?;
        while let Some(text) = self.reader.next_key()? {
            text.clone_into(&mut key);
            if !member(self, &key)? {
                let value = self.reader.value()?;
                object.notes.push(self.note(&key, value));
            }
        }
        self.spare_keys.push(key);
        Ok(object)
    }

    /// Reads an object in which any unknown key may change the meaning of the whole entry.
    pub fn closed_object(
        &mut self,
        member: impl FnMut(&mut Self, &str) -> Result<bool>,
    ) -> Result<Object> {
        let object = self.object(member)?;
        self.puzzled |= !object.notes.is_empty();
        Ok(object)
    }

    /// Reads an array of entries. One that leaves the parser `puzzled` is kept as it stands.
    pub fn section(
        &mut self,
        key: &'static str,
        mut entry: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.array(|parser| {
            parser.reader.record()?;
            let start = parser.reader.position();
            entry(parser)?;
            let text = parser.reader.take_recorded();
            if std::mem::take(&mut parser.puzzled) {
                let value = Reader::new(text).value();
                let value = value.map_err(|_| Error::new(start, "this entry nests too deeply"))?;
                let note = parser.note("", value);
                parser
                    .out
                    .notes
                    .insert(Place::Section(parser.kind, key), note);
            }
            Ok(())
        })
    }

    /// Reads an object that may have a condition; `None` if we cannot tell what it means.
    pub fn entry(
        &mut self,
        mut member: impl FnMut(&mut Self, &str) -> Result<bool>,
    ) -> Result<Option<Entry>> {
        let mut condition = Condition::ALWAYS;
        let object = self.object(|parser, key| match key {
            "condition" => parser
                .condition()
                .map(|read| condition = read)
                .and(Ok(true)),
            key => member(parser, key),
        })?;
        Ok((!self.puzzled).then_some(Entry { object, condition }))
    }

    fn condition(&mut self) -> Result<Condition> {
        let mut condition = None;
        self.closed_object(|parser, key| {
            if !matches!(key, "typeReached" | "typeReachable") {
                return Ok(false);
            }
            if parser.reader.peek()? == Token::Object {
                return Err(parser.reader.error("a condition must name a class"));
            }
            if condition.is_some() {
                return Err(parser.reader.error("a condition must name only one class"));
            }
            condition = Some(Condition::reached(parser.type_name()?));
            Ok(true)
        })?;
        Ok(condition.unwrap_or_default())
    }

    fn note(&self, key: &str, value: Value<'static>) -> Note {
        Note {
            key: key.into(),
            value,
            legacy: self.is_legacy(),
        }
    }

    pub fn keep_notes(&mut self, notes: Vec<Note>, place: impl Fn() -> Place) {
        for note in notes {
            self.out.notes.insert(place(), note);
        }
    }

    pub fn add_parts(
        &mut self,
        subject: TypeRef,
        condition: Condition,
        parts: impl Iterator<Item = (Via, Part)>,
    ) {
        if let Some(pool) = &mut self.pool {
            return pool.add((subject, condition), parts);
        }
        let entry = self.out.entry(subject, condition);
        for (via, part) in parts {
            match via {
                Via::Reflection => entry.reflection.insert(part),
                Via::Jni => entry.jni.insert(part),
            };
        }
    }

    /// Adds the one fact that an entry states.
    pub fn add(&mut self, entry: Entry, fact: Fact) {
        let Entry { object, condition } = entry;
        self.keep_notes(object.notes, || {
            Place::Entry(condition.clone(), fact.clone())
        });
        self.out.insert(condition, fact);
    }
}
