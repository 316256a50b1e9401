//! `reachtrace why`.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::process::ExitCode;

use metadata::json::Layout;
use metadata::{Fact, FileKind, Format, Metadata};
use recording::{ClassTrace, Dropped, Origin, Recording, TraceKind};
use serde_json::{Value, json};

use super::origin::{
    Detail, FAINT, STRONG, frame_text, on_thread, origin_json, stack_json, write_origin_in,
    write_stack,
};
use super::query::{Fit, Query};
use super::{Ownership, RecordingFile};
use crate::terminal::{self, Plain, counted, print, print_json};

/// Beyond so many stacks of one sort, each answer gets a line.
const STACKS_SHOWN: usize = 20;
const SUGGESTIONS_SHOWN: usize = 10;

#[derive(clap::Args)]
#[command(after_help = "Exits with 1 if the recording has nothing of that name.")]
pub struct Why {
    /// A type, `Type.member`, resource or bundle; its package may be left off, and `*` matches anything
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    name: String,
    #[command(flatten)]
    recording: RecordingFile,
    /// Show every frame of every stack
    #[arg(long)]
    full: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Why {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let recording = self.recording.open()?;
        let mut answer = Answer::find(&recording, &Query::new(&self.name));
        if answer.fit <= Some(Fit::Similar) {
            self.suggest(&answer);
            answer = Answer {
                fit: None,
                origins: vec![],
                dropped: vec![],
                traces: vec![],
                ..answer
            };
        }
        if self.json {
            print_json(&answer.json())?;
        } else if answer.fit.is_some() {
            let detail = if self.full {
                Detail::Full
            } else {
                Detail::Folded
            };
            print(|out| answer.write(out, detail))?;
        }
        Ok(ExitCode::from(u8::from(answer.fit.is_none())))
    }

    fn suggest(&self, answer: &Answer<'_>) {
        let path = self.recording.path.display();
        terminal::note(format_args!("{path} has nothing named {}", self.name));
        for (kind, name) in answer
            .recording
            .unmatched_names()
            .filter(|(_, name)| *name == self.name)
        {
            terminal::note(format_args!(
                "{name} was traced for {kind}, and never matched a class"
            ));
        }
        let facts = answer.origins.iter().map(|origin| origin.fact.to_string());
        let dropped = answer.dropped.iter().map(|dropped| dropped.subject.clone());
        let classes = answer.traces.iter().map(|trace| trace.class.to_string());
        let similar: BTreeSet<_> = facts
            .chain(dropped)
            .chain(classes)
            .map(|n| (n.len(), n))
            .collect();
        for (_, name) in similar.iter().take(SUGGESTIONS_SHOWN) {
            terminal::note(format_args!("  similar: {name}"));
        }
        if similar.len() > SUGGESTIONS_SHOWN {
            terminal::note(format_args!("  ask for '*{}*' to see more", self.name));
        }
    }
}

/// All in a recording that fits a query equally well.
struct Answer<'a> {
    recording: &'a Recording,
    fit: Option<Fit>,
    origins: Vec<&'a Origin>,
    dropped: Vec<&'a Dropped>,
    traces: Vec<&'a ClassTrace>,
}

impl<'a> Answer<'a> {
    fn find(recording: &'a Recording, query: &Query) -> Answer<'a> {
        /// The items that fit best, and how well.
        fn best<T>(
            items: impl Iterator<Item = T>,
            fit: impl Fn(&T) -> Option<Fit>,
        ) -> (Option<Fit>, Vec<T>) {
            let fitting: Vec<_> = items.filter_map(|item| Some((fit(&item)?, item))).collect();
            let best = fitting.iter().map(|(fit, _)| *fit).max();
            let kept = fitting.into_iter().filter(|(fit, _)| Some(*fit) == best);
            (best, kept.map(|(_, item)| item).collect())
        }
        let mut origins = best(recording.origins(), |origin| {
            query.fit_of_fact(&origin.fact)
        });
        let mut dropped = best(recording.dropped(), |dropped| query.fit_of_dropped(dropped));
        let mut traces = best(recording.class_traces(), |trace| {
            query.fit_of_name(&trace.class)
        });
        let fit = origins.0.max(dropped.0).max(traces.0);
        // What is in the metadata is never hidden behind what was left out.
        origins
            .1
            .retain(|_| origins.0 == fit || origins.0 > Some(Fit::Similar));
        dropped.1.retain(|_| dropped.0 == fit);
        traces.1.retain(|_| traces.0 == fit);
        Answer {
            recording,
            fit,
            origins: origins.1,
            dropped: dropped.1,
            traces: traces.1,
        }
    }

    fn write(&self, out: &mut impl Write, detail: Detail) -> io::Result<()> {
        let owners = &Ownership::of(self.recording);
        let shown = if detail == Detail::Full {
            usize::MAX
        } else {
            STACKS_SHOWN
        };
        for trace in &self.traces {
            let thread = Plain(on_thread(trace.thread.as_ref()));
            writeln!(out, "{STRONG}{}{STRONG:#}", Plain(&trace.class))?;
            writeln!(out, "  {}{thread}", past_tense(trace.kind))?;
            write_stack(detail, out, &trace.stack, owners)?;
            writeln!(out)?;
        }
        let groups = grouped(&self.origins, |origin| {
            (
                &origin.api,
                origin.outcome,
                &origin.thread,
                &origin.caller,
                &origin.stack,
            )
        });
        for (index, group) in groups.iter().enumerate() {
            for origin in group {
                writeln!(out, "{STRONG}{}{STRONG:#}", Plain(&origin.fact))?;
            }
            if index < shown {
                let entry = entry(group.iter().map(|origin| &origin.fact));
                writeln!(out, "  {FAINT}{}{FAINT:#}", Plain(entry.trim_end()))?;
                write_origin_in(detail, out, group[0], owners)?;
                writeln!(out)?;
            } else {
                let place = owners.nearest(&group[0].stack).map(frame_text);
                let place = place
                    .map(|place| format!(" under {place}"))
                    .unwrap_or_default();
                writeln!(out, "  needed by {}{}", Plain(&group[0].api), Plain(place))?;
            }
        }
        let left_out = grouped(&self.dropped, |access| {
            (&access.api, &access.rule, &access.stack)
        });
        for (index, group) in left_out.iter().enumerate() {
            for name in group
                .iter()
                .flat_map(|access| lost_names(self.recording, access))
            {
                writeln!(out, "{STRONG}{}{STRONG:#}", Plain(name))?;
            }
            let Dropped {
                api,
                rule,
                test_noise,
                stack,
                ..
            } = group[0];
            let noise = if *test_noise { " as test noise" } else { "" };
            writeln!(
                out,
                "  left out{noise}: {} (in {})",
                Plain(rule),
                Plain(api)
            )?;
            // Beside a real answer, the JDK's own lookups are worth no more than a mention.
            let is_aside = !test_noise && !groups.is_empty() && detail == Detail::Folded;
            if index < shown && !is_aside {
                write_stack(detail, out, stack, owners)?;
                writeln!(out)?;
            }
        }
        let hidden = groups.len().saturating_sub(shown) + left_out.len().saturating_sub(shown);
        if hidden > 0 {
            let stacks = counted(hidden, "more stack");
            writeln!(
                out,
                "{FAINT}For {stacks}, ask for a member or add --full.{FAINT:#}"
            )?;
        }
        Ok(())
    }

    fn json(&self) -> Value {
        let facts = self.origins.iter().map(|origin| {
            json!({
                "fact": origin.fact.to_string(),
                "kind": origin.fact.kind().name(),
                "entry": serde_json::from_str::<Value>(&entry([&origin.fact])).ok(),
                "origin": origin_json(origin),
            })
        });
        let dropped = self.dropped.iter().map(|access| {
            json!({
                "subject": access.subject,
                "api": &*access.api,
                "facts": self.recording.lost_facts(access).map(Fact::to_string).collect::<Value>(),
                "rule": &*access.rule,
                "testNoise": access.test_noise,
                "stack": stack_json(&access.stack),
                "truncated": access.stack.is_truncated(),
            })
        });
        let traces = self.traces.iter().map(|trace| {
            json!({
                "class": &*trace.class,
                "kind": trace.kind.as_str(),
                "thread": trace.thread.as_ref().map(|thread| &*thread.name),
                "stack": stack_json(&trace.stack),
                "truncated": trace.stack.is_truncated(),
            })
        });
        json!({
            "facts": facts.collect::<Value>(),
            "dropped": dropped.collect::<Value>(),
            "traces": traces.collect::<Value>(),
        })
    }
}

/// The JSON that holds these facts, in the current format.
fn entry<'a>(facts: impl IntoIterator<Item = &'a Fact>) -> String {
    let metadata: Metadata = facts.into_iter().cloned().collect();
    let rendered = metadata.render(Format::default(), Layout::Compact);
    let text = rendered.file(FileKind::Combined);
    text.unwrap_or_default().to_owned()
}

/// What is missing for a dropped access: its facts that no other gave, or else its subject.
pub fn lost_names(recording: &Recording, access: &Dropped) -> Vec<String> {
    match access.facts.as_slice() {
        [] => vec![access.subject.clone()],
        _ => recording.lost_facts(access).map(Fact::to_string).collect(),
    }
}

pub fn past_tense(kind: TraceKind) -> &'static str {
    match kind {
        TraceKind::Initialization => "initialized",
        TraceKind::Instantiation => "instantiated",
    }
}

/// The items with equal keys together, in the order of their first.
fn grouped<'a, T, K: Eq + std::hash::Hash>(
    items: &[&'a T],
    key: impl Fn(&'a T) -> K,
) -> Vec<Vec<&'a T>> {
    let mut groups = indexmap::IndexMap::<K, Vec<&T>>::new();
    for &item in items {
        groups.entry(key(item)).or_default().push(item);
    }
    groups.into_values().collect()
}
