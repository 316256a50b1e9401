//! Times the merging of many overlapping directories, beside `serde_json` parsing the same files
//! and, if it is on `PATH`, GraalVM's `native-image-configure` merging them.
//!
//! `cargo bench -p metadata [-- DIRECTORY...]`; without directories it makes its own.

use std::fs;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use fastrand::Rng;
use metadata::{Fact, FileKind, Format, Loader, Metadata, Method, Mode, Part, Store, TypeRef};

const TYPES: usize = 5_000;

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let arguments = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench");
    let given: Vec<PathBuf> = arguments.map(PathBuf::from).collect();
    if !given.is_empty() {
        return compare(&given, scratch.path());
    }
    let made: Vec<PathBuf> = (0..200)
        .map(|seed| make_directory(scratch.path(), seed))
        .collect();
    for count in [2, 20, 200] {
        compare(&made[..count], scratch.path());
    }
}

fn make_directory(root: &Path, seed: u64) -> PathBuf {
    const PARAMETERS: [&str; 3] = ["int", "java.lang.String", "byte[]"];
    let mut rng = Rng::with_seed(seed);
    let mut facts = Vec::new();
    for _ in 0..TYPES {
        let subject = TypeRef::named(&format!("model.C{}", rng.usize(..4 * TYPES)));
        for _ in 0..rng.usize(1..6) {
            let part = match rng.usize(..18) {
                field @ ..6 => Part::Field(format!("f{field}").into()),
                method => {
                    Part::Method(Method::new(format!("m{method}"), &PARAMETERS[..method % 4]))
                }
            };
            facts.push(Fact::Reflection(subject.clone(), part));
        }
    }
    let directory = root.join(seed.to_string());
    write(&facts.into_iter().collect(), &directory);
    directory
}

fn write(metadata: &Metadata, directory: &Path) {
    let store = Store::open(directory, Mode::Replace, Format::Graalvm25).unwrap();
    store.overwrite(metadata).unwrap();
}

fn best_of(runs: usize, mut task: impl FnMut()) -> Duration {
    let times = (0..runs).map(|_| {
        let start = Instant::now();
        task();
        start.elapsed()
    });
    times.min().unwrap_or_default()
}

fn compare(inputs: &[PathBuf], scratch: &Path) {
    let output = scratch.join("output");
    let ours = best_of(3, || {
        let loader = Loader::new().paths(inputs).unwrap();
        write(&loader.finish(), &output);
        fs::remove_dir_all(&output).unwrap();
    });
    println!("{} directories", inputs.len());
    let show = |name: &str, time: Duration| {
        let ratio = time.as_secs_f64() / ours.as_secs_f64();
        println!("  {name:<28}{:>8.3} s {ratio:>6.1}x", time.as_secs_f64());
    };
    show("read, merge and write", ours);

    let parse = || {
        for input in inputs {
            let bytes = fs::read(input.join(FileKind::Combined.file_name())).unwrap();
            black_box(serde_json::from_slice::<serde_json::Value>(&bytes).unwrap());
        }
    };
    show("serde_json, parsing only", best_of(3, parse));

    let mut peer = Command::new("native-image-configure");
    peer.arg("generate")
        .arg(format!("--output-dir={}", output.display()));
    peer.args(
        inputs
            .iter()
            .map(|input| format!("--input-dir={}", input.display())),
    );
    let mut succeeded = false;
    let time = best_of(1, || {
        succeeded = peer.status().is_ok_and(|status| status.success())
    });
    if succeeded {
        show("native-image-configure", time);
    }
}
