//! Failures, each with the file that it concerns.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

/// A file or directory could not be read or written. `Display` gives the whole story.
#[derive(Debug)]
pub struct Error {
    path: PathBuf,
    message: String,
}

impl Error {
    pub(crate) fn new(path: &Path, problem: impl fmt::Display) -> Error {
        Error {
            path: path.into(),
            message: format!("{}: {problem}", path.display()),
        }
    }

    /// For `map_err`: "cannot `action` `path`", and why.
    pub(crate) fn io(action: &str, path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |cause| Error {
            path: path.into(),
            message: format!("cannot {action} {}: {cause}", path.display()),
        }
    }

    /// The file at fault. One inside a jar is named `JAR!/ENTRY`.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// The result of reading or writing files.
pub type Result<T> = std::result::Result<T, Error>;
