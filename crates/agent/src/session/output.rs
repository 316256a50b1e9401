//! Writing: from a thread of our own while the JVM runs, and once more at its death.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};
use std::{mem, thread};

use access::trace::Phase;
use access::{CallTree, Filter};
use jvmti::{Error, Result};
use metadata::{Fact, Format, Metadata, Store};
use options::Product;
use platform::shared_directory::{DirectoryLock, StagedFile};
use recording::WarningKind;
use spool::{Presence, Spool};

use super::{Session, tell_user};
use crate::class_path;

pub struct Output {
    pub directory: Option<Directory>,
    pub recording: Option<recording::Writer>,
    /// The run that the output is for.
    pub run: Option<(Spool, Presence)>,
    pub is_introduced: bool,
    pub is_closed: bool,
}

/// The output directory, and what is needed to fill it.
pub struct Directory {
    pub store: Store,
    pub format: Format,
    pub omitted: Metadata,
    pub user_code: Filter,
    pub class_names: Filter,
    /// Predefined classes with their bytes, which a call tree does not hold.
    pub predefined: Metadata,
    /// A call tree in the directory is another JVM's if it is younger than this.
    pub last_write: SystemTime,
    /// Whether there is something to write even without news: at first, and after a failure.
    pub is_behind: bool,
}

impl Session {
    /// Starts the thread that writes. The JVM does not know it, so the program cannot see it.
    pub fn start(&'static self) -> Result<()> {
        self.enter(Phase::Start);
        self.enter(Phase::Live);
        thread::Builder::new()
            .name("reachtrace".into())
            .spawn(|| self.schedule.serve(|| self.write(false)))?;
        Ok(())
    }

    /// Writes for the last time.
    pub fn finish(&self) {
        self.enter(Phase::Dead);
        self.enter(Phase::Unload);
        let trace = self.trace.as_ref().and_then(|trace| trace.lock().take());
        let ignored = self
            .ignored
            .as_ref()
            .and_then(|ignored| ignored.lock().take());
        let ends = [
            trace.map(|trace| trace.finish()),
            ignored.map(|ignored| ignored.finish()),
        ];
        for error in ends.into_iter().flatten().filter_map(|end| end.err()) {
            self.report_failure(&error.into());
        }
        self.write(true);
    }

    fn write(&self, is_last: bool) {
        let output = &mut *self.output.lock();
        let (fresh, events) = {
            let mut findings = self.findings.lock();
            (
                mem::take(&mut findings.fresh),
                mem::take(&mut findings.events),
            )
        };
        // A daemon may outlive the run that started it.
        if output.is_closed
            || output
                .run
                .as_ref()
                .is_some_and(|(spool, _)| !spool.is_open())
        {
            output.is_closed = true;
            return;
        }
        output.is_closed = is_last;
        self.flush_streams();
        if let Some(recording) = &mut output.recording {
            if !mem::replace(&mut output.is_introduced, true) {
                recording.push(self.introduction());
            }
            events.into_iter().for_each(|event| recording.push(event));
            // Origins first: whoever finds a fact should find its origin.
            recording
                .flush()
                .unwrap_or_else(|error| self.report_failure(&Error::other(error)));
        }
        if let Some(directory) = &mut output.directory {
            let outcome = self.write_directory(directory, fresh);
            directory.is_behind = outcome.is_err();
            outcome.unwrap_or_else(|error| self.report_failure(&error));
        }
        if let Some(recording) = output.recording.as_mut().filter(|_| is_last) {
            mem::take(&mut self.findings.lock().events)
                .into_iter()
                .for_each(|event| recording.push(event));
            recording
                .finish()
                .unwrap_or_else(|error| self.report_failure(&Error::other(error)));
        }
    }

    fn flush_streams(&self) {
        let trace = self
            .trace
            .as_ref()
            .and_then(|trace| Some(trace.lock().as_mut()?.flush()));
        let ignored = self
            .ignored
            .as_ref()
            .and_then(|ignored| Some(ignored.lock().as_mut()?.flush()));
        for error in [trace, ignored]
            .into_iter()
            .flatten()
            .filter_map(|flushed| flushed.err())
        {
            self.report_failure(&error.into());
        }
    }

    fn introduction(&self) -> recording::Jvm {
        let entries: Vec<PathBuf> = self.jvm.class_path.iter().map(PathBuf::from).collect();
        let entries = class_path::behind_manifest(&entries);
        let class_path = entries
            .iter()
            .map(|entry| entry.display().to_string())
            .collect();
        recording::Jvm {
            class_path,
            ..self.jvm.clone()
        }
    }

    /// The recording may be what cannot be written, so stderr hears of it even under a run.
    fn report_failure(&self, error: &Error) {
        let text = format!("output could not be written: {error}");
        if self.is_under_run && self.findings.lock().is_first_warning(&text) {
            tell_user(&text);
        }
        self.warn(WarningKind::WriteFailed, &text, None);
        self.schedule.request();
    }

    fn write_directory(&self, directory: &mut Directory, mut fresh: Metadata) -> Result<()> {
        let written = match &self.paths {
            None if fresh.is_empty() && !directory.is_behind => return Ok(()),
            None => {
                fresh.subtract(&directory.omitted);
                directory.store.add(&fresh)
            }
            Some(paths) => {
                fresh.retain(|_, fact| matches!(fact, Fact::PredefinedClass { .. }));
                directory.predefined.merge(&fresh);
                let paths = &mut *paths.lock();
                if !mem::take(&mut paths.has_news) && !directory.is_behind {
                    return Ok(());
                }
                match self.options.product() {
                    Product::Partial => return directory.write_partial(&mut paths.tree),
                    Product::Origins => return directory.write_origins(&paths.tree),
                    _ if !self.is_under_run => directory.write_origins(&paths.tree)?,
                    _ => {}
                }
                let conditional = directory.conditional(&paths.tree);
                directory.store.revise(&conditional)
            }
        };
        for loss in written.map_err(Error::other)?.losses {
            self.warn(WarningKind::General, &loss.to_string(), None);
        }
        Ok(())
    }
}

impl Directory {
    fn conditional(&self, tree: &CallTree) -> Metadata {
        let mut metadata = tree.conditional(&self.user_code, &self.class_names);
        metadata.subtract(&self.omitted);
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
