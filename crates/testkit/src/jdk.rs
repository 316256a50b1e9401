use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use crate::Run;

/// An installed JDK, 17 or later.
#[derive(Debug)]
pub struct Jdk {
    /// Its `java.home`.
    pub home: PathBuf,
    /// Its feature version, such as 21.
    pub feature: u32,
}

impl Jdk {
    /// The JDK in `home`, if there is one and it is 17 or later.
    pub fn at(home: &Path) -> Option<Jdk> {
        let release = fs::read_to_string(home.join("release")).ok()?;
        let version = release
            .lines()
            .find_map(|line| line.strip_prefix("JAVA_VERSION=\""))?;
        let feature = version.split(['.', '"', '-']).next()?.parse().ok()?;
        let home = home.canonicalize().ok()?;
        (feature >= 17 && home.join("include").is_dir()).then_some(Jdk { home, feature })
    }

    /// One of the JDK's programs, such as `javap`, free of the options in our own environment.
    pub fn tool(&self, name: &str) -> Command {
        let mut command = Command::new(self.home.join("bin").join(name));
        command
            .env_remove("JAVA_TOOL_OPTIONS")
            .env_remove("JDK_JAVA_OPTIONS")
            .env("LC_ALL", "C.UTF-8");
        command
    }

    /// The `java` launcher.
    pub fn java(&self) -> Command {
        self.tool("java")
    }

    /// Compiles a source file, or all below a directory, into `classes`. Warnings are errors.
    pub fn compile(&self, sources: &Path, classes: &Path, flags: &[&str]) {
        self.tool("javac")
            .args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"])
            .args(["-g", "-Xlint", "-Werror", "-encoding", "UTF-8", "-d"])
            .arg(classes)
            .args(flags)
            .args(java_files(sources))
            .succeed();
    }
}

/// The Java source file at `path`, or all below it.
pub fn java_files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries
            .flat_map(|entry| java_files(&entry.unwrap().path()))
            .collect(),
        Err(_) if path.extension().is_some_and(|end| end == "java") => vec![path.to_owned()],
        Err(_) => Vec::new(),
    }
}

fn candidate_homes() -> Vec<PathBuf> {
    if let Some(homes) = env::var_os("REACHTRACE_TEST_JDKS") {
        return env::split_paths(&homes).collect();
    }
    let on_path = env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .filter_map(|directory| directory.join("java").canonicalize().ok())
        .filter_map(|java| Some(java.parent()?.parent()?.to_owned()))
        .collect::<Vec<_>>();
    let installed = fs::read_dir("/usr/lib/jvm").into_iter().flatten().flatten();
    installed
        .map(|entry| entry.path())
        .chain(on_path)
        .chain(env::var_os("JAVA_HOME").map(PathBuf::from))
        .collect()
}

/// One JDK for each installed feature version, oldest first. Panics if there is none.
///
/// `REACHTRACE_TEST_JDKS`, a list of homes in the form of `PATH`, replaces the search.
pub fn jdks() -> &'static [Jdk] {
    static FOUND: LazyLock<Vec<Jdk>> = LazyLock::new(|| {
        let by_feature: BTreeMap<u32, Jdk> = candidate_homes()
            .iter()
            .filter_map(|home| Jdk::at(home))
            .map(|jdk| (jdk.feature, jdk))
            .collect();
        by_feature.into_values().collect()
    });
    assert!(!FOUND.is_empty(), "the tests need a JDK, 17 or later");
    &FOUND
}

/// The newest of [`jdks`].
pub fn newest_jdk() -> &'static Jdk {
    &jdks()[jdks().len() - 1]
}
