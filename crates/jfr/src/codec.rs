//! Integers, strings and records as bytes.

use std::borrow::Cow;

use crate::{Error, Result};

const NULL: u8 = 0;
const EMPTY: u8 = 1;
pub(crate) const POOLED: u8 = 2;
const UTF_8: u8 = 3;
const UTF_16: u8 = 4;
const LATIN_1: u8 = 5;

/// The fields of one value, put in the order that its type declares.
///
/// A structure is its fields in turn, an array is an [`integer`](Self::integer) count and then
/// its elements, and a pooled field is its key as an integer, with 0 for null.
#[derive(Clone, Debug, Default)]
pub struct Encoder {
    pub(crate) bytes: Vec<u8>,
}

impl Encoder {
    /// Puts a `long`, a count or a key.
    #[inline]
    pub fn integer(&mut self, mut value: u64) -> &mut Self {
        // Unlike LEB128, a ninth byte carries eight bits.
        for _ in 0..8 {
            if value < 0x80 {
                break;
            }
            self.bytes.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.bytes.push(value as u8);
        self
    }

    /// Puts an `int`.
    #[inline]
    pub fn int(&mut self, value: i32) -> &mut Self {
        self.integer(value.cast_unsigned().into())
    }

    /// Puts a `boolean`.
    pub fn boolean(&mut self, value: bool) -> &mut Self {
        self.bytes.push(value.into());
        self
    }

    /// Puts a string.
    pub fn text(&mut self, value: &str) -> &mut Self {
        self.bytes.push(UTF_8);
        self.integer(value.len() as u64).raw(value.as_bytes())
    }

    /// Puts a null string or key.
    pub fn null(&mut self) -> &mut Self {
        self.bytes.push(NULL);
        self
    }

    pub(crate) fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes.extend_from_slice(bytes);
        self
    }

    /// Puts a record: its size, which counts itself, then its type, its time and the rest.
    pub(crate) fn record(&mut self, type_id: u64, time: u64, rest: &Encoder) {
        let content = width(type_id) + width(time) + rest.bytes.len() as u64;
        let size = content + width(content + width(content));
        self.integer(size)
            .integer(type_id)
            .integer(time)
            .raw(&rest.bytes);
    }
}

fn width(integer: u64) -> u64 {
    u64::from((integer.max(1).ilog2() / 7 + 1).min(9))
}

/// What is left to read of a record or a chunk.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Decoder<'a> {
    pub(crate) rest: &'a [u8],
}

const OVERRUN: Error = Error::Damaged("a value runs past the end of its record");

impl<'a> Decoder<'a> {
    pub(crate) fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let Some((first, rest)) = self.rest.split_first_chunk() else {
            return Err(OVERRUN);
        };
        self.rest = rest;
        Ok(*first)
    }

    pub(crate) fn byte(&mut self) -> Result<u8> {
        self.array().map(|[byte]| byte)
    }

    #[inline]
    pub(crate) fn integer(&mut self) -> Result<u64> {
        let mut value = 0;
        for shift in (0..56).step_by(7) {
            let byte = self.byte()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Ok(value | u64::from(self.byte()?) << 56)
    }

    /// A count of things that each take at least a byte.
    pub(crate) fn count(&mut self) -> Result<usize> {
        match usize::try_from(self.integer()?) {
            Ok(count) if count <= self.rest.len() => Ok(count),
            _ => Err(OVERRUN),
        }
    }

    fn counted_bytes(&mut self) -> Result<&'a [u8]> {
        let count = self.count()?;
        let (bytes, rest) = self.rest.split_at(count);
        self.rest = rest;
        Ok(bytes)
    }

    /// The string that follows `tag`.
    pub(crate) fn text(&mut self, tag: u8) -> Result<Option<Cow<'a, str>>> {
        Ok(Some(match tag {
            NULL => return Ok(None),
            EMPTY => "".into(),
            UTF_8 => {
                let bytes = self.counted_bytes()?;
                // HotSpot writes modified UTF-8 under this tag, so odd bytes are no damage.
                str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from)
            }
            UTF_16 => {
                let units = (0..self.count()?).map(|_| Ok(self.integer()? as u16));
                String::from_utf16_lossy(&units.collect::<Result<Vec<_>>>()?).into()
            }
            LATIN_1 => self
                .counted_bytes()?
                .iter()
                .copied()
                .map(char::from)
                .collect(),
            _ => return Err(Error::Damaged("a string has an unknown encoding")),
        }))
    }

    /// The type of the next record, and all that follows the type in it.
    pub(crate) fn record(&mut self) -> Result<(u64, Decoder<'a>)> {
        let whole = self.rest;
        let size = usize::try_from(self.integer()?).unwrap_or(usize::MAX);
        let Some(rest) = whole.get(whole.len() - self.rest.len()..size) else {
            return Err(Error::Damaged("a record has an impossible size"));
        };
        self.rest = &whole[size..];
        let mut content = Decoder { rest };
        Ok((content.integer()?, content))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_of_every_width_come_back() {
        for bit in 0..64 {
            for value in [(1 << bit) - 1, 1 << bit, u64::MAX >> bit] {
                let mut encoder = Encoder::default();
                let bytes = &encoder.integer(value).bytes;
                assert_eq!(bytes.len() as u64, width(value));
                assert_eq!(Decoder { rest: bytes }.integer().unwrap(), value);
            }
        }
    }

    #[test]
    fn a_record_counts_its_own_size_where_that_gets_wider() {
        for length in (120..135).chain(16375..16390) {
            let mut encoder = Encoder::default();
            encoder.record(7, 0, Encoder::default().raw(&vec![1; length]));
            let mut decoder = Decoder {
                rest: &encoder.bytes,
            };
            let (type_id, content) = decoder.record().unwrap();
            assert_eq!(
                (type_id, content.rest.len(), decoder.rest.len()),
                (7, length + 1, 0)
            );
        }
    }

    #[test]
    fn strings_of_every_encoding_are_read() {
        let read = |tag, rest| Decoder { rest }.text(tag).unwrap();
        assert_eq!(read(NULL, &[]), None);
        assert_eq!(read(EMPTY, &[]).unwrap(), "");
        assert_eq!(read(LATIN_1, &[1, 0xe9]).unwrap(), "é");
        assert_eq!(read(UTF_16, &[1, 0xe9, 1]).unwrap(), "é");
        assert_eq!(read(UTF_8, &[2, 0xc3, 0xa9]).unwrap(), "é");
    }
}
