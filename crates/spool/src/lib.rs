//! The directory in which `reachtrace run` and its agents meet.
//!
//! ```text
//! SPOOL/lock                  locked for as long as the run lasts
//! SPOOL/options               the agent's options, one a line
//! SPOOL/<jvm>/alive           locked for as long as that JVM lasts
//! SPOOL/<jvm>/*.json          its facts, rewritten as they change
//! SPOOL/<jvm>/recording.jfr   its origins, appended to
//! ```
//!
//! The run [opens](Spool::open) a [`Spool`] and names it to the agent, which [joins](Spool::join)
//! it and writes to its own [`Slot`]. Neither waits for the other. The kernel drops a lock when its
//! process ends, however it ends, so each side can always tell whether the other is still there.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use std::{io, process};

/// Starts the agent's options under a run. All that follows, commas included, is the spool's path.
pub const OPTION_PREFIX: &str = "spool=";

const LOCK: &str = "lock";
const OPTIONS: &str = "options";
const ALIVE: &str = "alive";

/// How a JVM's files stand to what it has seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// They hold every fact.
    Written,
    /// Facts are waiting for the next write.
    Waiting,
    /// The last write failed.
    Failed,
}

/// A sign of life, which lasts until it is dropped or its process ends.
#[derive(Debug)]
#[must_use]
pub struct Presence {
    locked: File,
}

impl Presence {
    /// Says how far the JVM has come. This needs no room on a disk that may be full.
    pub fn set_progress(&self, progress: Progress) -> io::Result<()> {
        self.locked.set_len(progress as u64)
    }

    /// The file gets its name only once it is locked, so that nobody finds it free too early.
    fn announce(path: &Path) -> io::Result<Presence> {
        let unannounced = path.with_extension("new");
        let file = File::create_new(&unannounced)?;
        file.lock()?;
        fs::rename(unannounced, path)?;
        Ok(Presence { locked: file })
    }

    /// Whether the process is still there, or `None` if there is no sign of one.
    fn lasts(path: &Path) -> Option<bool> {
        // A shared lock, so that two who ask at once do not take each other for the owner.
        let attempt = File::open(path).ok()?.try_lock_shared();
        Some(matches!(attempt, Err(TryLockError::WouldBlock)))
    }
}

/// The directory of one run.
#[derive(Clone, Debug)]
pub struct Spool(PathBuf);

impl Spool {
    /// The spool in `directory`.
    pub fn at(directory: impl Into<PathBuf>) -> Spool {
        Spool(directory.into())
    }

    /// Opens an empty directory to agents, which take `options` (`key` or `key=value`, each
    /// without a line break). The run lasts as long as the result.
    pub fn open(&self, options: &[String]) -> io::Result<Presence> {
        fs::write(self.0.join(OPTIONS), options.join("\n"))?;
        Presence::announce(&self.0.join(LOCK))
    }

    /// Whether the run still lasts. If not, an agent has nobody to write for.
    pub fn is_open(&self) -> bool {
        Presence::lasts(&self.0.join(LOCK)) == Some(true)
    }

    /// Tells the run that a JVM could not [join](Spool::join). This needs no room on the disk.
    pub fn note_lost_jvm(&self) -> io::Result<()> {
        File::options()
            .write(true)
            .open(self.0.join(LOCK))?
            .set_len(1)
    }

    /// Whether a JVM [could not join](Spool::note_lost_jvm).
    pub fn has_lost_jvm(&self) -> bool {
        fs::metadata(self.0.join(LOCK)).is_ok_and(|file| file.len() > 0)
    }

    /// Whether a run opened this spool and ended without removing it.
    pub fn is_abandoned(&self) -> bool {
        // Without a lock it is either being opened, or the rest of one that was being removed.
        let age = || fs::metadata(&self.0).ok()?.modified().ok()?.elapsed().ok();
        let is_old = || age().is_some_and(|age| age > Duration::from_secs(3600));
        Presence::lasts(&self.0.join(LOCK)).map_or_else(is_old, |lasts| !lasts)
    }

    /// The options that the run gives its agents.
    pub fn options(&self) -> io::Result<Vec<String>> {
        let text = fs::read_to_string(self.0.join(OPTIONS))?;
        Ok(text.lines().map(str::to_owned).collect())
    }

    /// Makes a slot for this JVM, which counts as alive for as long as the [`Presence`] lasts.
    pub fn join(&self) -> io::Result<(Slot, Presence)> {
        // Process ids alone repeat, in containers above all.
        let now = SystemTime::now().duration_since(UNIX_EPOCH);
        let name = format!("{}-{}", now.unwrap_or_default().as_nanos(), process::id());
        let slot = Slot(self.0.join(name));
        fs::create_dir(&slot.0)?;
        let presence = Presence::announce(&slot.0.join(ALIVE))?;
        Ok((slot, presence))
    }

    /// The slots of all JVMs that have joined, oldest first.
    pub fn slots(&self) -> io::Result<Vec<Slot>> {
        let mut slots = Vec::new();
        for entry in fs::read_dir(&self.0)? {
            let entry = entry?;
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                slots.push(Slot(entry.path()));
            }
        }
        slots.sort();
        Ok(slots)
    }
}

/// The part of a spool that one JVM writes to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot(PathBuf);

impl Slot {
    /// The directory for the JVM's metadata.
    pub fn metadata(&self) -> PathBuf {
        self.0.clone()
    }

    /// The JVM's recording.
    pub fn recording(&self) -> PathBuf {
        self.0.join("recording.jfr")
    }

    /// Whether the JVM has ended, so that the slot's files are final.
    pub fn has_ended(&self) -> bool {
        Presence::lasts(&self.0.join(ALIVE)) == Some(false)
    }

    /// What the JVM [said](Presence::set_progress) last.
    pub fn progress(&self) -> Progress {
        match fs::metadata(self.0.join(ALIVE)).map_or(0, |file| file.len()) {
            0 => Progress::Written,
            1 => Progress::Waiting,
            _ => Progress::Failed,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_side_sees_the_other_come_and_go() {
        let directory = tempfile::tempdir().unwrap();
        let spool = Spool::at(directory.path());
        assert!(!spool.is_open() && !spool.is_abandoned());

        let options = ["coverage".to_owned(), "caller-filter-file=a, b".to_owned()];
        let run = spool.open(&options).unwrap();
        assert!(spool.is_open() && !spool.is_abandoned());
        assert_eq!(spool.options().unwrap(), options);

        let (slot, jvm) = spool.join().unwrap();
        assert!(!slot.has_ended() && slot.progress() == Progress::Written);
        for progress in [Progress::Waiting, Progress::Written, Progress::Failed] {
            jvm.set_progress(progress).unwrap();
            assert_eq!(slot.progress(), progress);
        }
        drop(jvm);
        assert!(slot.has_ended() && slot.progress() == Progress::Failed);
        assert_eq!(spool.slots().unwrap(), [slot]);

        assert!(!spool.has_lost_jvm());
        spool.note_lost_jvm().unwrap();
        assert!(spool.has_lost_jvm() && spool.is_open());

        drop(run);
        assert!(!spool.is_open() && spool.is_abandoned());
    }
}
