//! Measures reachtrace and prints the published tables as Markdown.
//!
//! ```text
//! cargo build --release && target/release/bench
//! ```
//!
//! Every figure is a ratio to a bare JVM whose runs take turns with the traced ones. [`calls`] times
//! single calls inside long-lived JVMs. The other sections time whole programs: each is a list of
//! [`Program`](mode::Program)s, run in several [`Mode`](mode::Mode)s by [`compare`].

mod calls;
mod commands;
mod compare;
mod jar;
mod mode;
mod scale;
mod table;
mod usage;
mod workloads;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, path, thread};

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use testkit::{Jdk, TempDir};

use crate::mode::Mode;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Section {
    /// Nanoseconds for each call of every probed API
    Calls,
    /// Hello world
    Startup,
    /// Many facts, JVMs, classes, threads and frames, in each mode of the agent
    Scale,
    /// The commands, on small and large results
    Commands,
    /// Programs that use real libraries
    Workloads,
}

/// Measures reachtrace and prints the published tables as Markdown.
#[derive(Parser)]
struct Options {
    /// The sections to print [default: all]
    sections: Vec<Section>,
    /// Only the rows whose name holds this text; repeatable
    #[arg(short, long, value_name = "TEXT")]
    filter: Vec<String>,
    /// Only these modes, beside the bare JVM
    #[arg(short, long, value_delimiter = ',')]
    modes: Vec<Mode>,
    /// The least number of rounds; short programs get more
    #[arg(short, long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// The binary to measure [default: the one beside this program]
    #[arg(long, value_name = "FILE")]
    reachtrace: Option<PathBuf>,
    /// The agent library to measure [default: the binary's]
    #[arg(long, value_name = "FILE")]
    agent: Option<PathBuf>,
    /// The JDK [default: the newest that is installed]
    #[arg(long, value_name = "DIR")]
    jdk: Option<PathBuf>,
    /// A GraalVM whose agent and tool are measured too, if its version is the JDK's
    #[arg(long, value_name = "DIR", env = "GRAALVM_HOME")]
    graalvm: Option<PathBuf>,
    /// When a run with GraalVM's agent is ended, which makes its figures lower bounds
    #[arg(long, value_name = "SECONDS", default_value_t = 120)]
    timeout: u32,
    /// Another folder of workloads
    #[arg(long, value_name = "DIR")]
    workloads: Option<PathBuf>,
    /// Runs the command after `--` this many times, as a suite that forks does
    #[arg(long, hide = true)]
    repeat: Option<u32>,
    #[arg(last = true, hide = true)]
    command: Vec<OsString>,
}

/// What is measured, and where.
struct Bench {
    options: Options,
    jdk: Jdk,
    reachtrace: PathBuf,
    agent: PathBuf,
    graalvm: Option<PathBuf>,
    scratch: TempDir,
}

impl Bench {
    fn new(options: Options) -> Result<Bench> {
        let home = options.jdk.as_ref();
        let home = home.unwrap_or_else(|| &testkit::newest_jdk().home);
        let jdk = Jdk::at(home).with_context(|| format!("no JDK 17 or later in {home:?}"))?;
        let reachtrace = match &options.reachtrace {
            Some(binary) => path::absolute(binary)?,
            None => env::current_exe()?.with_file_name("reachtrace"),
        };
        let agent = match &options.agent {
            Some(library) => path::absolute(library)?,
            None => {
                let printed = Command::new(&reachtrace).arg("agent-path").output();
                let printed = printed.with_context(|| format!("cannot run {reachtrace:?}"))?;
                String::from_utf8(printed.stdout)?.trim_end().into()
            }
        };
        ensure!(agent.is_file(), "no agent at {agent:?}");
        // Its agent refuses every JDK but its own.
        let graalvm = options.graalvm.as_deref().and_then(Jdk::at);
        let graalvm = graalvm.filter(|graalvm| graalvm.feature == jdk.feature);
        Ok(Bench {
            options,
            jdk,
            reachtrace,
            agent,
            graalvm: graalvm.map(|graalvm| graalvm.home),
            scratch: testkit::tempdir()?,
        })
    }

    fn wants(&self, row: &str) -> bool {
        let filter = &self.options.filter;
        filter.is_empty() || filter.iter().any(|text| row.contains(text))
    }

    /// Those of `modes` that were asked for and can run here.
    fn modes(&self, modes: &[Mode]) -> Vec<Mode> {
        let asked = &self.options.modes;
        let modes = modes.iter().copied();
        modes
            .filter(|mode| asked.is_empty() || asked.contains(mode))
            .filter(|mode| *mode != Mode::Graalvm || self.graalvm.is_some())
            .collect()
    }

    /// An empty directory, in place of any earlier one of this name.
    fn directory(&self, name: &str) -> Result<PathBuf> {
        let directory = self.scratch.path().join(name);
        if directory.exists() {
            fs::remove_dir_all(&directory)?;
        }
        fs::create_dir(&directory)?;
        Ok(directory)
    }
}

/// A file or folder of this crate.
fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn repeat(times: u32, command: &[OsString]) -> Result<()> {
    let (program, arguments) = command.split_first().context("no command")?;
    for _ in 0..times {
        let status = Command::new(program).args(arguments).status()?;
        ensure!(status.success(), "{program:?} ended with {status}");
    }
    Ok(())
}

fn main() -> Result<()> {
    let options = Options::parse();
    if let Some(times) = options.repeat {
        return repeat(times, &options.command);
    }
    let bench = Bench::new(options)?;
    let (jdk, cores) = (bench.jdk.feature, thread::available_parallelism()?);
    println!("JDK {jdk}, {cores} cores, {}.", env::consts::ARCH);
    let sections = match &bench.options.sections[..] {
        [] => Section::value_variants(),
        chosen => chosen,
    };
    sections.iter().try_for_each(|section| match section {
        Section::Calls => calls::print(&bench),
        Section::Startup => scale::print_startup(&bench),
        Section::Scale => scale::print(&bench),
        Section::Commands => commands::print(&bench),
        Section::Workloads => workloads::print(&bench),
    })
}
