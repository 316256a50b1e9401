//! A coverage report as tables and sentences, for the terminal and for the HTML page.

use std::path::Path;

use coverage::{Finding, Reach, Report, api_name};
use recording::Recording;

use crate::explain::{Section, Table};
use crate::terminal::counted;

pub const TITLE: &str = "Coverage";

/// The rows of a table on the terminal, without `--all`.
const BRIEF_ROWS: usize = 40;
const WIDENING_SUGGESTIONS: usize = 5;

/// How much is listed.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// The first rows about loaded classes.
    Brief,
    /// All rows about loaded classes.
    Page,
    /// Every site.
    All,
}

pub fn section(report: &Report, recording: &Recording, detail: Detail) -> Section {
    let is_listed = |finding: &&Finding| detail == Detail::All || finding.reach != Reach::NotLoaded;
    let mut tables = vec![
        sites(
            "Never ran, in methods that ran",
            report.dynamic(Reach::MethodRan),
        ),
        sites(
            "Never ran, in classes that were loaded",
            report.dynamic(Reach::ClassLoaded),
        ),
        sites(
            "Never ran, in classes never loaded",
            report.dynamic(Reach::NotLoaded).filter(is_listed),
        ),
        unloaded(report),
        sites(
            "Never ran, but the builder resolves their constant arguments by itself",
            report.constant().filter(is_listed),
        ),
    ];
    match detail {
        Detail::Brief => tables.iter_mut().for_each(shorten),
        Detail::Page => tables.push(Table {
            caption: "Skipped".into(),
            columns: &["File and cause"],
            rows: report.skipped.iter().map(|it| vec![it.clone()]).collect(),
        }),
        Detail::All => {}
    }
    let totals = report.totals();
    let mut notes = vec![summary(report)];
    notes.extend(caveats(report, recording));
    notes.extend(widening(report));
    Section {
        title: TITLE,
        notes,
        meter: Some((totals.ran, totals.sites)),
        tables,
    }
}

fn shorten(table: &mut Table) {
    if table.rows.len() > BRIEF_ROWS {
        let all = table.rows.len();
        table.caption += &format!(" ({BRIEF_ROWS} of {all}; see --all and --package)");
        table.rows.truncate(BRIEF_ROWS);
    }
}

fn sites<'a>(caption: &str, findings: impl Iterator<Item = &'a Finding>) -> Table {
    let row = |finding: &Finding| {
        let Finding { class, site, .. } = finding;
        let file = finding.source_file.as_deref().unwrap_or("Unknown Source");
        let place = match site.line {
            Some(line) => format!("{file}:{line}"),
            None => format!("{file}, bytecode {}", site.offset),
        };
        let mut api = api_name(site.api);
        if let Some(dot) = api.rfind('.').filter(|_| site.is_reference) {
            api.replace_range(dot..=dot, "::");
        }
        vec![
            api,
            short_name(&finding.location),
            format!("{class}.{}({place})", site.method_name()),
        ]
    };
    Table {
        caption: caption.into(),
        columns: &["API", "In", "Call site"],
        rows: findings.map(row).collect(),
    }
}

fn unloaded(report: &Report) -> Table {
    let sums = report.unloaded().into_iter();
    let rows = sums.map(|it| {
        vec![
            it.sites.to_string(),
            it.classes.to_string(),
            short_name(&it.location),
        ]
    });
    Table {
        caption: "Classes never loaded, by jar or directory".into(),
        columns: &["Sites", "Classes", "In"],
        rows: rows.collect(),
    }
}

/// A jar's file name, or a directory's path from here: most are called `classes` or `main`.
fn short_name(location: &str) -> String {
    let path = Path::new(location);
    let short = match path.extension() {
        Some(_) => path.file_name().map(Path::new),
        None => (std::env::current_dir().ok()).and_then(|here| path.strip_prefix(here).ok()),
    };
    match short.unwrap_or(path).to_string_lossy() {
        name if name.is_empty() => ".".into(),
        name => name.into(),
    }
}

fn summary(report: &Report) -> String {
    let totals = report.totals();
    let mut summary = match totals.sites {
        0 if report.classes_read == 0 => "No class could be read.".into(),
        0 => "No call site needs metadata.".into(),
        sites => format!(
            "{} of {} ran ({}%).",
            totals.ran,
            counted(sites, "call site"),
            totals.percent()
        ),
    };
    let constant = report.findings.len() - totals.sites;
    if constant > 0 {
        summary += &format!(" Not counted: {constant} with constant arguments.");
    }
    summary
}

fn caveats(report: &Report, recording: &Recording) -> Vec<String> {
    let mut caveats = Vec::new();
    if !report.skipped.is_empty() {
        let files = counted(report.skipped.len(), "file");
        caveats.push(format!(
            "This result is incomplete: {files} could not be read."
        ));
    }
    if let [first, others @ ..] = report.changed.as_slice() {
        caveats.push(match others.len() {
            0 => format!("{first} has changed since it ran, and counts as never loaded."),
            more => format!(
                "{first} and {more} more have changed since they ran, and count as never loaded."
            ),
        });
    }
    if !recording.jvms().any(|run| run.jvm.coverage) {
        caveats
            .push("The latest run was made without --coverage, so only earlier runs count.".into());
    }
    caveats
}

/// One suggestion for each of the first packages with model classes.
fn widening(report: &Report) -> impl Iterator<Item = String> {
    let mut packages = std::collections::HashSet::new();
    let firsts = report
        .models
        .iter()
        .filter(move |model| packages.insert(model.package()));
    let firsts = firsts.filter(|model| !model.package().is_empty());
    firsts.take(WIDENING_SUGGESTIONS).map(|model| {
        format!(
            "Only {} of the {} fields and accessors of {} were used; `--widen {}` registers them all.",
            model.used,
            model.declared,
            model.class,
            model.package()
        )
    })
}
