//! Writing a set as the files of one generation.
//!
//! A [`Draft`](draft::Draft) sends each fact to its section of a file, or notes that the format has
//! no place for it; `layout` then turns the sections into text. The bytes depend on the set alone.

mod draft;
mod entries;
mod layout;
mod legacy_layout;
mod notes;
mod order;
mod types;

use std::fmt;

use crate::json::Layout;
use crate::{Condition, Fact, FileKind, Format, Metadata};
use draft::Draft;

/// The text of a set in one format.
#[derive(Debug)]
pub struct Rendered {
    /// Each file that the format calls for, in the order of their kinds.
    pub files: Vec<(FileKind, String)>,
    /// What those files do not hold, sorted.
    pub losses: Vec<Loss>,
}

impl Rendered {
    /// The text of one file, if it is called for.
    pub fn file(&self, kind: FileKind) -> Option<&str> {
        self.files
            .iter()
            .find(|file| file.0 == kind)
            .map(|file| &*file.1)
    }
}

/// Something for which a format has no place.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Loss {
    /// A fact.
    Fact(Condition, Fact),
    /// A remark, a key or an entry of unknown meaning, as JSON.
    Text(String),
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Loss::Fact(condition, fact) if condition.is_always() => fact.fmt(f),
            Loss::Fact(condition, fact) => write!(f, "{fact} {condition}"),
            Loss::Text(json) => f.write_str(json),
        }
    }
}

impl Metadata {
    /// The files that give this set to the builder of `format`.
    pub fn render(&self, format: Format, layout: Layout) -> Rendered {
        let draft = Draft::new(self, format);
        let kinds = FileKind::ALL
            .into_iter()
            .filter(|&kind| draft.calls_for(kind));
        let files = kinds.map(|kind| (kind, draft.text(kind, layout))).collect();
        let losses = draft.losses.into_inner().into_iter().collect();
        Rendered { files, losses }
    }

    /// The share of this set that belongs in one of the separate files, even if that is nothing.
    pub fn render_separately(&self, kind: FileKind) -> String {
        match kind {
            FileKind::Combined | FileKind::Foreign => Draft::new(self, Format::Graalvm25),
            _ => Draft::new(self, Format::Legacy),
        }
        .separating_foreign_calls(kind == FileKind::Foreign)
        .text(kind, Layout::File)
    }
}
