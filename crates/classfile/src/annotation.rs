//! Just enough of annotations (§4.7.16) to step over them.

use crate::bytes::Reader;
use crate::{Error, Result};

/// Far above any real nesting, and far below what the stack can take.
const MAX_DEPTH: u32 = 64;

/// Reads one annotation and returns the index of its type's descriptor.
pub(crate) fn read(input: &mut Reader) -> Result<u16> {
    read_nested(input, 0)
}

fn read_nested(input: &mut Reader, depth: u32) -> Result<u16> {
    let descriptor = input.u16()?;
    for _ in 0..input.u16()? {
        input.u16()?;
        skip_value(input, depth)?;
    }
    Ok(descriptor)
}

fn skip_value(input: &mut Reader, depth: u32) -> Result<()> {
    if depth > MAX_DEPTH {
        return Err(Error::Malformed("annotations are nested too deeply"));
    }
    match input.u8()? {
        b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z' | b's' | b'c' => {
            input.take(2).map(drop)
        }
        b'e' => input.take(4).map(drop),
        b'@' => read_nested(input, depth + 1).map(drop),
        b'[' => (0..input.u16()?).try_for_each(|_| skip_value(input, depth + 1)),
        _ => Err(Error::Malformed("an annotation's value has an unknown tag")),
    }
}
