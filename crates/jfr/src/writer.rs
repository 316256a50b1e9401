//! Building one finished chunk in memory.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::header::{HEADER_SIZE, Header};
use crate::{CHECKPOINT_RECORD, Encoder, METADATA_RECORD, Schema};

#[derive(Debug, Default)]
struct Pool {
    keys: HashMap<Box<[u8]>, u64>,
    entries: Encoder,
}

/// Collects the events and constants of one chunk. Times are milliseconds since 1970.
///
/// Its methods panic when given the name of a type that the schema does not declare.
#[derive(Debug)]
pub struct ChunkWriter<'a> {
    schema: &'a Schema,
    file_offset: u64,
    chunk: Encoder,
    pools: BTreeMap<u64, Pool>,
    times: Option<(u64, u64)>,
}

impl<'a> ChunkWriter<'a> {
    /// Starts the chunk that will stand at `file_offset`.
    ///
    /// The JDK's reader prefers the previous chunk's constant of the same key, so no key may recur
    /// in a file. Keys count up from the offset, and a chunk has fewer of them than it has bytes.
    pub fn new(schema: &'a Schema, file_offset: u64) -> ChunkWriter<'a> {
        let chunk = Encoder {
            bytes: vec![0; HEADER_SIZE],
        };
        ChunkWriter {
            schema,
            file_offset,
            chunk,
            pools: BTreeMap::new(),
            times: None,
        }
    }

    /// Adds an event, given its fields after `startTime`.
    pub fn event(&mut self, type_name: &str, time: u64, fields: &Encoder) {
        let (start, end) = self.times.unwrap_or((time, time));
        self.times = Some((start.min(time), end.max(time)));
        self.chunk.record(self.schema.id(type_name), time, fields);
    }

    /// Adds a constant, unless an equal one is there, and returns its key.
    pub fn constant(&mut self, type_name: &str, fields: &Encoder) -> u64 {
        let pool = self.pools.entry(self.schema.id(type_name)).or_default();
        if let Some(&key) = pool.keys.get(fields.bytes.as_slice()) {
            return key;
        }
        let key = self.file_offset + 1 + pool.keys.len() as u64;
        pool.keys.insert(fields.bytes.as_slice().into(), key);
        pool.entries.integer(key).raw(&fields.bytes);
        key
    }

    /// The bytes of the chunk.
    pub fn finish(mut self) -> Vec<u8> {
        let header = self.write_pools_and_types();
        self.write_header(header)
    }

    /// The bytes of the chunk, ending in an event that `seal` makes from all the records before it.
    pub fn finish_sealed(
        mut self,
        type_name: &str,
        seal: impl FnOnce(&[u8]) -> Encoder,
    ) -> Vec<u8> {
        let header = self.write_pools_and_types();
        let fields = seal(&self.chunk.bytes[HEADER_SIZE..]);
        self.event(type_name, self.times.unwrap_or_default().1, &fields);
        self.write_header(header)
    }

    fn write_pools_and_types(&mut self) -> Header {
        let (duration, distance_to_previous, kind) = (0, 0, 0);
        let mut pools = Encoder::default();
        pools
            .integer(duration)
            .integer(distance_to_previous)
            .integer(kind);
        pools.integer(self.pools.len() as u64);
        for (type_id, pool) in std::mem::take(&mut self.pools) {
            pools
                .integer(type_id)
                .integer(pool.keys.len() as u64)
                .raw(&pool.entries.bytes);
        }
        let (start, _) = self.times.unwrap_or_default();
        let checkpoint = self.chunk.bytes.len() as u64;
        self.chunk.record(CHECKPOINT_RECORD, start, &pools);
        let metadata = self.chunk.bytes.len() as u64;
        self.chunk
            .record(METADATA_RECORD, start, &self.schema.metadata);
        Header {
            size: 0,
            checkpoint,
            metadata,
        }
    }

    fn write_header(self, header: Header) -> Vec<u8> {
        let mut bytes = self.chunk.bytes;
        let (start, end) = self.times.unwrap_or_default();
        let header = Header {
            size: bytes.len() as u64,
            ..header
        };
        bytes[..HEADER_SIZE].copy_from_slice(&header.encode(start, end));
        bytes
    }
}
