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
