//! Reading one chunk.

use foldhash::HashMap;

use crate::codec::Decoder;
use crate::header::{HEADER_SIZE, Header};
use crate::layout::{self, Layouts};
use crate::value::ValueReader;
use crate::{CHECKPOINT_RECORD, Error, Key, METADATA_RECORD, Object, Result, Value};

/// A chunk whose types are known and whose constants have been found. Values are read on demand.
#[derive(Debug)]
pub struct Chunk<'a> {
    layouts: Layouts,
    constants: HashMap<Key, Decoder<'a>>,
    records: &'a [u8],
}

/// An event as read.
#[derive(Debug)]
pub struct Event<'a> {
    /// Its type and fields. `startTime` is in the chunk's ticks.
    pub fields: Object<'a>,
    /// The bytes of all the records before it in the chunk.
    pub preceding: &'a [u8],
}

impl<'a> Chunk<'a> {
    /// Parses exactly one chunk, as [`read_chunk`](crate::read_chunk) gives it.
    pub fn parse(bytes: &'a [u8]) -> Result<Chunk<'a>> {
        let header = Header::parse(bytes)?;
        if header.size != bytes.len() as u64 {
            return Err(Error::Damaged("a chunk is not of the size that it states"));
        }
        let metadata = Decoder {
            rest: &bytes[header.metadata as usize..],
        }
        .record()?;
        let (METADATA_RECORD, metadata) = metadata else {
            return Err(Error::Damaged("the description of the types is missing"));
        };
        let mut chunk = Chunk {
            layouts: layout::parse(metadata)?,
            constants: HashMap::default(),
            records: &bytes[HEADER_SIZE..],
        };
        let mut records = Decoder {
            rest: chunk.records,
        };
        while !records.rest.is_empty() {
            if let (CHECKPOINT_RECORD, checkpoint) = records.record()? {
                chunk.find_constants(checkpoint)?;
            }
        }
        Ok(chunk)
    }

    fn find_constants(&mut self, mut record: Decoder<'a>) -> Result<()> {
        let _start_duration_previous = (record.integer()?, record.integer()?, record.integer()?);
        let _kind = record.byte()?;
        for _ in 0..record.count()? {
            let type_id = record.integer()?;
            for _ in 0..record.count()? {
                let key = record.integer()?;
                let mut reader = ValueReader::new(&self.layouts, record);
                reader.skip_constant(type_id)?;
                let (value, rest) = record
                    .rest
                    .split_at(record.rest.len() - reader.bytes.rest.len());
                self.constants
                    .insert(Key { type_id, key }, Decoder { rest: value });
                record.rest = rest;
            }
        }
        match record.rest {
            [] => Ok(()),
            _ => Err(Error::Damaged(
                "a record of constants is not of the size that it states",
            )),
        }
    }

    /// Whether the chunk describes a type of this name.
    pub fn declares(&self, type_name: &str) -> bool {
        self.layouts
            .values()
            .any(|layout| &*layout.name == type_name)
    }

    /// The events, in the order written. Those of undeclared types are passed over.
    pub fn events(&self) -> impl Iterator<Item = Result<Event<'_>>> {
        let mut records = Decoder { rest: self.records };
        std::iter::from_fn(move || {
            loop {
                let preceding = &self.records[..self.records.len() - records.rest.len()];
                // `parse` has been over every record's frame, so only the end fails here.
                let (type_id, content) = records.record().ok()?;
                if type_id > CHECKPOINT_RECORD && self.layouts.contains_key(&type_id) {
                    let fields = ValueReader::new(&self.layouts, content).object(type_id, 0);
                    return Some(fields.map(|fields| Event { fields, preceding }));
                }
            }
        })
    }

    /// Whether the chunk has a constant of this key. A key without one stands for null.
    pub fn contains(&self, key: Key) -> bool {
        self.constants.contains_key(&key)
    }

    /// The value of a constant, or null if the chunk has none of that key.
    pub fn constant(&self, key: Key) -> Result<Value<'_>> {
        match self.constants.get(&key) {
            Some(&bytes) => ValueReader::new(&self.layouts, bytes).constant(key.type_id),
            None => Ok(Value::Null),
        }
    }
}
