//! The commands that read a recording: `why`, `natives` and `report`.

mod inventory;
mod natives;
pub mod origin;
mod ownership;
mod query;
mod report;
mod table;
mod unpacked;
mod why;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use recording::Recording;

pub use ownership::Ownership;
pub use query::{Fit, Query};
pub use table::{Section, Table};

use crate::terminal;

/// Where `run` keeps its recording, and the other commands look for it.
pub const DEFAULT_RECORDING: &str = "reachtrace.jfr";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show the stack that needed an entry, or the rule that left it out
    Why(why::Why),
    /// List the native libraries of the latest run, and who needs native access
    Natives(natives::Natives),
    /// Write what was recorded as one self-contained HTML page
    Report(report::Report),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Command::Why(why) => why.run(),
            Command::Natives(natives) => natives.run(),
            Command::Report(report) => report.run(),
        }
    }
}

/// The option of each command that reads a recording.
#[derive(clap::Args)]
pub struct RecordingFile {
    /// The recording that `reachtrace run` made
    #[arg(long = "recording", value_name = "FILE", default_value = DEFAULT_RECORDING)]
    pub path: PathBuf,
}

impl RecordingFile {
    pub fn open(&self) -> anyhow::Result<Recording> {
        let recording = Recording::open(&self.path)?;
        if recording.is_torn() {
            let path = self.path.display();
            terminal::warn(format_args!(
                "{path} is cut short, and its last events are missing"
            ));
        }
        Ok(recording)
    }
}

/// Prints styled text, without the styles unless stdout is a terminal.
pub fn print(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> io::Result<()> {
    let mut text = Vec::new();
    write(&mut text)?;
    unless_closed(anstream::stdout().write_all(&text))
}

pub fn print_json(value: &impl serde::Serialize) -> io::Result<()> {
    let text = serde_json::to_string_pretty(value)?;
    unless_closed(writeln!(io::stdout(), "{text}"))
}

/// A reader that has seen enough, as `head` does, is no failure.
pub fn unless_closed(printed: io::Result<()>) -> io::Result<()> {
    match printed {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        printed => printed,
    }
}

/// "1 frame", "2 frames".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
