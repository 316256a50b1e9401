//! The entries for reflection and JNI.

use super::parser::{Entry, Object, Parser};
use super::pool::Via;
use crate::json::{Result, Token};
use crate::set::{Note, Place};
use crate::{Fact, Flag, Format, Method, Part, TypeRef};

/// The parts of one entry, held until its type and condition are known.
#[derive(Default)]
struct Members {
    parts: Vec<Part>,
    notes: Vec<(Part, Vec<Note>)>,
}

impl Members {
    fn push(&mut self, part: Part, object: Object) {
        if !object.notes.is_empty() {
            self.notes.push((part.clone(), object.notes));
        }
        self.parts.push(part);
    }
}

impl Parser<'_, '_> {
    pub fn types(&mut self, section: &'static str, is_jni: bool) -> Result<()> {
        let mut members = Members::default();
        self.section(section, |parser| {
            members.parts.clear();
            members.notes.clear();
            parser.type_entry(is_jni, &mut members)
        })
    }

    fn type_entry(&mut self, is_jni: bool, members: &mut Members) -> Result<()> {
        let (mut subject, mut serializable, mut jni_accessible) = (None, false, false);
        let entry = self.entry(|parser, key| {
            match key {
                "type" => subject = parser.subject()?.map(|subject| (subject, Part::Type)),
                "name" => subject = Some((TypeRef::Named(parser.type_name()?), Part::Name)),
                "fields" => parser.array(|parser| parser.field(members))?,
                "methods" => parser.methods(Part::Method, members)?,
                "queriedMethods" => parser.methods(Part::QueriedMethod, members)?,
                "serializable" => serializable = parser.reader.boolean()?,
                "jniAccessible" => jni_accessible = parser.reader.boolean()?,
                key => {
                    let Some(flag) = Flag::from_key(key).map(Part::Flag) else {
                        return Ok(false);
                    };
                    match parser.reader.boolean()? {
                        true => members.parts.push(flag),
                        false => members.parts.retain(|part| *part != flag),
                    }
                }
            }
            Ok(true)
        })?;
        let Some(Entry { object, condition }) = entry else {
            return Ok(());
        };
        let (subject, base) = object.require(self.subject_key(), subject)?;

        let fact = if is_jni { Fact::Jni } else { Fact::Reflection };
        let place =
            |part: &Part| Place::Entry(condition.clone(), fact(subject.clone(), part.clone()));
        self.keep_notes(object.notes, || place(&Part::Type));
        for (part, notes) in members.notes.drain(..) {
            self.keep_notes(notes, || place(&part));
        }
        if serializable {
            self.need(Format::Graalvm24);
            self.out
                .insert(condition.clone(), Fact::Serializable(subject.clone()));
        }
        members.parts.push(base);
        if jni_accessible {
            self.need(Format::Graalvm25);
            let shared = members
                .parts
                .iter()
                .filter(|part| **part != Part::Flag(Flag::UnsafeAllocated));
            self.add_parts(
                subject.clone(),
                condition.clone(),
                shared.map(|part| (Via::Jni, part.clone())),
            );
        }
        let via = if is_jni { Via::Jni } else { Via::Reflection };
        self.add_parts(
            subject,
            condition,
            members.parts.drain(..).map(|part| (via, part)),
        );
        Ok(())
    }

    /// The key under which this file's entries name their type.
    pub fn subject_key(&self) -> &'static str {
        if self.is_legacy() { "name" } else { "type" }
    }

    /// The value of `type`; `None` leaves the parser puzzled.
    pub fn subject(&mut self) -> Result<Option<TypeRef>> {
        if self.reader.peek()? != Token::Object {
            return Ok(Some(TypeRef::Named(self.type_name()?)));
        }
        let mut subject = None;
        self.closed_object(|parser, key| {
            subject = Some(match key {
                "proxy" => TypeRef::Proxy(parser.names(Self::name)?),
                "lambda" => parser.lambda()?,
                _ => return Ok(false),
            });
            Ok(true)
        })?;
        self.puzzled |= subject.is_none();
        Ok(subject)
    }

    fn lambda(&mut self) -> Result<TypeRef> {
        self.need(Format::Graalvm25);
        let (mut class, mut method, mut interfaces) = (None, None, None);
        let object = self.closed_object(|parser, key| {
            match key {
                "declaringClass" => class = Some(parser.name()?),
                "declaringMethod" => {
                    let (read, object) = parser.method()?;
                    parser.puzzled |= !object.notes.is_empty();
                    method = Some(read);
                }
                "interfaces" => interfaces = Some(parser.names(Self::name)?),
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        let class = object.require("declaringClass", class)?;
        let interfaces = object.require("interfaces", interfaces)?;
        Ok(TypeRef::lambda(class, method, interfaces.iter().cloned()))
    }

    fn field(&mut self, members: &mut Members) -> Result<()> {
        let (mut name, mut writable) = (None, false);
        let object = self.object(|parser, key| {
            match key {
                "name" => name = Some(parser.name()?),
                "allowWrite" => writable = parser.reader.boolean()?,
                // The builders ignore it, and no schema allows it.
                "allowUnsafeAccess" => _ = parser.reader.boolean()?,
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        let name = object.require("name", name)?;
        if writable {
            members.parts.push(Part::WritableField(name.clone()));
        }
        members.push(Part::Field(name), object);
        Ok(())
    }

    fn methods(&mut self, part: impl Fn(Method) -> Part, members: &mut Members) -> Result<()> {
        self.array(|parser| {
            let (method, object) = parser.method()?;
            members.push(part(method), object);
            Ok(())
        })
    }

    fn method(&mut self) -> Result<(Method, Object)> {
        let (mut name, mut parameters) = (None, None);
        let object = self.object(|parser, key| {
            match key {
                "name" => name = Some(parser.name()?),
                "parameterTypes" => parameters = Some(parser.names(Self::type_name)?),
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        let name = object.require("name", name)?;
        Ok((Method { name, parameters }, object))
    }
}
