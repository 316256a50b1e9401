//! `reachtrace check`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use metadata::json::Layout;
use metadata::{Fact, Format, Loader, Metadata, Mode, Store};
use recording::Origin;
use serde_json::{Map, Value, json};

use super::accepted::Accepted;
use super::gaps::Gaps;
use super::harvest::{Harvest, Incomplete, Traced};
use super::launch::Launch;
use super::settings::Settings;
use super::summary;
use crate::configure::{format_parser, report_losses};
use crate::explain::Ownership;
use crate::explain::origin::{STRONG, origin_json, write_origin};
use crate::terminal::{Plain, counted, note, print, print_json};

#[derive(clap::Args)]
#[command(
    override_usage = "reachtrace check [OPTIONS] [--against <PATH>...] -- <COMMAND>...",
    after_help = "Exit code: 0 if all is covered, 1 if facts are missing, 2 if it cannot tell."
)]
pub struct Check {
    /// Directories and jars with metadata, besides those on the traced class path
    #[arg(long, value_name = "PATH", num_args = 1..)]
    against: Vec<PathBuf>,

    /// A list of accepted gaps, one name or pattern a line
    #[arg(long, value_name = "FILE")]
    ignore: Vec<PathBuf>,

    /// Add the missing facts to the first directory of --against
    #[arg(long, requires = "against")]
    fix: bool,

    /// The builder to check for [default: that of the newest files in --against, or graalvm-25]
    #[arg(long, value_parser = format_parser())]
    format: Option<Format>,

    /// Print the result as JSON; the command's own output goes to stderr
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    settings: Settings,
}

/// What a check found.
struct Findings {
    run: Traced,
    incomplete: Incomplete,
    format: Format,
    missing: BTreeMap<Fact, Option<Origin>>,
    ignored: usize,
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        let verdict = self.check();
        if let (Err(error), true) = (&verdict, self.json) {
            print_json(&json!({ "status": "unknown", "error": format!("{error:#}") }))?;
        }
        verdict
    }

    fn check(&self) -> Result<ExitCode> {
        let loader = Loader::new().trees(&self.against)?;
        let newest = loader.formats().iter().max().copied();
        let format = self.format.or(newest).unwrap_or_default();
        let accepted = Accepted::read(&self.ignore)?;
        let mut store = self.fix.then(|| self.store(format)).transpose()?;

        let findings = self.trace(loader.finish(), format, &accepted)?;
        let additions: Metadata = findings.missing.keys().cloned().collect();
        let mut status = if additions.is_empty() {
            "covered"
        } else {
            "missing"
        };
        let mut advice = "--fix adds them".to_owned();
        if let Some((store, format)) = store.as_mut().filter(|_| !additions.is_empty()) {
            let losses = store.add(&additions)?.losses;
            report_losses(*format, &losses);
            advice = format!("added to {}", store.directory().display());
            status = if losses.is_empty() { "fixed" } else { status };
        }
        if self.json {
            print_json(&findings.to_json(status, &additions)?)?;
        } else {
            print(|out| findings.write(out, &additions))?;
        }
        findings.print_summary(&advice);
        Ok(ExitCode::from(u8::from(status == "missing")))
    }

    /// Where `--fix` writes, and in which format.
    fn store(&self, format: Format) -> Result<(Store, Format)> {
        let first = self.against.iter().find(|path| path.is_dir());
        let first = first.context("--fix needs a directory among --against")?;
        let directory = where_builders_look(first)?;
        let format = Format::of_directory(&directory)?.unwrap_or(format);
        Ok((Store::open(&directory, Mode::Merge, format)?, format))
    }

    fn trace(&self, against: Metadata, format: Format, accepted: &Accepted) -> Result<Findings> {
        let settings = &self.settings;
        let options = settings.agent_options(format, vec!["reached-types".to_owned()])?;
        let mut launch = Launch::prepare(&settings.command, &options)?;
        if self.json {
            launch.command.stdout(io::stderr());
        }

        let mut harvest = Harvest::new(launch.spool(), settings.sieve());
        let mut gaps = Gaps::new(against, format, settings.keep_test_facts);
        let (mut run, mut unreadable) = (Traced::default(), None);
        let mut receive = |jvm: Traced| {
            if let Err(error) = gaps.examine(&jvm) {
                unreadable.get_or_insert(error);
            }
            run.absorb(jvm);
        };
        // What cannot be read now is tried again, and reported at the end.
        let status = launch.supervise(|| _ = harvest.poll(&mut receive))?;
        let incomplete = harvest.finish(&mut receive)?;

        summary::print_warnings(&run.recording, incomplete);
        ensure!(
            status.success(),
            "cannot tell, because the command failed ({status})"
        );
        summary::ensure_whole(&run.recording, incomplete)?;
        unreadable.map_or(Ok(()), Err)?;
        let mut missing = gaps.missing;
        let found = missing.len();
        missing.retain(|fact, _| !accepted.includes(fact));
        if let Some(doubt) =
            summary::doubt(&run.recording, incomplete).filter(|_| missing.is_empty())
        {
            anyhow::bail!("cannot tell, because {doubt}");
        }
        Ok(Findings {
            run,
            incomplete,
            format,
            ignored: found - missing.len(),
            missing,
        })
    }
}

/// The directory itself, unless it is the root of a class path, where a file would go unnoticed.
fn where_builders_look(directory: &Path) -> Result<PathBuf> {
    let shipped = directory.join("META-INF/native-image");
    let is_root = shipped.is_dir() || directory.canonicalize()?.ends_with("resources");
    let is_root = is_root && Format::of_directory(directory)?.is_none();
    Ok(if is_root { shipped } else { directory.into() })
}

impl Findings {
    fn write(&self, out: &mut impl Write, additions: &Metadata) -> io::Result<()> {
        if self.missing.is_empty() {
            return Ok(());
        }
        let owners = Ownership::of(&self.run.recording);
        for (fact, origin) in &self.missing {
            writeln!(out, "missing: {STRONG}{}{STRONG:#}", Plain(fact))?;
            if let Some(origin) = origin {
                write_origin(out, origin, &owners)?;
            }
            writeln!(out)?;
        }
        for (name, text) in self.files(additions) {
            writeln!(out, "To add to {name}:")?;
            text.lines()
                .try_for_each(|line| writeln!(out, "{}", Plain(line)))?;
        }
        Ok(())
    }

    fn to_json(&self, status: &str, additions: &Metadata) -> Result<Value> {
        let missing = self.missing.iter().map(|(fact, origin)| {
            json!({
                "fact": fact.to_string(),
                "kind": fact.kind().name(),
                "origin": origin.as_ref().map(origin_json),
            })
        });
        let mut files = Map::new();
        for (name, text) in self.files(additions) {
            files.insert(name.to_owned(), serde_json::from_str(&text)?);
        }
        Ok(json!({
            "status": status,
            "jvms": summary::traced_jvms(&self.run.recording),
            "facts": self.run.facts.len(),
            "ignored": self.ignored,
            "missing": missing.collect::<Vec<_>>(),
            "add": files,
            "warnings": summary::warnings(&self.run.recording, self.incomplete),
        }))
    }

    /// The name and text of each file that has something to add.
    fn files(&self, additions: &Metadata) -> impl Iterator<Item = (&'static str, String)> {
        let empty = Metadata::new().render(self.format, Layout::File);
        let files = additions
            .render(self.format, Layout::File)
            .files
            .into_iter();
        files
            .filter(move |(kind, text)| empty.file(*kind) != Some(text))
            .map(|(kind, text)| (kind.file_name(), text))
    }

    fn print_summary(&self, advice: &str) {
        note(summary::headline(&self.run.recording, &self.run.facts));
        summary::print_noise(summary::noise(&self.run.recording));
        if self.ignored > 0 {
            note(format_args!(
                "ignored {}",
                counted(self.ignored, "accepted gap")
            ));
        }
        match self.missing.len() {
            0 => note("the metadata covers the run"),
            count => note(format_args!("{} missing; {advice}", counted(count, "fact"))),
        }
    }
}
