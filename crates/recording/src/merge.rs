//! The rules by which events of many JVMs and runs become one [`Recording`].

use std::cell::LazyCell;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashSet;
use indexmap::IndexMap;
use metadata::{Fact, Part};

use crate::{
    CallSite, ClassCoverage, ClassTrace, Dropped, Event, JvmId, JvmRun, Origin, Outcome, Record,
    Stack, TraceKind, Warning,
};

/// The stacks kept for the initialisation of a class, and as many for its instantiation.
pub const MAX_CLASS_TRACES: usize = 64;

/// The dropped accesses kept from before the latest run. Names of temporary files and of mocks
/// differ each time, and would let the file grow for ever.
pub const MAX_EARLIER_DROPPED: usize = 10_000;

/// The frames that [`Recording::drop_facts`] keeps.
const DROPPED_FRAMES: usize = 16;

#[derive(Clone, Debug, PartialEq)]
struct Timed<T> {
    time: u64,
    value: T,
}

/// What ran of one version of a class.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Covered {
    /// The jar or directory that it was last loaded from.
    pub source: Option<Arc<str>>,
    /// The methods that ran, each as its name and descriptor.
    pub methods: BTreeSet<Arc<str>>,
    /// The call sites that ran.
    pub sites: BTreeSet<CallSite>,
}

/// The sum of any number of [`Record`]s, which are added with [`Extend`].
///
/// A fact keeps its first origin and its best outcome, coverage adds up, and adding a record again
/// changes nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recording {
    jvms: IndexMap<JvmId, JvmRun>,
    origins: BTreeMap<Fact, Timed<Origin>>,
    /// Outcomes that came before their origins.
    early_outcomes: BTreeMap<Fact, Outcome>,
    /// By subject, API and rule; the longest unseen first.
    dropped: IndexMap<(String, Arc<str>, Arc<str>), Timed<Dropped>>,
    class_traces: BTreeMap<(Arc<str>, TraceKind), Vec<Timed<ClassTrace>>>,
    coverage: BTreeMap<String, BTreeMap<u64, Covered>>,
    pub(crate) torn: bool,
}

impl Recording {
    /// The JVMs of the latest run.
    pub fn jvms(&self) -> impl ExactSizeIterator<Item = &JvmRun> {
        self.jvms.values()
    }

    /// The origin of every fact, in the order of the facts.
    pub fn origins(&self) -> impl ExactSizeIterator<Item = &Origin> {
        self.origins.values().map(|origin| &origin.value)
    }

    /// Where a fact first came from.
    pub fn origin(&self, fact: &Fact) -> Option<&Origin> {
        self.origins.get(fact).map(|origin| &origin.value)
    }

    /// The accesses that were left out, unless others gave all their facts.
    pub fn dropped(&self) -> impl Iterator<Item = &Dropped> {
        self.lost().map(|dropped| &dropped.value)
    }

    /// The facts of a dropped access that no other access gave.
    pub fn lost_facts<'a>(&'a self, dropped: &'a Dropped) -> impl Iterator<Item = &'a Fact> {
        dropped
            .facts
            .iter()
            .filter(|fact| !self.origins.contains_key(fact))
    }

    /// The warnings of all JVMs, each once.
    pub fn warnings(&self) -> impl Iterator<Item = &Warning> {
        let all = self.jvms().flat_map(|run| &run.warnings);
        all.collect::<indexmap::IndexSet<_>>().into_iter()
    }

    /// The stacks of traced classes, by class.
    pub fn class_traces(&self) -> impl Iterator<Item = &ClassTrace> {
        self.class_traces
            .values()
            .flatten()
            .map(|trace| &trace.value)
    }

    /// The traced names that matched no class in any JVM.
    pub fn unmatched_names(&self) -> impl Iterator<Item = (TraceKind, &str)> {
        let mut matches = BTreeMap::new();
        for ((kind, name), matched) in self.jvms().flat_map(|run| &run.traced_names) {
            *matches.entry((*kind, name.as_str())).or_insert(false) |= matched;
        }
        matches
            .into_iter()
            .filter(|(_, matched)| !matched)
            .map(|(name, _)| name)
    }

    /// Whether any run was made with coverage on.
    pub fn has_coverage(&self) -> bool {
        !self.coverage.is_empty() || self.jvms().any(|run| run.jvm.coverage)
    }

    /// What ran of the class with this name and checksum, or `None` if it was never loaded.
    pub fn coverage(&self, class: &str, checksum: u64) -> Option<&Covered> {
        self.coverage.get(class)?.get(&checksum)
    }

    /// The name, the checksum and the coverage of each class that was loaded.
    pub fn covered_classes(&self) -> impl Iterator<Item = (&str, u64, &Covered)> {
        self.coverage.iter().flat_map(|(class, versions)| {
            versions
                .iter()
                .map(move |(&checksum, covered)| (class.as_str(), checksum, covered))
        })
    }

    /// Whether the file ended in part of a chunk, as after a kill in the middle of a write.
    pub fn is_torn(&self) -> bool {
        self.torn
    }

    /// Turns each origin for which `rule` has words into a dropped access.
    pub fn drop_facts<R: Into<Arc<str>>>(
        &mut self,
        test_noise: bool,
        mut rule: impl FnMut(&Origin) -> Option<R>,
    ) {
        let mut dropped = Vec::new();
        self.origins.retain(
            |fact,
             Timed {
                 time,
                 value: origin,
             }| {
                let Some(rule) = rule(origin) else {
                    return true;
                };
                let access = Dropped {
                    subject: fact.to_string(),
                    api: origin.api.clone(),
                    facts: vec![fact.clone()],
                    rule: rule.into(),
                    test_noise,
                    stack: Stack::limited(origin.stack.frames().iter().cloned(), DROPPED_FRAMES),
                };
                dropped.push((*time, access));
                false
            },
        );
        for (time, access) in dropped {
            self.add_dropped(time, access);
        }
    }

    /// Adds a later run. Its JVMs, with their warnings and native libraries, take the place of the
    /// earlier ones; so do its stacks of a traced class, and the coverage of a class that changed.
    pub fn add_run(&mut self, run: &Recording) {
        self.add_run_beside(run, |_| false);
    }

    /// As [`Recording::add_run`], but the JVMs for which `stays` holds are of the same run.
    pub(crate) fn add_run_beside(&mut self, run: &Recording, stays: impl Fn(&JvmRun) -> bool) {
        self.jvms.retain(|_, jvm| stays(jvm));
        self.class_traces
            .retain(|traced, _| !run.class_traces.contains_key(traced));
        self.dropped
            .retain(|access, _| !run.dropped.contains_key(access));
        self.dropped
            .drain(..self.dropped.len().saturating_sub(MAX_EARLIER_DROPPED));
        for (class, loaded) in &run.coverage {
            // A class of the same name from elsewhere is another class, not a change.
            self.coverage
                .entry(class.clone())
                .or_default()
                .retain(|checksum, earlier| {
                    loaded.contains_key(checksum)
                        || loaded.values().all(|now| now.source != earlier.source)
                });
        }
        self.extend(run.records());
        for jvm in self.jvms.values_mut() {
            jvm.reached_types.clear();
        }
    }

    /// The fewest records that would make this recording again.
    pub fn records(&self) -> impl Iterator<Item = Record> {
        fn of_program<T: Clone + Into<Event>>(timed: &Timed<T>) -> Record {
            Record {
                jvm: JvmId::default(),
                time: timed.time,
                event: timed.value.clone().into(),
            }
        }
        let jvms = self.jvms().flat_map(|run| {
            let events = run.events().into_iter();
            events.map(|event| Record {
                jvm: run.id,
                time: run.last_heard,
                event,
            })
        });
        let time = self
            .jvms()
            .map(|run| run.last_heard)
            .max()
            .unwrap_or_default();
        let coverage = self
            .covered_classes()
            .map(move |(class, checksum, covered)| {
                let value = ClassCoverage {
                    class: class.to_owned(),
                    checksum,
                    source: covered.source.clone(),
                    methods: covered.methods.iter().cloned().collect(),
                    sites: covered.sites.iter().cloned().collect(),
                };
                Record {
                    jvm: JvmId::default(),
                    time,
                    event: value.into(),
                }
            });
        jvms.chain(self.origins.values().map(of_program))
            .chain(self.lost().map(of_program))
            .chain(self.class_traces.values().flatten().map(of_program))
            .chain(coverage)
    }

    /// The dropped accesses that still matter. One whose facts are not known goes by its subject.
    fn lost(&self) -> impl Iterator<Item = &Timed<Dropped>> {
        let kept = LazyCell::new(|| HashSet::from_iter(self.origins.keys().filter_map(subject)));
        self.dropped
            .values()
            .filter(move |Timed { value: access, .. }| match *access.facts {
                [] => !kept.contains(&(access.api.starts_with("JNI"), access.subject.clone())),
                _ => self.lost_facts(access).next().is_some(),
            })
    }

    fn add(
        &mut self,
        Record {
            jvm: id,
            time,
            event,
        }: Record,
    ) {
        match event {
            Event::Origin(origin) => self.add_origin(time, origin),
            Event::OutcomeUpdate(update) => {
                let outcome = match self.origins.get_mut(&update.fact) {
                    Some(origin) => &mut origin.value.outcome,
                    None => self.early_outcomes.entry(update.fact).or_default(),
                };
                *outcome = update.outcome.max(*outcome);
            }
            Event::Dropped(access) => self.add_dropped(time, access),
            Event::ClassTrace(value) => {
                let traces = self
                    .class_traces
                    .entry((value.class.clone(), value.kind))
                    .or_default();
                let is_new = traces.iter().all(|known| known.value.stack != value.stack);
                if is_new && traces.len() < MAX_CLASS_TRACES {
                    traces.push(Timed { time, value });
                }
            }
            Event::ClassCoverage(news) => {
                let versions = self.coverage.entry(news.class).or_default();
                let covered = versions.entry(news.checksum).or_default();
                covered.source = news.source.or(covered.source.take());
                covered.methods.extend(news.methods);
                covered.sites.extend(news.sites);
            }
            Event::Jvm(jvm) => self.jvm(id).jvm = jvm,
            Event::Warning(warning) => _ = self.jvm(id).warnings.insert(warning),
            Event::ReachedTypes(types) => self.jvm(id).reached_types.extend(types.names),
            Event::NativeLibrary(library) => {
                self.jvm(id).libraries.insert(library.name.clone(), library);
            }
            Event::LibraryLoad(load) => _ = self.jvm(id).loads.insert(load),
            Event::NativeBinding(binding) => _ = self.jvm(id).bindings.insert(binding),
            Event::RestrictedCall(call) => _ = self.jvm(id).restricted_calls.insert(call),
            Event::TracedName(name) => {
                let names = &mut self.jvm(id).traced_names;
                *names.entry((name.kind, name.pattern)).or_default() |= name.matched;
            }
        }
        if let Some(run) = self.jvms.get_mut(&id) {
            run.last_heard = time.max(run.last_heard);
        }
    }

    fn jvm(&mut self, id: JvmId) -> &mut JvmRun {
        self.jvms.entry(id).or_insert_with(|| JvmRun {
            id,
            ..JvmRun::default()
        })
    }

    fn add_origin(&mut self, time: u64, mut origin: Origin) {
        let early = self.early_outcomes.remove(&origin.fact).unwrap_or_default();
        origin.outcome = origin.outcome.max(early);
        match self.origins.entry(origin.fact.clone()) {
            Entry::Vacant(vacant) => {
                _ = vacant.insert(Timed {
                    time,
                    value: origin,
                })
            }
            Entry::Occupied(first) => {
                let first = &mut first.into_mut().value;
                first.outcome = origin.outcome.max(first.outcome);
            }
        }
    }

    fn add_dropped(&mut self, time: u64, mut value: Dropped) {
        let facts = std::mem::take(&mut value.facts);
        let key = (value.subject.clone(), value.api.clone(), value.rule.clone());
        let known = &mut self
            .dropped
            .entry(key)
            .or_insert(Timed { time, value })
            .value
            .facts;
        known.extend(facts);
        known.sort();
        known.dedup();
    }
}

/// Whether a fact is one of JNI, and the [`Dropped::subject`] of an access that would give it.
fn subject(fact: &Fact) -> Option<(bool, String)> {
    let subject = match fact {
        Fact::Reflection(class, part) | Fact::Jni(class, part) => match part {
            Part::Field(name) | Part::WritableField(name) => format!("{class}.{name}"),
            Part::Method(method) | Part::QueriedMethod(method) => format!("{class}.{method}"),
            Part::Type | Part::Name | Part::Flag(_) => class.to_string(),
        },
        Fact::Resource {
            module: Some(module),
            glob,
        } => format!("{module}:{}", glob.literal_name()?),
        Fact::Resource { glob, .. } => glob.literal_name()?.into_owned(),
        Fact::Bundle(bundle) => bundle.name.to_string(),
        _ => return None,
    };
    Some((matches!(fact, Fact::Jni(..)), subject))
}

impl Extend<Record> for Recording {
    fn extend<T: IntoIterator<Item = Record>>(&mut self, records: T) {
        for record in records {
            self.add(record);
        }
    }
}

impl FromIterator<Record> for Recording {
    fn from_iter<T: IntoIterator<Item = Record>>(records: T) -> Recording {
        let mut recording = Recording::default();
        recording.extend(records);
        recording
    }
}
