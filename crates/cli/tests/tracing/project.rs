//! A scratch directory in which to trace `app.Steps`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use testkit::{Finished, Run, TempDir, jdks, newest_jdk};

pub const REACHTRACE: &str = env!("CARGO_BIN_EXE_reachtrace");
pub const OUT: &str = "reachtrace-out";
pub const METADATA: &str = "reachtrace-out/reachability-metadata.json";
pub const RECORDING: &str = "reachtrace.jfr";

pub static CLASSES: LazyLock<PathBuf> = LazyLock::new(|| {
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tracing/java");
    let classes = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tracing/classes");
    jdks()[0].compile(&sources, &classes, &[]);
    classes
});

pub struct Project(TempDir);

impl Project {
    pub fn new() -> Project {
        Project(testkit::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The sorted names in a directory.
    pub fn list(&self, directory: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(directory)).unwrap();
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        Vec::from_iter(names.collect::<BTreeSet<_>>())
    }

    /// A program in this directory, for which `java app.Steps` runs on the newest JDK.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let inherited = env::var_os("PATH").unwrap_or_default();
        let path = [newest_jdk().home.join("bin")].into_iter();
        let path = env::join_paths(path.chain(env::split_paths(&inherited))).unwrap();
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tracing/cache");
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(self.0.path())
            .env_remove("JAVA_TOOL_OPTIONS")
            .env("LC_ALL", "C.UTF-8")
            .env("PATH", path)
            .env("CLASSPATH", &*CLASSES)
            .env("XDG_CACHE_HOME", cache);
        command
    }

    /// `reachtrace` with the words of `line`.
    pub fn reachtrace(&self, line: &str) -> Command {
        let mut command = self.command(REACHTRACE);
        command.args(line.split_whitespace());
        command
    }

    /// `reachtrace run FLAGS -- java app.Steps STEPS`.
    pub fn run(&self, flags: &str, steps: &str) -> Command {
        self.reachtrace(&format!("run {flags} -- java app.Steps {steps}"))
    }

    /// `reachtrace run FLAGS -- sh -c SCRIPT`.
    pub fn run_script(&self, flags: &str, script: &str) -> Command {
        let mut command = self.reachtrace(&format!("run {flags} -- sh -c"));
        command.arg(script);
        command
    }

    /// The facts in a directory, in words. There are none while it is missing.
    pub fn facts_in(&self, directory: &str) -> Vec<String> {
        let directory = self.path(directory);
        if !directory.exists() {
            return Vec::new();
        }
        let metadata = metadata::read_directory(&directory).unwrap();
        let words = metadata
            .iter()
            .map(|(condition, fact)| match condition.is_always() {
                true => fact.to_string(),
                false => format!("{fact} {condition}"),
            });
        Vec::from_iter(words.collect::<BTreeSet<_>>())
    }

    pub fn facts(&self) -> Vec<String> {
        self.facts_in(OUT)
    }

    pub fn why(&self, name: &str) -> Finished {
        self.reachtrace("why").arg(name).finish()
    }
}

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !holds() {
        assert!(Instant::now() < deadline, "it never happened that {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

#[track_caller]
pub fn assert_code(finished: &Finished, code: i32) {
    let Finished { stdout, stderr, .. } = finished;
    assert_eq!(finished.code, Some(code), "{stdout}\n{stderr}");
}
