//! Coverage: marks the call sites of the program's classes as they load, and records the hits.

use std::cell::RefCell;

use coverage::ClassSites;
use jvmti::{ClassFile, Env, Result};
use recording::{ClassCoverage, WarningKind};

use crate::{Tracer, methods};

/// A class's name, if its loader gave one.
type Name = Option<Vec<u8>>;

thread_local! {
    /// The classes on their way through other agents, which may load further classes meanwhile.
    static ORIGINALS: RefCell<Vec<(Name, ClassSites)>> = const { RefCell::new(Vec::new()) };
}

pub fn is_wanted(tracer: &Tracer) -> bool {
    tracer.sessions().any(|session| session.options.coverage)
}

/// Keeps the sites of a class as its loader has it, for [`mark`].
pub fn note_original(file: &ClassFile<'_>) {
    if file.loader.is_some()
        && let Ok(Some(class)) = ClassSites::read(file.bytes)
    {
        ORIGINALS.with_borrow_mut(|all| all.push((file.name.map(Vec::from), class)));
    }
}

/// The class with its marks, if it gets any.
pub fn mark<'l>(tracer: &Tracer, env: Env<'l>, file: &ClassFile<'l>) -> Option<Vec<u8>> {
    if file.loader.is_none() || !is_wanted(tracer) {
        return None;
    }
    let original =
        ORIGINALS.with_borrow_mut(|all| all.pop_if(|(name, _)| name.as_deref() == file.name));
    // A malformed class is for the JVM to refuse.
    let marked = tracer
        .marks
        .mark(file.bytes, original.map(|(_, class)| class))
        .ok()??;
    for warning in &marked.warnings {
        tracer.warn(WarningKind::LimitReached, warning);
    }
    if let Some(loaded) = marked.loaded {
        let location = |domain| methods::location(env, domain).ok().flatten();
        let source = file.protection_domain.and_then(location).map(Into::into);
        record(tracer, ClassCoverage { source, ..loaded });
    }
    Some(marked.bytes)
}

/// `ReachtraceMarks.observe`.
pub fn hit(tracer: &Tracer, _: Env<'_>, mark: i32) -> Result<bool> {
    if let Some(event) = tracer.marks.hit(mark) {
        record(tracer, event);
    }
    Ok(true)
}

fn record(tracer: &Tracer, event: ClassCoverage) {
    let sessions = tracer.sessions().filter(|session| session.options.coverage);
    sessions.for_each(|session| session.record(event.clone()));
}
