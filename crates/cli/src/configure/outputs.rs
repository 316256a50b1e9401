//! Where `generate` writes, and what it says about things that do not fit.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use metadata::json::Layout;
use metadata::{Fact, FileKind, Format, Loss, Metadata, Mode, Store};

use crate::terminal;

/// The parser for `--format`.
pub fn format_parser() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.map(Format::name)).try_map(|name| name.parse::<Format>())
}

/// Warns of what `format` could not hold. Build plugins do not drain our output, so a long list
/// is cut short.
pub fn report_losses(format: Format, losses: &[Loss]) {
    const LISTED: usize = 20;
    const WIDTH: usize = 300;
    for loss in losses.iter().take(LISTED) {
        terminal::warn(format_args!(
            "the {format} format cannot hold {:.WIDTH$}",
            loss.to_string()
        ));
    }
    if let more @ 1.. = losses.len().saturating_sub(LISTED) {
        terminal::warn(format_args!(
            "and {more} more; `reachtrace diff` lists every fact that is lost"
        ));
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Outputs")]
pub struct Outputs {
    /// Write the metadata files into this directory
    #[arg(long = "output-dir", short = 'o', value_name = "DIR")]
    pub directories: Vec<PathBuf>,
    /// The builder to write for [default: graalvm-25]
    #[arg(long, value_parser = format_parser(), overrides_with = "format")]
    format: Option<Format>,
    /// Write a legacy reflect-config.json; likewise --jni-output, --proxy-output,
    /// --resource-output, --serialization-output, --predefined-classes-output and --foreign-output
    #[arg(long, value_name = "FILE")]
    reflect_output: Vec<PathBuf>,
    #[arg(long, hide = true)]
    jni_output: Vec<PathBuf>,
    #[arg(long, hide = true)]
    proxy_output: Vec<PathBuf>,
    #[arg(long, hide = true)]
    resource_output: Vec<PathBuf>,
    #[arg(long, hide = true)]
    serialization_output: Vec<PathBuf>,
    #[arg(long, hide = true)]
    predefined_classes_output: Vec<PathBuf>,
    #[arg(long, hide = true)]
    foreign_output: Vec<PathBuf>,
}

impl Outputs {
    fn files(&self) -> impl Iterator<Item = (FileKind, &Path)> {
        by_kind([
            &self.reflect_output,
            &self.jni_output,
            &self.resource_output,
            &self.serialization_output,
            &self.proxy_output,
            &self.predefined_classes_output,
            &self.foreign_output,
        ])
    }

    fn has_legacy_files(&self) -> bool {
        self.files().any(|(kind, _)| kind != FileKind::Foreign)
    }

    pub fn is_empty(&self) -> bool {
        self.directories.is_empty() && self.files().next().is_none()
    }

    /// Whether all that is written is for the legacy builders.
    pub fn are_legacy(&self) -> bool {
        self.format == Some(Format::Legacy)
            || self.directories.is_empty() && self.has_legacy_files()
    }

    /// Writes all outputs. `inputs` are the directories that were read, and `is_trimmed` says
    /// whether facts were taken away since.
    pub fn write(&self, metadata: &Metadata, inputs: &[PathBuf], is_trimmed: bool) -> Result<()> {
        let format = self.format.unwrap_or_default();
        let open = |directory: &PathBuf| Store::open(directory, Mode::Replace, format);
        let stores = self
            .directories
            .iter()
            .map(open)
            .collect::<Result<Vec<_>, _>>()?;
        let mut losses = Vec::new();
        for mut store in stores {
            // Converting or trimming in place would be undone by the files that were read. They
            // stay all the same if they hold something that the new ones cannot.
            let supersedes_input = (is_trimmed || self.format.is_some())
                && inputs.iter().any(|input| is_same(input, store.directory()))
                && metadata.render(format, Layout::Compact).losses.is_empty();
            losses = match supersedes_input {
                true => store.replace(metadata)?.losses,
                false => store.overwrite(metadata)?.losses,
            };
        }
        if !self.foreign_output.is_empty() {
            losses.retain(|loss| !is_foreign(loss));
        }
        report_losses(format, &losses);

        for (kind, path) in self.files() {
            let class_data = (kind == FileKind::PredefinedClasses).then_some(metadata);
            metadata::write_file(path, &metadata.render_separately(kind), class_data)?;
        }
        if self.directories.is_empty() && self.has_legacy_files() {
            let mut losses = metadata.render(Format::Legacy, Layout::Compact).losses;
            losses.retain(|loss| !is_foreign(loss) || self.foreign_output.is_empty());
            report_losses(Format::Legacy, &losses);
        }
        Ok(())
    }
}

/// Pairs the paths given for each separate file, in the order of [`FileKind::ALL`], with its kind.
pub fn by_kind(paths: [&Vec<PathBuf>; 7]) -> impl Iterator<Item = (FileKind, &Path)> {
    let kinds = FileKind::ALL
        .into_iter()
        .filter(|&kind| kind != FileKind::Combined);
    kinds
        .zip(paths)
        .flat_map(|(kind, paths)| paths.iter().map(move |path| (kind, &**path)))
}

fn is_foreign(loss: &Loss) -> bool {
    matches!(loss, Loss::Fact(_, Fact::Foreign(_)))
}

fn is_same(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}
