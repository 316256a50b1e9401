//! Starting a command so that each of its JVMs loads the agent, and staying with it to its end.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, fmt, fs, io, thread};

use anyhow::{Context, Result};
use platform::{LIBRARY_PATH_VARIABLE, SignalRelay};
use spool::{Presence, Spool};
use tempfile::TempDir;

use crate::cache;
use crate::install::hsdis_file_name;
use crate::libraries::{AGENT, HSDIS};

/// Every JVM reads this, also one that a program embeds, and every child process inherits it.
const JVM_OPTIONS: &str = "JAVA_TOOL_OPTIONS";

/// With the agent's own period and the time to write, this keeps the output within a second.
const POLL_PERIOD: Duration = Duration::from_millis(400);

/// A command that could not be started.
#[derive(Debug)]
pub struct NotStarted {
    program: OsString,
    cause: io::Error,
}

impl NotStarted {
    /// The exit code that a shell would give.
    pub fn exit_code(&self) -> u8 {
        match self.cause.kind() {
            io::ErrorKind::NotFound => 127,
            _ => 126,
        }
    }
}

impl fmt::Display for NotStarted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot start {}: {}", self.program.display(), self.cause)
    }
}

impl std::error::Error for NotStarted {}

/// A command and the spool for its JVMs. Until it is dropped, no signal cuts the work short.
pub struct Launch {
    pub command: Command,
    // Dropped in this order: agents stop writing before their directory goes.
    presence: Presence,
    directory: TempDir,
    relay: SignalRelay,
}

impl Launch {
    pub fn prepare(words: &[OsString], agent_options: &[String]) -> Result<Launch> {
        let (program, arguments) = words.split_first().context("no command was given")?;
        let agent = AGENT.unpack()?;
        let relay = SignalRelay::install();
        let (directory, presence) = cache::with_directory("keep the JVMs' output", |cache| {
            open_spool(&cache.join("runs"), agent_options)
        })?;
        let option = format!(
            "-agentpath:{}={}{}",
            agent.display(),
            spool::OPTION_PREFIX,
            directory.path().display()
        );
        let mut command = platform::command(program);
        let options = jvm_options(&option, env::var_os(JVM_OPTIONS).as_deref());
        command.args(arguments).env(JVM_OPTIONS, options);
        Ok(Launch {
            command,
            presence,
            directory,
            relay,
        })
    }

    pub fn spool(&self) -> Spool {
        Spool::at(self.directory.path())
    }

    /// Puts the disassembler where HotSpot looks last: on the dynamic loader's path.
    pub fn offer_hsdis(&mut self) -> Result<()> {
        let mut directory = HSDIS.unpack_as(&hsdis_file_name())?;
        directory.pop();
        // An empty entry would stand for the working directory.
        let inherited = env::var_os(LIBRARY_PATH_VARIABLE).filter(|path| !path.is_empty());
        let others = inherited.iter().flat_map(env::split_paths);
        let path = env::join_paths([directory].into_iter().chain(others))
            .with_context(|| format!("cannot add the disassembler to {LIBRARY_PATH_VARIABLE}"))?;
        self.command.env(LIBRARY_PATH_VARIABLE, path);
        Ok(())
    }

    /// Runs the command, calls `poll` now and then meanwhile, and returns as soon as it has ended.
    pub fn supervise(&mut self, mut poll: impl FnMut() + Send) -> Result<ExitStatus> {
        let mut child = self.command.spawn().map_err(|cause| NotStarted {
            program: self.command.get_program().to_owned(),
            cause,
        })?;
        let status = thread::scope(|scope| {
            let (_running, ended) = mpsc::channel::<()>();
            scope.spawn(move || {
                let mut pause = POLL_PERIOD;
                while ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                    let start = Instant::now();
                    poll();
                    // With tens of thousands of facts, writing must not crowd out the command.
                    pause = POLL_PERIOD.max(2 * start.elapsed());
                }
            });
            self.relay.wait(&mut child)
        });
        status.context("cannot wait for the command")
    }

    /// Does the work that is left once the spool has been read, and removes the spool meanwhile.
    pub fn conclude<T>(self, work: impl FnOnce() -> T) -> T {
        drop(self.presence);
        thread::scope(|scope| {
            scope.spawn(|| drop(self.directory));
            work()
        })
    }
}

/// Opens a new spool among `runs`, and removes those that killed runs have left there.
fn open_spool(runs: &Path, agent_options: &[String]) -> Result<(TempDir, Presence)> {
    platform::claim_directory(runs)?;
    for other in fs::read_dir(runs)?.flatten() {
        if Spool::at(other.path()).is_abandoned() {
            _ = fs::remove_dir_all(other.path());
        }
    }
    let directory = tempfile::Builder::new().prefix("").tempdir_in(runs)?;
    platform::make_private(directory.path())?;
    let presence = Spool::at(directory.path()).open(agent_options)?;
    Ok((directory, presence))
}

/// Ours comes first, so that the agent also sees what the `premain` of the user's agents does.
fn jvm_options(ours: &str, users: Option<&OsStr>) -> OsString {
    let mut options = OsString::from(quoted(ours));
    if let Some(users) = users.filter(|users| !users.is_empty()) {
        options.extend([" ".as_ref(), users]);
    }
    options
}

/// HotSpot splits at white space and knows both kinds of quotes, but no escapes.
fn quoted(option: &str) -> String {
    if option.contains(|c: char| c.is_whitespace() || c == '"' || c == '\'') {
        format!("\"{}\"", option.replace('"', r#""'"'""#))
    } else {
        option.to_owned()
    }
}
