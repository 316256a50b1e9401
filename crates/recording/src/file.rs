//! The stored recording: reading it, and replacing it while others may be doing the same.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use same_file::Handle;

use crate::tail::{Progress, read_chunks};
use crate::{Error, Problem, Recording, chunk};

/// A holder of the lock needs a few seconds at most, unless it has been stopped.
const LOCK_PATIENCE: Duration = Duration::from_secs(60);

/// What [`Recording::save_run`] does with the runs that the file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Earlier {
    /// Merge with them, as [`Recording::add_run`] does.
    Keep,
    /// Start afresh.
    Discard,
}

impl Recording {
    /// Reads a file. A last chunk that was cut short is left out: see [`Recording::is_torn`].
    pub fn open(path: impl AsRef<Path>) -> Result<Recording, Error> {
        let path = path.as_ref();
        let read = || match Locked::to_read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Err(Problem::Missing),
            locked => Recording::read(locked?.file()),
        };
        read().map_err(|problem| problem.at(path))
    }

    /// Reads the bytes of a file.
    pub fn read(bytes: impl Read) -> Result<Recording, Problem> {
        let mut recording = Recording::default();
        let receive = |chunk: &[u8]| chunk::decode(chunk).map(|records| recording.extend(records));
        recording.torn = read_whole(bytes, receive)?.torn;
        Ok(recording)
    }

    /// The bytes of a file that holds this recording, in one chunk.
    pub fn to_bytes(&self) -> Vec<u8> {
        chunk::encode(&self.records().collect::<Vec<_>>(), 0)
    }

    /// Fails now if [`Recording::save_run`] would fail later. It changes nothing.
    pub fn check(path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let check = || {
            let target = match Locked::to_read(path) {
                Err(error) if error.kind() == ErrorKind::NotFound => std::path::absolute(path)?,
                locked => {
                    locked?.verify()?;
                    File::options().append(true).open(path)?;
                    path.canonicalize()?
                }
            };
            let directory = target
                .ancestors()
                .skip(1)
                .find(|directory| directory.exists());
            tempfile::tempfile_in(directory.unwrap_or(&target))?;
            Ok(())
        };
        check().map_err(|problem: Problem| problem.at(path))
    }

    /// Stores this as the latest run. Saving a run again as it grows does no harm.
    ///
    /// The file is replaced in one step, and others that save to it wait their turn. One that is
    /// damaged or not ours is an error and stays as it is, even with [`Earlier::Discard`].
    pub fn save_run(&self, path: impl AsRef<Path>, earlier: Earlier) -> Result<(), Error> {
        let path = path.as_ref();
        let save = || {
            let locked = Locked::to_write(path)?;
            let mut stored = match earlier {
                Earlier::Keep => locked.recording()?,
                Earlier::Discard => locked.verify().map(|()| Recording::default())?,
            };
            stored.add_run(self);
            locked.replace(&stored.to_bytes())?;
            Ok(())
        };
        save().map_err(|problem: Problem| problem.at(path))
    }
}

/// Reads a file from its start. Without one whole chunk it is no recording.
fn read_whole(
    file: impl Read,
    receive: impl FnMut(&[u8]) -> Result<(), Problem>,
) -> Result<Progress, Problem> {
    match read_chunks(file, 0, receive)? {
        Progress { end: 0, torn: true } => Err(Problem::Damaged("it is cut short")),
        Progress { end: 0, .. } => Err(Problem::Damaged("it is empty")),
        progress => Ok(progress),
    }
}

/// The file that a path names, under a lock.
pub(crate) struct Locked {
    handle: Handle,
    path: PathBuf,
}

impl Locked {
    fn to_read(path: &Path) -> io::Result<Locked> {
        Locked::open(path, File::options().read(true), File::try_lock_shared)
    }

    /// Creates the file, empty, if it is missing.
    pub(crate) fn to_write(path: &Path) -> io::Result<Locked> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        Locked::open(
            path,
            File::options().read(true).write(true).create(true),
            File::try_lock,
        )
    }

    fn open(
        path: &Path,
        options: &fs::OpenOptions,
        try_lock: fn(&File) -> Result<(), TryLockError>,
    ) -> io::Result<Locked> {
        // Opening a pipe could block, and a device must never be renamed over.
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            return Err(io::Error::other("it is not a regular file"));
        }
        let start = Instant::now();
        while start.elapsed() < LOCK_PATIENCE {
            let file = options.open(path)?;
            // Where the file system has no locks, the replacement is still atomic.
            if let Err(TryLockError::WouldBlock) = try_lock(&file) {
                std::thread::sleep(Duration::from_millis(5));
                continue;
            }
            // The last holder may have put another file in its place since we opened it.
            let handle = Handle::from_file(file)?;
            if handle == Handle::from_path(path)? {
                return Ok(Locked {
                    handle,
                    path: path.canonicalize()?,
                });
            }
        }
        Err(io::Error::new(
            ErrorKind::TimedOut,
            "another process has held it locked for a minute",
        ))
    }

    pub(crate) fn file(&self) -> &File {
        self.handle.as_file()
    }

    /// What the file holds. An empty file is one that nothing has been saved to yet.
    pub(crate) fn recording(&self) -> Result<Recording, Problem> {
        match self.file().metadata()?.len() {
            0 => Ok(Recording::default()),
            _ => Recording::read(self.file()),
        }
    }

    /// Fails where [`Locked::recording`] would.
    fn verify(&self) -> Result<(), Problem> {
        match self.file().metadata()?.len() {
            0 => Ok(()),
            _ => read_whole(self.file(), chunk::verify).map(drop),
        }
    }

    /// Puts a new file in its place, and returns that file's metadata.
    pub(crate) fn replace(self, bytes: &[u8]) -> io::Result<fs::Metadata> {
        // The lock makes one name enough, and what a killed writer left under it does not pile up.
        let mut name = std::ffi::OsString::from(".");
        name.extend([self.path.file_name().unwrap_or_default(), ".new".as_ref()]);
        let temporary = self.path.with_file_name(name);
        let _ = fs::remove_file(&temporary);
        let write = || {
            let mut file = File::create_new(&temporary)?;
            // Some file systems have no permissions to carry over.
            let _ = file.set_permissions(self.file().metadata()?.permissions());
            file.write_all(bytes)?;
            fs::rename(&temporary, &self.path)?;
            file.metadata()
        };
        write().inspect_err(|_| _ = fs::remove_file(&temporary))
    }
}
