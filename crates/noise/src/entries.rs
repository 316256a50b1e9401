//! The directories and jars of class paths, each opened once and only when it is needed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use metadata::Glob;
use metadata::class_path::{self, Container, Jar};

use crate::presets::{self, Kind};
use crate::stack::Role;

/// One directory or jar.
pub(crate) struct Entry {
    pub path: PathBuf,
    /// Whether a build puts test code there.
    pub holds_tests: bool,
    /// `None` if it cannot be read.
    content: OnceLock<Option<Content>>,
}

/// A jar's names are kept in place of the jar, so that no file stays open.
enum Content {
    Directory(Container),
    Jar {
        sorted_names: Vec<String>,
        tool: Option<&'static str>,
    },
}

impl Entry {
    fn new(path: &Path) -> Self {
        let text = path.to_string_lossy().replace('\\', "/");
        let mut patterns = presets::of(&[Kind::Tests]);
        Self {
            // A path from a manifest leads through its jar's directory, which Surefire deletes.
            path: path.canonicalize().unwrap_or_else(|_| path.into()),
            holds_tests: patterns.any(|preset| Glob::new(preset.pattern).matches(&text)),
            content: OnceLock::new(),
        }
    }

    fn content(&self) -> Option<&Content> {
        let open = || match Container::open(&self.path).ok()? {
            Container::Jar(jar) => Some(list(&jar)),
            directory => Some(Content::Directory(directory)),
        };
        self.content.get_or_init(open).as_ref()
    }

    /// Whether it has a file or directory of this name.
    pub fn contains(&self, name: &str) -> bool {
        match self.content() {
            Some(Content::Directory(directory)) => directory.contains(name),
            Some(Content::Jar { sorted_names, .. }) => {
                let first_from = |start: &str| {
                    sorted_names.get(sorted_names.partition_point(|known| **known < *start))
                };
                let folder = format!("{name}/");
                first_from(name).is_some_and(|known| known == name)
                    || first_from(&folder).is_some_and(|known| known.starts_with(&folder))
            }
            None => false,
        }
    }

    /// The tool whose jar this is.
    pub fn tool(&self) -> Option<&'static str> {
        match self.content()? {
            Content::Jar { tool, .. } => *tool,
            Content::Directory(_) => None,
        }
    }

    pub fn is_for_tests(&self) -> bool {
        self.holds_tests || self.tool().is_some()
    }
}

fn list(jar: &Jar) -> Content {
    let mut sorted_names: Vec<_> = jar.names().collect();
    sorted_names.sort_unstable();
    let tool = tool_of(&sorted_names);
    Content::Jar { sorted_names, tool }
}

/// A jar is a tool's if it has classes of one and none of a program. Its name proves nothing.
fn tool_of(names: &[String]) -> Option<&'static str> {
    let classes = (names.iter())
        .filter(|name| !name.starts_with("META-INF/") && *name != "module-info.class")
        .filter_map(|name| name.strip_suffix(".class"));
    let mut found = None;
    for class in classes {
        match Role::of(&class.replace('/', ".")) {
            Role::Tool(tool) => found = found.or(Some(tool)),
            Role::Helper | Role::Shared => {}
            Role::HelperOf(_) | Role::Program => return None,
        }
    }
    found
}

/// Whether this entry of a class path is a test directory or a tool's jar.
pub fn is_for_tests(entry: &Path) -> bool {
    Entry::new(entry).is_for_tests()
}

/// The class paths seen so far. The JVMs of a build mostly share theirs.
#[derive(Default)]
pub(crate) struct Entries {
    by_path: HashMap<PathBuf, Arc<Entry>>,
    by_class_path: HashMap<Vec<PathBuf>, Arc<[Arc<Entry>]>>,
}

impl Entries {
    pub fn of(&mut self, class_path: &[PathBuf]) -> Arc<[Arc<Entry>]> {
        let entry = |path: PathBuf| {
            let known = self.by_path.entry(path);
            known
                .or_insert_with_key(|path| Entry::new(path).into())
                .clone()
        };
        let expand = || {
            class_path::expand(class_path)
                .into_iter()
                .map(entry)
                .collect()
        };
        let known = self.by_class_path.entry(class_path.to_vec());
        known.or_insert_with(expand).clone()
    }
}
