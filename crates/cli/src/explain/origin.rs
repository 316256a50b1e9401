//! Origins and stacks, for people and as JSON.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use recording::{Frame, Origin, Outcome, Stack, Thread};
use serde_json::{Value, json};

use super::ownership::{Owner, Ownership};
use crate::terminal::{Plain, counted};

pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
const USER: Style = AnsiColor::Green.on_default().bold();

/// The innermost frames outside the JDK say what a library was doing, so they are never folded.
const CALLERS_SHOWN: usize = 5;
/// Folding fewer frames would save next to nothing.
const SHORTEST_FOLD: usize = 4;

/// How much of a stack to print.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Long runs of other people's frames become one line each.
    Folded,
    Full,
}

/// A frame as Java prints it: `a.B.c(B.java:12)`.
pub fn frame_text(frame: &Frame) -> String {
    let class = &frame.method.class;
    let place = match (&class.source_file, frame.line, frame.bytecode_index) {
        (_, None, None) => "Native Method".to_owned(),
        (file, Some(line), _) => format!("{}:{line}", file.as_deref().unwrap_or("Unknown Source")),
        (file, None, _) => file.as_deref().unwrap_or("Unknown Source").to_owned(),
    };
    format!("{}.{}({place})", class.name, frame.method.name)
}

/// The jar, directory or module of a frame. Only the end of a directory tells it from others.
pub fn short_container(frame: &Frame) -> Option<&str> {
    let container = frame
        .method
        .class
        .container()?
        .trim_end_matches(['/', '\\']);
    let third_from_end = container.rmatch_indices(['/', '\\']).nth(2);
    Some(third_from_end.map_or(container, |(at, _)| &container[at + 1..]))
}

/// The frame that a fact is put down to: its caller, unless the JDK called on another's behalf.
pub fn responsible(origin: &Origin) -> Option<&Frame> {
    let caller = origin.caller.as_ref();
    let outside_jdk = caller.filter(|caller| !caller.method.class.is_jdk());
    outside_jdk
        .or_else(|| origin.stack.first_outside_jdk())
        .or(caller)
}

/// ` on thread "main"`, or nothing.
pub fn on_thread(thread: Option<&Thread>) -> String {
    thread.map_or_else(String::new, |thread| {
        format!(" on thread \"{}\"", thread.name)
    })
}

/// Prints, indented, the call that first needed a fact, and its folded stack.
pub fn write_origin(out: &mut impl Write, origin: &Origin, owners: &Ownership) -> io::Result<()> {
    write_origin_in(Detail::Folded, out, origin, owners)
}

pub fn write_origin_in(
    detail: Detail,
    out: &mut impl Write,
    origin: &Origin,
    owners: &Ownership,
) -> io::Result<()> {
    write!(out, "  needed by {}", Plain(&origin.api))?;
    if let Some(container) = responsible(origin).and_then(short_container) {
        write!(out, " from {}", Plain(container))?;
    }
    write!(out, "{}", Plain(on_thread(origin.thread.as_ref())))?;
    if origin.outcome == Outcome::Failed {
        write!(out, "; {STRONG}the lookup failed{STRONG:#}")?;
    }
    writeln!(out)?;
    match (origin.stack.frames(), &origin.caller) {
        ([], Some(caller)) => write_frame(out, caller, owners),
        _ => write_stack(detail, out, &origin.stack, owners),
    }
}

/// Prints a stack, with `>` before the user's own frames.
pub fn write_stack(
    detail: Detail,
    out: &mut impl Write,
    stack: &Stack,
    owners: &Ownership,
) -> io::Result<()> {
    let frames = stack.frames();
    let owner = |at: usize| {
        frames
            .get(at)
            .map(|frame| owners.owner(&frame.method.class))
    };
    let caller = (0..frames.len())
        .find(|&at| owner(at) != Some(Owner::Jdk))
        .unwrap_or(0);
    let matters = |&at: &usize| {
        at == 0
            || (caller.saturating_sub(1)..caller + CALLERS_SHOWN).contains(&at)
            || [owner(at), owner(at + 1)].contains(&Some(Owner::User))
    };
    let positions: Vec<usize> = (0..frames.len()).collect();
    for run in positions.chunk_by(|inner, outer| !matters(inner) && !matters(outer)) {
        let run = &frames[run[0]..][..run.len()];
        if detail == Detail::Folded && run.len() >= SHORTEST_FOLD {
            writeln!(out, "    {FAINT}... {}{FAINT:#}", Plain(fold(run)))?;
        } else {
            run.iter()
                .try_for_each(|frame| write_frame(out, frame, owners))?;
        }
    }
    if stack.is_truncated() {
        writeln!(
            out,
            "    {FAINT}... outer frames were not recorded{FAINT:#}"
        )?;
    }
    Ok(())
}

fn fold(frames: &[Frame]) -> String {
    let mut containers = Vec::new();
    for container in frames.iter().filter_map(short_container) {
        if !containers.contains(&container) {
            containers.push(container);
        }
    }
    let frames = counted(frames.len(), "frame");
    match containers.as_slice() {
        [] => frames,
        [first, second, _, _, ..] => format!("{frames} in {first}, {second} and others"),
        few => format!("{frames} in {}", few.join(", ")),
    }
}

fn write_frame(out: &mut impl Write, frame: &Frame, owners: &Ownership) -> io::Result<()> {
    let (mark, style) = match owners.owner(&frame.method.class) {
        Owner::User => ('>', USER),
        Owner::Library => (' ', Style::new()),
        Owner::Jdk => (' ', FAINT),
    };
    write!(
        out,
        "  {style}{mark} at {}{style:#}",
        Plain(frame_text(frame))
    )?;
    match short_container(frame) {
        Some(container) => writeln!(out, " {FAINT}[{}]{FAINT:#}", Plain(container)),
        None => writeln!(out),
    }
}

/// All that is known of an origin.
pub fn origin_json(origin: &Origin) -> Value {
    json!({
        "api": &*origin.api,
        "outcome": origin.outcome.as_str(),
        "thread": origin.thread.as_ref().map(|thread| &*thread.name),
        "caller": origin.caller.as_ref().map(frame_json),
        "stack": stack_json(&origin.stack),
        "truncated": origin.stack.is_truncated(),
    })
}

pub fn stack_json(stack: &Stack) -> Value {
    stack.frames().iter().map(frame_json).collect()
}

pub fn frame_json(frame: &Frame) -> Value {
    let class = &frame.method.class;
    json!({
        "class": &*class.name,
        "method": &*frame.method.name,
        "descriptor": &*frame.method.descriptor,
        "file": class.source_file.as_deref(),
        "line": frame.line,
        "bytecodeIndex": frame.bytecode_index,
        "module": class.module.as_deref(),
        "location": class.location.as_deref(),
    })
}
