//! Operations that change what a set says.

use super::{Metadata, Parts};
use crate::{Bundle, BundlePart, Fact, Flag, Part, TypeRef, regex};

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
            }
            united.reflection = parts;
        }
        for (condition, fact) in self.other_facts() {
            let fact = match fact {
                Fact::CustomConstructor { class, .. } => {
                    Fact::Serializable(TypeRef::Named(class.clone()))
                }
                Fact::Bundle(Bundle { module, name, .. }) => {
                    let (prefix, name) = regex::split_module(name);
                    Fact::Bundle(Bundle {
                        module: prefix.map(Into::into).or(module.clone()),
                        name: name.into(),
                        part: BundlePart::Whole,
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
