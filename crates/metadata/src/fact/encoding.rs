//! A fact as one line of text, for files that outlive this version of the program.
//!
//! The line is a sequence of words, each ended by a space unless it is the last. In a word, `%25`
//! stands for `%` and `%20` for a space. A list is its length and then its items; an optional
//! value is a list of at most one. Tags may be added here, but never changed.

use std::fmt::{self, Display};
use std::str::{FromStr, Split};

use super::{
    Bundle, BundlePart, Descriptor, Fact, Flag, ForeignCall, ForeignTarget, LinkerOptions, Method,
    Name, Part, TypeRef,
};
use crate::Glob;

/// The text is not an encoded fact.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DecodeError(String);

impl Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?} is not a fact that this version knows", self.0)
    }
}

impl std::error::Error for DecodeError {}

impl Fact {
    /// This fact as compact text, which every later version can [decode](Fact::decode).
    pub fn encode(&self) -> String {
        let mut out = Encoder(String::with_capacity(96));
        out.fact(self);
        out.0.pop();
        out.0
    }

    /// The inverse of [`Fact::encode`].
    pub fn decode(text: &str) -> Result<Fact, DecodeError> {
        let mut words = Decoder(text.split(' '));
        let fact = words.fact().filter(|_| words.0.next().is_none());
        fact.ok_or_else(|| DecodeError(text.chars().take(200).collect()))
    }
}

struct Encoder(String);

impl Encoder {
    fn word(&mut self, word: &str) -> &mut Self {
        for character in word.chars() {
            match character {
                '%' => self.0.push_str("%25"),
                ' ' => self.0.push_str("%20"),
                other => self.0.push(other),
            }
        }
        self.0.push(' ');
        self
    }

    fn list(&mut self, names: &[Name]) -> &mut Self {
        self.word(&names.len().to_string());
        names.iter().fold(self, |out, name| out.word(name))
    }

    fn optional<T>(
        &mut self,
        value: Option<T>,
        write: impl FnOnce(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        match value {
            Some(value) => write(self.word("1"), value),
            None => self.word("0"),
        }
    }

    fn fact(&mut self, fact: &Fact) -> &mut Self {
        match fact {
            Fact::Reflection(subject, part) => self.word("reflect").subject(subject).part(part),
            Fact::Jni(subject, part) => self.word("jni").subject(subject).part(part),
            Fact::Serializable(subject) => self.word("serial").subject(subject),
            Fact::LambdaCapturing(class) => self.word("capturing").word(class),
            Fact::CustomConstructor {
                class,
                constructor_class,
            } => self.word("constructor").word(class).word(constructor_class),
            Fact::Resource { module, glob } => {
                self.word("glob").word(glob.as_str());
                self.list(module.as_slice())
            }
            Fact::ResourceRegex(regex) => self.word("regex").word(regex),
            Fact::ExcludedResources(regex) => self.word("exclude").word(regex),
            Fact::Bundle(Bundle { module, name, part }) => {
                self.word("bundle").word(name).list(module.as_slice());
                match part {
                    BundlePart::Whole => self.word("whole"),
                    BundlePart::Locale(tag) => self.word("locale").word(tag),
                    BundlePart::Class(class) => self.word("class").word(class),
                }
            }
            Fact::Foreign(call) => self.word("foreign").foreign(call),
            Fact::PredefinedClass { hash, name } => {
                self.word("predefined").word(hash).list(name.as_slice())
            }
        }
    }

    fn subject(&mut self, subject: &TypeRef) -> &mut Self {
        match subject {
            TypeRef::Named(name) => self.word("n").word(name),
            TypeRef::Proxy(interfaces) => self.word("p").list(interfaces),
            TypeRef::Lambda(lambda) => self
                .word("l")
                .word(&lambda.declaring_class)
                .optional(lambda.declaring_method.as_ref(), Self::method)
                .list(&lambda.interfaces),
        }
    }

    fn part(&mut self, part: &Part) -> &mut Self {
        match part {
            Part::Type => self.word("type"),
            Part::Name => self.word("name"),
            Part::Flag(flag) => self.word(flag.key()),
            Part::Field(name) => self.word("field").word(name),
            Part::WritableField(name) => self.word("writable").word(name),
            Part::Method(method) => self.word("method").method(method),
            Part::QueriedMethod(method) => self.word("queried").method(method),
        }
    }

    fn method(&mut self, method: &Method) -> &mut Self {
        self.word(&method.name)
            .optional(method.parameters.as_deref(), Self::list)
    }

    fn foreign(&mut self, call: &ForeignCall) -> &mut Self {
        match &call.target {
            ForeignTarget::Downcall => self.word("down"),
            ForeignTarget::Upcall => self.word("up"),
            ForeignTarget::DirectUpcall { class, method } => {
                self.word("direct").word(class).word(method)
            }
        };
        self.optional(call.descriptor.as_ref(), |out, descriptor| {
            out.word(&descriptor.return_type)
                .list(&descriptor.parameter_types)
        })
        .optional(call.options.first_variadic_arg, Self::value)
        .value(call.options.capture_call_state)
        .optional(call.options.critical, Self::value)
    }

    fn value(&mut self, value: impl Display) -> &mut Self {
        self.word(&value.to_string())
    }
}

struct Decoder<'a>(Split<'a, char>);

impl Decoder<'_> {
    fn name(&mut self) -> Option<Name> {
        let word = self.0.next()?;
        Some(match word.contains('%') {
            true => word.replace("%20", " ").replace("%25", "%").into(),
            false => word.into(),
        })
    }

    fn value<T: FromStr>(&mut self) -> Option<T> {
        self.0.next()?.parse().ok()
    }

    fn list(&mut self) -> Option<Vec<Name>> {
        (0..self.value::<usize>()?).map(|_| self.name()).collect()
    }

    fn optional<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<Option<T>> {
        match self.0.next()? {
            "0" => Some(None),
            "1" => read(self).map(Some),
            _ => None,
        }
    }

    fn fact(&mut self) -> Option<Fact> {
        Some(match self.0.next()? {
            "reflect" => Fact::Reflection(self.subject()?, self.part()?),
            "jni" => Fact::Jni(self.subject()?, self.part()?),
            "serial" => Fact::Serializable(self.subject()?),
            "capturing" => Fact::LambdaCapturing(self.name()?),
            "constructor" => Fact::CustomConstructor {
                class: self.name()?,
                constructor_class: self.name()?,
            },
            "glob" => Fact::Resource {
                glob: Glob::new(self.name()?),
                module: self.optional(Self::name)?,
            },
            "regex" => Fact::ResourceRegex(self.name()?),
            "exclude" => Fact::ExcludedResources(self.name()?),
            "bundle" => Fact::Bundle(Bundle {
                name: self.name()?,
                module: self.optional(Self::name)?,
                part: match self.0.next()? {
                    "whole" => BundlePart::Whole,
                    "locale" => BundlePart::Locale(self.name()?),
                    "class" => BundlePart::Class(self.name()?),
                    _ => return None,
                },
            }),
            "foreign" => self.foreign()?.into(),
            "predefined" => Fact::PredefinedClass {
                hash: self.name()?,
                name: self.optional(Self::name)?,
            },
            _ => return None,
        })
    }

    fn subject(&mut self) -> Option<TypeRef> {
        Some(match self.0.next()? {
            "n" => TypeRef::Named(self.name()?),
            "p" => TypeRef::proxy(self.list()?),
            "l" => TypeRef::lambda(self.name()?, self.optional(Self::method)?, self.list()?),
            _ => return None,
        })
    }

    fn part(&mut self) -> Option<Part> {
        Some(match self.0.next()? {
            "type" => Part::Type,
            "name" => Part::Name,
            "field" => Part::Field(self.name()?),
            "writable" => Part::WritableField(self.name()?),
            "method" => Part::Method(self.method()?),
            "queried" => Part::QueriedMethod(self.method()?),
            key => Part::Flag(Flag::from_key(key)?),
        })
    }

    fn method(&mut self) -> Option<Method> {
        Some(Method {
            name: self.name()?,
            parameters: self.optional(Self::list)?.map(Into::into),
        })
    }

    fn foreign(&mut self) -> Option<ForeignCall> {
        Some(ForeignCall {
            target: match self.0.next()? {
                "down" => ForeignTarget::Downcall,
                "up" => ForeignTarget::Upcall,
                "direct" => ForeignTarget::DirectUpcall {
                    class: self.name()?,
                    method: self.name()?,
                },
                _ => return None,
            },
            descriptor: self.optional(|words| {
                Some(Descriptor {
                    return_type: words.name()?,
                    parameter_types: words.list()?,
                })
            })?,
            options: LinkerOptions {
                first_variadic_arg: self.optional(Self::value)?,
                capture_call_state: self.value()?,
                critical: self.optional(Self::value)?,
            },
        })
    }
}
