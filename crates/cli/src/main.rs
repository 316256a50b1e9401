//! The `reachtrace` command.

mod cache;
mod configure;
mod coverage;
mod disassemble;
mod explain;
mod install;
mod libraries;
mod manual;
mod terminal;
mod tracing;

use std::process::ExitCode;

use clap::Parser;

/// Collects, explains and checks GraalVM reachability metadata on any JDK from 17 on.
#[derive(Parser)]
#[command(name = "reachtrace", version)]
#[allow(clippy::large_enum_variant, reason = "there is only one value")]
enum Command {
    #[command(flatten)]
    Tracing(tracing::Command),
    #[command(flatten)]
    Explain(explain::Command),
    #[command(flatten)]
    Coverage(coverage::Command),
    #[command(flatten)]
    Configure(configure::Command),
    #[command(flatten)]
    Install(install::Command),
    #[command(flatten)]
    Disassemble(disassemble::Command),
    #[command(flatten)]
    Manual(manual::Command),
}

fn main() -> ExitCode {
    let outcome = install::run_if_called_as_native_image()
        .or_else(configure::run_if_called_as_tool)
        .unwrap_or_else(run);
    outcome.unwrap_or_else(|error| {
        terminal::error(format_args!("{error:#}"));
        ExitCode::from(2)
    })
}

fn run() -> anyhow::Result<ExitCode> {
    match Command::parse() {
        Command::Tracing(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::Coverage(command) => command.run(),
        Command::Configure(command) => command.run(),
        Command::Install(command) => command.run(),
        Command::Disassemble(command) => command.run(),
        Command::Manual(command) => command.run(),
    }
}
