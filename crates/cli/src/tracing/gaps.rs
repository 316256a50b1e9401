//! Finding the traced facts that shipped metadata does not cover.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use anyhow::Result;
use metadata::{Condition, Fact, Format, Metadata, class_path};
use recording::{Origin, Recording};

use super::harvest::Traced;

/// Compares each JVM's facts with what an image built from its class path would hold.
pub struct Gaps {
    against: Metadata,
    format: Format,
    counts_test_code: bool,
    /// `against` and the metadata of a class path. The forks of a build share theirs.
    shipped: HashMap<Vec<PathBuf>, Metadata>,
    /// Each missing fact, with its origin in the first JVM that missed it.
    pub missing: BTreeMap<Fact, Option<Origin>>,
}

impl Gaps {
    pub fn new(against: Metadata, format: Format, counts_test_code: bool) -> Gaps {
        Gaps {
            against,
            format,
            counts_test_code,
            shipped: HashMap::new(),
            missing: BTreeMap::new(),
        }
    }

    pub fn examine(&mut self, traced: &Traced) -> Result<()> {
        let run = traced.recording.jvms().next();
        let Some(run) = run.filter(|_| !traced.facts.is_empty()) else {
            return Ok(());
        };
        let path = run.jvm.search_path();
        if !self.shipped.contains_key(&path) {
            self.shipped.insert(path.clone(), self.shipped_with(&path)?);
        }
        let shipped = &self.shipped[&path];
        let was_reached = |condition: &Condition| {
            let name = condition.type_name();
            name.is_some_and(|name| run.reached_types.contains(name))
        };
        let mut by_subject = None;
        for (_, fact) in traced.facts.iter() {
            if self.missing.contains_key(&fact) || shipped.covers(&fact, was_reached) {
                continue;
            }
            // A format may spell a fact otherwise than the agent first put it.
            let origin = traced.recording.origin(&fact).or_else(|| {
                let index = by_subject.get_or_insert_with(|| index(&traced.recording));
                keys(&fact).find_map(|key| index.get(&key).copied())
            });
            self.missing.insert(fact, origin.cloned());
        }
        Ok(())
    }

    fn shipped_with(&self, search_path: &[PathBuf]) -> Result<Metadata> {
        // What lies in a test directory or a tool's jar does not go into the application's image.
        let mut entries = class_path::expand(search_path);
        entries.retain(|entry| self.counts_test_code || !noise::is_for_tests(entry));
        let mut shipped = metadata::read_class_path(&entries)?;
        shipped.merge(&self.against);
        if self.format == Format::Graalvm25 {
            shipped.merge(&shipped.modernized());
        }
        Ok(shipped)
    }
}

fn index(recording: &Recording) -> HashMap<Fact, &Origin> {
    let mut index = HashMap::new();
    for origin in recording.origins() {
        for key in keys(&origin.fact) {
            index.entry(key).or_insert(origin);
        }
    }
    index
}

/// What two spellings of one need have in common, the most telling first.
fn keys(fact: &Fact) -> impl Iterator<Item = Fact> {
    let alike = match fact {
        Fact::Jni(subject, part) => Fact::Reflection(subject.clone(), part.clone()),
        Fact::Bundle(bundle) => Fact::bundle(&bundle.name, metadata::BundlePart::Whole),
        fact => fact.clone(),
    };
    let classes = fact.classes().into_iter().map(Fact::of_type);
    [alike].into_iter().chain(classes)
}
