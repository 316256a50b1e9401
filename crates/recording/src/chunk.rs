//! Records to a chunk and back.
//!
//! Each chunk ends in a `reachtrace.Seal` event, which marks it as ours, states the version of the
//! format and holds a checksum, since JFR has none and a changed byte would else change a name.

use std::sync::LazyLock;

use jfr::{Chunk, ChunkWriter, Encoder, Schema, Type};

use crate::constants::{Sink, Source, value_types};
use crate::stored::Stored;
use crate::{Event, FORMAT_VERSION, JvmId, Problem, Record};

const SEAL: &str = "reachtrace.Seal";

static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let seal = ["formatVersion", "jvm", "size", "checksum"].map(u64::field);
    let mut types = value_types();
    types.push(Type::event(SEAL, seal.to_vec()).category(&["reachtrace"]));
    types.extend(Event::types().into_iter().map(|(name, mut fields)| {
        if is_jdk_event(name) {
            return Type::event(name, fields).category(&["Java Virtual Machine", "Runtime"]);
        }
        fields.insert(0, u64::field("jvm"));
        Type::event(name, fields).category(&["reachtrace"])
    }));
    Schema::new(types)
});

/// The JDK's events have no `jvm` field. Such an event belongs to the JVM of the event before it,
/// or, at the start of a chunk, to the one that the seal names.
fn is_jdk_event(type_name: &str) -> bool {
    type_name.starts_with("jdk.")
}

/// The chunk that holds `records` and will stand at `file_offset`.
pub(crate) fn encode(records: &[Record], file_offset: u64) -> Vec<u8> {
    let mut sink = Sink::new(ChunkWriter::new(&SCHEMA, file_offset));
    for Record { jvm, time, event } in records {
        let mut fields = Encoder::default();
        if !is_jdk_event(event.type_name()) {
            fields.integer(jvm.0);
        }
        event.put_fields(&mut fields, &mut sink);
        sink.chunk.event(event.type_name(), *time, &fields);
    }
    let first_jvm = records.first().map_or(0, |record| record.jvm.0);
    sink.chunk.finish_sealed(SEAL, |content| {
        let mut seal = Encoder::default();
        seal.integer(FORMAT_VERSION).integer(first_jvm);
        seal.integer(content.len() as u64)
            .integer(checksum(content));
        seal
    })
}

/// The bit above the CRC gives it one width, so that equal content makes a file of equal size.
fn checksum(content: &[u8]) -> u64 {
    1 << 32 | u64::from(crc32fast::hash(content))
}

/// The records of one whole chunk.
pub(crate) fn decode(bytes: &[u8]) -> Result<Vec<Record>, Problem> {
    let chunk = Chunk::parse(bytes)?;
    let mut source = Source::new(&chunk);
    let mut jvm = check_seal(&chunk, &mut source)?;
    let mut records = Vec::new();
    for event in chunk.events() {
        let mut fields = event?.fields;
        let time = u64::get(fields.take("startTime"), &mut source)?;
        if !is_jdk_event(fields.type_name()) {
            jvm = JvmId(u64::get(fields.take("jvm"), &mut source)?);
        }
        let event = Event::from_fields(fields, &mut source)?;
        records.extend(event.map(|event| Record { jvm, time, event }));
    }
    Ok(records)
}

/// Checks that one whole chunk is ours and unharmed, which is quicker than to decode it.
pub(crate) fn verify(bytes: &[u8]) -> Result<(), Problem> {
    let chunk = Chunk::parse(bytes)?;
    check_seal(&chunk, &mut Source::new(&chunk)).map(drop)
}

fn check_seal(chunk: &Chunk<'_>, source: &mut Source<'_>) -> Result<JvmId, Problem> {
    if !chunk.declares(SEAL) {
        return Err(Problem::Foreign);
    }
    let mut seals = chunk.events().filter_map(Result::ok);
    let Some(mut seal) = seals.find(|event| event.fields.type_name() == SEAL) else {
        return Err(Problem::Damaged("a chunk has lost its seal"));
    };
    let mut number = |name| u64::get(seal.fields.take(name), source);
    let version = number("formatVersion")?;
    if version > FORMAT_VERSION {
        return Err(Problem::Newer(version));
    }
    // `jfr scrub` takes events out, and the checksum then says nothing about what is left.
    let scrubbed = number("size")? > seal.preceding.len() as u64;
    if !scrubbed && number("checksum")? != checksum(seal.preceding) {
        return Err(Problem::Damaged("its content does not match its checksum"));
    }
    Ok(JvmId(number("jvm")?))
}
