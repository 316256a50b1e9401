//! Writes and reads JDK Flight Recorder files, knowing nothing of what their events mean.
//!
//! A file is *chunks* laid end to end. Each chunk stands alone: it holds a description of its
//! types, pools of *constants* that are referred to by key, and events.
//!
//! To write, declare the types as a [`Schema`], put each value's fields into an [`Encoder`] and
//! hand that to a [`ChunkWriter`]. To read, take a chunk's bytes with [`read_chunk`] and
//! [`Chunk::parse`] them into [`Value`]s. Damaged input gives an [`Error`], never a panic, and no
//! length in a file is trusted with an allocation.
//!
//! ```
//! use jfr::{Chunk, ChunkWriter, Encoder, Field, Schema, Type, Value};
//!
//! let greeting = Type::event("demo.Greeting", vec![Field::new("text", jfr::STRING)]);
//! let schema = Schema::new(vec![greeting]);
//! let mut writer = ChunkWriter::new(&schema, 0);
//! writer.event("demo.Greeting", 1_700_000_000_000, Encoder::default().text("hello"));
//! let bytes = writer.finish();
//!
//! let chunk = Chunk::parse(&bytes)?;
//! let mut event = chunk.events().next().unwrap()?;
//! assert_eq!(event.fields.take("text"), Value::Text("hello".into()));
//! # Ok::<(), jfr::Error>(())
//! ```

#![forbid(unsafe_code)]

mod chunk;
mod codec;
mod header;
mod layout;
mod schema;
mod value;
mod writer;

use std::{fmt, io};

pub use chunk::{Chunk, Event};
pub use codec::Encoder;
pub use header::{HEADER_SIZE, Next, read_chunk};
pub use schema::{BOOLEAN, Field, INT, Kind, LONG, Meaning, STRING, Schema, Type};
pub use value::{Key, Object, Rows, Value};
pub use writer::ChunkWriter;

/// Why a file cannot be read.
#[derive(Debug)]
pub enum Error {
    /// It does not begin as a chunk does.
    NotJfr,
    /// Its major version, given here, is not 2.
    Version(u16),
    /// It breaks the format in the way described.
    Damaged(&'static str),
    /// Reading failed.
    Io(io::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::NotJfr => f.write_str("not a JFR chunk"),
            Error::Version(major) => write!(f, "JFR version {major} is not supported"),
            Error::Damaged(reason) => f.write_str(reason),
            Error::Io(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

/// The result of reading.
pub type Result<T> = std::result::Result<T, Error>;

const METADATA_RECORD: u64 = 0;
const CHECKPOINT_RECORD: u64 = 1;
