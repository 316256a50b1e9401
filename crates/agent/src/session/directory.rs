//! The output directory: metadata, a call tree or origins, as the options ask.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::mem;
use std::path::Path;
use std::time::{Duration, SystemTime};

use access::{Action, CallTree, Filter};
use jvmti::{Error, Result};
use metadata::{Fact, Format, Loss, Metadata, Mode, Store};
use noise::{Listings, Subjects};
use options::{Options, Product};
use parking_lot::Mutex;
use platform::shared_directory::{DirectoryLock, StagedFile};

use super::{Paths, Session};
use crate::class_path::ClassPath;

pub struct Directory {
    store: Store,
    format: Format,
    omitted: Metadata,
    subjects: Option<Subjects>,
    user_code: Filter,
    class_names: Filter,
    /// Predefined classes with their bytes, which a call tree does not hold.
    predefined: Metadata,
    /// A call tree in the directory is another JVM's if it is younger than this.
    last_write: SystemTime,
    /// Whether there is something to write even without news: at first, and after a failure.
    is_behind: bool,
}

impl Directory {
    pub fn open(
        options: &Options,
        class_path: &ClassPath,
        path: &Path,
        mode: Mode,
    ) -> Result<Directory> {
        let mut user_code = Filter::default()
            .with_files(&options.user_code_filter_files)
            .map_err(Error::other)?;
        for package in &options.user_packages {
            let pattern = if package.ends_with('*') {
                package.clone()
            } else {
                format!("{package}.**")
            };
            user_code
                .add(Action::Include, &pattern)
                .map_err(Error::other)?;
        }
        let class_names =
            Filter::class_names(&options.class_name_filter_files).map_err(Error::other)?;
        let mut omitted = Metadata::new();
        for source in &options.omit {
            omitted.merge(&metadata::read_path(source).map_err(Error::other)?);
        }
        if options.omit_from_class_path {
            omitted.merge(&metadata::read_class_path(&class_path.entries).map_err(Error::other)?);
        }
        let earlier_tree = path.join(CallTree::PARTIAL_FILE);
        if options.product() == Product::Partial && mode == Mode::Merge && earlier_tree.exists() {
            let checked = CallTree::new().read_partial(File::open(&earlier_tree)?);
            checked.map_err(|error| format!("{}: {error}", earlier_tree.display()))?;
        }
        let format = options.format.unwrap_or_default();
        let store = Store::open(path, mode, format).map_err(Error::other)?;
        let replaces_tree = mode == Mode::Replace && store.is_first();
        Ok(Directory {
            store,
            format,
            omitted,
            user_code,
            class_names,
            predefined: Metadata::new(),
            last_write: if replaces_tree {
                SystemTime::now()
            } else {
                SystemTime::UNIX_EPOCH
            },
            is_behind: true,
            subjects: None,
        })
    }

    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    /// Brings the directory up to date, and returns what its format cannot hold.
    pub fn write(&mut self, session: &Session, fresh: Metadata) -> Result<Vec<Loss>> {
        let written = match &session.paths {
            None => self.write_plain(session, fresh),
            Some(paths) => self.write_tree(session, fresh, paths),
        };
        self.is_behind = written.is_err();
        written
    }

    fn write_plain(&mut self, session: &Session, mut fresh: Metadata) -> Result<Vec<Loss>> {
        if fresh.is_empty() && !self.is_behind {
            return Ok(Vec::new());
        }
        self.leave_out_unwanted(session, &mut fresh);
        Ok(self.store.add(&fresh).map_err(Error::other)?.losses)
    }

    fn write_tree(
        &mut self,
        session: &Session,
        mut fresh: Metadata,
        paths: &Mutex<Paths>,
    ) -> Result<Vec<Loss>> {
        fresh.retain(|_, fact| matches!(fact, Fact::PredefinedClass { .. }));
        self.predefined.merge(&fresh);
        let mut paths = paths.lock();
        if !mem::take(&mut paths.has_news) && !self.is_behind {
            return Ok(Vec::new());
        }
        let product = session.options.product();
        if product == Product::Partial {
            self.write_partial(&mut paths.tree)?;
        } else if !session.is_under_run {
            self.write_origins(&paths.tree)?;
        }
        if product != Product::Conditional {
            return Ok(Vec::new());
        }
        let mut conditional = self.conditional(&paths.tree);
        drop(paths);
        self.leave_out_unwanted(session, &mut conditional);
        Ok(self
            .store
            .revise(&conditional)
            .map_err(Error::other)?
            .losses)
    }

    /// A run leaves out the subjects of tests itself, where that costs the JVM nothing.
    fn leave_out_unwanted(&mut self, session: &Session, metadata: &mut Metadata) {
        metadata.subtract(&self.omitted);
        if session.options.drop_test_facts && !session.is_under_run {
            let start = Path::new(&session.jvm.working_directory);
            let subjects = self.subjects.get_or_insert_with(|| {
                Listings::default().subjects(&session.real_class_path(), start)
            });
            metadata.retain(|_, fact| {
                let failed = session.findings.lock().has_failed(fact);
                subjects.judge(fact, failed).is_none()
            });
        }
    }

    fn conditional(&self, tree: &CallTree) -> Metadata {
        let mut metadata = tree.conditional(&self.user_code, &self.class_names);
        for fact in tree.facts() {
            if let Fact::PredefinedClass { hash, .. } = fact
                && let Some(bytes) = self.predefined.class_data(hash)
            {
                metadata.insert_class_data(hash.clone(), bytes);
            }
        }
        metadata
    }

    fn write_origins(&self, tree: &CallTree) -> Result<()> {
        self.replace_file(&self.lock()?, CallTree::ORIGINS_FILE, |out| {
            tree.write_origins(out)
        })
        .map(drop)
    }

    fn write_partial(&mut self, tree: &mut CallTree) -> Result<()> {
        if !self.predefined.is_empty() {
            self.store.add(&self.predefined).map_err(Error::other)?;
        }
        let lock = self.lock()?;
        let file = self.store.directory().join(CallTree::PARTIAL_FILE);
        if fs::metadata(&file)
            .and_then(|file| file.modified())
            .is_ok_and(|time| time > self.last_write)
        {
            tree.read_partial(File::open(&file)?)
                .map_err(|error| format!("{}: {error}", file.display()))?;
        }
        self.last_write = self.replace_file(&lock, CallTree::PARTIAL_FILE, |out| {
            tree.write_partial(out, self.format)
        })?;
        Ok(())
    }

    fn lock(&self) -> Result<DirectoryLock> {
        Ok(DirectoryLock::acquire(
            self.store.directory(),
            Duration::from_secs(30),
        )?)
    }

    /// Returns the file's time, which is set from the precise clock so that it orders writes.
    fn replace_file(
        &self,
        _: &DirectoryLock,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<SystemTime> {
        let staged = StagedFile::new(&self.store.directory().join(name))?;
        let mut out = BufWriter::new(staged.file());
        write(&mut out)?;
        let now = SystemTime::now();
        out.into_inner()
            .map_err(io::Error::from)?
            .set_modified(now)?;
        staged.commit()?;
        Ok(now)
    }
}
