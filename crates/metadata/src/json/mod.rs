//! JSON as GraalVM's files use it: a streaming reader, a tree for small parts, and a writer.

mod reader;
mod scanner;
mod value;
mod writer;

use std::fmt;

pub use reader::{Reader, Token};
pub use value::Value;
pub(crate) use writer::Writer;
pub use writer::{Layout, quote};

/// How deep objects and arrays may nest. A call tree takes two levels for each frame.
pub const MAX_DEPTH: usize = 1_000_000;
/// How deep a value may nest that is read whole, as a [`Value`].
pub const MAX_VALUE_DEPTH: usize = 100;
/// The longest string, in bytes. The largest in real use is a class file in a trace.
pub const MAX_STRING_BYTES: usize = 64 << 20;

/// A place in a text, both numbers counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The line.
    pub line: u64,
    /// The character in that line.
    pub column: u64,
}

/// What is wrong with a JSON text, and where.
#[derive(Debug)]
pub struct Error(Box<Fault>);

#[derive(Debug)]
struct Fault {
    position: Position,
    message: String,
    truncated: bool,
}

impl Error {
    /// A complaint about the text at `position`.
    pub fn new(position: Position, message: impl fmt::Display) -> Error {
        Error(Box::new(Fault {
            position,
            message: message.to_string(),
            truncated: false,
        }))
    }

    /// Where the fault is.
    pub fn position(&self) -> Position {
        self.0.position
    }

    /// Whether the text simply ends too early, as that of a killed writer does.
    pub fn is_truncation(&self) -> bool {
        self.0.truncated
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Position { line, column } = self.0.position;
        write!(f, "line {line}, column {column}: {}", self.0.message)
    }
}

impl std::error::Error for Error {}

/// The result of reading JSON.
pub type Result<T> = std::result::Result<T, Error>;
