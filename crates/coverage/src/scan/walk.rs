//! Visiting every class file of directories and jars, in parallel.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fs::{self, File};
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use metadata::class_path::{
    CLASS_FOLDERS, Container, Jar, LIBRARY_FOLDERS, MAX_NESTED_JAR_BYTES, Opened,
};
use rayon::prelude::*;

use super::Harvest;

/// The largest jar on the class path.
const MAX_JAR_BYTES: u64 = 2 << 30;
/// The largest class file.
pub const MAX_CLASS_BYTES: u64 = 16 << 20;
/// The most that is inflated from one jar, with the jars in it.
const MAX_INFLATED_BYTES: u64 = 4 << 30;
/// How deep jars may lie in jars. Spring Boot's lie at depth 1.
pub const MAX_NESTING: u32 = 3;

const VERSIONS: &str = "META-INF/versions/";

/// The weight of a directory in the progress, beside jars that weigh their size.
const DIRECTORY_WEIGHT: u64 = 1 << 20;

/// A class file that has been read.
pub(super) struct ClassEntry<'a> {
    /// Its jar or directory.
    pub location: &'a Arc<str>,
    /// The internal name that a loader would find it under.
    pub name: &'a str,
    pub bytes: &'a [u8],
}

type Visit<'a> = &'a (dyn Fn(&mut Harvest, ClassEntry) -> classfile::Result<()> + Sync);
type Outcome<T> = Result<T, Box<dyn Error>>;

/// The walk of one entry of the class path.
struct Walk<'a> {
    releases: &'a BTreeSet<u32>,
    visit: Visit<'a>,
    advance: &'a (dyn Fn(u64) + Sync),
    inflated: AtomicU64,
}

/// A directory, or a jar in memory. Each thread reads from a clone.
#[derive(Clone)]
enum Source<'a> {
    Directory(&'a Path),
    Jar(Jar<Cursor<&'a [u8]>>),
}

pub(super) fn all(
    class_path: &[PathBuf],
    releases: &BTreeSet<u32>,
    visit: Visit,
    progress: &(dyn Fn(f64) + Sync),
) -> Harvest {
    let weigh = |path: &PathBuf| match fs::metadata(path) {
        Ok(file) if file.is_file() => file.len(),
        _ => DIRECTORY_WEIGHT,
    };
    let weights: Vec<u64> = class_path.iter().map(weigh).collect();
    let (done, total) = (AtomicU64::new(0), weights.iter().sum::<u64>().max(1));
    let advance =
        |weight| progress((done.fetch_add(weight, Relaxed) + weight) as f64 / total as f64);
    let entries = class_path.par_iter().zip(weights).with_max_len(1);
    let harvests = entries.map(|(path, weight)| {
        let walk = Walk {
            releases,
            visit,
            advance: &advance,
            inflated: AtomicU64::new(0),
        };
        let mut harvest = walk.entry(path, weight).unwrap_or_else(Harvest::skipping);
        if walk.is_exhausted() {
            let (path, limit) = (path.display(), MAX_INFLATED_BYTES >> 30);
            harvest.skipped.push(format!(
                "{path}: it inflates to more than the limit of {limit} GiB"
            ));
        }
        harvest
    });
    harvests.reduce(Harvest::default, Harvest::merge)
}

impl Walk<'_> {
    fn is_exhausted(&self) -> bool {
        self.inflated.load(Relaxed) > MAX_INFLATED_BYTES
    }

    fn entry(&self, path: &Path, weight: u64) -> Outcome<Harvest> {
        if path.is_dir() {
            let mut names = Container::Directory(path.into()).files_below("")?;
            names.retain(|name| {
                !is_jar(name) || LIBRARY_FOLDERS.iter().any(|it| name.starts_with(it))
            });
            let files = self.choose(names, false);
            return Ok(self.files(Source::Directory(path), path, &files, weight, 0));
        }
        let mut bytes = Vec::new();
        read_file(path, MAX_JAR_BYTES, &mut bytes).map_err(|cause| at(path, cause))?;
        self.jar(path, &bytes, weight, 0)
    }

    fn jar(&self, path: &Path, bytes: &[u8], weight: u64, depth: u32) -> Outcome<Harvest> {
        let mut jar = Jar::new(path, Cursor::new(bytes))?;
        let flag = jar.manifest_attribute("Multi-Release");
        let is_multi_release = flag.is_some_and(|it| it.eq_ignore_ascii_case("true"));
        let files = self.choose(jar.names().collect(), is_multi_release);
        Ok(self.files(Source::Jar(jar), path, &files, weight, depth))
    }

    /// The class files that a JVM would load, then the jars.
    fn choose(&self, mut names: Vec<String>, is_multi_release: bool) -> Vec<String> {
        let jars: Vec<String> = names.extract_if(.., |name| is_jar(name)).collect();
        names.retain(|name| {
            class_of(name).is_some_and(|(_, version)| is_multi_release || version == 0)
        });
        if is_multi_release {
            let mut versions: BTreeMap<String, BTreeSet<u32>> = BTreeMap::new();
            for (class, version) in names
                .iter()
                .filter_map(|name| class_of(name))
                .filter(|it| it.1 > 0)
            {
                versions.entry(class.into()).or_default().insert(version);
            }
            let is_chosen = |(class, version): (&str, u32)| {
                let newest = |&release| versions.get(class)?.range(..=release).next_back().copied();
                self.releases
                    .iter()
                    .any(|release| newest(release).unwrap_or(0) == version)
            };
            names.retain(|name| class_of(name).is_some_and(is_chosen));
        }
        names.extend(jars);
        names
    }

    fn files(
        &self,
        source: Source,
        path: &Path,
        names: &[String],
        weight: u64,
        depth: u32,
    ) -> Harvest {
        let location: Arc<str> = path.to_string_lossy().into();
        // A nested jar counts as much as a typical one's classes.
        let units = |name: &String| if is_jar(name) { 300 } else { 1 };
        let all_units = names.iter().map(units).sum::<u64>();
        let start = || (Harvest::default(), source.clone(), Vec::new());
        let parts = names
            .par_iter()
            .fold(start, |(mut harvest, mut source, mut bytes), name| {
                let weight = weight * units(name) / all_units;
                if self.is_exhausted() {
                    return (harvest, source, bytes);
                }
                let outcome = match class_of(name) {
                    Some((class, _)) => self
                        .read(&mut source, name, MAX_CLASS_BYTES, &mut bytes)
                        .and_then(|()| {
                            (self.advance)(weight);
                            let entry = ClassEntry {
                                location: &location,
                                name: class,
                                bytes: &bytes,
                            };
                            (self.visit)(&mut harvest, entry)
                                .map_err(|cause| at(&source.locate(name), cause))
                        }),
                    None => self.nested(&mut source, name, weight, depth).map(|nested| {
                        harvest = std::mem::take(&mut harvest).merge(nested);
                    }),
                };
                harvest
                    .skipped
                    .extend(outcome.err().map(|problem| problem.to_string()));
                (harvest, source, bytes)
            });
        parts
            .map(|part| part.0)
            .reduce(Harvest::default, Harvest::merge)
    }

    fn nested(&self, source: &mut Source, name: &str, weight: u64, depth: u32) -> Outcome<Harvest> {
        let path = source.locate(name);
        if depth == MAX_NESTING {
            return Err(at(
                &path,
                format!("it is nested deeper than the limit of {MAX_NESTING} jars"),
            ));
        }
        let mut bytes = Vec::new();
        self.read(source, name, MAX_NESTED_JAR_BYTES, &mut bytes)?;
        self.jar(&path, &bytes, weight, depth + 1)
    }

    fn read(
        &self,
        source: &mut Source,
        name: &str,
        limit: u64,
        bytes: &mut Vec<u8>,
    ) -> Outcome<()> {
        bytes.clear();
        let read = match source {
            Source::Directory(root) => read_file(&root.join(name), limit, bytes),
            Source::Jar(jar) => {
                let entry = jar.open_file(name)?;
                entry.map_or(Err(std::io::ErrorKind::NotFound.into()), |it| {
                    read_within(it, limit, bytes)
                })
            }
        };
        self.inflated.fetch_add(bytes.len() as u64, Relaxed);
        read.map_err(|cause| at(&source.locate(name), cause))
    }
}

impl Source<'_> {
    fn locate(&self, name: &str) -> PathBuf {
        match self {
            Source::Directory(root) => root.join(name),
            Source::Jar(jar) => jar.locate(name),
        }
    }
}

fn read_file(path: &Path, limit: u64, bytes: &mut Vec<u8>) -> std::io::Result<()> {
    let metadata = fs::metadata(path)?;
    // Opening a pipe would wait for ever.
    if !metadata.is_file() {
        return Err(std::io::Error::other("it is not a regular file"));
    }
    bytes.reserve(if metadata.len() <= limit {
        metadata.len() as usize
    } else {
        0
    });
    read_within(Opened::file(File::open(path)?)?, limit, bytes)
}

fn read_within(file: Opened, limit: u64, bytes: &mut Vec<u8>) -> std::io::Result<()> {
    file.within(limit)?.read_to_end(bytes).map(drop)
}

fn at(path: &Path, problem: impl std::fmt::Display) -> Box<dyn Error> {
    format!("{}: {problem}", path.display()).into()
}

fn is_jar(name: &str) -> bool {
    name.ends_with(".jar")
}

/// The class that a file stands for, and the release that it is meant for, or 0 for all.
fn class_of(file: &str) -> Option<(&str, u32)> {
    let name = file.strip_suffix(".class")?;
    let name = CLASS_FOLDERS
        .iter()
        .find_map(|it| name.strip_prefix(it))
        .unwrap_or(name);
    let Some(versioned) = name.strip_prefix(VERSIONS) else {
        return Some((name, 0));
    };
    let (version, name) = versioned.split_once('/')?;
    Some((name, version.parse().ok()?))
}
