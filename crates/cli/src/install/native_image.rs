//! The `native-image` of a plugin home: this binary under that name, which forwards to a real one.

use std::env;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::files::File;
use super::jdk::home_in;

const NAME: &str = "native-image";

/// Marks a plugin home, and holds the path of its builder if it has one.
const RECORD: &str = "conf/reachtrace-native-image";

pub fn is_plugin_home(home: &Path) -> bool {
    home.join(RECORD).is_file()
}

/// The files that give `home` its `native-image`.
pub fn files<'a>(home: &Path, builder: Option<&Path>, binary: &'a [u8]) -> Result<Vec<File<'a>>> {
    let builder = builder
        .map_or(Some(""), Path::to_str)
        .context("the path of the GraalVM is not Unicode")?;
    let mut files = File::program(&home.join("bin"), NAME, binary);
    files.push(File::text(home.join(RECORD), format!("{builder}\n")));
    Ok(files)
}

/// The builder to record: that of `graalvm`, or else of `GRAALVM_HOME` or of the JDK itself.
pub fn choose(graalvm: Option<&Path>, jdk: &Path) -> Result<Option<PathBuf>> {
    let Some(graalvm) = graalvm else {
        return Ok(home_in("GRAALVM_HOME")
            .and_then(|home| builder_of(&home))
            .or_else(|| builder_of(jdk)));
    };
    builder_of(graalvm)
        .map(Some)
        .with_context(|| format!("{} has no bin/{NAME}", graalvm.display()))
}

/// Stands in for `native-image`, if that is the name of this program.
pub fn run_if_called() -> Option<Result<ExitCode>> {
    let called = PathBuf::from(env::args_os().next()?);
    (called.file_stem()? == NAME).then(forward)
}

fn forward() -> Result<ExitCode> {
    let program = env::current_exe()?;
    let homes = program.ancestors().nth(2).map(Path::to_owned).into_iter();
    let homes = homes.chain(
        ["GRAALVM_HOME", "JAVA_HOME"]
            .into_iter()
            .filter_map(home_in),
    );
    let path = env::var_os("PATH").unwrap_or_default();
    let builder = homes
        .filter_map(|home| builder_of(&home))
        .chain(env::split_paths(&path).filter_map(|it| builder_in(&it)))
        .next();
    let builder = builder.context(
        "this native-image only lets Native Build Tools run the tracing agent; it builds no images, and found no \
         GraalVM to forward to. Put a GraalVM's bin directory on PATH, or run \
         `reachtrace install plugin-home DIR --graalvm HOME --force`",
    )?;
    let relay = platform::SignalRelay::install();
    let child = platform::command(builder.as_os_str())
        .args(env::args_os().skip(1))
        .spawn();
    let mut child = child.with_context(|| format!("cannot start {}", builder.display()))?;
    Ok(platform::exit_like(relay.wait(&mut child)?))
}

/// The real `native-image` of a GraalVM, or the one that a plugin home has recorded.
fn builder_of(home: &Path) -> Option<PathBuf> {
    match fs::read_to_string(home.join(RECORD)) {
        Ok(recorded) => {
            Some(PathBuf::from(recorded.trim_end_matches(['\r', '\n']))).filter(|it| is_real(it))
        }
        Err(_) => builder_in(&home.join("bin")),
    }
}

fn builder_in(directory: &Path) -> Option<PathBuf> {
    let name = platform::launcher(NAME).map_or(NAME.to_owned(), |(name, _)| name);
    path::absolute(directory.join(name))
        .ok()
        .filter(|builder| is_real(builder))
}

/// Forwarding to another stand-in, or to a link to this one, would never end.
fn is_real(builder: &Path) -> bool {
    builder.canonicalize().is_ok_and(|file| {
        let is_this = env::current_exe().is_ok_and(|this| this == file);
        file.is_file() && !is_this && !file.ancestors().nth(2).is_some_and(is_plugin_home)
    })
}
