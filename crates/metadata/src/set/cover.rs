//! Comparison by meaning: which facts make which others needless.

use std::sync::Arc;

use super::{Metadata, Parts, TypeEntry};
use crate::resource_pattern;
use crate::{
    Bundle, BundlePart, Condition, Fact, Flag, ForeignCall, Glob, JavaRegex, Method, Name, Part,
    TypeRef,
};

type Counts<'a> = &'a dyn Fn(&Condition) -> bool;

impl Metadata {
    /// Whether an image built with this set has what `fact` asks for. Only entries whose
    /// condition `counts` are considered; unconditional ones always are.
    ///
    /// In doubt the answer is no: `allPublic…` covers no member, since a fact does not say whether
    /// its member is public, and a regular expression that we cannot evaluate covers no name.
    pub fn covers(&self, fact: &Fact, counts: impl Fn(&Condition) -> bool) -> bool {
        let counts: Counts = &|condition| condition.is_always() || counts(condition);
        let has = |fact: &Fact| self.conditions(fact).iter().any(counts);
        match fact {
            Fact::Reflection(subject, part) => {
                let mut entries = self.counting(subject, counts);
                match (subject, part) {
                    (TypeRef::Proxy(_), Part::Type) => entries.any(|e| !e.reflection.is_empty()),
                    _ => entries.any(|entry| grants(&entry.reflection, part)),
                }
            }
            // JNI has no bulk queries, so a type needs nothing but its name.
            Fact::Jni(subject, part) => self.counting(subject, counts).any(|entry| {
                grants(
                    &entry.jni,
                    if *part == Part::Type {
                        &Part::Name
                    } else {
                        part
                    },
                )
            }),
            Fact::Resource { module, glob } => {
                let (excluding, including) = self.patterns_for(module.as_deref(), glob, counts);
                let as_regex = || {
                    Fact::ResourceRegex(resource_pattern::of_glob(module.as_deref(), glob).into())
                };
                !excluding && (including || has(fact) || has(&as_regex()))
            }
            Fact::ResourceRegex(text) => {
                let is_same = |ours: &Fact| {
                    matches!(ours, Fact::Resource { module, glob }
                    if resource_pattern::of_glob(module.as_deref(), glob) == **text)
                };
                has(fact)
                    || self
                        .patterns()
                        .iter()
                        .any(|p| is_same(&p.fact) && has(&p.fact))
            }
            Fact::Bundle(bundle) => {
                let part = BundlePart::Whole;
                has(fact)
                    || has(&Fact::Bundle(Bundle {
                        part,
                        ..bundle.clone()
                    }))
            }
            Fact::Foreign(call) => has(fact) || has(&for_every_overload(call)),
            Fact::PredefinedClass { hash, .. } => {
                let hash = hash.clone();
                has(fact) || has(&Fact::PredefinedClass { hash, name: None })
            }
            _ => has(fact),
        }
    }

    /// Whether `fact` is [covered](Metadata::covers) whenever `condition` holds.
    pub fn provides(&self, condition: &Condition, fact: &Fact) -> bool {
        self.contains(condition, fact) || self.covers(fact, |ours| ours == condition)
    }

    fn counting(&self, subject: &TypeRef, counts: Counts) -> impl Iterator<Item = &TypeEntry> {
        let wider = match subject {
            TypeRef::Lambda(lambda) if lambda.declaring_method.is_some() => {
                let (class, interfaces) = (lambda.declaring_class.clone(), &lambda.interfaces);
                self.entries(&TypeRef::lambda(class, None, interfaces.iter().cloned()))
            }
            _ => &[],
        };
        let entries = self.entries(subject).iter().chain(wider);
        entries.filter(move |entry| counts(&entry.condition))
    }

    fn patterns(&self) -> &[Pattern] {
        self.patterns.get_or_init(|| {
            let facts = self.others.keys().filter(|fact| is_pattern(fact));
            facts.map(Pattern::compile).collect()
        })
    }

    /// Whether some pattern excludes these resources, and whether some pattern includes them.
    fn patterns_for(&self, module: Option<&str>, glob: &Glob, counts: Counts) -> (bool, bool) {
        let (mut excluding, mut including) = (false, false);
        for pattern in self.patterns() {
            let found = match pattern.fact {
                Fact::ExcludedResources(_) => &mut excluding,
                _ => &mut including,
            };
            *found = *found
                || pattern.matches(module, glob)
                    && self.conditions(&pattern.fact).iter().any(counts);
        }
        (excluding, including)
    }
}

fn grants(parts: &Parts, wanted: &Part) -> bool {
    let flag = |flag| parts.contains(&Part::Flag(flag));
    let queries = || parts.contains(&Part::Type);
    let overloads = |method: &Method| Method {
        name: method.name.clone(),
        parameters: None,
    };
    let group = |method: &Method, of_constructors, of_methods| match method.is_constructor() {
        true => Part::Flag(of_constructors),
        false => Part::Flag(of_methods),
    };
    parts.contains(wanted)
        || match wanted {
            Part::Name => !parts.is_empty(),
            Part::Type => Flag::of_type().all(|flag| grants(parts, &Part::Flag(flag))),
            Part::Flag(wanted) => {
                wanted.is_query() && queries() || wanted.stronger().is_some_and(flag)
            }
            Part::Field(name) => {
                flag(Flag::AllDeclaredFields) || parts.contains(&Part::WritableField(name.clone()))
            }
            Part::WritableField(_) => false,
            Part::Method(method) => {
                parts.contains(&group(
                    method,
                    Flag::AllDeclaredConstructors,
                    Flag::AllDeclaredMethods,
                )) || parts.contains(&Part::Method(overloads(method)))
            }
            Part::QueriedMethod(method) => {
                let all = group(
                    method,
                    Flag::QueryAllDeclaredConstructors,
                    Flag::QueryAllDeclaredMethods,
                );
                grants(parts, &all)
                    || grants(parts, &Part::Method(method.clone()))
                    || parts.contains(&Part::QueriedMethod(overloads(method)))
            }
        }
}

/// The direct upcall without a descriptor that would stand for `call`. The builder takes only
/// overloads with primitive types for one, so any other call stays as it is.
fn for_every_overload(call: &Arc<ForeignCall>) -> Fact {
    let is_primitive = |layout: &Name| !layout.contains(['*', '(']);
    match &call.descriptor {
        Some(descriptor)
            if is_primitive(&descriptor.return_type)
                && descriptor.parameter_types.iter().all(is_primitive) =>
        {
            Fact::from(ForeignCall {
                target: call.target.clone(),
                descriptor: None,
                options: call.options,
            })
        }
        _ => Fact::Foreign(call.clone()),
    }
}

pub(super) fn is_pattern(fact: &Fact) -> bool {
    match fact {
        Fact::Resource { glob, .. } => !glob.is_plain(),
        Fact::ResourceRegex(_) | Fact::ExcludedResources(_) => true,
        _ => false,
    }
}

/// A fact that matches resource names, ready to do so.
#[derive(Debug)]
pub(super) struct Pattern {
    fact: Fact,
    regex: Option<JavaRegex>,
}

impl Pattern {
    fn compile(fact: &Fact) -> Pattern {
        let regex = match fact {
            Fact::ResourceRegex(text) | Fact::ExcludedResources(text) => {
                JavaRegex::new(text.split_once(':').map_or(text, |parts| parts.1)).ok()
            }
            _ => None,
        };
        Pattern {
            fact: fact.clone(),
            regex,
        }
    }

    fn matches(&self, module: Option<&str>, subject: &Glob) -> bool {
        match (&self.fact, &self.regex) {
            (Fact::Resource { module: ours, glob }, _) => {
                ours.as_deref() == module && glob.includes(subject)
            }
            // Unlike a glob, an expression without a module applies to all modules.
            (Fact::ResourceRegex(text) | Fact::ExcludedResources(text), Some(regex)) => {
                let ours = text.split_once(':').map(|parts| parts.0);
                ours.is_none_or(|ours| ours == module.unwrap_or(resource_pattern::CLASS_PATH))
                    && subject
                        .literal_name()
                        .is_some_and(|name| regex.matches(&name) == Some(true))
            }
            _ => false,
        }
    }
}
