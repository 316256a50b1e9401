//! The entries for reflection and JNI.

use std::collections::BTreeSet;

use super::draft::{Draft, Members, conditional, member, names};
use super::order;
use crate::fact::binary_name;
use crate::json::Value;
use crate::set::TypeEntry;
use crate::{Condition, Fact, FileKind, Flag, Format, Method, Name, Part, TypeRef};

/// All that one entry may be made of.
pub struct TypeView<'a> {
    subject: TypeRef,
    condition: &'a Condition,
    entry: Option<&'a TypeEntry>,
    serializable: bool,
}

impl<'a> TypeView<'a> {
    fn reflection(&self) -> impl Iterator<Item = &'a Part> + use<'a> {
        self.entry.into_iter().flat_map(|entry| &entry.reflection)
    }

    fn jni(&self) -> impl Iterator<Item = &'a Part> + use<'a> {
        self.entry.into_iter().flat_map(|entry| &entry.jni)
    }
}

impl<'a> Draft<'a> {
    pub fn place_types(&mut self) {
        let entries = self
            .metadata
            .type_entries()
            .map(|(subject, entry)| TypeView {
                subject: subject.clone(),
                condition: &entry.condition,
                entry: Some(entry),
                serializable: false,
            });
        let flagged = self.metadata.other_facts().filter_map(|(condition, fact)| {
            Some(TypeView {
                subject: self.flagged_serializable(fact)?,
                condition,
                entry: None,
                serializable: true,
            })
        });
        let mut views: Vec<TypeView> = entries.chain(flagged).collect();
        views.sort_unstable_by(|a, b| {
            order::type_entry(self.format, &a.subject, &b.subject)
                .then_with(|| order::condition(a.condition, b.condition))
        });
        views.dedup_by(|next, kept| {
            let same = next.subject == kept.subject && next.condition == kept.condition;
            if same {
                kept.entry = kept.entry.or(next.entry);
                kept.serializable |= next.serializable;
            }
            same
        });
        for view in views {
            match view.subject {
                TypeRef::Proxy(_) if self.is_legacy() => self.place_legacy_proxy(&view),
                TypeRef::Lambda(_) if self.format < Format::Graalvm25 => {
                    self.lose_parts(&view, |_| false)
                }
                _ => self.types.push(view),
            }
        }
    }

    /// The type whose entry states `fact` with a `serializable` flag, if the format does that.
    /// Those builders register every possible constructor, so they need no custom one.
    pub fn flagged_serializable(&self, fact: &Fact) -> Option<TypeRef> {
        match (fact, self.format) {
            (_, Format::Legacy | Format::Graalvm23) => None,
            (Fact::Serializable(subject @ TypeRef::Named(_)), _)
            | (Fact::Serializable(subject @ TypeRef::Lambda(_)), Format::Graalvm25) => {
                Some(subject.clone())
            }
            (Fact::CustomConstructor { class, .. }, _) => Some(TypeRef::Named(class.clone())),
            _ => None,
        }
    }

    fn place_legacy_proxy(&mut self, view: &TypeView<'a>) {
        // With a proxy class, those builders register its constructor and its interfaces' methods.
        self.lose_parts(view, |part| {
            part.is_query() || matches!(part, Part::Method(_))
        });
        if let (TypeRef::Proxy(interfaces), Some(_)) = (&view.subject, view.reflection().next()) {
            let mut entry = conditional(FileKind::Proxy, view.condition);
            entry.push(member("interfaces", names(interfaces).into_owned()));
            let anchor = || [Fact::Reflection(view.subject.clone(), Part::Type)];
            self.annotate(&mut entry, FileKind::Proxy, view.condition, anchor);
            self.push((FileKind::Proxy, ""), entry);
        }
    }

    fn lose_parts(&self, view: &TypeView, is_held: impl Fn(&Part) -> bool) {
        for part in view.reflection().filter(|part| !is_held(part)) {
            self.lose(
                view.condition,
                Fact::Reflection(view.subject.clone(), part.clone()),
            );
        }
        for part in view.jni() {
            self.lose(
                view.condition,
                Fact::Jni(view.subject.clone(), part.clone()),
            );
        }
    }

    /// The entries of the section for reflection or for JNI.
    pub fn type_entries(&self, for_jni: bool) -> impl Iterator<Item = Value<'_>> {
        let united = self.format == Format::Graalvm25;
        self.types.iter().filter_map(move |view| {
            let writer = EntryWriter {
                draft: self,
                view,
                reflection: !for_jni,
                jni: for_jni != united,
            };
            writer.entry().map(Value::Object)
        })
    }
}

/// Makes one entry from the reflection parts of a view, from its JNI parts, or from both.
struct EntryWriter<'d> {
    draft: &'d Draft<'d>,
    view: &'d TypeView<'d>,
    reflection: bool,
    jni: bool,
}

impl<'d> EntryWriter<'d> {
    fn entry(&self) -> Option<Members<'d>> {
        let (view, legacy) = (self.view, self.draft.is_legacy());
        let serializable = view.serializable && self.reflection;
        let reflection = view.reflection().filter(|_| self.reflection);
        let mut parts = reflection.chain(view.jni().filter(|_| self.jni)).peekable();
        if parts.peek().is_none() && !serializable {
            return None;
        }
        let mut flags = BTreeSet::new();
        let (mut fields, mut methods, mut queried) = (Vec::new(), Vec::new(), Vec::new());
        for part in parts {
            match part {
                Part::Type if legacy && self.reflection => flags.extend(Flag::of_type()),
                Part::Flag(flag) if legacy || !flag.is_query() => _ = flags.insert(*flag),
                Part::Field(name) => fields.push((name, false)),
                Part::WritableField(name) => fields.push((name, true)),
                Part::Method(method) => methods.push(method),
                Part::QueriedMethod(method) if legacy => queried.push(method),
                _ => {}
            }
        }

        let mut entry = conditional(self.file(), view.condition);
        entry.push(match view.subject.name() {
            Some(name) if legacy => member("name", Value::String(binary_name(name))),
            _ => member("type", subject(&view.subject)),
        });
        entry.extend(flags.into_iter().map(|flag| member(flag.key(), true)));
        if serializable {
            entry.push(member("serializable", true));
        }
        if self.reflection && self.jni && view.jni().next().is_some() {
            entry.push(member("jniAccessible", true));
        }
        let lists = [
            ("fields", self.fields(fields)),
            ("methods", self.methods(methods, Part::Method)),
            ("queriedMethods", self.methods(queried, Part::QueriedMethod)),
        ];
        let lists = lists.into_iter().filter(|list| !list.1.is_empty());
        entry.extend(lists.map(|(key, list)| member(key, Value::Array(list))));
        self.draft
            .annotate(&mut entry, self.file(), view.condition, || {
                let flagged = serializable.then(|| Fact::Serializable(view.subject.clone()));
                self.anchors(Part::Type).chain(flagged)
            });
        Some(entry)
    }

    fn fields(&self, mut fields: Vec<(&'d Name, bool)>) -> Vec<Value<'d>> {
        fields.sort_unstable_by(|a, b| order::text(a.0, b.0).then(b.1.cmp(&a.1)));
        fields.dedup_by_key(|field| field.0);
        let field = |(name, writable): (&'d Name, bool)| {
            let mut field = vec![member("name", &**name)];
            field.extend(writable.then(|| member("allowWrite", true)));
            self.annotated(field, || Part::Field(name.clone()))
        };
        fields.into_iter().map(field).collect()
    }

    fn methods(&self, mut methods: Vec<&'d Method>, part: fn(Method) -> Part) -> Vec<Value<'d>> {
        methods.sort_unstable_by(|a, b| order::method(a, b));
        methods.dedup();
        let annotated = |m: &'d Method| self.annotated(method(m), || part(m.clone()));
        methods.into_iter().map(annotated).collect()
    }

    fn annotated(&self, mut object: Members<'d>, part: impl FnOnce() -> Part) -> Value<'d> {
        let anchors = || self.anchors(part());
        self.draft
            .annotate(&mut object, self.file(), self.view.condition, anchors);
        Value::Object(object)
    }

    fn anchors(&self, part: Part) -> impl Iterator<Item = Fact> {
        let subject = &self.view.subject;
        let reflection = self
            .reflection
            .then(|| Fact::Reflection(subject.clone(), part.clone()));
        reflection
            .into_iter()
            .chain(self.jni.then(|| Fact::Jni(subject.clone(), part)))
    }

    fn file(&self) -> FileKind {
        match (self.draft.is_legacy(), self.jni) {
            (false, _) => FileKind::Combined,
            (true, false) => FileKind::Reflect,
            (true, true) => FileKind::Jni,
        }
    }
}

/// The value of a `type` key.
pub fn subject(subject: &TypeRef) -> Value<'_> {
    let wrapped = match subject {
        TypeRef::Named(name) => return (&**name).into(),
        TypeRef::Proxy(interfaces) => member("proxy", names(interfaces)),
        TypeRef::Lambda(lambda) => {
            let mut object = vec![member("declaringClass", &*lambda.declaring_class)];
            let declaring = lambda
                .declaring_method
                .iter()
                .map(method)
                .map(Value::Object);
            object.extend(declaring.map(|method| member("declaringMethod", method)));
            object.push(member("interfaces", names(&lambda.interfaces)));
            member("lambda", Value::Object(object))
        }
    };
    Value::Object(vec![wrapped])
}

fn method(method: &Method) -> Members<'_> {
    let name = member("name", &*method.name);
    match &method.parameters {
        Some(parameters) => vec![name, member("parameterTypes", names(parameters))],
        None => vec![name],
    }
}
