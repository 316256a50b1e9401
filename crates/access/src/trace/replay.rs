//! Judging the records of a trace.

use std::collections::BTreeSet;
use std::io::Read;

use metadata::json::{self, Reader, Value};
use metadata::{Condition, Fact, Metadata};

use super::Phase;
use super::decode::Record;
use crate::{Access, Call, Judgement, Outcome, Rules, Settings};

/// A trace full of different faults is not worth a line for each.
const MAX_WARNINGS: usize = 100;

/// What a trace amounts to.
#[derive(Debug, Default)]
pub struct Replay {
    /// Its facts, with the bytes of predefined classes.
    pub metadata: Metadata,
    /// What no metadata can express, and the kinds of records that made no sense.
    pub warnings: BTreeSet<String>,
    /// Whether it ends early, as when its JVM was killed. All whole records have been judged.
    pub is_cut_off: bool,
}

/// Judges a trace of any length, one record at a time.
///
/// A trace that says whether invocations were tracked overrides that setting.
pub fn replay(source: impl Read, settings: &Settings) -> json::Result<Replay> {
    let mut judge = Judge {
        rules: Rules::new(settings.clone()),
        is_live: false,
        replay: Replay::default(),
    };
    let mut reader = Reader::new(source);
    match judge.read(&mut reader) {
        Err(error) if error.is_truncation() => judge.replay.is_cut_off = true,
        outcome => outcome?,
    }
    Ok(judge.replay)
}

struct Judge {
    rules: Rules,
    is_live: bool,
    replay: Replay,
}

impl Judge {
    fn read(&mut self, reader: &mut Reader) -> json::Result<()> {
        reader.begin_array()?;
        while reader.next_element()? {
            reader.peek()?;
            let position = reader.position();
            let record = reader.value()?;
            if record.get("tracer").and_then(Value::as_str) == Some("meta") {
                self.meta(&record);
            } else if record.get("result") != Some(&Value::Boolean(false)) {
                let problem = "a record of a trace is an object with a tracer and a function";
                self.access(
                    &Record::new(&record).ok_or_else(|| json::Error::new(position, problem))?,
                );
            }
        }
        reader.finish()
    }

    fn meta(&mut self, record: &Value) {
        if let Some(phase) = record.get("phase").and_then(Value::as_str) {
            self.is_live = phase == Phase::Live.name();
        }
        if let Some(&Value::Boolean(track_reflection_metadata)) = record.get("track") {
            self.rules = Rules::new(Settings {
                track_reflection_metadata,
                ..self.rules.settings().clone()
            });
        }
    }

    fn access(&mut self, record: &Record) {
        let Some(call) = record.call() else {
            let (tracer, function) = (record.tracer, record.function);
            return self.warn(format!(
                "skipped {tracer} records of {function}: the function or its arguments are unknown"
            ));
        };
        let access = Access {
            call,
            outcome: Outcome::Unknown,
        };
        let judgement = if self.is_live {
            self.rules.judge(&access, record.caller())
        } else {
            self.rules.judge_not_live(&access, record.caller())
        };
        match judgement {
            Judgement::Facts(facts) => facts.into_iter().for_each(|f| self.keep(f, &access)),
            Judgement::Inexpressible(warning) => {
                let by = record.caller().map(|caller| format!(" by {caller}"));
                self.warn(format!("{access}{}: {warning}", by.unwrap_or_default()));
            }
            Judgement::Dropped(_) => {}
        }
    }

    fn keep(&mut self, fact: Fact, access: &Access) {
        let metadata = &mut self.replay.metadata;
        if let (Fact::PredefinedClass { hash, .. }, Call::DefineClass { bytes, .. }) =
            (&fact, &access.call)
        {
            metadata.insert_class_data(hash.clone(), &bytes[..]);
        }
        metadata.insert(Condition::ALWAYS, fact);
    }

    fn warn(&mut self, warning: String) {
        if self.replay.warnings.len() < MAX_WARNINGS {
            self.replay.warnings.insert(warning);
        }
    }
}
