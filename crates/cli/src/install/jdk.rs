//! The JDK that a command is pointed at.

use std::env::{self, consts::EXE_SUFFIX};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Layout;

pub fn layout(home: &Path) -> Layout {
    Layout {
        libraries: home.join(platform::JDK_LIBRARY_DIRECTORY),
        programs: home.join("bin"),
    }
}

fn java(directory: &Path) -> PathBuf {
    directory.join(format!("java{EXE_SUFFIX}"))
}

/// The home of the JVM that `home/bin/java` starts, which is elsewhere if that is a link.
pub fn checked(home: &Path) -> Result<PathBuf> {
    let java = java(&home.join("bin"));
    home_of(&java).with_context(|| format!("{} is not the home of a JDK", home.display()))
}

/// The directory that an environment variable names, unless it is unset or empty.
pub fn home_in(variable: &str) -> Option<PathBuf> {
    env::var_os(variable)
        .filter(|home| !home.is_empty())
        .map(PathBuf::from)
}

/// The JDK of `JAVA_HOME`, or else that of `java` on the path.
pub fn current() -> Result<PathBuf> {
    if let Some(home) = home_in("JAVA_HOME") {
        return checked(&home).context("JAVA_HOME");
    }
    let path = env::var_os("PATH").unwrap_or_default();
    let java = env::split_paths(&path)
        .map(|directory| java(&directory))
        .find(|java| java.is_file());
    java.and_then(|java| home_of(&java).ok())
        .context("found no JDK; name one with --java-home")
}

fn home_of(java: &Path) -> Result<PathBuf> {
    let java = java.canonicalize().context("it has no bin/java")?;
    let home = java
        .ancestors()
        .nth(2)
        .context("java is in no bin directory")?;
    ensure!(home.join("lib/modules").is_file(), "it has no lib/modules");
    Ok(home.to_owned())
}
