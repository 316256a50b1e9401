//! The commands of GraalVM's configure tool, and `diff`.

mod conditional;
mod diff;
mod filters;
mod generate;
mod outputs;

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fmt, fs};

use anyhow::Result;
use clap::Parser;

use crate::terminal;

pub use generate::warn_of_idle_widening;
pub use outputs::{format_parser, report_losses};

/// The names under which the binary is the configure tool and nothing else.
pub const TOOL_NAMES: [&str; 2] = ["native-image-configure", "native-image-utils"];

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the facts that one set of metadata has and another lacks
    Diff(diff::Args),
    #[command(flatten)]
    Tool(Tool),
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Command::Diff(args) => args.run(),
            Command::Tool(tool) => Ok(tool.run()),
        }
    }
}

/// Merges and converts GraalVM reachability metadata.
#[derive(clap::Parser)]
#[command(version)]
pub enum Tool {
    #[command(flatten)]
    Task(Task),
    /// Run the command in a file, which holds one argument on each line
    CommandFile { file: PathBuf },
}

#[derive(clap::Parser)]
pub enum Task {
    /// Merge, convert and trim metadata from directories, jars and traces
    Generate(Box<generate::Args>),
    /// As generate, taking trace files as plain arguments
    ProcessTrace {
        #[command(flatten)]
        args: Box<generate::Args>,
        /// Files that the agent wrote with trace-output
        #[arg(value_name = "TRACE")]
        traces: Vec<PathBuf>,
    },
    /// Derive metadata with conditions from the call trees of partial runs
    GenerateConditional(Box<conditional::Args>),
    /// Build a filter file from rules and other filter files
    GenerateFilters(Box<filters::Args>),
}

impl Tool {
    /// Exits as the original does: 2 for a fault in the arguments and 1 for any other.
    fn run(self) -> ExitCode {
        let task = match self {
            Tool::Task(task) => Ok(task),
            Tool::CommandFile { file } => Task::from_file(&file),
        };
        let Err(error) = task.and_then(Task::run) else {
            return ExitCode::SUCCESS;
        };
        terminal::error(format_args!("{error:#}"));
        ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
    }
}

impl Task {
    fn from_file(file: &Path) -> Result<Task> {
        let mut text = String::new();
        fs::File::open(file)
            .and_then(|file| metadata::text(file).read_to_string(&mut text))
            .map_err(|cause| usage(format_args!("cannot read {}: {cause}", file.display())))?;
        let arguments: Vec<&str> = text.lines().filter(|line| !line.is_empty()).collect();
        match arguments.first() {
            None => Err(usage(format_args!("{} holds no command", file.display()))),
            Some(&"command-file") => Err(usage("a command file cannot name another")),
            Some(_) => {
                let program = env::args_os().take(1);
                Ok(Task::parse_from(
                    program.chain(arguments.into_iter().map(OsString::from)),
                ))
            }
        }
    }

    fn run(self) -> Result<()> {
        match self {
            Task::Generate(args) => args.run(Vec::new()),
            Task::ProcessTrace { args, traces } => args.run(traces),
            Task::GenerateConditional(args) => args.run(),
            Task::GenerateFilters(args) => args.run(),
        }
    }
}

/// Acts as the configure tool if the binary was started under one of its names.
pub fn run_if_called_as_tool() -> Option<Result<ExitCode>> {
    let called = PathBuf::from(env::args_os().next()?);
    let is_tool = TOOL_NAMES.contains(&called.file_stem()?.to_str()?);
    is_tool.then(|| Ok(Tool::parse().run()))
}

/// A fault in the arguments.
#[derive(Debug)]
struct Usage(String);

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

/// An error that exits with 2.
fn usage(message: impl fmt::Display) -> anyhow::Error {
    Usage(message.to_string()).into()
}
