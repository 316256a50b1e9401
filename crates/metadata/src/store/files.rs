//! Bringing the files of a locked directory in line with a set.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use platform::shared_directory::{DirectoryLock, StagedFile};

use super::stamps::{Stamp, Stamps};
use super::{Written, is_written_by_runs};
use crate::format::class_data_name;
use crate::json::{Layout, Reader};
use crate::{CLASS_DATA_DIRECTORY, Error, Fact, FileKind, Format, Metadata, Result};

/// How the files that are there are treated. A file that the set does not call for is removed if
/// we wrote it, and otherwise stays.
#[derive(Clone, Copy, PartialEq)]
pub enum Intent {
    /// A file that already says the right thing stays as its author laid it out.
    Preserve,
    /// A file stays only if it already has the right bytes.
    Overwrite,
    /// Files are written even then, so that other stores see that the old run's are gone.
    Supersede,
    /// As `Overwrite`, but no file stays that the set does not call for.
    Clear,
}

pub struct Files<'a> {
    lock: &'a DirectoryLock,
    directory: &'a Path,
    format: Format,
}

impl<'a> Files<'a> {
    pub fn new(lock: &'a DirectoryLock, directory: &'a Path, format: Format) -> Self {
        Files {
            lock,
            directory,
            format,
        }
    }

    /// `ours` remembers the files that we wrote, which spares parsing them.
    pub fn write(&self, metadata: &Metadata, intent: Intent, ours: &mut Stamps) -> Result<Written> {
        self.lock.sweep(self.directory);
        let rendered = metadata.render(self.format, Layout::File);
        let stamps = Stamps::of(self.directory)?;
        // All is staged before anything changes, so that a full disk changes nothing.
        let (mut staged, mut obsolete) = (Vec::new(), Vec::new());
        for kind in FileKind::ALL {
            let path = self.path(kind);
            let is_ours = stamps[kind] == ours[kind];
            let as_written = || self.rewritten(kind);
            match (rendered.file(kind), stamps[kind]) {
                (None, None) => {}
                (None, Some(_)) => {
                    let may_be_stale =
                        intent == Intent::Overwrite || is_written_by_runs(kind, self.format);
                    let is_stale =
                        || may_be_stale && as_written().is_some_and(|text| holds(&path, &text));
                    if intent == Intent::Clear || is_ours || is_stale() {
                        obsolete.push(kind);
                    }
                }
                (Some(text), Some(_)) if intent != Intent::Supersede && holds(&path, text) => {}
                (Some(text), Some(_))
                    if intent == Intent::Preserve
                        && !is_ours
                        && as_written().as_deref() == Some(text) => {}
                (Some(text), _) => staged.push((kind, stage(&path, text.as_bytes())?)),
            }
        }
        let changed = self.add_class_data(metadata)? | !(staged.is_empty() && obsolete.is_empty());
        let listing = FileKind::PredefinedClasses;
        let relisted = obsolete.contains(&listing) || staged.iter().any(|file| file.0 == listing);
        for (kind, file) in staged {
            file.commit()
                .map_err(Error::io("write", &self.path(kind)))?;
            ours[kind] = Stamp::of(&self.path(kind))?;
        }
        for path in obsolete.into_iter().map(|kind| self.path(kind)) {
            fs::remove_file(&path).map_err(Error::io("remove", &path))?;
        }
        if relisted && intent != Intent::Preserve {
            self.remove_unlisted_class_data(metadata);
        }
        let losses = rendered.losses;
        Ok(Written { changed, losses })
    }

    /// Changes the stamp of one file, so that other stores read the directory again.
    pub fn touch(&self) {
        FileKind::ALL.into_iter().any(|kind| {
            let file = File::options().write(true).open(self.path(kind));
            file.and_then(|file| file.set_modified(SystemTime::now()))
                .is_ok()
        });
    }

    fn path(&self, kind: FileKind) -> PathBuf {
        self.directory.join(kind.file_name())
    }

    /// The file as we would write it if it were all we knew.
    fn rewritten(&self, kind: FileKind) -> Option<String> {
        let mut content = Metadata::new();
        let mut reader = Reader::new(File::open(self.path(kind)).ok()?);
        content.read_document(kind, &mut reader).ok()?;
        let files = content.render(self.format, Layout::File).files;
        files
            .into_iter()
            .find(|file| file.0 == kind)
            .map(|file| file.1)
    }

    fn add_class_data(&self, metadata: &Metadata) -> Result<bool> {
        let folder = self.directory.join(CLASS_DATA_DIRECTORY);
        let mut added = false;
        for hash in listed_classes(metadata) {
            let path = self.directory.join(class_data_name(hash));
            let Some(bytes) = metadata.class_data(hash).filter(|_| !path.exists()) else {
                continue;
            };
            if !added {
                fs::create_dir_all(&folder).map_err(Error::io("create", &folder))?;
                self.lock.sweep(&folder);
            }
            stage(&path, bytes)?
                .commit()
                .map_err(Error::io("write", &path))?;
            added = true;
        }
        Ok(added)
    }

    /// Unlisted data does no harm, so a failure to remove it is none of the write.
    fn remove_unlisted_class_data(&self, metadata: &Metadata) {
        let folder = self.directory.join(CLASS_DATA_DIRECTORY);
        let listed: HashSet<&str> = listed_classes(metadata).collect();
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let hash = name
                .to_str()
                .and_then(|name| name.strip_suffix(".classdata"));
            if hash.is_some_and(|hash| !listed.contains(hash)) {
                _ = fs::remove_file(entry.path());
            }
        }
        _ = fs::remove_dir(folder);
    }
}

fn listed_classes(metadata: &Metadata) -> impl Iterator<Item = &str> {
    metadata.others.keys().filter_map(|fact| match fact {
        Fact::PredefinedClass { hash, .. } => Some(&**hash),
        _ => None,
    })
}

/// Whether the file consists of `text`.
fn holds(path: &Path, text: &str) -> bool {
    let compare = || -> io::Result<bool> {
        let (file, mut rest) = (File::open(path)?, text.as_bytes());
        if file.metadata()?.len() != rest.len() as u64 {
            return Ok(false);
        }
        let mut file = BufReader::with_capacity(64 << 10, file);
        loop {
            let chunk = file.fill_buf()?;
            match (rest.strip_prefix(chunk), chunk.len()) {
                (Some(after), length @ 1..) => {
                    rest = after;
                    file.consume(length);
                }
                _ => return Ok(rest.is_empty()),
            }
        }
    };
    compare().unwrap_or(false)
}

/// Prepares the next content of a file. Its permissions stay, and so does a symbolic link to it.
fn stage(path: &Path, bytes: &[u8]) -> Result<StagedFile> {
    let attempt = || {
        let target = if path.is_symlink() {
            path.canonicalize()?
        } else {
            path.into()
        };
        let staged = StagedFile::new(&target)?;
        let mut file = staged.file();
        file.write_all(bytes)?;
        // Some file systems keep neither, which is no reason to withhold the content.
        _ = file.set_modified(SystemTime::now());
        _ = fs::metadata(&target).and_then(|old| file.set_permissions(old.permissions()));
        Ok(staged)
    };
    attempt().map_err(Error::io("write", path))
}

/// Replaces one file in one step, creating its directory if need be. For a
/// `predefined-classes-config.json`, pass the set whose class data is to lie beside it.
pub fn write_file(path: &Path, text: &str, class_data: Option<&Metadata>) -> Result<()> {
    // A pipe or a device such as /dev/stdout must be written to, not replaced.
    if fs::metadata(path).is_ok_and(|status| !status.is_file()) {
        return fs::write(path, text).map_err(Error::io("write", path));
    }
    let path = std::path::absolute(path).map_err(Error::io("write", path))?;
    let directory = path.parent().unwrap_or(&path);
    let lock = super::lock(directory)?;
    if let Some(metadata) = class_data {
        Files::new(&lock, directory, Format::Legacy).add_class_data(metadata)?;
    }
    stage(&path, text.as_bytes())?
        .commit()
        .map_err(Error::io("write", &path))
}
