//! Modified UTF-8, the encoding of every name that a JVM hands out or takes.

use std::borrow::Cow;
use std::ffi::{CStr, CString, c_char};

/// Decodes `bytes`, without copying if they are plain UTF-8. A lone surrogate becomes U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    simd_cesu8::mutf8::decode_lossy(bytes)
}

/// Encodes `text` as a C string.
pub fn encode(text: &str) -> CString {
    CString::new(simd_cesu8::mutf8::encode(text)).expect("modified UTF-8 has no zero byte")
}

/// The bytes of a C string; none for a null pointer.
///
/// # Safety
/// `text` is null, or a C string that lives for `'a`.
#[inline]
pub(crate) unsafe fn bytes<'a>(text: *const c_char) -> &'a [u8] {
    if text.is_null() {
        return &[];
    }
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(text) }.to_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zero_and_supplementary_characters_take_their_java_form() {
        let encoded = encode("a\0\u{10400}");
        assert_eq!(encoded.as_bytes(), b"a\xC0\x80\xED\xA0\x81\xED\xB0\x80");
        assert_eq!(decode(encoded.as_bytes()), "a\0\u{10400}");
    }
}
