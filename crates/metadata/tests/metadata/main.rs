//! The crate through its public interface, as one binary that links once.

mod class_path;
mod generations;
mod json;
mod laws;
mod meaning;
mod random;
mod store;

use metadata::json::{Layout, Reader};
use metadata::{FileKind, Format, Metadata};

fn parse(kind: FileKind, text: &str) -> Metadata {
    let mut metadata = Metadata::new();
    let mut reader = Reader::new(text.as_bytes());
    metadata
        .read_document(kind, &mut reader)
        .unwrap_or_else(|error| panic!("{error} in {text}"));
    reader.finish().unwrap();
    metadata
}

fn combined(text: &str) -> Metadata {
    parse(FileKind::Combined, text)
}

/// The set after a trip through the files of a format.
fn through(format: Format, metadata: &Metadata) -> Metadata {
    let mut read = Metadata::new();
    for (kind, text) in metadata.render(format, Layout::File).files {
        read.merge(&parse(kind, &text));
    }
    read
}

fn compact(format: Format, kind: FileKind, metadata: &Metadata) -> String {
    metadata
        .render(format, Layout::Compact)
        .file(kind)
        .unwrap()
        .into()
}
