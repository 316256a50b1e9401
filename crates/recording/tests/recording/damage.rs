//! Files that are damaged, or not ours.

use std::fs;

use jfr::{ChunkWriter, Encoder, Field, Schema, Type};
use recording::{Earlier, Problem, Recording, Writer};
use testkit::tempdir;

use crate::samples::{every_event, run};

/// A file whose only event has one number.
fn jfr_file(event: &'static str, field: &'static str, value: u64) -> Vec<u8> {
    let schema = Schema::new(vec![Type::event(event, vec![Field::new(field, jfr::LONG)])]);
    let mut writer = ChunkWriter::new(&schema, 0);
    writer.event(event, 0, Encoder::default().integer(value));
    writer.finish()
}

#[test]
fn a_bad_file_is_named_with_its_cause_and_never_overwritten() {
    let good = run(1, every_event()).to_bytes();
    let mut renamed = good.clone();
    renamed[good
        .windows(6)
        .position(|bytes| bytes == b"Plugin")
        .unwrap()] = b'F';
    let foreign = jfr_file("jdk.CPULoad", "load", 1);
    let cases = [
        (b"{}\n".to_vec(), "it is not a JFR file"),
        (foreign.clone(), "another tool's JFR file"),
        ([&good[..], &foreign].concat(), "another tool's JFR file"),
        (
            jfr_file("reachtrace.Seal", "formatVersion", 2),
            "version 2, which needs a newer",
        ),
        (good[..good.len() / 2].to_vec(), "damaged: it is cut short"),
        (renamed, "damaged: its content does not match its checksum"),
        (
            [&good[..], b"more"].concat(),
            "damaged: a chunk is followed by something else",
        ),
    ];
    let directory = tempdir().unwrap();
    let path = directory.path().join("bad.jfr");
    for (bytes, cause) in cases {
        fs::write(&path, &bytes).unwrap();
        let errors = [
            Recording::open(&path).unwrap_err(),
            Writer::shared(&path).unwrap_err(),
            Recording::default()
                .save_run(&path, Earlier::Keep)
                .unwrap_err(),
            Recording::default()
                .save_run(&path, Earlier::Discard)
                .unwrap_err(),
        ];
        for message in errors.map(|error| error.to_string()) {
            assert!(
                message.contains("bad.jfr") && message.contains(cause),
                "{message}"
            );
        }
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
}

#[test]
fn a_missing_file_and_a_directory_are_said_to_be_so() {
    let directory = tempdir().unwrap();
    let missing = Recording::open(directory.path().join("none.jfr")).unwrap_err();
    assert!(matches!(missing.problem, Problem::Missing));
    assert!(
        Recording::check(&directory)
            .unwrap_err()
            .to_string()
            .contains("not a regular file")
    );
}

/// Changes a few bytes at a time, and yields what reading then gives.
fn mutants(original: Vec<u8>) -> impl Iterator<Item = Result<Recording, Problem>> {
    let mut random = fastrand::Rng::with_seed(8);
    (0..1500).map(move |_| {
        let mut file = original.clone();
        for _ in 0..random.usize(1..4) {
            // Events and constants come first, and deserve the most attention.
            let end = if random.bool() { 1200 } else { file.len() };
            file[random.usize(..end)] = [0, 1, 0xff, random.u8(..)][random.usize(..4)];
        }
        Recording::read(&file[..])
    })
}

#[test]
fn a_mutation_is_an_error_or_changes_nothing() {
    let original = run(1, every_event());
    for unharmed in mutants(original.to_bytes()).flatten() {
        assert_eq!(unharmed, original);
    }
}

#[test]
fn mutations_that_get_past_the_checksum_never_panic() {
    // A seal that states a larger size passes for that of a scrubbed file.
    let mut file = run(1, every_event()).to_bytes();
    let end_of_size = file[..file.len() - 1]
        .iter()
        .rposition(|&byte| byte < 0x80)
        .unwrap();
    file[end_of_size] = 0x7f;
    let readable = mutants(file).flatten();
    let saved = readable.map(|recording| Recording::read(&recording.to_bytes()[..]).unwrap());
    assert!(saved.count() > 200);
}
