//! Reads and edits arbitrary bytes. From the crate's directory:
//! `cargo fuzz run --sanitizer none splice DIRECTORY_OF_SMALL_CLASS_FILES`

#![no_main]

#[path = "../tests/classfile/exercise.rs"]
mod exercise;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = exercise::survive(bytes);
});
