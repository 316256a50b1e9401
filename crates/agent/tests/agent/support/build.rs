//! Builds fixtures once for each JDK, and keeps them in the target directory.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use testkit::{Jdk, Run, TempDir};

use super::{files_below, fixture};

/// The directory that `build` has filled for this JDK and the present content of `inputs`.
pub fn cached(name: &str, jdk: &Jdk, inputs: &[&str], build: impl FnOnce(&Path)) -> PathBuf {
    type Slot = Arc<OnceLock<PathBuf>>;
    static BUILT: LazyLock<Mutex<HashMap<String, Slot>>> = LazyLock::new(Mutex::default);
    let name = format!("{name}-{}", jdk.feature);
    let slot = Arc::clone(BUILT.lock().unwrap().entry(name.clone()).or_default());
    let directory = slot.get_or_init(|| {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        let directory = root.join(fingerprint(jdk, inputs));
        if !directory.exists() {
            let _ = fs::remove_dir_all(&root);
            fs::create_dir_all(&root).unwrap();
            let unfinished = TempDir::new_in(&root).unwrap();
            build(unfinished.path());
            fs::rename(unfinished.keep(), &directory).unwrap();
        }
        directory
    });
    directory.clone()
}

fn fingerprint(jdk: &Jdk, inputs: &[&str]) -> String {
    let mut hasher = DefaultHasher::new();
    fs::read(jdk.home.join("release"))
        .unwrap()
        .hash(&mut hasher);
    for input in inputs
        .iter()
        .chain(&["agent/support"])
        .map(|it| fixture(it))
    {
        // What a case is expected to give has no bearing on its build.
        for file in files_below(&input)
            .iter()
            .filter(|it| !it.ends_with("facts.txt"))
        {
            (file, fs::read(input.join(file)).unwrap()).hash(&mut hasher);
        }
    }
    format!("{:016x}", hasher.finish())
}

/// Runs many commands of the JDK's tools, each a name and its arguments, in one JVM.
pub fn run_tools(jdk: &Jdk, commands: &[Vec<OsString>]) {
    let scratch = testkit::tempdir().unwrap();
    let lines: Vec<OsString> = commands.iter().map(|it| it.join("\t".as_ref())).collect();
    let script = scratch.path().join("commands");
    fs::write(&script, lines.join("\n".as_ref()).as_encoded_bytes()).unwrap();
    jdk.java()
        .args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"])
        .args([fixture("tools/Batch.java"), script])
        .succeed();
}

/// Copies a file, making the folders that it needs.
pub fn place(from: &Path, to: &Path) {
    fs::create_dir_all(to.parent().unwrap()).unwrap();
    fs::copy(from, to).unwrap();
}

/// Copies what is below `from`, if it exists.
pub fn copy_tree(from: &Path, to: &Path) {
    for file in files_below(from) {
        place(&from.join(&file), &to.join(&file));
    }
}
