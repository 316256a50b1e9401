//! Chores of the workspace, run as `cargo xtask CHORE`.

mod dist;
mod licences;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

const USAGE: &str = "usage: cargo xtask CHORE

  dist [DIR]   build the release archive and the Maven repository (default: target/dist)
  licences     check that every dependency has a permissive licence";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["dist"] => dist::build(&root().join("target/dist")),
        ["dist", directory] => dist::build(&std::path::absolute(directory)?),
        ["licences"] => licences::check(),
        _ => bail!(USAGE),
    }
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn cargo() -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(root());
    cargo
}

/// What a command prints, if it succeeds.
fn output(command: &mut Command) -> Result<String> {
    let finished = command.stderr(Stdio::inherit()).output();
    let finished = finished.with_context(|| format!("cannot start {command:?}"))?;
    ensure!(finished.status.success(), "{command:?} failed");
    Ok(String::from_utf8(finished.stdout)?)
}
