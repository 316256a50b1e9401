//! A chunk's header, and splitting a file into chunks by it.

use std::io::Read;

use crate::codec::Decoder;
use crate::{Error, Result};

/// The bytes before a chunk's first record.
pub const HEADER_SIZE: usize = 68;

const MAGIC_AND_VERSION: [u8; 8] = *b"FLR\0\0\x02\0\x01";
const FINISHED: u8 = 0;
const COMPRESSED_INTEGERS: u8 = 1;

/// Written chunks count ticks in milliseconds since 1970. The JDK reads a whole file by its first
/// chunk's clock, so all must share one.
const TICKS_PER_SECOND: u64 = 1000;

#[derive(Debug)]
pub(crate) struct Header {
    pub(crate) size: u64,
    pub(crate) checkpoint: u64,
    pub(crate) metadata: u64,
}

impl Header {
    pub(crate) fn encode(&self, start: u64, end: u64) -> Vec<u8> {
        let nanoseconds = |ticks: u64| ticks.saturating_mul(1_000_000_000 / TICKS_PER_SECOND);
        let words = [
            self.size,
            self.checkpoint,
            self.metadata,
            nanoseconds(start),
            nanoseconds(end - start),
            start,
            TICKS_PER_SECOND,
        ];
        let mut bytes = MAGIC_AND_VERSION.to_vec();
        bytes.extend(words.into_iter().flat_map(u64::to_be_bytes));
        bytes.extend([FINISHED, 0, 0, COMPRESSED_INTEGERS]);
        bytes
    }

    pub(crate) fn parse(bytes: &[u8]) -> Result<Header> {
        let mut decoder = Decoder { rest: bytes };
        if decoder
            .array::<4>()
            .ok()
            .is_none_or(|magic| magic != MAGIC_AND_VERSION[..4])
        {
            return Err(Error::NotJfr);
        }
        let [high, low, _, _] = decoder.array()?;
        if [high, low] != MAGIC_AND_VERSION[4..6] {
            return Err(Error::Version(u16::from_be_bytes([high, low])));
        }
        let mut word = || decoder.array().map(u64::from_be_bytes);
        let header = Header {
            size: word()?,
            checkpoint: word()?,
            metadata: word()?,
        };
        let records = HEADER_SIZE as u64..header.size;
        if !records.contains(&header.metadata) || header.checkpoint >= header.size {
            return Err(Error::Damaged("a chunk's header contradicts itself"));
        }
        Ok(header)
    }
}

/// What a file holds next.
#[derive(Debug, PartialEq, Eq)]
pub enum Next {
    /// A whole chunk.
    Chunk(Vec<u8>),
    /// The first part of one: its writer is still at work, or was killed.
    Torn,
    /// Nothing.
    End,
}

/// Reads the chunk that begins at the reader's position.
pub fn read_chunk(mut file: impl Read) -> Result<Next> {
    let mut bytes = Vec::new();
    let mut fill = |bytes: &mut Vec<u8>, size: u64| {
        let mut missing = file.by_ref().take(size - bytes.len() as u64);
        missing.read_to_end(bytes).map_err(Error::Io)?;
        Ok(bytes.len() as u64 == size)
    };
    if !fill(&mut bytes, HEADER_SIZE as u64)? {
        let magic = &bytes[..bytes.len().min(4)];
        return match magic {
            [] => Ok(Next::End),
            _ if MAGIC_AND_VERSION.starts_with(magic) => Ok(Next::Torn),
            _ => Err(Error::NotJfr),
        };
    }
    let size = Header::parse(&bytes)?.size;
    if fill(&mut bytes, size)? {
        Ok(Next::Chunk(bytes))
    } else if bytes[1..]
        .windows(8)
        .any(|window| window == MAGIC_AND_VERSION)
    {
        Err(Error::Damaged("a chunk runs into the next one"))
    } else {
        Ok(Next::Torn)
    }
}
