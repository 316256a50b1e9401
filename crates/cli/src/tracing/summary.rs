//! What `run` and `check` say about the JVMs of a command.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};
use metadata::Metadata;
use recording::{Jvm, NotTraced, Recording, TraceKind, WarningKind};

use super::harvest::Incomplete;
use crate::explain::origin::frame_text;
use crate::terminal::{counted, note, warn};

/// A program can cause a warning for each of its classes. The report has all of them.
const WARNINGS_SHOWN: usize = 20;

pub fn traced_jvms(recording: &Recording) -> usize {
    skipped(recording, None).count()
}

fn skipped(recording: &Recording, reason: Option<NotTraced>) -> impl Iterator<Item = &Jvm> {
    let jvms = recording.jvms().map(|run| &run.jvm);
    jvms.filter(move |jvm| jvm.not_traced == reason)
}

/// Says each warning once, however many JVMs gave it.
pub fn print_warnings(recording: &Recording, incomplete: Incomplete) {
    let warnings = warnings(recording, incomplete);
    warnings.iter().take(WARNINGS_SHOWN).for_each(warn);
    if let Some(more @ 1..) = warnings.len().checked_sub(WARNINGS_SHOWN) {
        note(format_args!("and {}", counted(more, "more warning")));
    }
}

pub fn warnings(recording: &Recording, incomplete: Incomplete) -> Vec<String> {
    let old = skipped(recording, Some(NotTraced::TooOld)).map(|jvm| {
        let version = &jvm.java_version;
        format!("a JVM of Java {version} ran untraced: tracing needs Java 17 or later")
    });
    let unmatched = recording.unmatched_names().map(|(kind, name)| {
        let flag = match kind {
            TraceKind::Initialization => "--trace-init",
            TraceKind::Instantiation => "--trace-new",
        };
        format!("{flag} {name} matched no class")
    });
    let lost = [
        (
            incomplete.cut_short,
            "ended too abruptly to write the last facts",
        ),
        (
            incomplete.running,
            "outlived the command; later facts are not collected",
        ),
    ];
    let lost = lost.into_iter().filter(|(count, _)| *count > 0);
    let lost = lost.map(|(count, fate)| format!("{} {fate}", counted(count, "JVM")));
    let agents = recording.warnings().map(|warning| match &warning.caller {
        Some(caller) => format!("{}, at {}", warning.text, frame_text(caller)),
        None => warning.text.clone(),
    });
    let mut said = BTreeSet::new();
    let all = old.chain(unmatched).chain(lost).chain(agents);
    all.filter(|text| said.insert(text.clone())).collect()
}

/// Fails if there is no result to speak of, or if a part of it was lost.
pub fn ensure_whole(recording: &Recording, incomplete: Incomplete) -> Result<()> {
    ensure!(
        incomplete.behind == 0,
        "facts are missing, because a JVM could not write them to the cache directory"
    );
    if traced_jvms(recording) > 0 {
        return Ok(());
    }
    if skipped(recording, Some(NotTraced::BuildTool)).count() > 0 {
        bail!(
            "no JVM was traced: only the build tool itself ran. Tests must really run \
             (Gradle: test --rerun), and in a JVM of their own (Maven: forkCount above 0)"
        );
    }
    match recording.jvms().len() + incomplete.cut_short {
        0 => bail!("no JVM was traced: the command started none that saw JAVA_TOOL_OPTIONS"),
        _ => bail!("no JVM was traced"),
    }
}

/// Why the run may have needed facts that it does not hold, if it may.
pub fn doubt(recording: &Recording, incomplete: Incomplete) -> Option<&'static str> {
    let mut warnings = recording.warnings();
    if warnings.any(|warning| warning.kind == WarningKind::TooManyFacts) {
        Some("a JVM had too many facts")
    } else if skipped(recording, Some(NotTraced::Unweavable)).count() > 0 {
        Some("a JVM could not be traced")
    } else {
        (incomplete.cut_short > 0).then_some("a JVM ended before it could write")
    }
}

/// "traced 2 JVMs: 40 facts (12 types, 27 methods, 1 resource)".
pub fn headline(recording: &Recording, facts: &Metadata) -> String {
    let jvms = counted(traced_jvms(recording), "JVM");
    let kinds = facts.counts().into_iter();
    let kinds: Vec<_> = kinds
        .map(|(kind, count)| format!("{count} {}", kind.noun(count)))
        .collect();
    match kinds.as_slice() {
        [] => format!("traced {jvms}: no metadata is needed"),
        kinds => {
            let total = counted(facts.len(), "fact");
            format!("traced {jvms}: {total} ({})", kinds.join(", "))
        }
    }
}

/// How many accesses were left out as noise.
pub fn noise(recording: &Recording) -> usize {
    recording.dropped().filter(|d| d.test_noise).count()
}

pub fn print_noise(count: usize) {
    if count > 0 {
        let accesses = if count == 1 { "access" } else { "accesses" };
        note(format_args!("left out {count} {accesses} as test noise"));
    }
}
