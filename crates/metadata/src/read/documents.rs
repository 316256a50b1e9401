//! The outer shape of each file.

use super::parser::Parser;
use crate::json::{Result, Token};
use crate::set::Place;
use crate::{Fact, FileKind, Format, resource_pattern};

impl Parser<'_, '_> {
    pub fn document(&mut self) -> Result<()> {
        let is_array = self.reader.peek()? == Token::Array;
        match self.kind {
            FileKind::Combined => self.top_level(Self::combined_section),
            FileKind::Reflect => self.types("", false),
            FileKind::Jni => self.types("", true),
            FileKind::Proxy => self.section("", |parser| parser.proxy(false)),
            FileKind::Resource => self.top_level(Self::resource_section),
            FileKind::Serialization if is_array => self.section("types", Self::serializable),
            FileKind::Serialization => self.top_level(Self::serialization_section),
            FileKind::PredefinedClasses => self.array(Self::class_origin),
            FileKind::Foreign => self.foreign_calls(),
        }
    }

    /// The generation of a combined file that has been read. Files carry no version, but a section
    /// that the newest generation has given up shows that an older builder is meant.
    pub fn generation(&self) -> Format {
        match self.has_old_section {
            true => self.needs,
            false => Format::Graalvm25,
        }
    }

    fn top_level(&mut self, section: fn(&mut Self, &str) -> Result<bool>) -> Result<()> {
        let (kind, object) = (self.kind, self.object(section)?);
        self.keep_notes(object.notes, || Place::File(kind));
        Ok(())
    }

    fn combined_section(&mut self, key: &str) -> Result<bool> {
        match key {
            "reflection" => self.types("reflection", false)?,
            "jni" => self.types("jni", true)?,
            "serialization" => self.section("serialization", Self::serializable)?,
            "resources" => self.section("resources", Self::resource)?,
            "bundles" => self.section("bundles", Self::bundle)?,
            "foreign" => {
                self.need(Format::Graalvm25);
                self.foreign_calls()?;
            }
            _ => return Ok(false),
        }
        self.has_old_section |= matches!(key, "jni" | "bundles" | "serialization");
        Ok(true)
    }

    fn resource_section(&mut self, key: &str) -> Result<bool> {
        match key {
            "resources" if self.reader.peek()? == Token::Array => self.includes()?,
            "resources" => {
                let object = self.object(|parser, key| match key {
                    "includes" => parser.includes().and(Ok(true)),
                    "excludes" => parser
                        .section("excludes", |parser| parser.pattern(Fact::ExcludedResources))
                        .and(Ok(true)),
                    _ => Ok(false),
                })?;
                self.keep_notes(object.notes, || Place::ResourcePatterns);
            }
            "globs" => self.section("globs", Self::resource)?,
            "bundles" => self.section("bundles", Self::bundle)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn includes(&mut self) -> Result<()> {
        self.section("includes", |parser| {
            parser.pattern(resource_pattern::included)
        })
    }

    fn serialization_section(&mut self, key: &str) -> Result<bool> {
        match key {
            "types" => self.section("types", Self::serializable)?,
            "lambdaCapturingTypes" => self.section("lambdaCapturingTypes", Self::capturing_type)?,
            "proxies" => self.section("proxies", |parser| parser.proxy(true))?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn foreign_calls(&mut self) -> Result<()> {
        let object = self.object(|parser, key| {
            let sections = ["downcalls", "upcalls", "directUpcalls"];
            let Some(section) = sections.into_iter().find(|section| *section == key) else {
                return Ok(false);
            };
            parser.section(section, |parser| parser.foreign_call(section))?;
            Ok(true)
        })?;
        self.keep_notes(object.notes, || Place::ForeignCalls);
        Ok(())
    }

    fn class_origin(&mut self) -> Result<()> {
        let object = self.object(|parser, key| {
            match key {
                "type" if parser.reader.string()? == "agent-extracted" => {}
                "type" => return Err(parser.reader.error("the type must be \"agent-extracted\"")),
                "classes" => parser.section("classes", Self::predefined_class)?,
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        self.keep_notes(object.notes, || Place::File(FileKind::PredefinedClasses));
        Ok(())
    }
}
