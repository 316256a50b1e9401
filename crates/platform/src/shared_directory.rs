//! A directory that several processes write to, with nothing left in it when they die.
//!
//! Linux can lock the directory itself, and write a file before giving it a name. Elsewhere the
//! locks are on files in the user's temporary directory, and staged files have a name from the
//! start, so that a killed writer may leave one for [`DirectoryLock::sweep`].

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const STAGED_PREFIX: &str = ".reachtrace-staged-";

/// The sole right to write to a directory, until it is dropped or its process ends.
pub struct DirectoryLock {
    file: File,
    directory: PathBuf,
}

impl DirectoryLock {
    /// Waits for the lock, but no longer than `patience`: its holder may have been suspended.
    pub fn acquire(directory: &Path, patience: Duration) -> io::Result<DirectoryLock> {
        let file = system::lock_file(directory)?;
        let start = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => break,
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) if start.elapsed() > patience => {
                    let problem = "another process does not release its lock";
                    return Err(io::Error::new(ErrorKind::TimedOut, problem));
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(2)),
            }
        }
        let directory = directory.into();
        Ok(DirectoryLock { file, directory })
    }

    /// Joins the processes that are using the directory now. They share one number, which is the
    /// `token` of the first of them; only its low 62 bits count.
    pub fn join(&self, token: u64) -> io::Result<Membership> {
        let (file, token) = system::join(&self.directory, token & Membership::TOKEN_BITS)?;
        Ok(Membership { file, token })
    }

    /// Removes what killed writers have staged in `folder`, which this lock must guard.
    pub fn sweep(&self, folder: &Path) {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            if entry
                .file_name()
                .to_string_lossy()
                .starts_with(STAGED_PREFIX)
            {
                // What cannot be removed now is no reason to lose the write that is due.
                _ = fs::remove_file(entry.path());
            }
        }
    }
}

impl Drop for DirectoryLock {
    fn drop(&mut self) {
        // Closing is not enough while a forked child still has a copy of the descriptor.
        _ = self.file.unlock();
    }
}

/// A place among the users of a directory, until it is dropped or its process ends.
pub struct Membership {
    file: File,
    token: u64,
}

impl Membership {
    const TOKEN_BITS: u64 = (1 << 62) - 1;

    /// Whether the group's first member joined with this token.
    pub fn began_with(&self, token: u64) -> bool {
        self.token == token & Self::TOKEN_BITS
    }

    /// Whether the group has another member now. The caller must hold the directory's lock.
    pub fn has_company(&self) -> bool {
        system::has_company(&self.file)
    }
}

/// The next content of a file, unseen until it is committed. Dropping it leaves no trace.
pub struct StagedFile {
    file: File,
    target: PathBuf,
    temporary: PathBuf,
    is_named: bool,
}

impl StagedFile {
    /// Starts an empty file that is to become `target`. The caller must hold the lock.
    pub fn new(target: &Path) -> io::Result<StagedFile> {
        let mut name = OsString::from(STAGED_PREFIX);
        name.push(target.file_name().unwrap_or_default());
        let temporary = target.with_file_name(name);
        let nameless = system::nameless_file(target.parent().unwrap_or(target));
        Ok(StagedFile {
            is_named: nameless.is_none(),
            file: nameless.map_or_else(|| File::create(&temporary), Ok)?,
            target: target.into(),
            temporary,
        })
    }

    /// The file to write to.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// Puts it in the target's place in one step.
    pub fn commit(mut self) -> io::Result<()> {
        if !self.is_named {
            match system::link(&self.file, &self.target) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                outcome => return outcome,
            }
            // A link cannot replace a file, so it needs a name of its own for an instant.
            _ = fs::remove_file(&self.temporary);
            system::link(&self.file, &self.temporary)?;
            self.is_named = true;
        }
        fs::rename(&self.temporary, &self.target)?;
        self.is_named = false;
        Ok(())
    }
}

impl Drop for StagedFile {
    fn drop(&mut self) {
        if self.is_named {
            _ = fs::remove_file(&self.temporary);
        }
    }
}

#[cfg(target_os = "linux")]
mod system {
    use std::ffi::CString;
    use std::fs::File;
    use std::io;
    use std::ops::Range;
    use std::os::fd::AsRawFd;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::OpenOptionsExt;
    use std::path::Path;

    const DESCRIPTORS: &str = "/proc/self/fd";

    pub fn lock_file(directory: &Path) -> io::Result<File> {
        File::open(directory)
    }

    /// Members hold a read lock on the byte whose offset is the token. Such locks do not interact
    /// with `flock`, and the kernel tells a newcomer where they are.
    pub fn join(directory: &Path, token: u64) -> io::Result<(File, u64)> {
        let file = File::open(directory)?;
        // On a file system without these locks, each process is a group of its own.
        let token = token_of_others(&file).unwrap_or(token);
        control(&file, libc::F_OFD_SETLK, libc::F_RDLCK, token..token + 1);
        Ok((file, token))
    }

    pub fn has_company(file: &File) -> bool {
        token_of_others(file).is_some()
    }

    fn token_of_others(file: &File) -> Option<u64> {
        // An empty range stands for all bytes.
        let held = control(file, libc::F_OFD_GETLK, libc::F_WRLCK, 0..0)?;
        (i32::from(held.l_type) != libc::F_UNLCK).then_some(held.l_start as u64)
    }

    fn control(file: &File, command: i32, kind: i32, bytes: Range<u64>) -> Option<libc::flock> {
        // SAFETY: the structure is plain numbers, for which zero is valid.
        let mut lock: libc::flock = unsafe { std::mem::zeroed() };
        lock.l_type = kind as _;
        lock.l_start = bytes.start as _;
        lock.l_len = (bytes.end - bytes.start) as _;
        // SAFETY: the descriptor is open, and both commands that we use take a `flock`.
        let status = unsafe { libc::fcntl(file.as_raw_fd(), command, &raw mut lock) };
        (status == 0).then_some(lock)
    }

    pub fn nameless_file(directory: &Path) -> Option<File> {
        let mut options = File::options();
        let file = options
            .write(true)
            .custom_flags(libc::O_TMPFILE)
            .open(directory);
        file.ok().filter(|_| Path::new(DESCRIPTORS).exists())
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        let source = CString::new(format!("{DESCRIPTORS}/{}", file.as_raw_fd()))?;
        let name = CString::new(name.as_os_str().as_bytes())?;
        let (here, follow) = (libc::AT_FDCWD, libc::AT_SYMLINK_FOLLOW);
        // SAFETY: both paths end in a zero byte and outlive the call.
        match unsafe { libc::linkat(here, source.as_ptr(), here, name.as_ptr(), follow) } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use std::fs::File;
    use std::hash::{DefaultHasher, Hash, Hasher};
    use std::io::{self, Read, Seek, Write};
    use std::path::Path;

    fn companion(directory: &Path, purpose: &str) -> io::Result<File> {
        let mut hasher = DefaultHasher::new();
        directory.canonicalize()?.hash(&mut hasher);
        let name = format!("reachtrace-{:016x}.{purpose}", hasher.finish());
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        options.open(std::env::temp_dir().join(name))
    }

    pub fn lock_file(directory: &Path) -> io::Result<File> {
        companion(directory, "lock")
    }

    /// Members hold a shared lock on a file that contains the token.
    pub fn join(directory: &Path, token: u64) -> io::Result<(File, u64)> {
        let mut file = companion(directory, "members")?;
        if file.try_lock().is_ok() {
            file.write_all(&token.to_le_bytes())?;
            file.rewind()?;
            file.unlock()?;
        }
        file.lock_shared()?;
        let mut bytes = [0; 8];
        file.read_exact(&mut bytes)?;
        Ok((file, u64::from_le_bytes(bytes)))
    }

    pub fn has_company(file: &File) -> bool {
        let is_alone = file.unlock().is_ok() && file.try_lock().is_ok() && file.unlock().is_ok();
        file.lock_shared().is_err() || !is_alone
    }

    pub fn nameless_file(_directory: &Path) -> Option<File> {
        None
    }

    pub fn link(_file: &File, _name: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
