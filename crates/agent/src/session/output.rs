//! Writing: from a thread of our own while the JVM runs, and once more at its death.

use std::path::PathBuf;
use std::sync::Arc;
use std::{mem, thread};

use access::trace::Phase;
use jvmti::{Error, Result};
use metadata::Loss;
use recording::WarningKind;
use spool::{Presence, Progress, Spool};

use super::directory::Directory;
use super::{Session, tell_user};
use crate::class_path;

pub struct Output {
    pub directory: Option<Directory>,
    pub recording: Option<recording::Writer>,
    /// The run that the output is for.
    pub run: Option<(Spool, Arc<Presence>)>,
    pub is_introduced: bool,
    pub is_closed: bool,
}

impl Session {
    /// Starts the thread that writes. The JVM does not know it, so the program cannot see it.
    pub fn start(&'static self) -> Result<()> {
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
            // What daemon threads find while the JVM goes down is no loss to the program.
            findings.presence.take_if(|_| is_last);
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
            match directory.write(self, fresh) {
                Ok(losses) => {
                    let warn =
                        |loss: &Loss| self.warn(WarningKind::General, &loss.to_string(), None);
                    losses.iter().for_each(warn);
                }
                Err(error) => self.report_failure(&error),
            }
        }
        if let Some(recording) = output.recording.as_mut().filter(|_| is_last) {
            mem::take(&mut self.findings.lock().events)
                .into_iter()
                .for_each(|event| recording.push(event));
            recording
                .finish()
                .unwrap_or_else(|error| self.report_failure(&Error::other(error)));
        }
        if let Some((_, presence)) = &output.run {
            let is_behind = output.directory.as_ref().is_some_and(Directory::is_behind)
                || output
                    .recording
                    .as_ref()
                    .is_some_and(recording::Writer::has_news);
            let findings = self.findings.lock();
            let progress = match is_behind {
                true => Progress::Failed,
                false if is_last || findings.fresh.is_empty() => Progress::Written,
                false => Progress::Waiting,
            };
            // Without this sign the run still has the warning, unless the disk is full.
            let _ = presence.set_progress(progress);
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

    pub(super) fn real_class_path(&self) -> Vec<PathBuf> {
        let entries: Vec<PathBuf> = self.jvm.class_path.iter().map(PathBuf::from).collect();
        class_path::behind_manifest(&entries)
    }

    fn introduction(&self) -> recording::Jvm {
        let entries = self.real_class_path().into_iter();
        let class_path = entries.map(|entry| entry.display().to_string()).collect();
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
}
