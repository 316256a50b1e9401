//! The JVM's class path, and which zip files belong to it.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::{env, fs};

use foldhash::{HashMap, HashSet};
use jvmti::{Env, Jvmti, Object, Result};
use metadata::class_path::{Jar, url_to_path};
use parking_lot::RwLock;

use crate::java::{Field, STRING};
use crate::jdk::Jdk;

const MAX_KNOWN_FILES: usize = 10_000;

pub struct ClassPath {
    pub entries: Vec<PathBuf>,
    canonical: OnceLock<HashSet<PathBuf>>,
    known_files: RwLock<HashMap<String, bool>>,
}

/// The entries of a system property that lists paths.
pub fn paths_in(jvmti: Jvmti, property: &str) -> Result<Vec<PathBuf>> {
    let text = jvmti
        .system_property(property)?
        .filter(|text| !text.is_empty());
    Ok(text.map_or_else(Vec::new, |text| env::split_paths(&text).collect()))
}

impl ClassPath {
    pub fn of(jvmti: Jvmti) -> Result<ClassPath> {
        Ok(ClassPath {
            entries: paths_in(jvmti, "java.class.path")?,
            canonical: OnceLock::new(),
            known_files: RwLock::default(),
        })
    }

    /// Whether a `ZipFile` is one of the entries, by whatever path it was opened.
    pub fn has_zip_file(&self, env: Env<'_>, jdk: &Jdk, file: Object<'_>) -> Result<bool> {
        // `getName` would do, but a program can override it.
        static UNTIL_21: Field = Field::new("java/util/zip/ZipFile", "name", STRING);
        static LATER: Field = Field::new("java/util/zip/ZipFile", "filePath", STRING);
        let [likely, other] = if jdk.feature <= 21 {
            [&UNTIL_21, &LATER]
        } else {
            [&LATER, &UNTIL_21]
        };
        let path = likely
            .text(env, file)
            .or_else(|_| other.text(env, file))?
            .unwrap_or_default();
        if let Some(&known) = self.known_files.read().get(&path) {
            return Ok(known);
        }
        let canonical = self
            .canonical
            .get_or_init(|| self.entries.iter().flat_map(fs::canonicalize).collect());
        let belongs = fs::canonicalize(&path).is_ok_and(|path| canonical.contains(&path));
        let mut known = self.known_files.write();
        if known.len() < MAX_KNOWN_FILES {
            known.insert(path, belongs);
        }
        Ok(belongs)
    }
}

/// `entries` with what their manifests add, if they look like a stand-in for a long class path.
/// Surefire and IDEs write such a jar, and delete it before anyone else could read it.
pub fn behind_manifest(entries: &[PathBuf]) -> Vec<PathBuf> {
    const MAX_STAND_IN_BYTES: u64 = 256 << 10;
    let added = |jar: &PathBuf| {
        let is_small =
            fs::metadata(jar).is_ok_and(|file| file.is_file() && file.len() < MAX_STAND_IN_BYTES);
        let urls = (is_small && entries.len() <= 3)
            .then(|| Jar::open(jar).ok()?.manifest_attribute("Class-Path"));
        let urls = urls.flatten().unwrap_or_default();
        urls.split_whitespace()
            .filter_map(url_to_path)
            // A path through the jar's directory would be gone with it.
            .flat_map(|path| fs::canonicalize(jar.with_file_name("").join(path)))
            .collect::<Vec<_>>()
    };
    entries
        .iter()
        .flat_map(|entry| [entry.clone()].into_iter().chain(added(entry)))
        .collect()
}
