//! From sections to the text of a file.

use super::draft::{Draft, FOREIGN_SECTIONS, Members, member};
use super::legacy_layout as legacy;
use crate::json::{Layout, Value, Writer};
use crate::set::Place;
use crate::{FileKind, Format};

impl Draft<'_> {
    pub fn text(&self, kind: FileKind, layout: Layout) -> String {
        let (document, spell): (_, fn(&Value) -> String) = match kind {
            FileKind::Combined => return self.combined(layout),
            FileKind::Reflect | FileKind::Jni => {
                let unknown = self.section(kind, "").iter().cloned();
                let entries = self.type_entries(kind == FileKind::Jni).chain(unknown);
                return match layout {
                    Layout::File => legacy::types(entries),
                    Layout::Compact => entries.collect::<Value>().to_string(),
                };
            }
            FileKind::Proxy => (self.array(kind, ""), legacy::proxies),
            FileKind::Resource if self.is_legacy() => (self.resources(), legacy::resources),
            FileKind::Resource => (self.resources(), |document| format!("{document}\n")),
            FileKind::Serialization if self.is_legacy() => {
                (self.serialization(), legacy::serialization)
            }
            FileKind::Serialization => (self.serialization(), legacy::serialization_fallback),
            FileKind::PredefinedClasses => (self.predefined_classes(), legacy::predefined_classes),
            FileKind::Foreign => (Value::Object(self.foreign_calls(kind)), indented),
        };
        match layout {
            Layout::File => spell(&document),
            Layout::Compact => document.to_string(),
        }
    }

    fn combined(&self, layout: Layout) -> String {
        let kind = FileKind::Combined;
        let notes = self.notes(kind, [Place::File(kind)]);
        let (comments, unknown): (Members, Members) =
            notes.into_iter().partition(|n| n.0 == "comment");
        let mut writer = Writer::new(layout);
        writer.open('{');
        writer.members(&comments);
        let types = |for_jni, key| {
            self.type_entries(for_jni)
                .chain(self.section(kind, key).to_vec())
        };
        writer.section("reflection", types(false, "reflection"));
        writer.section("resources", self.section(kind, "resources"));
        if self.format < Format::Graalvm25 {
            // Even when empty, as nothing else may show for which builder the file is meant.
            writer.key("bundles");
            writer.array(self.section(kind, "bundles"));
        } else {
            writer.section("bundles", self.section(kind, "bundles"));
        }
        writer.section("serialization", self.section(kind, "serialization"));
        writer.section("jni", types(true, "jni"));
        let foreign = self.foreign_calls(kind);
        if !foreign.is_empty() {
            writer.members(&[member("foreign", Value::Object(foreign))]);
        }
        writer.members(&unknown);
        writer.close('}');
        writer.finish()
    }

    fn array(&self, kind: FileKind, key: &'static str) -> Value<'_> {
        Value::Array(self.section(kind, key).to_vec())
    }

    /// The members for some sections; for those in `optional` only if they have entries.
    fn arrays(
        &self,
        kind: FileKind,
        required: &[&'static str],
        optional: &[&'static str],
    ) -> Members<'_> {
        let present = optional
            .iter()
            .filter(|key| !self.section(kind, key).is_empty());
        let keys = required.iter().chain(present);
        keys.map(|key| member(key, self.array(kind, key))).collect()
    }

    fn foreign_calls(&self, kind: FileKind) -> Members<'_> {
        let mut members = self.arrays(kind, &[], &FOREIGN_SECTIONS);
        if self.format == Format::Graalvm25 {
            members.extend(self.notes(kind, [Place::ForeignCalls]));
        }
        members
    }

    fn resources(&self) -> Value<'_> {
        let kind = FileKind::Resource;
        let mut patterns = self.arrays(kind, &["includes"], &["excludes"]);
        patterns.extend(self.notes(kind, [Place::ResourcePatterns]));
        let mut members = vec![member("resources", Value::Object(patterns))];
        members.extend(match self.is_legacy() {
            true => self.arrays(kind, &["bundles"], &["globs"]),
            false => self.arrays(kind, &["bundles", "globs"], &[]),
        });
        self.with_notes(kind, members)
    }

    fn serialization(&self) -> Value<'_> {
        let kind = FileKind::Serialization;
        self.with_notes(
            kind,
            self.arrays(kind, &["types", "lambdaCapturingTypes", "proxies"], &[]),
        )
    }

    fn predefined_classes(&self) -> Value<'_> {
        let kind = FileKind::PredefinedClasses;
        let origin = vec![
            member("type", "agent-extracted"),
            member("classes", self.array(kind, "classes")),
        ];
        Value::Array(vec![self.with_notes(kind, origin)])
    }

    fn with_notes<'v>(&'v self, kind: FileKind, mut members: Members<'v>) -> Value<'v> {
        members.extend(self.notes(kind, [Place::File(kind)]));
        Value::Object(members)
    }
}

fn indented(document: &Value) -> String {
    let mut writer = Writer::new(Layout::File);
    writer.value(document);
    writer.finish()
}
