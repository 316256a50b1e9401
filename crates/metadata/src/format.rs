//! The generations of the format, and their files.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

/// The image builder for which files are written, oldest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Format {
    /// The six files that GraalVM and Mandrel for JDK 17 to 22 read.
    Legacy,
    /// `reachability-metadata.json` with `jni`, `serialization` and `bundles` sections.
    Graalvm23,
    /// The same, with a `serializable` flag in place of the `serialization` section.
    Graalvm24,
    /// `reachability-metadata.json` by schema 1.2.0.
    #[default]
    Graalvm25,
}

impl Format {
    /// Every format, newest first.
    pub const ALL: [Format; 4] = [
        Format::Graalvm25,
        Format::Graalvm24,
        Format::Graalvm23,
        Format::Legacy,
    ];

    /// Its name in options.
    pub fn name(self) -> &'static str {
        match self {
            Format::Legacy => "legacy",
            Format::Graalvm23 => "graalvm-23",
            Format::Graalvm24 => "graalvm-24",
            Format::Graalvm25 => "graalvm-25",
        }
    }

    /// The generation of the files in `directory`; `None` if it has none or does not exist.
    pub fn of_directory(directory: &Path) -> crate::Result<Option<Format>> {
        crate::read::generation(directory)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Format, String> {
        let found = Format::ALL.into_iter().find(|format| format.name() == name);
        found.ok_or_else(|| {
            let known = Format::ALL.map(Format::name).join(", ");
            format!("unknown format `{name}`; use one of {known}")
        })
    }
}

/// One of the files that a metadata directory can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum FileKind {
    Combined,
    Reflect,
    Jni,
    Resource,
    Serialization,
    Proxy,
    PredefinedClasses,
    Foreign,
}

impl FileKind {
    /// Every kind.
    pub const ALL: [FileKind; 8] = [
        FileKind::Combined,
        FileKind::Reflect,
        FileKind::Jni,
        FileKind::Resource,
        FileKind::Serialization,
        FileKind::Proxy,
        FileKind::PredefinedClasses,
        FileKind::Foreign,
    ];

    /// The name under which the builder looks for it.
    pub fn file_name(self) -> &'static str {
        match self {
            FileKind::Combined => "reachability-metadata.json",
            FileKind::Reflect => "reflect-config.json",
            FileKind::Jni => "jni-config.json",
            FileKind::Resource => "resource-config.json",
            FileKind::Serialization => "serialization-config.json",
            FileKind::Proxy => "proxy-config.json",
            FileKind::PredefinedClasses => "predefined-classes-config.json",
            FileKind::Foreign => "foreign-config.json",
        }
    }

    /// Its short name, as in `--reflect-input` and in the nodes of a call tree.
    pub fn key(self) -> &'static str {
        let stem = self.file_name().trim_end_matches(".json");
        stem.trim_end_matches("-config")
    }

    /// The kind with this [file name](FileKind::file_name).
    pub fn from_file_name(name: &str) -> Option<FileKind> {
        Self::ALL.into_iter().find(|kind| kind.file_name() == name)
    }

    /// The kind with this [key](FileKind::key).
    pub fn from_key(key: &str) -> Option<FileKind> {
        Self::ALL.into_iter().find(|kind| kind.key() == key)
    }
}

/// The directory, beside `predefined-classes-config.json`, that holds the classes' bytes.
pub const CLASS_DATA_DIRECTORY: &str = "agent-extracted-predefined-classes";

/// The path of a predefined class's bytes, from its metadata directory.
pub fn class_data_name(hash: &str) -> String {
    format!("{CLASS_DATA_DIRECTORY}/{hash}.classdata")
}
