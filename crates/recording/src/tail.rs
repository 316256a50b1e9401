//! Reading a file chunk by chunk, also while it grows.

use std::fs::File;
use std::io::{ErrorKind, Read, Seek, SeekFrom};
use std::path::PathBuf;

use jfr::Next;

use crate::{Error, Problem, Record, chunk};

/// Follows a file that a [`Writer::new`](crate::Writer::new) appends to.
#[derive(Debug)]
pub struct Tail {
    path: PathBuf,
    offset: u64,
}

impl Tail {
    /// Starts at the beginning of a file, which need not exist yet.
    pub fn new(path: impl Into<PathBuf>) -> Tail {
        Tail {
            path: path.into(),
            offset: 0,
        }
    }

    /// The records of the chunks that have been completed since the last call.
    pub fn read(&mut self) -> Result<Vec<Record>, Error> {
        self.read_news().map_err(|problem| problem.at(&self.path))
    }

    fn read_news(&mut self) -> Result<Vec<Record>, Problem> {
        let mut file = match File::open(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            opened => opened?,
        };
        file.seek(SeekFrom::Start(self.offset))?;
        let mut records = Vec::new();
        let receive = |bytes: &[u8]| chunk::decode(bytes).map(|news| records.extend(news));
        self.offset = read_chunks(file, self.offset, receive)?.end;
        Ok(records)
    }
}

/// How far [`read_chunks`] came.
pub(crate) struct Progress {
    /// The offset after the last whole chunk.
    pub(crate) end: u64,
    /// Whether part of another follows.
    pub(crate) torn: bool,
}

/// Reads on from `offset`, where the file stands, and hands over each whole chunk.
pub(crate) fn read_chunks(
    mut file: impl Read,
    mut offset: u64,
    mut receive: impl FnMut(&[u8]) -> Result<(), Problem>,
) -> Result<Progress, Problem> {
    loop {
        match jfr::read_chunk(&mut file) {
            Ok(Next::Chunk(bytes)) => {
                receive(&bytes)?;
                offset += bytes.len() as u64;
            }
            Ok(next) => {
                return Ok(Progress {
                    end: offset,
                    torn: next == Next::Torn,
                });
            }
            Err(jfr::Error::NotJfr) if offset > 0 => {
                return Err(Problem::Damaged("a chunk is followed by something else"));
            }
            Err(error) => return Err(error.into()),
        }
    }
}
