//! Damaged classes give errors, never panics.

use classfile::ClassFile;

use crate::exercise::survive;
use crate::support::FIXTURES;

#[test]
fn every_truncation_is_an_error() {
    let bytes = &FIXTURES["Subject"];
    for length in 0..bytes.len() {
        assert!(ClassFile::parse(&bytes[..length]).is_err(), "{length}");
    }
}

#[test]
fn seeded_mutations_are_survived() {
    let original = &FIXTURES["Subject"];
    assert_eq!(survive(original), Ok(()));
    let mut random = fastrand::Rng::with_seed(1);
    let mut rejected = 0;
    for _ in 0..2000 {
        let mut bytes = original.clone();
        // The methods, where most can go wrong, are in the second half.
        let first = random
            .choice([0, bytes.len() / 2, bytes.len() / 2])
            .unwrap();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(first..bytes.len());
            let values = [0, 0x7F, 0xFF, random.u8(..), bytes[at].wrapping_add(1)];
            bytes[at] = random.choice(values).unwrap();
        }
        rejected += usize::from(survive(&bytes).is_err());
    }
    assert!((200..1800).contains(&rejected), "{rejected} were rejected");
}
