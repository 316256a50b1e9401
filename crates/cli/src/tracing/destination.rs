//! Where a run's results go: the metadata directory and the recording.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use metadata::{Format, Loss, Metadata, Mode, Store};
use recording::{Earlier, Recording};

use super::harvest::Traced;

pub struct Destination {
    pub format: Format,
    /// What the directory held before the run.
    pub before: Metadata,
    /// What the format could not hold at the last write.
    pub losses: Vec<Loss>,
    store: Store,
    recording: Option<PathBuf>,
    /// The directories that did not exist before, innermost first.
    created: Vec<PathBuf>,
}

impl Destination {
    /// Fails now if a write would fail later, and changes no file.
    pub fn open(
        directory: &Path,
        format: Option<Format>,
        recording: Option<&Path>,
    ) -> Result<Destination> {
        recording.map(Recording::check).transpose()?;
        let format = match format {
            Some(format) => format,
            None => Format::of_directory(directory)?.unwrap_or_default(),
        };
        let missing = directory.ancestors().take_while(|path| !path.exists());
        let created = missing.map(Path::to_owned).collect();
        let store = Store::open(directory, Mode::Merge, format)?;
        Ok(Destination {
            format,
            before: store.content().clone(),
            losses: Vec::new(),
            store,
            recording: recording.map(Path::to_owned),
            created,
        })
    }

    /// Writes the whole run as it stands. What an earlier call added and it lacks is taken back.
    /// If one of the two places fails, the other is still written.
    pub fn write(&mut self, run: &Traced, earlier: Earlier) -> Result<()> {
        let written = match earlier {
            Earlier::Keep => self.store.revise(&run.facts),
            Earlier::Discard => self.store.replace(&run.facts),
        };
        let save = |path| run.recording.save_run(path, earlier);
        let saved = self.recording.as_ref().map_or(Ok(()), save);
        let written = written?;
        if written.changed || !written.losses.is_empty() {
            self.losses = written.losses;
        }
        Ok(saved?)
    }
}

impl Drop for Destination {
    /// A run that wrote nothing leaves nothing. Only an empty directory can be removed this way.
    fn drop(&mut self) {
        for directory in &self.created {
            _ = fs::remove_dir(directory);
        }
    }
}
