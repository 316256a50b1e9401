//! The entries for everything but reflection and JNI.

use super::draft::{Draft, Members, Section, conditional, member, names};
use super::{order, types};
use crate::json::Value;
use crate::{
    Bundle, BundlePart, Condition, Fact, FileKind, ForeignCall, ForeignTarget, Format, Name,
    TypeRef, resource_pattern,
};

/// A fact on its way into a file.
pub struct Item<'a> {
    pub condition: &'a Condition,
    /// What the format states for it, which decides its place in the order.
    pub stated: Fact,
    pub original: &'a Fact,
}

impl<'a> Draft<'a> {
    pub fn place_other_facts(&mut self) {
        let facts = self.metadata.other_facts();
        let mut items: Vec<Item> = facts
            .filter(|(_, fact)| self.flagged_serializable(fact).is_none())
            .map(|(condition, original)| Item {
                condition,
                stated: self.restate(original),
                original,
            })
            .collect();
        items.sort_unstable_by(order::entry);
        for group in items.chunk_by(share_an_entry) {
            let Item {
                condition, stated, ..
            } = &group[0];
            let Some((section, body)) = self.body(group) else {
                self.lose(condition, stated.clone());
                continue;
            };
            let mut entry = conditional(section.0, condition);
            if let Value::Object(members) = Value::Object(body).into_owned() {
                entry.extend(members);
            }
            self.annotate(&mut entry, section.0, condition, || {
                group.iter().map(anchor)
            });
            self.push(section, entry);
        }
    }

    fn restate(&self, fact: &Fact) -> Fact {
        match fact {
            Fact::Resource { module, glob } if self.is_legacy() => {
                Fact::ResourceRegex(resource_pattern::of_glob(module.as_deref(), glob).into())
            }
            Fact::CustomConstructor { class, .. } => {
                Fact::Serializable(TypeRef::Named(class.clone()))
            }
            Fact::Serializable(TypeRef::Lambda(lambda)) => {
                Fact::LambdaCapturing(lambda.declaring_class.clone())
            }
            fact => fact.clone(),
        }
    }

    /// The section and the members of the entry for `group`, if the format has one.
    fn body<'g>(&self, group: &'g [Item]) -> Option<(Section, Members<'g>)> {
        let single =
            |kind, section, key, text: &'g Name| ((kind, section), vec![member(key, &**text)]);
        Some(match &group[0].stated {
            Fact::Resource { module, glob } => {
                let body = module_member(module).chain([member("glob", glob.as_str())]);
                ((FileKind::Combined, "resources"), body.collect())
            }
            Fact::ResourceRegex(text) => single(FileKind::Resource, "includes", "pattern", text),
            Fact::ExcludedResources(text) => {
                single(FileKind::Resource, "excludes", "pattern", text)
            }
            Fact::LambdaCapturing(class) => single(
                FileKind::Serialization,
                "lambdaCapturingTypes",
                "name",
                class,
            ),
            Fact::Serializable(subject) => self.serializable(subject, group[0].original),
            Fact::Bundle(bundle) => self.bundle(bundle, group),
            Fact::Foreign(call) if self.format == Format::Graalvm25 => foreign_call(call),
            Fact::PredefinedClass { hash, name } => {
                let name = name.iter().map(|name| member("nameInfo", &**name));
                let body = name.chain([member("hash", &**hash)]);
                ((FileKind::PredefinedClasses, "classes"), body.collect())
            }
            _ => return None,
        })
    }

    fn serializable<'g>(&self, subject: &'g TypeRef, original: &'g Fact) -> (Section, Members<'g>) {
        let (section, key, value) = match subject {
            _ if self.format == Format::Graalvm23 => (
                (FileKind::Combined, "serialization"),
                "type",
                types::subject(subject),
            ),
            TypeRef::Proxy(interfaces) => (
                (FileKind::Serialization, "proxies"),
                "interfaces",
                names(interfaces),
            ),
            _ => (
                (FileKind::Serialization, "types"),
                "name",
                types::subject(subject),
            ),
        };
        let mut body = vec![member(key, value)];
        if let Fact::CustomConstructor {
            constructor_class, ..
        } = original
        {
            body.push(member("customTargetConstructorClass", &**constructor_class));
        }
        (section, body)
    }

    fn bundle<'g>(&self, bundle: &'g Bundle, group: &'g [Item]) -> (Section, Members<'g>) {
        let (mut locales, mut classes) = (Vec::new(), Vec::new());
        for item in group {
            match &item.stated {
                Fact::Bundle(Bundle {
                    part: BundlePart::Locale(tag),
                    ..
                }) => locales.push(Value::from(&**tag)),
                Fact::Bundle(Bundle {
                    part: BundlePart::Class(name),
                    ..
                }) => classes.push(Value::from(&**name)),
                _ => {}
            }
        }
        let file = match self.format {
            Format::Graalvm25 if bundle.part == BundlePart::Whole => {
                let body = module_member(&bundle.module).chain([member("bundle", &*bundle.name)]);
                return ((FileKind::Combined, "resources"), body.collect());
            }
            Format::Graalvm23 | Format::Graalvm24 if classes.is_empty() => FileKind::Combined,
            _ => FileKind::Resource,
        };
        let mut body = vec![match &bundle.module {
            Some(module) => member("name", format!("{module}:{}", bundle.name)),
            None => member("name", &*bundle.name),
        }];
        let lists = [("locales", locales), ("classNames", classes)];
        let lists = lists.into_iter().filter(|list| !list.1.is_empty());
        body.extend(lists.map(|(key, list)| member(key, Value::Array(list))));
        ((file, "bundles"), body)
    }
}

/// The locales and classes of a bundle share an entry. The whole bundle needs one without them.
fn share_an_entry(a: &Item, b: &Item) -> bool {
    a.condition == b.condition
        && match (a.original, b.original) {
            (Fact::Bundle(a), Fact::Bundle(b)) => {
                a.name == b.name && a.module == b.module && a.part != BundlePart::Whole
            }
            (Fact::CustomConstructor { .. }, _) | (_, Fact::CustomConstructor { .. }) => false,
            _ => a.stated == b.stated,
        }
}

/// The fact under which the reader files the notes of an item's entry.
fn anchor(item: &Item) -> Fact {
    match item.original {
        Fact::Bundle(bundle) => Fact::Bundle(Bundle {
            part: BundlePart::Whole,
            ..bundle.clone()
        }),
        fact => fact.clone(),
    }
}

fn module_member(
    module: &Option<Name>,
) -> impl Iterator<Item = (std::borrow::Cow<'_, str>, Value<'_>)> {
    module.iter().map(|module| member("module", &**module))
}

fn foreign_call(call: &ForeignCall) -> (Section, Members<'_>) {
    let (section, mut body) = match &call.target {
        ForeignTarget::Downcall => ("downcalls", Vec::new()),
        ForeignTarget::Upcall => ("upcalls", Vec::new()),
        ForeignTarget::DirectUpcall { class, method } => (
            "directUpcalls",
            vec![member("class", &**class), member("method", &**method)],
        ),
    };
    if let Some(descriptor) = &call.descriptor {
        body.push(member("returnType", &*descriptor.return_type));
        body.push(member("parameterTypes", names(&descriptor.parameter_types)));
    }
    let mut options = Vec::new();
    if let Some(index) = call.options.first_variadic_arg {
        options.push(member("firstVariadicArg", Value::Number(index.to_string())));
    }
    if call.options.capture_call_state {
        options.push(member("captureCallState", true));
    }
    if let Some(heap_access) = call.options.critical {
        let critical = vec![member("allowHeapAccess", heap_access)];
        options.push(member("critical", Value::Object(critical)));
    }
    if !options.is_empty() {
        body.push(member("options", Value::Object(options)));
    }
    ((FileKind::Combined, section), body)
}
