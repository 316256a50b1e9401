//! Big-endian input and output.

use crate::{Error, Result};

const TRUNCATED: Error = Error::Malformed("it ends too early");

/// The bytes that are still to be read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    #[inline]
    pub fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        let (taken, rest) = self.0.split_at_checked(length).ok_or(TRUNCATED)?;
        self.0 = rest;
        Ok(taken)
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (taken, rest) = self.0.split_first_chunk().ok_or(TRUNCATED)?;
        self.0 = rest;
        Ok(*taken)
    }

    #[inline]
    pub fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_be_bytes)
    }

    #[inline]
    pub fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_be_bytes)
    }

    #[inline]
    pub fn i32(&mut self) -> Result<i32> {
        self.array().map(i32::from_be_bytes)
    }

    /// A 16-bit count and that many rows of `width` bytes; returns the rows.
    #[inline]
    pub fn table(&mut self, width: usize) -> Result<&'a [u8]> {
        let rows = self.u16()?;
        self.take(usize::from(rows) * width)
    }

    /// A 32-bit length and that many bytes; returns the bytes.
    #[inline]
    pub fn block(&mut self) -> Result<&'a [u8]> {
        let length = self.array().map(u32::from_be_bytes)?;
        self.take(length as usize)
    }

    /// What was read since the reader was at `start`.
    pub fn since(&self, start: Reader<'a>) -> &'a [u8] {
        &start.0[..start.0.len() - self.0.len()]
    }
}

/// The rows of a table whose `N` columns are all 16-bit numbers.
pub(crate) fn rows<const N: usize>(table: &[u8]) -> impl Iterator<Item = [u16; N]> {
    let rows = table.chunks_exact(2 * N);
    rows.map(|row| std::array::from_fn(|at| u16::from_be_bytes([row[2 * at], row[2 * at + 1]])))
}

pub(crate) trait Put {
    fn put_u16(&mut self, value: u16);

    /// Writes the number of items in `part`, unless they are too many.
    fn put_count(&mut self, count: usize, part: &'static str) -> Result<()> {
        self.put_u16(count.try_into().map_err(|_| Error::TooLarge(part))?);
        Ok(())
    }

    /// Writes a counted table of 16-bit columns.
    fn put_rows<const N: usize>(&mut self, rows: &[[u16; N]], part: &'static str) -> Result<()> {
        self.put_count(rows.len(), part)?;
        rows.iter().flatten().for_each(|&cell| self.put_u16(cell));
        Ok(())
    }

    /// Writes a 32-bit length and the bytes.
    fn put_block(&mut self, bytes: &[u8]) -> Result<()>;
}

impl Put for Vec<u8> {
    fn put_u16(&mut self, value: u16) {
        self.extend(value.to_be_bytes());
    }

    fn put_block(&mut self, bytes: &[u8]) -> Result<()> {
        let length = u32::try_from(bytes.len()).map_err(|_| Error::TooLarge("an attribute"))?;
        self.extend(length.to_be_bytes());
        self.extend(bytes);
        Ok(())
    }
}
