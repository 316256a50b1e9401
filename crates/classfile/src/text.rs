use std::borrow::Cow;
use std::fmt;

use simd_cesu8::mutf8;

/// A name or string of a class file, still in modified UTF-8 (§4.4.7).
///
/// It compares with `str` and prints without being decoded first.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Text<'a>(pub &'a [u8]);

impl<'a> Text<'a> {
    /// The text, with U+FFFD for what has no UTF-8 form, such as half a surrogate pair.
    pub fn to_str(self) -> Cow<'a, str> {
        mutf8::decode_lossy(self.0)
    }
}

impl PartialEq<&str> for Text<'_> {
    #[inline]
    fn eq(&self, other: &&str) -> bool {
        // The two encodings differ only where the modified one is longer.
        if self.0.len() <= other.len() {
            return self.0 == other.as_bytes();
        }
        !self.0.is_ascii() && *self.0 == *mutf8::encode(other)
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.to_str())
    }
}

impl fmt::Debug for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.to_str(), f)
    }
}
