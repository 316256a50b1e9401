//! Spotting model classes of which a run has used only some properties.

use std::collections::BTreeSet;

use classfile::{ClassFile, Flags};
use foldhash::HashMap;
use metadata::{Fact, Part};
use recording::Recording;

/// A class of whose fields, getters or setters some were used through reflection and others not.
/// Other data will probably need the rest, which `--widen` registers.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Model {
    /// Its name.
    pub class: String,
    /// How many of those members were used.
    pub used: usize,
    /// How many it has.
    pub declared: usize,
}

impl Model {
    /// The class's package; empty for the unnamed one.
    pub fn package(&self) -> &str {
        self.class
            .rsplit_once('.')
            .map_or("", |(package, _)| package)
    }
}

#[derive(Default)]
struct Used<'a> {
    fields: BTreeSet<&'a str>,
    methods: BTreeSet<&'a str>,
}

/// The names of the members that were used through reflection, by class.
pub(super) struct UsedMembers<'a>(HashMap<&'a str, Used<'a>>);

impl<'a> UsedMembers<'a> {
    pub fn of(recording: &'a Recording) -> Self {
        let mut classes: HashMap<&str, Used> = HashMap::default();
        for origin in recording.origins() {
            let Fact::Reflection(subject, part) = &origin.fact else {
                continue;
            };
            match (subject.name(), part) {
                (Some(class), Part::Field(name)) => {
                    classes.entry(class).or_default().fields.insert(name)
                }
                (Some(class), Part::Method(it)) => {
                    classes.entry(class).or_default().methods.insert(&it.name)
                }
                _ => continue,
            };
        }
        UsedMembers(classes)
    }

    pub fn model(&self, name: &str, class: &ClassFile) -> Option<Model> {
        // Volatile fields are reached by atomic updaters and var handles, whatever the data.
        const NO_DATA: [Flags; 4] = [
            Flags::STATIC,
            Flags::SYNTHETIC,
            Flags::TRANSIENT,
            Flags::VOLATILE,
        ];
        let used = self.0.get(name)?;
        let is_state = |flags: Flags| !NO_DATA.iter().any(|&it| flags.has(it));
        let fields = class.fields().iter().filter(|field| is_state(field.flags));
        let fields: BTreeSet<String> = fields.map(|field| field.name.to_string()).collect();
        let properties: BTreeSet<String> = fields.iter().map(|it| it.to_lowercase()).collect();
        let accessors = |prefixes: &[&str]| -> BTreeSet<String> {
            let is_accessor = |name: &String| {
                let mut rests = prefixes
                    .iter()
                    .filter_map(|prefix| name.strip_prefix(prefix));
                rests.any(|rest| properties.contains(&rest.to_lowercase()))
            };
            let names = class.methods().iter().map(|method| method.name.to_string());
            names.filter(is_accessor).collect()
        };
        // A kind of member that the framework never touches says nothing about missing data.
        let kinds = [
            (accessors(&["get", "is", ""]), &used.methods),
            (accessors(&["set"]), &used.methods),
            (fields, &used.fields),
        ];
        let mut model = Model {
            class: name.into(),
            used: 0,
            declared: 0,
        };
        for (declared, used) in kinds {
            let used = declared
                .iter()
                .filter(|name| used.contains(name.as_str()))
                .count();
            model.used += used;
            model.declared += if used > 0 { declared.len() } else { 0 };
        }
        (model.used < model.declared).then_some(model)
    }
}
