//! One naming of the agent on the command line: its rules, what it has found, and its output.

mod directory;
mod findings;
mod held;
mod open;
mod output;
mod paths;
mod schedule;

use std::fs::File;
use std::hash::BuildHasher;
use std::io::Write;

use access::trace::{self, IgnoredEntries, Phase};
use access::{Access, Call, Judgement, Reason, Rules};
use foldhash::fast::FixedState;
use jvmti::Result;
use metadata::Fact;
use options::Options;
use parking_lot::Mutex;
use recording::{Dropped, Event, NotTraced, Origin, Outcome, Warning, WarningKind};

use self::findings::Findings;
use self::held::Held;
use self::output::Output;
use self::paths::Paths;
use self::schedule::Schedule;
use crate::methods::Method;
use crate::site::Verdict;
use crate::stack::{Frame, Stack};

/// No lock here is ever held during a call into the JVM, where a debugger could suspend the thread.
pub struct Session {
    pub options: Options,
    pub rules: Rules,
    /// Whether events have a recording to go to.
    pub records: bool,
    /// Whether `reachtrace run` speaks to the user for us.
    pub is_under_run: bool,
    jvm: recording::Jvm,
    findings: Mutex<Findings>,
    held: Mutex<Held>,
    /// The stacks of all accesses, in the modes that need them.
    paths: Option<Mutex<Paths>>,
    trace: Option<Mutex<Option<trace::Writer<File>>>>,
    ignored: Option<Mutex<Option<IgnoredEntries<File>>>>,
    output: Mutex<Output>,
    schedule: Schedule,
}

/// One line on stderr, with the control characters of a traced program's text escaped.
pub fn tell_user(text: &str) {
    let shown = |c: char| {
        if c.is_control() {
            c.escape_default().to_string()
        } else {
            c.to_string()
        }
    };
    let line = format!(
        "reachtrace: {}\n",
        text.chars().map(shown).collect::<String>()
    );
    let _ = std::io::stderr().write_all(line.as_bytes());
}

impl Session {
    /// Whether an access by this class could be kept.
    pub fn may_want(&self, caller: &str) -> bool {
        self.rules.settings().caller_filter.includes(caller)
    }

    pub fn observe(&self, access: &Access, stack: &mut Stack<'_>) -> Result<Verdict> {
        if !self.options.class_loader_support
            && matches!(
                access.call,
                Call::Name {
                    api: access::NameApi::LoadClass,
                    ..
                }
            )
        {
            return Ok(Verdict::Seen);
        }
        let caller = stack.caller()?.map(|frame| frame.method.class.clone());
        let caller = caller.as_deref();
        if let Some(trace) = &self.trace {
            self.write_to(trace, |trace| trace.access(access, caller));
        }
        let verdict = match self.rules.judge(access, caller) {
            Judgement::Facts(facts) => self.keep_unless_noise(access, facts, stack)?,
            Judgement::Dropped(reason) => self.leave_out(access, caller, &reason, stack)?,
            Judgement::Inexpressible(warning) => match self.tool_behind(access, stack)? {
                Some((_, verdict)) => verdict,
                None => {
                    let text = format!("{warning} ({})", access.api().label);
                    self.warn(WarningKind::General, &text, stack.recorded_caller()?);
                    Verdict::Seen
                }
            },
        };
        Ok(if self.trace.is_some() {
            Verdict::Again
        } else {
            verdict
        })
    }

    /// The test tool that made the access, if that matters, and how far the answer holds.
    fn tool_behind(
        &self,
        access: &Access,
        stack: &mut Stack<'_>,
    ) -> Result<Option<(&'static str, Verdict)>> {
        if !self.options.drop_test_facts {
            return Ok(None);
        }
        if let Some(Frame { method, .. }) = stack.caller()?
            && noise::is_lookup_of_itself(access, &method.class, &method.name)
            && let Some(tool) = method.inliner(stack.env())?
        {
            return Ok(Some((tool, Verdict::Again)));
        }
        let maker = noise::maker(stack.outwards(Method::test_role)?);
        let verdict = if maker.by_direct_caller {
            Verdict::SeenForCaller
        } else {
            Verdict::Again
        };
        Ok(maker.tool.map(|tool| (tool, verdict)))
    }

    fn keep_unless_noise(
        &self,
        access: &Access,
        facts: Vec<Fact>,
        stack: &mut Stack<'_>,
    ) -> Result<Verdict> {
        let outcome = outcome(access);
        let is_news = self.findings.lock().update(&facts, outcome);
        if (is_news || self.paths.is_some())
            && let Some((tool, verdict)) = self.tool_behind(access, stack)?
            && !self.is_shared_set_up(access, &facts, stack)?
        {
            self.record_dropped(access, facts, || format!("accessed by {tool}"), true, stack)?;
            return Ok(verdict);
        }
        if is_news {
            self.release_held(stack)?;
        }
        if is_news && !self.keep(access, &facts, outcome, stack)? {
            return Ok(Verdict::Again);
        }
        let verdict = match &self.paths {
            Some(paths) => paths::add(paths, access, &facts, stack)?,
            None => Verdict::Seen,
        };
        if self.findings.lock().has_news()
            || self
                .paths
                .as_ref()
                .is_some_and(|paths| paths.lock().has_news)
        {
            self.schedule.request();
        }
        Ok(verdict)
    }

    /// Adds facts with their origin, and says whether there was room.
    fn keep(
        &self,
        access: &Access,
        facts: &[Fact],
        outcome: Outcome,
        stack: &mut Stack<'_>,
    ) -> Result<bool> {
        if self.findings.lock().is_full() {
            let text = format!(
                "more than {} distinct facts: FURTHER ONES ARE NOT RECORDED",
                findings::MAX_FACTS
            );
            self.warn(WarningKind::TooManyFacts, &text, None);
            return Ok(false);
        }
        let origin = self.origin(access, facts, stack);
        self.findings.lock().insert(access, facts, outcome, origin);
        Ok(true)
    }

    fn origin(&self, access: &Access, facts: &[Fact], stack: &mut Stack<'_>) -> Option<Origin> {
        let mut origin = self.records.then(|| Origin {
            fact: facts[0].clone(),
            api: access.api().label.into(),
            outcome: outcome(access),
            caller: None,
            thread: None,
            stack: recording::Stack::default(),
        });
        if let Some(origin) = origin.as_mut().filter(|_| self.options.record_origins) {
            // A fact must not be lost for want of its origin.
            origin.stack = stack
                .recorded_from(0, recording::MAX_FRAMES)
                .unwrap_or_default();
            origin.caller = stack.recorded_caller().unwrap_or_default();
            origin.thread = stack.recorded_thread();
        }
        origin
    }

    fn leave_out(
        &self,
        access: &Access,
        caller: Option<&str>,
        reason: &Reason,
        stack: &mut Stack<'_>,
    ) -> Result<Verdict> {
        if let Some(ignored) = &self.ignored {
            self.write_to(ignored, |ignored| ignored.add(access, caller, reason));
        }
        if self.records && self.options.record_origins && !is_about_generated_class(access) {
            self.record_dropped(access, Vec::new(), || reason.to_string(), false, stack)?;
        }
        Ok(
            match (reason.excludes_caller(), reason.depends_on_caller()) {
                (true, _) => Verdict::SeenForCaller,
                (false, true) => Verdict::Again,
                (false, false) => Verdict::Seen,
            },
        )
    }

    fn record_dropped(
        &self,
        access: &Access,
        facts: Vec<Fact>,
        rule: impl FnOnce() -> String,
        test_noise: bool,
        stack: &mut Stack<'_>,
    ) -> Result<()> {
        // A hash will do: a collision costs only an explanation.
        let key = FixedState::default().hash_one((&access.call, test_noise));
        if self.records && self.findings.lock().is_first_drop(key, test_noise) {
            let depth = if self.options.record_origins {
                stack.examined()
            } else {
                0
            };
            self.record(Dropped {
                subject: access.subject(),
                api: access.api().label.into(),
                facts,
                rule: rule().into(),
                test_noise,
                stack: stack.recorded_from(0, depth)?,
            });
        }
        Ok(())
    }

    /// Adds an event to the recording, if there is one.
    pub fn record(&self, event: impl Into<Event>) {
        if self.records {
            self.findings.lock().events.push(event.into());
            self.schedule.request();
        }
    }

    /// Tells the user something, once.
    pub fn warn(&self, kind: WarningKind, text: &str, caller: Option<recording::Frame>) {
        let place = caller.as_ref().map(|frame| {
            format!(
                ", called by {}.{}",
                frame.method.class.name, frame.method.name
            )
        });
        let message = format!("warning: {text}{}", place.unwrap_or_default());
        if !self.findings.lock().is_first_warning(&message) {
            return;
        }
        if !self.is_under_run {
            tell_user(&message);
        }
        self.record(Warning {
            kind,
            text: text.to_owned(),
            caller,
        });
    }

    /// Notes that the probes could not be installed.
    pub fn give_up(&self, cause: &str) {
        // An empty result must not replace what an earlier run has left.
        self.output.lock().directory = None;
        self.warn(
            WarningKind::General,
            &format!("this JVM is not traced: {cause}"),
            None,
        );
        self.record(recording::Jvm {
            not_traced: Some(NotTraced::Unweavable),
            ..self.jvm.clone()
        });
    }

    /// Adds to a file that is written as the program runs. After an error it is closed.
    fn write_to<W>(
        &self,
        file: &Mutex<Option<W>>,
        write: impl FnOnce(&mut W) -> std::io::Result<()>,
    ) {
        let mut open = file.lock();
        if let Some(Err(error)) = open.as_mut().map(write) {
            *open = None;
            drop(open);
            self.warn(
                WarningKind::WriteFailed,
                &format!("the trace or the list of ignored entries is incomplete: {error}"),
                None,
            );
        }
        self.schedule.request();
    }

    fn enter(&self, phase: Phase) {
        if let Some(trace) = &self.trace {
            self.write_to(trace, |trace| trace.phase(phase));
        }
    }
}

/// An API that is handed a class or a member has found it, whatever comes of the call.
fn outcome(access: &Access) -> Outcome {
    match (access.outcome, &access.call) {
        (access::Outcome::Failed, _) => Outcome::Failed,
        (access::Outcome::Unknown, Call::Name { .. } | Call::Resource { .. }) => Outcome::Unknown,
        _ => Outcome::Found,
    }
}

/// The JDK makes an access for each lambda that it links, and nobody asks about those.
fn is_about_generated_class(access: &Access) -> bool {
    let (Call::Class { class, .. } | Call::Field { class, .. } | Call::Method { class, .. }) =
        &access.call
    else {
        return false;
    };
    !matches!(class, access::Class::Type(type_ref) if type_ref.name().is_some())
}
