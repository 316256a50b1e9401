//! The hashes under which an image builder knows predefined classes.

use sha2::{Digest, Sha256};

const BASE_62: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const DIGITS_PER_HALF: usize = 11;

/// For GraalVM for JDK 23 and later: both halves of MurmurHash3, least significant digit first.
pub(crate) fn hash(mut bytes: &[u8]) -> String {
    let hash = murmur3::murmur3_x64_128(&mut bytes, 0).expect("a slice can always be read");
    let digits = |half: u64| {
        std::iter::successors(Some(half), |rest| Some(rest / 62))
            .take(DIGITS_PER_HALF)
            .map(|rest| char::from(BASE_62[(rest % 62) as usize]))
    };
    digits(hash as u64)
        .chain(digits((hash >> 64) as u64))
        .collect()
}

/// For earlier builders.
pub(crate) fn legacy_hash(bytes: &[u8]) -> String {
    let digest = Sha256::digest(bytes);
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hashes_are_those_that_builders_compute() {
        assert_eq!(hash(b""), "0000000000000000000000");
        assert_eq!(hash(b"hello"), "4HMR20hH4VHJXEyFGPd1p7");
        assert_eq!(hash(&[0xCA, 0xFE, 0xBA, 0xBE]), "Zqz6JCUfWL3Cs2hl5ajZKE");
        assert_eq!(
            hash(b"The quick brown fox jumps over the lazy dog"),
            "wBGpYksCtVJ7qAsfLlfnUA"
        );
        assert_eq!(
            legacy_hash(b"abc"),
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
        );
    }
}
