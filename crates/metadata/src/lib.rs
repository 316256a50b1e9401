//! GraalVM's reachability metadata: what it says, and the files that say it.
//!
//! A [`Fact`] is one indivisible need of a program, such as a method or a resource, and means the
//! same in every generation of the format. [`Metadata`] is a set of facts, each under a
//! [`Condition`]. Files of any generation are read into such a set ([`read_path`], [`Loader`]), and
//! a set is [rendered](Metadata::render) for the builder of one [`Format`], in GraalVM's own order
//! and layout. A [`Store`] keeps a directory of such files safe among any number of writers.
//!
//! ```
//! use metadata::{Condition, Fact, FileKind, Format, Metadata, json::Layout};
//!
//! let mut metadata = Metadata::new();
//! metadata.insert(Condition::ALWAYS, Fact::of_type("shop.Cart"));
//! let rendered = metadata.render(Format::Graalvm25, Layout::Compact);
//! assert_eq!(
//!     rendered.file(FileKind::Combined),
//!     Some(r#"{"reflection":[{"type":"shop.Cart"}]}"#)
//! );
//! ```
//!
//! The crate knows nothing of a running JVM. Its [`json`] reader and its [`class_path`] access
//! serve other crates too.

pub mod class_path;
mod error;
mod fact;
mod format;
mod glob;
mod java_regex;
pub mod json;
mod read;
mod resource_pattern;
mod set;
mod store;
mod write;

pub use error::{Error, Result};
pub use fact::{
    Bundle, BundlePart, Condition, DecodeError, Descriptor, Fact, Flag, ForeignCall, ForeignTarget,
    Kind, Lambda, LinkerOptions, Method, Name, Part, TypeRef, binary_name, primitive_name,
    source_name,
};
pub use format::{CLASS_DATA_DIRECTORY, FileKind, Format, class_data_name};
pub use glob::Glob;
pub use java_regex::JavaRegex;
pub use read::{Loader, MAX_FILE_BYTES, read_class_path, read_directory, read_path};
pub use set::{Metadata, in_package};
pub use store::{Mode, Store, Written, write_file};
pub use write::{Loss, Rendered};

/// The text in `source` as UTF-8, in whichever encoding its byte-order mark declares.
pub fn text(source: impl std::io::Read) -> impl std::io::Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(source)
}
