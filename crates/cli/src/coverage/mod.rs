//! `reachtrace coverage`: the calls of dynamic APIs that no traced run has reached.

mod json;
mod view;

use std::env::split_paths;
use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{bail, ensure};
use coverage::{Report, Scanner, traced_class_path};
use indicatif::{ProgressBar, ProgressStyle};
use metadata::{class_path, in_package};
use recording::Recording;

use crate::explain::{Ownership, RecordingFile, Section};
use crate::terminal::{self, Plain};
use view::Detail;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the reflective calls that no run with `--coverage` has reached
    Coverage(Coverage),
}

#[derive(clap::Args)]
pub struct Coverage {
    /// Scan these jars and directories instead of those that were traced
    #[arg(long, visible_alias = "cp", value_name = "PATH")]
    class_path: Vec<OsString>,
    /// Look only at this package and those below it; `a.b.*` leaves those below out
    #[arg(long = "package", value_name = "PACKAGE", value_delimiter = ',')]
    packages: Vec<String>,
    /// Also scan the traced test classes and the jars of test tools
    #[arg(long, conflicts_with = "class_path")]
    include_tests: bool,
    /// List every call site that never ran, also in classes that were never loaded
    #[arg(long)]
    all: bool,
    /// Print every call site as JSON
    #[arg(long)]
    json: bool,
    /// Exit with 1 if a smaller share of the call sites ran
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    fail_under: Option<f64>,
    #[command(flatten)]
    recording: RecordingFile,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.strip_suffix('%').unwrap_or(text).parse().ok();
    (number.filter(|number| (0.0..=100.0).contains(number)))
        .ok_or("expected a number from 0 to 100")
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let Command::Coverage(coverage) = self;
        coverage.run()
    }
}

impl Coverage {
    fn run(self) -> anyhow::Result<ExitCode> {
        let recording = self.recording.open()?;
        ensure!(
            recording.has_coverage(),
            "{} was recorded without --coverage; trace again with `reachtrace run --coverage -- COMMAND`",
            self.recording.path.display()
        );
        let class_path = match self.class_path.as_slice() {
            [] if self.include_tests => traced_class_path(&recording),
            [] => without_tests(traced_class_path(&recording)),
            paths => given_class_path(paths),
        };
        let report = scan(&recording, &class_path, &self.packages);
        report
            .skipped
            .iter()
            .for_each(|it| terminal::warn(format_args!("skipped {it}")));
        // An empty scan would pass any gate.
        if report.classes_read == 0 && report.skipped.is_empty() {
            match self.packages.as_slice() {
                [] => bail!("found no classes to scan; see --class-path and --include-tests"),
                packages => bail!("found no classes in {}", packages.join(" or ")),
            }
        }

        if self.json {
            terminal::print_json(&json::Document::new(&report))?;
        } else {
            let detail = if self.all { Detail::All } else { Detail::Brief };
            let section = view::section(&report, &recording, detail);
            terminal::print(|out| {
                section
                    .tables
                    .iter()
                    .try_for_each(|table| table.write(out))?;
                section
                    .notes
                    .iter()
                    .try_for_each(|note| writeln!(out, "{}", Plain(note)))
            })?;
        }
        Ok(self
            .fail_under
            .map_or(ExitCode::SUCCESS, |least| gate(&report, least)))
    }
}

fn gate(report: &Report, least: f64) -> ExitCode {
    let totals = report.totals();
    if (totals.ran as f64) * 100.0 < least * totals.sites as f64 {
        terminal::note(format_args!(
            "coverage is {}%, below {least}%",
            totals.percent()
        ));
    } else if !report.skipped.is_empty() && least > 0.0 {
        terminal::note("not everything could be read, so coverage is unknown");
    } else {
        return ExitCode::SUCCESS;
    }
    ExitCode::FAILURE
}

/// Tests and their tools do not go into the image, so their call sites are of no concern.
fn without_tests(mut class_path: Vec<PathBuf>) -> Vec<PathBuf> {
    class_path.retain(|entry| !noise::is_for_tests(entry));
    class_path
}

/// Entries that do not exist are kept, so that the scan names them.
fn given_class_path(paths: &[OsString]) -> Vec<PathBuf> {
    let mut entries: Vec<PathBuf> = paths.iter().flat_map(split_paths).collect();
    entries.retain(|entry| !entry.as_os_str().is_empty());
    let found = class_path::expand(&entries);
    entries.retain(|entry| !entry.exists() && !entry.ends_with("*"));
    [found, entries].concat()
}

fn scan(recording: &Recording, class_path: &[PathBuf], packages: &[String]) -> Report {
    const STEPS: u64 = 1000;
    // It draws nothing unless stderr is a terminal.
    let bar = ProgressBar::new(STEPS);
    if let Ok(style) = ProgressStyle::with_template("Scanning {wide_bar} {percent:>3}%") {
        bar.set_style(style);
    }
    let scanner = Scanner {
        recording,
        class_path,
        is_wanted: &|class| packages.is_empty() || packages.iter().any(|it| in_package(class, it)),
        progress: &|share| {
            let step = (share * STEPS as f64) as u64;
            if step > bar.position() {
                bar.set_position(step);
            }
        },
    };
    let mut report = scanner.run();
    bar.finish_and_clear();
    // Frameworks set a few properties of their own classes, whatever the program's data.
    if packages.is_empty() {
        let owners = Ownership::of(recording);
        report
            .models
            .retain(|model| owners.seems_users(&model.class));
    }
    report
}

/// The view for the HTML report, if a run was made with coverage.
pub fn report_section(recording: &Recording) -> Option<Section> {
    recording.has_coverage().then(|| {
        let report = scan(recording, &without_tests(traced_class_path(recording)), &[]);
        if report.classes_read == 0 {
            return Section {
                title: view::TITLE,
                notes: vec![
                    "The traced jars and directories are not here, so coverage is unknown.".into(),
                ],
                ..Section::default()
            };
        }
        view::section(&report, recording, Detail::Page)
    })
}
