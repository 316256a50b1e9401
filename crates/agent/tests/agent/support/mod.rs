//! What the tests share.

pub mod build;
mod facts;
mod jvm;
mod scene;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

pub use facts::{Facts, METADATA, assert_holds, facts_in, missed, replayed, used};
pub use jvm::{Jvm, Start};
pub use scene::{OUTPUT, Scene, on_each_jdk, on_newest_jdk};

/// The agent library. `REACHTRACE_TEST_AGENT` names one to test in place of a fresh build.
pub fn library() -> PathBuf {
    env::var_os("REACHTRACE_TEST_AGENT").map_or_else(|| testkit::library("agent"), PathBuf::from)
}

/// The JVM flag that loads the agent.
pub fn agent(options: &str) -> String {
    format!("-agentpath:{}={options}", library().display())
}

/// A file or folder below `tests`.
pub fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests")
        .join(path)
}

/// The files at any depth below `root`, if it exists, as sorted relative paths.
pub fn files_below(root: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(root).into_iter().flatten().flatten() {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            files.extend(files_below(&entry.path()).iter().map(|it| name.join(it)));
        } else {
            files.push(name);
        }
    }
    files.sort();
    files
}

/// Waits until `condition` holds, long enough for the busiest machine.
#[track_caller]
pub fn await_that(what: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(240);
    while !condition() {
        assert!(Instant::now() < deadline, "waited in vain until {what}");
        thread::sleep(Duration::from_millis(10));
    }
}
