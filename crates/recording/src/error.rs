//! What can be wrong with a recording's file.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// A [`Problem`] with a file. Its message names the file and the cause.
#[derive(Debug)]
pub struct Error {
    /// The file.
    pub path: PathBuf,
    /// What is wrong.
    pub problem: Problem,
}

/// Why a recording cannot be read or written.
#[derive(Debug)]
pub enum Problem {
    /// There is no such file.
    Missing,
    /// It is no JFR file.
    NotJfr,
    /// It is a JFR file that something else wrote.
    Foreign,
    /// It has this version of the format, which is later than ours.
    Newer(u64),
    /// It is broken in the way described.
    Damaged(&'static str),
    /// The operating system refused.
    Io(io::Error),
}

impl Problem {
    pub(crate) fn at(self, path: &Path) -> Error {
        Error {
            path: path.to_owned(),
            problem: self,
        }
    }
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Problem {
        Problem::Io(error)
    }
}

impl From<jfr::Error> for Problem {
    fn from(error: jfr::Error) -> Problem {
        match error {
            jfr::Error::NotJfr => Problem::NotJfr,
            jfr::Error::Version(_) => Problem::Foreign,
            jfr::Error::Damaged(reason) => Problem::Damaged(reason),
            jfr::Error::Io(error) => Problem::Io(error),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.path.display();
        match &self.problem {
            Problem::Missing => {
                write!(
                    f,
                    "the recording {path} does not exist; `reachtrace run` makes one"
                )
            }
            Problem::NotJfr => write!(
                f,
                "{path} is not a reachtrace recording: it is not a JFR file"
            ),
            Problem::Foreign => {
                write!(
                    f,
                    "{path} is not a reachtrace recording: it is another tool's JFR file"
                )
            }
            Problem::Newer(version) => write!(
                f,
                "the recording {path} has format version {version}, which needs a newer reachtrace"
            ),
            Problem::Damaged(reason) => write!(
                f,
                "the recording {path} is damaged: {reason}; delete it and trace the program again"
            ),
            Problem::Io(error) => write!(f, "cannot use the recording {path}: {error}"),
        }
    }
}

impl std::error::Error for Error {}
