//! Scanning, marking and summing up. The command's tests run the marks in real JVMs.

mod archives;
mod marks;
mod sites;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use coverage::{Report, Scanner};
use recording::{Event, JvmId, Record, Recording};
use testkit::jdks;

/// The directory of the classes compiled from `tests/java`.
static CLASSES: LazyLock<PathBuf> = LazyLock::new(|| {
    let classes = Path::new(env!("CARGO_TARGET_TMPDIR")).join("coverage-classes");
    let _ = fs::remove_dir_all(&classes);
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/java");
    jdks()[0].compile(&sources, &classes, &[]);
    classes
});

fn class(name: &str) -> Vec<u8> {
    fs::read(CLASSES.join(format!("shop/{name}.class"))).unwrap()
}

/// `Order` with other bytes, and a source file that tells it apart.
fn order_version(letter: u8) -> Vec<u8> {
    let mut bytes = class("Order");
    let at = bytes.windows(10).position(|it| it == b"Order.java");
    bytes[at.unwrap()] = letter;
    bytes
}

fn recording(events: impl IntoIterator<Item = impl Into<Event>>) -> Recording {
    let records = events.into_iter().map(|event| Record {
        jvm: JvmId(1),
        time: 0,
        event: event.into(),
    });
    records.collect()
}

fn scan(recording: &Recording, class_path: &[PathBuf]) -> Report {
    let scanner = Scanner {
        recording,
        class_path,
        is_wanted: &|_| true,
        progress: &|share| assert!((0.0..=1.0).contains(&share)),
    };
    scanner.run()
}

fn scan_classes(recording: &Recording) -> Report {
    scan(recording, std::slice::from_ref(&CLASSES))
}
