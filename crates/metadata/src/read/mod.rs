//! Reading files of every generation into a set.

mod documents;
mod entries;
mod parser;
mod pool;
mod sources;
mod types;

pub(crate) use sources::generation;
pub use sources::{Loader, MAX_FILE_BYTES, read_class_path, read_directory, read_path};

use crate::{FileKind, Metadata, json};

impl Metadata {
    /// Adds the document that `reader` is about to read, which may be part of a larger text.
    /// After an error the set holds a part of it.
    pub fn read_document(&mut self, kind: FileKind, reader: &mut json::Reader) -> json::Result<()> {
        parser::Parser::new(kind, reader, self, None).document()
    }
}
