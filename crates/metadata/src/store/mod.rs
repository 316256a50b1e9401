//! A metadata directory that any number of processes may write to.

mod files;
mod stamps;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use platform::shared_directory::{DirectoryLock, Membership, StagedFile};

use crate::{Error, FileKind, Format, Loader, Loss, Metadata, Result};
use files::{Files, Intent};
use stamps::Stamps;

pub use files::write_file;

/// How long to wait for another process's write.
const PATIENCE: Duration = Duration::from_secs(60);

/// What becomes of the metadata that a directory holds when a [`Store`] is opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// It stays, and new facts join it.
    Merge,
    /// What a finished run left gives way at the first write. Stores that are open at the same
    /// time unite their facts, and files that no run would write are left alone.
    Replace,
}

/// The outcome of a write.
#[derive(Debug, Default)]
pub struct Written {
    /// Whether any file changed.
    pub changed: bool,
    /// What the format could not hold. It may be empty if there was nothing new to write.
    pub losses: Vec<Loss>,
}

/// Writes sets to a directory so that nothing is ever lost.
///
/// Each write holds a lock that dies with its process, and replaces each file in one step. One
/// that fails leaves the files whole, and the next makes up for it. The directory is parsed again
/// only when another process has changed it.
pub struct Store {
    directory: PathBuf,
    mode: Mode,
    format: Format,
    /// The overlapping stores, who know the state of the files when the first of them came.
    group: Membership,
    is_first: bool,
    /// All that was added through this store.
    own: Metadata,
    /// What `revise` has brought into the directory, and no other writer relies on.
    revocable: Metadata,
    /// `own`, and what the files held when they had the stamps `seen`.
    content: Metadata,
    seen: Option<Stamps>,
    /// The stamps of the files that are known to be as we would write them.
    ours: Stamps,
    /// The files may lack some of `content`.
    is_behind: bool,
}

impl Store {
    /// Checks that `directory` can be written and, for a merge, read. It is created if it is
    /// missing, but no file changes.
    pub fn open(directory: &Path, mode: Mode, format: Format) -> Result<Store> {
        let directory = std::path::absolute(directory).map_err(Error::io("use", directory))?;
        let lock = lock(&directory)?;
        StagedFile::new(&directory.join(FileKind::Combined.file_name()))
            .map_err(Error::io("write to", &directory))?;
        let stamps = Stamps::of(&directory)?;
        let token = match mode {
            Mode::Merge => 0,
            Mode::Replace => stamps.digest(),
        };
        let group = lock.join(token).map_err(Error::io("lock", &directory))?;
        let is_first = !group.has_company();
        drop(lock);
        let mut store = Store {
            directory,
            mode,
            format,
            group,
            is_first,
            own: Metadata::new(),
            revocable: Metadata::new(),
            content: Metadata::new(),
            seen: None,
            ours: Stamps::default(),
            is_behind: true,
        };
        if mode == Mode::Merge {
            store.catch_up(stamps)?;
        }
        Ok(store)
    }

    /// The directory, as an absolute path.
    pub fn directory(&self) -> &Path {
        &self.directory
    }

    /// Whether no other store had the directory open when this one came.
    pub fn is_first(&self) -> bool {
        self.is_first
    }

    /// What the directory held at the last write through this store or, for a merge, at opening.
    pub fn content(&self) -> &Metadata {
        &self.content
    }

    /// Unites `metadata` with the directory. It may be the whole set again, or only its news.
    pub fn add(&mut self, metadata: &Metadata) -> Result<Written> {
        let has_news = self.own.merge(metadata);
        self.is_behind |= self.content.merge(metadata);
        let lock = lock(&self.directory)?;
        let intent = self.prepare()?;
        self.conclude(&lock, intent, has_news)
    }

    /// As [`Store::add`], for a writer whose whole set may also shrink. What an earlier call
    /// added and `metadata` lacks is taken back, unless another writer may rely on it.
    pub fn revise(&mut self, metadata: &Metadata) -> Result<Written> {
        let lock = lock(&self.directory)?;
        let intent = self.prepare()?;
        let mut revoked = self.revocable.clone();
        revoked.retain(|condition, fact| !metadata.contains(condition, fact));
        if !revoked.is_empty() {
            for set in [&mut self.revocable, &mut self.own, &mut self.content] {
                set.retain(|condition, fact| !revoked.contains(condition, fact));
            }
            self.is_behind = true;
        }
        let news = metadata
            .iter()
            .filter(|(when, fact)| !self.content.contains(when, fact));
        self.revocable
            .extend(news.map(|(when, fact)| (when.clone(), fact)));
        let has_news = self.own.merge(metadata);
        self.is_behind |= self.content.merge(metadata);
        self.conclude(&lock, intent, has_news)
    }

    /// Makes `metadata` all that the directory holds: every other metadata file is removed.
    pub fn replace(&mut self, metadata: &Metadata) -> Result<Written> {
        let lock = lock(&self.directory)?;
        (self.own, self.content) = (metadata.clone(), metadata.clone());
        self.write(&lock, Intent::Clear)
    }

    /// Writes the files for `metadata` once, without reading what is there. Of the other files,
    /// it removes only those that an earlier write in this format has left.
    pub fn overwrite(self, metadata: &Metadata) -> Result<Written> {
        let lock = lock(&self.directory)?;
        let files = Files::new(&lock, &self.directory, self.format);
        files.write(metadata, Intent::Overwrite, &mut Stamps::default())
    }

    /// Brings `content` up to date, and says how the files are to be treated.
    fn prepare(&mut self) -> Result<Intent> {
        let stamps = Stamps::of(&self.directory)?;
        if self.mode == Mode::Replace && self.group.began_with(stamps.digest()) {
            self.content = self.own.clone();
            self.is_behind = true;
            return Ok(Intent::Supersede);
        }
        if self.seen != Some(stamps) {
            self.catch_up(stamps)?;
        }
        Ok(Intent::Preserve)
    }

    fn catch_up(&mut self, stamps: Stamps) -> Result<()> {
        let mut loader = Loader::new();
        for kind in FileKind::ALL {
            if stamps[kind].is_some()
                && (self.mode == Mode::Merge || is_written_by_runs(kind, self.format))
            {
                loader = loader.file(kind, &self.directory.join(kind.file_name()))?;
            }
        }
        let is_in_our_format = loader.formats().iter().eq([&self.format]);
        self.content = loader.finish();
        self.is_behind = self.content.merge(&self.own) || !is_in_our_format;
        self.seen = Some(stamps);
        self.revocable = Metadata::new();
        Ok(())
    }

    fn conclude(
        &mut self,
        lock: &DirectoryLock,
        intent: Intent,
        has_news: bool,
    ) -> Result<Written> {
        let written = match self.is_behind {
            true => self.write(lock, intent)?,
            false => Written::default(),
        };
        // We now rely on facts that another store may think are its own to take back.
        if has_news && !written.changed && self.group.has_company() {
            Files::new(lock, &self.directory, self.format).touch();
            self.seen = Some(Stamps::of(&self.directory)?);
        }
        Ok(written)
    }

    fn write(&mut self, lock: &DirectoryLock, intent: Intent) -> Result<Written> {
        self.is_behind = true;
        let files = Files::new(lock, &self.directory, self.format);
        let written = files.write(&self.content, intent, &mut self.ours)?;
        self.seen = Some(Stamps::of(&self.directory)?);
        self.is_behind = false;
        Ok(written)
    }
}

fn lock(directory: &Path) -> Result<DirectoryLock> {
    if directory.is_file() {
        return Err(Error::new(directory, "this is a file, not a directory"));
    }
    fs::create_dir_all(directory).map_err(Error::io("create", directory))?;
    DirectoryLock::acquire(directory, PATIENCE).map_err(Error::io("lock", directory))
}

fn is_written_by_runs(kind: FileKind, format: Format) -> bool {
    match kind {
        FileKind::Combined => format != Format::Legacy,
        FileKind::Serialization | FileKind::PredefinedClasses => true,
        FileKind::Foreign => false,
        _ => format == Format::Legacy,
    }
}
