//! Finding metadata in directories, jars and class paths.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::thread;

use super::parser::Parser;
use super::pool::Pool;
use crate::class_path::{self, CLASS_FOLDERS, Container, LIBRARY_FOLDERS, Opened};
use crate::format::class_data_name;
use crate::json::Reader;
use crate::{Error, Fact, FileKind, Format, Metadata, Result};

/// The largest metadata file that is read.
pub const MAX_FILE_BYTES: u64 = 1 << 30;
const MAX_CLASS_BYTES: u64 = 64 << 20;
/// Each thread holds its own copy of what its inputs share with the others.
const MAX_THREADS: usize = 4;
/// Where the builder looks in each entry of a class path.
const SHIPPED: &str = "META-INF/native-image/";

/// The metadata files in `directory` itself.
pub fn read_directory(directory: &Path) -> Result<Metadata> {
    Loader::new().directory(directory).map(Loader::finish)
}

/// What [`Loader::path`] finds.
pub fn read_path(path: &Path) -> Result<Metadata> {
    Loader::new().path(path).map(Loader::finish)
}

/// What the builder would find on a class path, [expanded](class_path::expand) as the JVM does.
/// Entries that are missing or no archives are passed over, as the JVM passes over them.
pub fn read_class_path(entries: &[PathBuf]) -> Result<Metadata> {
    let mut loader = Loader::new();
    for entry in class_path::expand(entries) {
        if let Ok(mut container) = Container::open(&entry) {
            for root in [""].into_iter().chain(CLASS_FOLDERS) {
                let shipped = format!("{root}{SHIPPED}");
                loader.read_below(&mut container, &shipped, ClassData::Skip)?;
            }
            loader.read_libraries(&mut container)?;
        }
    }
    Ok(loader.finish())
}

#[derive(Clone, Copy, PartialEq)]
enum ClassData {
    Require,
    Skip,
}

/// Reads any number of inputs into one set, which is cheaper than merging a set for each.
#[derive(Default)]
pub struct Loader {
    metadata: Metadata,
    pool: Pool,
    formats: BTreeSet<Format>,
}

impl Loader {
    /// A loader that has read nothing.
    pub fn new() -> Loader {
        Loader::default()
    }

    /// The generation of each file read so far. If there are none, no file
    /// was found.
    pub fn formats(&self) -> &BTreeSet<Format> {
        &self.formats
    }

    /// All that was read.
    pub fn finish(mut self) -> Metadata {
        self.pool.drain_into(&mut self.metadata);
        self.metadata
    }

    /// Reads the metadata files in `directory` itself.
    pub fn directory(mut self, directory: &Path) -> Result<Loader> {
        directory.read_dir().map_err(Error::io("read", directory))?;
        let mut container = Container::Directory(directory.into());
        for kind in FileKind::ALL {
            self.read_member(&mut container, "", kind, ClassData::Require)?;
        }
        Ok(self)
    }

    /// Reads one file of a known kind, whatever its name.
    pub fn file(mut self, kind: FileKind, path: &Path) -> Result<Loader> {
        let opened = File::open(path).and_then(Opened::file);
        let mut container = Container::Directory(path.parent().unwrap_or(path).into());
        let opened = opened.map_err(Error::io("read", path))?;
        self.parse(kind, opened, path)?;
        if kind == FileKind::PredefinedClasses {
            self.read_class_data(&mut container, "", path)?;
        }
        Ok(self)
    }

    /// Reads the files in a directory itself, those at any depth in a jar, or one file that has
    /// its usual name. Any other file that ends in `.json` is taken for a combined one.
    pub fn path(mut self, path: &Path) -> Result<Loader> {
        if let Some(kind) = kind_of_file(path) {
            return self.file(kind, path);
        }
        match Container::open(path)? {
            Container::Directory(_) => return self.directory(path),
            mut jar => self.read_below(&mut jar, "", ClassData::Require)?,
        }
        Ok(self)
    }

    /// As [`Loader::path`] for each path, on several cores. Of several faults the first is named.
    pub fn paths(self, paths: &[PathBuf]) -> Result<Loader> {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let mut shares = paths.chunks(paths.len().div_ceil(cores.min(MAX_THREADS)).max(1));
        let read = |loader: Loader, share: &[PathBuf]| {
            share
                .iter()
                .try_fold(loader, |loader, path| loader.path(path))
        };
        thread::scope(|scope| {
            let first = shares.next().unwrap_or_default();
            let helpers: Vec<_> = shares
                .map(|share| scope.spawn(move || read(Loader::new(), share)))
                .collect();
            let mut loader = read(self, first)?;
            for helper in helpers {
                let other = helper
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
                loader.metadata.merge(&other.metadata);
                loader.pool.absorb(other.pool);
                loader.formats.extend(other.formats);
            }
            Ok(loader)
        })
    }

    /// As [`Loader::path`], but at any depth in a directory too, and with what the jars in it
    /// ship. It is for comparison only: the bytes of predefined classes are left unread.
    pub fn tree(mut self, path: &Path) -> Result<Loader> {
        if let Some(kind) = kind_of_file(path) {
            return self.file(kind, path);
        }
        let mut container = Container::open(path)?;
        self.read_below(&mut container, "", ClassData::Skip)?;
        self.read_libraries(&mut container)?;
        for jar in class_path::jars_in(path) {
            if let Ok(mut jar) = Container::open(&jar) {
                self.read_below(&mut jar, SHIPPED, ClassData::Skip)?;
            }
        }
        Ok(self)
    }

    /// As [`Loader::tree`] for each path.
    pub fn trees(self, paths: &[PathBuf]) -> Result<Loader> {
        let mut paths = paths.iter();
        paths.try_fold(self, |loader, path| loader.tree(path))
    }

    /// Reads what the libraries in a Spring Boot or web archive ship.
    fn read_libraries(&mut self, container: &mut Container) -> Result<()> {
        for folder in LIBRARY_FOLDERS {
            for name in container.files_below(folder)? {
                if let Some(mut library) = container.open_library(&name) {
                    self.read_below(&mut library, SHIPPED, ClassData::Skip)?;
                }
            }
        }
        Ok(())
    }

    fn read_below(&mut self, container: &mut Container, root: &str, data: ClassData) -> Result<()> {
        for name in container.files_below(root)? {
            let (folder, file) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
            if let Some(kind) = FileKind::from_file_name(file) {
                self.read_member(container, folder, kind, data)?;
            }
        }
        Ok(())
    }

    fn read_member(
        &mut self,
        container: &mut Container,
        folder: &str,
        kind: FileKind,
        data: ClassData,
    ) -> Result<()> {
        let name = format!("{folder}{}", kind.file_name());
        let path = container.locate(&name);
        let Some(opened) = container.open_file(&name)? else {
            return Ok(());
        };
        self.parse(kind, opened, &path)?;
        if kind == FileKind::PredefinedClasses && data == ClassData::Require {
            self.read_class_data(container, folder, &path)?;
        }
        Ok(())
    }

    fn parse(&mut self, kind: FileKind, opened: Opened, path: &Path) -> Result<()> {
        let text = opened
            .within(MAX_FILE_BYTES)
            .map_err(Error::io("read", path))?;
        let mut reader = Reader::new(text);
        let mut parser = Parser::new(kind, &mut reader, &mut self.metadata, Some(&mut self.pool));
        let parsed = parser.document().and_then(|()| parser.reader.finish());
        parsed.map_err(|error| Error::new(path, error))?;
        let format = match kind {
            FileKind::Combined => parser.generation(),
            _ => Format::Legacy,
        };
        self.formats.insert(format);
        Ok(())
    }

    /// Reads the bytes of each class that lacks them, which is each that `listing` has just added.
    fn read_class_data(
        &mut self,
        container: &mut Container,
        folder: &str,
        listing: &Path,
    ) -> Result<()> {
        let Metadata {
            others, class_data, ..
        } = &mut self.metadata;
        for fact in others.keys() {
            let Fact::PredefinedClass { hash, .. } = fact else {
                continue;
            };
            if class_data.contains_key(hash) {
                continue;
            }
            let name = format!("{folder}{}", class_data_name(hash));
            let path = container.locate(&name);
            let Some(opened) = container.open_file(&name)? else {
                let problem = format!("it lists a class whose file {} is missing", path.display());
                return Err(Error::new(listing, problem));
            };
            let mut bytes = Vec::new();
            opened
                .within(MAX_CLASS_BYTES)
                .and_then(|mut content| content.read_to_end(&mut bytes))
                .map_err(Error::io("read", &path))?;
            class_data.insert(hash.clone(), bytes.into());
        }
        Ok(())
    }
}

fn kind_of_file(path: &Path) -> Option<FileKind> {
    let name = path.file_name()?.to_str()?;
    let kind =
        FileKind::from_file_name(name).or(name.ends_with(".json").then_some(FileKind::Combined));
    kind.filter(|_| !path.is_dir())
}

pub(crate) fn generation(directory: &Path) -> Result<Option<Format>> {
    let exists = |kind: FileKind| {
        let path = directory.join(kind.file_name());
        match path.try_exists() {
            Err(error) if error.kind() == io::ErrorKind::NotADirectory => Ok(false),
            other => other.map_err(Error::io("read", &path)),
        }
    };
    for kind in FileKind::ALL {
        match kind {
            _ if !exists(kind)? => {}
            FileKind::Combined => {
                let loader = Loader::new().file(kind, &directory.join(kind.file_name()))?;
                return Ok(loader.formats.first().copied());
            }
            // No legacy writer makes this file, so it says nothing about the builder.
            FileKind::Foreign => {}
            _ => return Ok(Some(Format::Legacy)),
        }
    }
    Ok(None)
}
