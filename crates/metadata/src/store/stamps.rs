//! Telling cheaply whether files have changed.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::ErrorKind;
use std::ops::{Index, IndexMut};
use std::path::Path;
use std::time::SystemTime;

use crate::{Error, FileKind, Result};

/// The size and time of a file. Stores set that time from the precise clock, as the one that the
/// file system would set is too coarse to tell two writes apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stamp {
    size: u64,
    modified: SystemTime,
}

impl Stamp {
    /// `None` if there is no such file.
    pub fn of(path: &Path) -> Result<Option<Stamp>> {
        let status = match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            status => status.map_err(Error::io("read", path))?,
        };
        if !status.is_file() {
            return Err(Error::new(path, "this is not a regular file"));
        }
        Ok(Some(Stamp {
            size: status.len(),
            modified: status.modified().map_err(Error::io("read", path))?,
        }))
    }
}

/// A stamp for each metadata file of a directory.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Stamps([Option<Stamp>; FileKind::ALL.len()]);

impl Stamps {
    pub fn of(directory: &Path) -> Result<Stamps> {
        let mut stamps = Stamps::default();
        for kind in FileKind::ALL {
            stamps[kind] = Stamp::of(&directory.join(kind.file_name()))?;
        }
        Ok(stamps)
    }

    /// A number that is the same in every process.
    pub fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        hasher.finish()
    }
}

impl Index<FileKind> for Stamps {
    type Output = Option<Stamp>;

    fn index(&self, kind: FileKind) -> &Option<Stamp> {
        &self.0[kind as usize]
    }
}

impl IndexMut<FileKind> for Stamps {
    fn index_mut(&mut self, kind: FileKind) -> &mut Option<Stamp> {
        &mut self.0[kind as usize]
    }
}
