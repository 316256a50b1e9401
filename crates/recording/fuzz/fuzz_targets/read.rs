//! Any bytes give an error or a recording that can be saved and read again.
//!
//! In `crates/recording`, with `tests/recording/version-1.jfr` copied into `fuzz/corpus/read`:
//! `cargo +nightly fuzz run read`. The fuzzer gets past the checksum by enlarging the seal's size,
//! which makes the file pass for a scrubbed one.

#![no_main]

use recording::Recording;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(recording) = Recording::read(bytes) {
        let again = Recording::read(&recording.to_bytes()[..]).expect("we wrote it");
        assert!(again.origins().eq(recording.origins()));
        assert!(again.dropped().eq(recording.dropped()));
        assert!(again.covered_classes().eq(recording.covered_classes()));
    }
});
