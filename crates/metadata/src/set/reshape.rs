//! Operations that change what a set says.

use super::{Metadata, Parts};
use crate::{Bundle, Condition, Fact, Flag, Part, TypeRef, resource_pattern};

const ALL_DECLARED: [Flag; 3] = [
    Flag::AllDeclaredConstructors,
    Flag::AllDeclaredMethods,
    Flag::AllDeclaredFields,
];

impl Metadata {
    /// Registers all declared constructors, methods and fields of the classes in `package` that
    /// the set names, and returns how many entries grew. `a.b` and `a.b.**` take in subpackages;
    /// `a.b.*` does not.
    pub fn widen(&mut self, package: &str) -> usize {
        let is_inside = |subject: &TypeRef| subject.name().is_some_and(|n| in_package(n, package));
        let serialized = self
            .other_facts()
            .filter_map(|(condition, fact)| match fact {
                Fact::Serializable(subject) => Some((subject, condition)),
                _ => None,
            });
        let named = self
            .type_entries()
            .map(|(subject, entry)| (subject, &entry.condition));
        let chosen: Vec<_> = named
            .chain(serialized)
            .filter(|(subject, _)| is_inside(subject))
            .map(|(subject, condition)| (subject.clone(), condition.clone()))
            .collect();
        let mut grown = 0;
        for (subject, condition) in chosen {
            let parts = &mut self.entry(subject, condition).reflection;
            let before = parts.len();
            parts.extend(ALL_DECLARED.map(Part::Flag));
            grown += usize::from(parts.len() > before);
        }
        grown
    }

    /// What this set asks for beyond `other`, leaving aside how their generations spell it.
    pub fn beyond_across_formats(&self, other: &Metadata) -> Metadata {
        let (mut ours, theirs) = (self.modernized(), other.modernized());
        ours.retain(|condition, fact| {
            !theirs.provides(condition, fact) && !self.only_spells_a_type(condition, fact)
        });
        ours
    }

    /// Whether `fact` is one of the flags with which a legacy entry stands in for a `type` entry.
    fn only_spells_a_type(&self, condition: &Condition, fact: &Fact) -> bool {
        let (Fact::Reflection(subject, Part::Flag(flag)) | Fact::Jni(subject, Part::Flag(flag))) =
            fact
        else {
            return false;
        };
        let whole = Fact::Reflection(subject.clone(), Part::Type);
        Flag::of_type().any(|spelling| spelling == *flag)
            && !self.contains(condition, &whole)
            && self.provides(condition, &whole)
    }

    /// The same needs in the terms of the newest generation, in which every entry may be queried
    /// and JNI shares its members with reflection. Sets from different generations compare fairly
    /// in this form.
    pub fn modernized(&self) -> Metadata {
        let mut modern = Metadata::new();
        for (subject, entry) in self.type_entries() {
            let needs = entry.reflection.iter().chain(&entry.jni);
            let parts: Parts = needs
                .filter(|part| !part.is_query())
                .cloned()
                .chain([Part::Type])
                .collect();
            let united = modern.entry(subject.clone(), entry.condition.clone());
            if !entry.jni.is_empty() {
                united.jni = parts.clone();
                united.jni.shift_remove(&Part::Flag(Flag::UnsafeAllocated));
            }
            united.reflection = parts;
        }
        for (condition, fact) in self.other_facts() {
            let fact = match fact {
                Fact::CustomConstructor { class, .. } => {
                    Fact::Serializable(TypeRef::Named(class.clone()))
                }
                Fact::Bundle(Bundle { module, name, part }) => {
                    let (prefix, name) = resource_pattern::split_module(name);
                    Fact::Bundle(Bundle {
                        module: prefix.map(Into::into).or(module.clone()),
                        name: name.into(),
                        part: part.clone(),
                    })
                }
                fact => fact.clone(),
            };
            if let Fact::Serializable(subject @ (TypeRef::Named(_) | TypeRef::Lambda(_))) = &fact {
                modern.insert(
                    condition.clone(),
                    Fact::Reflection(subject.clone(), Part::Type),
                );
            }
            modern.insert(condition.clone(), fact);
        }
        modern
    }
}

/// Whether `class` is in `package`, as [`Metadata::widen`] understands it. No array is.
pub fn in_package(class: &str, package: &str) -> bool {
    let (package, nested) = match package.strip_suffix(".*") {
        Some(package) => (package, false),
        None => (package.strip_suffix(".**").unwrap_or(package), true),
    };
    let rest = class
        .strip_prefix(package)
        .and_then(|rest| rest.strip_prefix('.'));
    rest.is_some_and(|rest| !rest.ends_with("[]") && (nested || !rest.contains('.')))
}
