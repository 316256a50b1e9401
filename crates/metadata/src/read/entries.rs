//! The entries for everything but reflection and JNI.

use super::parser::{Entry, Parser};
use crate::json::{Result, Token};
use crate::set::Place;
use crate::{
    Bundle, BundlePart, Condition, Descriptor, Fact, ForeignCall, ForeignTarget, Format, Glob,
    LinkerOptions, Name, Part, TypeRef,
};

impl Parser<'_, '_> {
    /// An entry whose only key of substance is `key`.
    fn simple_entry<T>(
        &mut self,
        key: &str,
        read: impl Fn(&mut Self) -> Result<T>,
        fact: impl FnOnce(T) -> Fact,
    ) -> Result<()> {
        let mut value = None;
        let entry = self.entry(|parser, found| {
            if found == key {
                value = Some(read(parser)?);
            }
            Ok(found == key)
        })?;
        if let Some(entry) = entry {
            let value = entry.object.require(key, value)?;
            self.add(entry, fact(value));
        }
        Ok(())
    }

    pub fn pattern(&mut self, fact: fn(Name) -> Fact) -> Result<()> {
        self.simple_entry("pattern", Self::name, fact)
    }

    pub fn capturing_type(&mut self) -> Result<()> {
        self.simple_entry("name", Self::name, Fact::LambdaCapturing)
    }

    pub fn proxy(&mut self, serializable: bool) -> Result<()> {
        let fact = |interfaces| match serializable {
            true => Fact::Serializable(TypeRef::Proxy(interfaces)),
            false => Fact::Reflection(TypeRef::Proxy(interfaces), Part::Type),
        };
        if self.reader.peek()? != Token::Array {
            return self.simple_entry("interfaces", |parser| parser.names(Self::name), fact);
        }
        let interfaces = self.names(Self::name)?;
        self.out.insert(Condition::ALWAYS, fact(interfaces));
        Ok(())
    }

    pub fn serializable(&mut self) -> Result<()> {
        let (mut subject, mut constructor_class) = (None, None);
        let entry = self.entry(|parser, key| {
            match key {
                "type" | "name" => subject = parser.subject()?,
                "customTargetConstructorClass" => constructor_class = Some(parser.name()?),
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        let Some(entry) = entry else { return Ok(()) };
        let fact = match (
            entry.object.require(self.subject_key(), subject)?,
            constructor_class,
        ) {
            (TypeRef::Named(class), Some(constructor_class)) => Fact::CustomConstructor {
                class,
                constructor_class,
            },
            (TypeRef::Lambda(lambda), _) => Fact::LambdaCapturing(lambda.declaring_class.clone()),
            (subject, _) => Fact::Serializable(subject),
        };
        self.add(entry, fact);
        Ok(())
    }

    /// An entry of `resources` or `globs`.
    pub fn resource(&mut self) -> Result<()> {
        self.resource_or_bundle("bundle")
    }

    /// An entry of `bundles`.
    pub fn bundle(&mut self) -> Result<()> {
        self.resource_or_bundle("name")
    }

    fn resource_or_bundle(&mut self, bundle_key: &str) -> Result<()> {
        let (mut glob, mut pattern, mut name, mut module) = (None, None, None, None);
        let mut parts = Vec::new();
        let entry = self.entry(|parser, key| {
            match key {
                "glob" => glob = Some(Glob::new(parser.name()?)),
                "pattern" => pattern = Some(parser.name()?),
                "module" => module = Some(parser.name()?),
                "locales" => parts.extend(parser.names(Self::name)?.iter().map(locale)),
                "classNames" => {
                    parts.extend(
                        parser
                            .names(Self::name)?
                            .iter()
                            .cloned()
                            .map(BundlePart::Class),
                    );
                }
                key if key == bundle_key => name = Some(parser.name()?),
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        let Some(entry) = entry else { return Ok(()) };
        match (glob, name, pattern) {
            (Some(glob), None, None) => self.add(entry, Fact::Resource { module, glob }),
            (None, Some(name), None) => {
                if bundle_key == "bundle" {
                    self.need(Format::Graalvm25);
                }
                self.add_bundle(entry, module, name, parts);
            }
            (None, None, Some(pattern)) if module.is_none() => {
                self.add(entry, crate::resource_pattern::included(pattern));
            }
            _ => self.puzzled = true,
        }
        Ok(())
    }

    fn add_bundle(
        &mut self,
        entry: Entry,
        module: Option<Name>,
        name: Name,
        mut parts: Vec<BundlePart>,
    ) {
        let fact = |part| {
            let (module, name) = (module.clone(), name.clone());
            Fact::Bundle(Bundle { module, name, part })
        };
        if parts.is_empty() {
            parts.push(BundlePart::Whole);
        }
        let Entry { object, condition } = entry;
        self.keep_notes(object.notes, || {
            Place::Entry(condition.clone(), fact(BundlePart::Whole))
        });
        self.out.extend(
            parts
                .into_iter()
                .map(|part| (condition.clone(), fact(part))),
        );
    }

    pub fn foreign_call(&mut self, section: &str) -> Result<()> {
        let (mut class, mut method, mut returned, mut parameters) = (None, None, None, None);
        let mut options = LinkerOptions::default();
        let is_direct = section == "directUpcalls";
        let entry = self.entry(|parser, key| {
            match key {
                "class" if is_direct => class = Some(parser.name()?),
                "method" if is_direct => method = Some(parser.name()?),
                "returnType" => returned = Some(parser.name()?),
                "parameterTypes" => parameters = Some(parser.names(Self::name)?),
                "options" => options = parser.linker_options()?,
                // The preview API of JDK 21 had its own notation, which only that builder reads.
                "descriptor" => {
                    parser.puzzled = true;
                    return Ok(false);
                }
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        let Some(entry) = entry else { return Ok(()) };
        let object = &entry.object;
        let target = match section {
            "downcalls" => ForeignTarget::Downcall,
            "upcalls" => ForeignTarget::Upcall,
            _ => ForeignTarget::DirectUpcall {
                class: object.require("class", class)?,
                method: object.require("method", method)?,
            },
        };
        let descriptor = match (returned, parameters) {
            (None, None) if is_direct => None,
            (returned, parameters) => Some(Descriptor {
                return_type: object.require("returnType", returned)?,
                parameter_types: object.require("parameterTypes", parameters)?.to_vec(),
            }),
        };
        self.add(
            entry,
            ForeignCall {
                target,
                descriptor,
                options,
            }
            .into(),
        );
        Ok(())
    }

    fn linker_options(&mut self) -> Result<LinkerOptions> {
        let mut options = LinkerOptions::default();
        self.closed_object(|parser, key| {
            match key {
                "firstVariadicArg" => options.first_variadic_arg = Some(parser.reader.index()?),
                "captureCallState" => options.capture_call_state = parser.reader.boolean()?,
                "critical" => options.critical = parser.critical()?,
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        Ok(options)
    }

    fn critical(&mut self) -> Result<Option<bool>> {
        if self.reader.peek()? == Token::Boolean {
            return Ok(self.reader.boolean()?.then_some(false));
        }
        let mut heap_access = false;
        self.closed_object(|parser, key| {
            let known = key == "allowHeapAccess";
            if known {
                heap_access = parser.reader.boolean()?;
            }
            Ok(known)
        })?;
        Ok(Some(heap_access))
    }

    pub fn predefined_class(&mut self) -> Result<()> {
        let (mut hash, mut name) = (None, None);
        let entry = self.entry(|parser, key| {
            match key {
                "hash" => {
                    let read = parser.name()?;
                    // It becomes a file name, so it must not lead out of its directory.
                    if !read
                        .chars()
                        .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
                    {
                        return Err(parser.reader.error("a hash consists of letters and digits"));
                    }
                    hash = Some(read);
                }
                "nameInfo" => name = Some(parser.name()?),
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        if let Some(entry) = entry {
            let hash = entry.object.require("hash", hash)?;
            self.add(entry, Fact::PredefinedClass { hash, name });
        }
        Ok(())
    }
}

/// The root locale has two spellings.
fn locale(tag: &Name) -> BundlePart {
    BundlePart::Locale(if tag.is_empty() {
        "und".into()
    } else {
        tag.clone()
    })
}
