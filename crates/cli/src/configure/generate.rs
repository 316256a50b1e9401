//! `generate` and `process-trace`: metadata and traces in, metadata out.

use std::fs::File;
use std::path::{Path, PathBuf};

use access::{Filter, Settings};
use anyhow::{Context, Result};
use metadata::class_path::Container;
use metadata::{FileKind, Loader, Metadata};

use super::outputs::{Outputs, by_kind};
use super::usage;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    filters: Filters,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Inputs")]
struct Inputs {
    /// Read the metadata files in this directory, or at any depth in this jar
    #[arg(long, value_name = "PATH")]
    input_dir: Vec<PathBuf>,
    /// Replay a file that the agent wrote with trace-output
    #[arg(long, value_name = "FILE")]
    trace_input: Vec<PathBuf>,
    /// Read a legacy reflect-config.json; likewise --jni-input, --proxy-input, --resource-input,
    /// --serialization-input, --predefined-classes-input and --foreign-input
    #[arg(long, value_name = "FILE")]
    reflect_input: Vec<PathBuf>,
    #[arg(long, hide = true)]
    jni_input: Vec<PathBuf>,
    #[arg(long, hide = true)]
    proxy_input: Vec<PathBuf>,
    #[arg(long, hide = true)]
    resource_input: Vec<PathBuf>,
    #[arg(long, hide = true)]
    serialization_input: Vec<PathBuf>,
    #[arg(long, hide = true)]
    predefined_classes_input: Vec<PathBuf>,
    #[arg(long, hide = true)]
    foreign_input: Vec<PathBuf>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Changes")]
struct Changes {
    /// Leave out what this directory or jar already ships, at any depth
    #[arg(long, value_name = "PATH")]
    omit: Vec<PathBuf>,
    /// Leave out what the metadata files in this directory provide
    #[arg(long, value_name = "DIR")]
    omit_from_input_dir: Vec<PathBuf>,
    /// Register all declared members of the types in this package and its subpackages
    #[arg(long, value_name = "PACKAGE", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    widen: Vec<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Filters for traces")]
struct Filters {
    /// Add rules for the classes whose accesses count
    #[arg(long, value_name = "FILE")]
    caller_filter_file: Vec<PathBuf>,
    /// Add rules for the classes that facts may be about
    #[arg(long, value_name = "FILE")]
    access_filter_file: Vec<PathBuf>,
    /// Keep the accesses that the JDK makes for itself
    #[arg(long, overrides_with = "no_builtin_caller_filter")]
    no_builtin_caller_filter: bool,
    /// Keep the accesses of the launcher and of generated classes
    #[arg(long, overrides_with = "no_builtin_heuristic_filter")]
    no_builtin_heuristic_filter: bool,
    /// Both of the above
    #[arg(long, overrides_with = "no_filter")]
    no_filter: bool,
}

impl Args {
    pub fn run(mut self, traces: Vec<PathBuf>) -> Result<()> {
        let Args {
            inputs,
            outputs,
            changes,
            filters,
        } = &mut self;
        inputs.trace_input.extend(traces);
        if inputs.is_empty() {
            return Err(usage(
                "there is no input; name one with --input-dir or --trace-input",
            ));
        }
        refuse_locked([
            &inputs.input_dir,
            &changes.omit_from_input_dir,
            &outputs.directories,
        ])?;
        let settings = filters.settings(outputs.are_legacy()).map_err(usage)?;
        let mut metadata = inputs.read(&settings)?;
        let is_trimmed = changes.apply(&mut metadata)?;
        if outputs.is_empty() {
            terminal::warn("there is no output, so the inputs were only checked");
        }
        outputs.write(&metadata, &inputs.input_dir, is_trimmed)?;
        // The process is about to end, and freeing a large set piece by piece would only delay it.
        std::mem::forget(metadata);
        Ok(())
    }
}

impl Inputs {
    fn files(&self) -> impl Iterator<Item = (FileKind, &Path)> {
        by_kind([
            &self.reflect_input,
            &self.jni_input,
            &self.resource_input,
            &self.serialization_input,
            &self.proxy_input,
            &self.predefined_classes_input,
            &self.foreign_input,
        ])
    }

    fn is_empty(&self) -> bool {
        self.input_dir.is_empty() && self.trace_input.is_empty() && self.files().next().is_none()
    }

    fn read(&self, settings: &Settings) -> Result<Metadata> {
        let mut loader = Loader::new().paths(&self.input_dir)?;
        self.input_dir.iter().for_each(|path| warn_if_nested(path));
        for (kind, path) in self.files() {
            loader = loader.file(kind, path)?;
        }
        let mut metadata = loader.finish();
        for path in &self.trace_input {
            metadata.merge(&replay(path, settings)?);
        }
        Ok(metadata)
    }
}

/// An input directory is not searched at depth, which is easy to overlook.
fn warn_if_nested(path: &Path) {
    let has_own = |kind: &FileKind| path.join(kind.file_name()).exists();
    if !path.is_dir() || FileKind::ALL.iter().any(has_own) {
        return;
    }
    let below = Container::Directory(path.into())
        .files_below("")
        .unwrap_or_default();
    let is_metadata = |name: &&String| {
        name.rsplit('/')
            .next()
            .and_then(FileKind::from_file_name)
            .is_some()
    };
    if let Some(name) = below.iter().find(is_metadata) {
        terminal::warn(format_args!(
            "{} holds no metadata file itself, and those below it, such as {name}, are not read",
            path.display()
        ));
    }
}

fn replay(path: &Path, settings: &Settings) -> Result<Metadata> {
    let name = path.display();
    let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
    let replay = access::trace::replay(file, settings).with_context(|| name.to_string())?;
    if replay.is_cut_off {
        terminal::warn(format_args!(
            "{name} is cut off; its whole records were used"
        ));
    }
    for warning in replay.warnings {
        terminal::warn(format_args!("{name}: {warning}"));
    }
    Ok(replay.metadata)
}

impl Changes {
    /// Says whether there was anything to omit.
    fn apply(&self, metadata: &mut Metadata) -> Result<bool> {
        let mut shipped = Loader::new().trees(&self.omit)?.finish();
        for directory in &self.omit_from_input_dir {
            shipped.merge(&metadata::read_path(directory)?);
        }
        warn_of_idle_widening(metadata, &self.widen);
        for package in &self.widen {
            metadata.widen(package);
        }
        if !shipped.is_empty() {
            metadata.subtract(&shipped);
        }
        Ok(!shipped.is_empty())
    }
}

/// A misspelt package would otherwise look like one that needs nothing.
pub fn warn_of_idle_widening(metadata: &Metadata, packages: &[String]) {
    for package in packages {
        let is_inside = |class: &&str| metadata::in_package(class, package);
        let mut facts = metadata.iter();
        if !facts.any(|(_, fact)| fact.classes().iter().any(is_inside)) {
            terminal::warn(format_args!("--widen {package} matches no type"));
        }
    }
}

impl Filters {
    fn settings(&self, legacy: bool) -> Result<Settings> {
        let callers = match self.no_filter || self.no_builtin_caller_filter {
            true => Filter::everything(),
            false => Filter::builtin_caller(),
        };
        Ok(Settings {
            caller_filter: callers.with_files(&self.caller_filter_file)?,
            access_filter: Filter::builtin_access().with_files(&self.access_filter_file)?,
            heuristics: !(self.no_filter || self.no_builtin_heuristic_filter),
            legacy,
            ..Settings::default()
        })
    }
}

/// GraalVM's agent marks the directory that it is going to write to, and has written nothing yet.
fn refuse_locked(directories: [&Vec<PathBuf>; 3]) -> Result<()> {
    let mut locks = directories
        .into_iter()
        .flatten()
        .map(|directory| directory.join(".lock"));
    match locks.find(|lock| lock.exists()) {
        Some(lock) => Err(usage(format_args!(
            "{} shows that GraalVM's agent is at work there; if it is not, delete that file",
            lock.display()
        ))),
        None => Ok(()),
    }
}
