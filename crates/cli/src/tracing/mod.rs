//! The commands that start JVMs with the agent: `run` and `check`, and `agent-path`.
//!
//! Both take the same road. [`settings`] turns flags into agent options, [`launch`] starts the
//! command with a spool for its JVMs to write to, [`harvest`] follows that spool, and [`sieve`]
//! takes the noise out of each JVM's facts. `run` then adds them to a directory, and `check` looks
//! for them in the metadata that is shipped.

mod accepted;
mod check;
mod destination;
mod gaps;
mod harvest;
mod launch;
mod run;
mod settings;
mod sieve;
mod summary;

use std::io::Write;
use std::process::ExitCode;

use crate::libraries::AGENT;
use crate::terminal::print;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run a command, and collect the metadata that its JVMs need
    Run(run::Run),
    /// Run a command, and fail if its JVMs need metadata that is not shipped
    Check(check::Check),
    /// Print the path of the agent, for -agentpath:
    AgentPath,
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Command::Run(run) => run.run(),
            Command::Check(check) => check.run(),
            Command::AgentPath => {
                let path = AGENT.unpack()?;
                print(|out| writeln!(out, "{}", path.display()))?;
                Ok(ExitCode::SUCCESS)
            }
        }
    }
}
