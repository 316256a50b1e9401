//! `diff`: what one set of metadata has and another lacks.

use std::collections::BTreeSet;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use metadata::{Condition, Fact, Format, Loader, Metadata};
use serde_json::json;

use crate::terminal::{self, Plain, unless_closed};

/// Compares by meaning and across formats. Exits with 0 if there is no difference, 1 if there is
/// one, and 2 if an input cannot be read.
#[derive(clap::Args)]
pub struct Args {
    /// The earlier metadata: a directory or jar, searched at any depth, or one file
    #[arg(value_name = "A")]
    before: PathBuf,
    /// The later metadata
    #[arg(value_name = "B")]
    after: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

type Entry = (Fact, Condition);

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let (before, old_formats) = read(&self.before)?;
        let (after, new_formats) = read(&self.after)?;
        // Only within one older generation do queries and JNI keep their finer distinctions.
        let is_one_generation =
            old_formats == new_formats && !new_formats.contains(&Format::Graalvm25);
        let beyond = |ours: &Metadata, theirs: &Metadata| {
            let mut beyond = ours.clone();
            match is_one_generation {
                true => beyond.subtract(theirs),
                false => beyond = ours.beyond_across_formats(theirs),
            }
            let mut entries: Vec<Entry> =
                beyond.iter().map(|(c, fact)| (fact, c.clone())).collect();
            entries.sort_unstable();
            entries
        };
        let (added, removed) = (beyond(&after, &before), beyond(&before, &after));
        let mut out = BufWriter::new(anstream::stdout().lock());
        let printed = match self.json {
            true => print_json(&mut out, &added, &removed),
            false => print_text(&mut out, &added, &removed),
        };
        unless_closed(printed.and_then(|()| out.flush()))?;
        let differs = !(added.is_empty() && removed.is_empty());
        Ok(ExitCode::from(u8::from(differs)))
    }
}

fn read(path: &Path) -> Result<(Metadata, BTreeSet<Format>)> {
    let loader = Loader::new().tree(path)?;
    let formats = loader.formats().clone();
    if formats.is_empty() {
        terminal::warn(format_args!("{} holds no metadata file", path.display()));
    }
    Ok((loader.finish(), formats))
}

fn print_text(out: &mut impl Write, added: &[Entry], removed: &[Entry]) -> io::Result<()> {
    let green = anstyle::AnsiColor::Green.on_default();
    let red = anstyle::AnsiColor::Red.on_default();
    let removals = removed.iter().map(|entry| (entry, '-', red));
    let mut lines: Vec<_> = removals
        .chain(added.iter().map(|entry| (entry, '+', green)))
        .collect();
    lines.sort_by_key(|line| line.0);
    for ((fact, condition), sign, style) in &lines {
        write!(out, "{style}{sign} {}", Plain(fact))?;
        if !condition.is_always() {
            write!(out, " {}", Plain(condition))?;
        }
        writeln!(out, "{style:#}")?;
    }
    if lines.is_empty() {
        return Ok(());
    }
    writeln!(out, "{} added, {} removed", added.len(), removed.len())
}

fn print_json(out: &mut impl Write, added: &[Entry], removed: &[Entry]) -> io::Result<()> {
    let list = |entries: &[Entry]| -> Vec<_> {
        let describe = |(fact, condition): &Entry| json!({"kind": fact.kind().name(), "fact": fact.to_string(), "condition": condition.type_name()});
        entries.iter().map(describe).collect()
    };
    writeln!(
        out,
        "{:#}",
        json!({"added": list(added), "removed": list(removed)})
    )
}
