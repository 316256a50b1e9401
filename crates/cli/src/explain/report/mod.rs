//! `reachtrace report`: the recording as data, inside a page whose script shows it.

mod data;

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use recording::Recording;

use super::inventory::Inventory;
use super::origin::frame_text;
use super::{RecordingFile, Section, Table, natives};
use crate::terminal;

#[derive(clap::Args)]
pub struct Report {
    /// The page to write
    #[arg(short, long, value_name = "FILE", default_value = "reachtrace.html")]
    output: PathBuf,
    #[command(flatten)]
    recording: RecordingFile,
}

impl Report {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let recording = self.recording.open()?;
        let output = self.output.display();
        ensure!(
            self.output.canonicalize().ok() != Some(self.recording.path.canonicalize()?),
            "{output} is the recording itself; name another file with -o"
        );
        let coverage = crate::coverage::report_section(&recording);
        let sections = [
            warnings(&recording),
            coverage,
            native_code(&recording),
            jvms(&recording),
        ];
        let page = page(&data::Data::new(
            &recording,
            sections.into_iter().flatten().collect(),
        ))?;
        let directory = self.output.parent().map_or(Ok(()), fs::create_dir_all);
        directory
            .and_then(|()| fs::write(&self.output, page))
            .with_context(|| format!("cannot write {output}"))?;
        terminal::note(format_args!("wrote {output}"));
        Ok(ExitCode::SUCCESS)
    }
}

fn page(data: &data::Data) -> serde_json::Result<String> {
    // Without `<`, nothing in the data can end its element. It goes in last, so that no name in it
    // is taken for one of the marks.
    let data = serde_json::to_string(data)?.replace('<', "\\u003c");
    Ok(include_str!("page.html")
        .replace("/* style */", include_str!("page.css"))
        .replace("/* script */", include_str!("page.js"))
        .replace("/* data */", &data))
}

fn section(
    title: &'static str,
    columns: &'static [&'static str],
    rows: Vec<Vec<String>>,
) -> Option<Section> {
    let table = Table {
        caption: String::new(),
        columns,
        rows,
    };
    (!table.rows.is_empty()).then(|| Section {
        title,
        tables: vec![table],
        ..Section::default()
    })
}

fn warnings(recording: &Recording) -> Option<Section> {
    let warnings = recording.warnings().map(|warning| {
        vec![
            warning.text.clone(),
            warning.caller.as_ref().map(frame_text).unwrap_or_default(),
        ]
    });
    let unmatched = recording.unmatched_names().map(|(kind, name)| {
        vec![
            format!("{name} was traced for {kind}, and never matched a class"),
            String::new(),
        ]
    });
    let torn = "the recording is cut short, and its last events are missing";
    let torn = recording
        .is_torn()
        .then(|| vec![torn.to_owned(), String::new()]);
    section(
        "Warnings",
        &["Warning", "Caller"],
        warnings.chain(unmatched).chain(torn).collect(),
    )
}

fn native_code(recording: &Recording) -> Option<Section> {
    let inventory = Inventory::of(recording);
    let tables = natives::tables(&inventory, false);
    tables
        .iter()
        .any(|table| !table.rows.is_empty())
        .then(|| Section {
            title: "Native code",
            notes: natives::conclusions(&inventory).into(),
            meter: None,
            tables,
        })
}

fn jvms(recording: &Recording) -> Option<Section> {
    let rows = recording.jvms().map(|run| &run.jvm).map(|jvm| {
        let not_traced = jvm
            .not_traced
            .map(|reason| reason.to_string())
            .unwrap_or_default();
        vec![
            jvm.pid.to_string(),
            jvm.java_version.clone(),
            jvm.command.clone(),
            not_traced,
        ]
    });
    section(
        "JVMs",
        &["Process", "Java", "Command", "Why not traced"],
        rows.collect(),
    )
}
