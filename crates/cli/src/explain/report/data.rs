//! What the page's script is given. `page.js` describes the same shapes.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use metadata::{Fact, Metadata};
use recording::{Frame, Origin, Outcome, Recording, Stack, Thread};
use serde::Serialize;

use crate::explain::origin::{frame_text, responsible, short_container};
use crate::explain::ownership::Owner;
use crate::explain::why::{lost_names, past_tense};
use crate::explain::{Ownership, Section};

/// Distinct values, numbered in the order met.
type Numbered<T> = indexmap::IndexSet<T, foldhash::fast::RandomState>;

#[derive(Serialize)]
pub struct Data {
    /// The command of the first JVM that was traced.
    command: String,
    /// What the numbers in rows stand for.
    labels: Vec<String>,
    /// Text, jar and owner.
    frames: Vec<(String, usize, Owner)>,
    /// The stacks as a tree, since most share their outer frames: for each node from 1 on, the
    /// node of its caller and its frame. Node 0 is a stack's end.
    nodes: Vec<(usize, usize)>,
    facts: Vec<Row>,
    dropped: Vec<Row>,
    traces: Vec<Row>,
    sections: Vec<Section>,
}

/// Name, kind, source, API, thread, stack node, truncated, failed.
#[derive(Serialize)]
struct Row(String, usize, usize, usize, usize, usize, u8, u8);

impl Data {
    pub fn new(recording: &Recording, sections: Vec<Section>) -> Data {
        let mut tables = Tables::default();
        // What is most likely to be looked for comes first.
        let owners = Ownership::of(recording);
        let mut origins = Vec::from_iter(facts_with_origins(recording));
        origins.sort_by_cached_key(|(fact, origin)| {
            let is_users = fact.classes().iter().any(|class| owners.seems_users(class));
            (origin.outcome == Outcome::Failed, !is_users)
        });
        let mut accesses = Vec::from_iter(recording.dropped());
        accesses.sort_by_key(|access| !access.test_noise);

        let mut facts = Vec::new();
        for (fact, origin) in origins {
            let entry = Entry {
                kind: fact.kind().noun(2),
                source: responsible(origin).and_then(short_container),
                api: &origin.api,
                thread: origin.thread.as_ref(),
                stack: &origin.stack,
                failed: origin.outcome == Outcome::Failed,
            };
            facts.push(tables.row(fact.to_string(), &entry));
        }
        let (mut dropped, mut listed) = (Vec::new(), HashSet::default());
        for access in accesses {
            let entry = Entry::of_stack(&access.rule, &access.api, None, &access.stack);
            let names = lost_names(recording, access).into_iter();
            let new = names.filter(|name| listed.insert((name.clone(), &access.rule)));
            dropped.extend(new.map(|name| tables.row(name, &entry)));
        }
        let traces = recording.class_traces().map(|trace| {
            let entry = Entry::of_stack(
                past_tense(trace.kind),
                "",
                trace.thread.as_ref(),
                &trace.stack,
            );
            tables.row(trace.class.to_string(), &entry)
        });
        let traces = traces.collect();

        let frames = tables.frames.iter().map(|frame| {
            let container = tables
                .labels
                .insert_full(short_container(frame).unwrap_or_default())
                .0;
            (
                frame_text(frame),
                container,
                owners.owner(&frame.method.class),
            )
        });
        let traced = recording.jvms().find(|run| run.jvm.not_traced.is_none());
        Data {
            command: traced
                .map(|run| run.jvm.command.clone())
                .unwrap_or_default(),
            frames: frames.collect(),
            labels: tables.labels.into_iter().map(str::to_owned).collect(),
            nodes: tables.nodes.into_iter().collect(),
            facts,
            dropped,
            traces,
            sections,
        }
    }
}

/// The facts as the metadata has them. One that only another implies, as a field implies its type,
/// has the origin of that other.
fn facts_with_origins(recording: &Recording) -> BTreeMap<Fact, &Origin> {
    let mut facts = BTreeMap::new();
    for origin in recording.origins() {
        for (_, implied) in Metadata::from_iter([origin.fact.clone()])
            .modernized()
            .iter()
        {
            facts.entry(implied).or_insert(origin);
        }
        facts.insert(origin.fact.clone(), origin);
    }
    facts
}

struct Entry<'a> {
    kind: &'a str,
    source: Option<&'a str>,
    api: &'a str,
    thread: Option<&'a Thread>,
    stack: &'a Stack,
    failed: bool,
}

impl<'a> Entry<'a> {
    fn of_stack(kind: &'a str, api: &'a str, thread: Option<&'a Thread>, stack: &'a Stack) -> Self {
        let source = stack
            .first_outside_jdk()
            .or(stack.frames().first())
            .and_then(short_container);
        Entry {
            kind,
            source,
            api,
            thread,
            stack,
            failed: false,
        }
    }
}

#[derive(Default)]
struct Tables<'a> {
    labels: Numbered<&'a str>,
    frames: Numbered<&'a Frame>,
    nodes: Numbered<(usize, usize)>,
    /// A frame's number by its method's address, which spares hashing its names each time.
    frames_seen: HashMap<(*const recording::Method, Option<u16>, Option<u16>), usize>,
    stacks_seen: HashMap<*const Frame, usize>,
}

impl<'a> Tables<'a> {
    fn row(&mut self, name: String, entry: &Entry<'a>) -> Row {
        let thread = entry.thread.map_or("", |thread| &thread.name);
        let [kind, source, api, thread] = [
            entry.kind,
            entry.source.unwrap_or("unknown"),
            entry.api,
            thread,
        ]
        .map(|label| self.labels.insert_full(label).0);
        let (node, truncated) = (self.node(entry.stack), entry.stack.is_truncated());
        Row(
            name,
            kind,
            source,
            api,
            thread,
            node,
            truncated.into(),
            entry.failed.into(),
        )
    }

    fn node(&mut self, stack: &'a Stack) -> usize {
        *self
            .stacks_seen
            .entry(stack.frames().as_ptr())
            .or_insert_with(|| {
                stack.frames().iter().rfold(0, |caller, frame| {
                    let place = (
                        std::sync::Arc::as_ptr(&frame.method),
                        frame.line,
                        frame.bytecode_index,
                    );
                    let frame = *self
                        .frames_seen
                        .entry(place)
                        .or_insert_with(|| self.frames.insert_full(frame).0);
                    self.nodes.insert_full((caller, frame)).0 + 1
                })
            })
    }
}
