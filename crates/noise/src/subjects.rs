//! Whether a fact is about something that only tests and tools have.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use metadata::{Fact, Glob, Part};

use crate::entries::{Entries, Entry};
use crate::presets;
use crate::stack::Role;

/// The rule by which a fact is noise.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Noise {
    /// Its subject exists only in this place for test code.
    TestCode(PathBuf),
    /// Its subject is part of this tool.
    Tool(&'static str),
    /// This tool generated its subject.
    Generated(&'static str),
    /// This library generated its subject, under a name that no other run will use.
    RandomName(&'static str),
    /// It is a failed lookup of a resource under the path of a file.
    MachinePath,
    /// It matches this `--exclude-resource`.
    Excluded(Glob),
}

impl fmt::Display for Noise {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TestCode(path) => write!(f, "it exists only in {}", path.display()),
            Self::Tool(tool) => write!(f, "it belongs to {tool}"),
            Self::Generated(tool) => write!(f, "{tool} generated it"),
            Self::RandomName(library) => write!(f, "{library} names it anew in every run"),
            Self::MachinePath => f.write_str("it is a path of this machine, not a resource"),
            Self::Excluded(glob) => write!(f, "it matches --exclude-resource {glob}"),
        }
    }
}

/// The glob among `excluded` that matches the resource or bundle that `fact` is about.
pub fn excluded(fact: &Fact, excluded: &[Glob]) -> Option<Noise> {
    let subject = match fact {
        Fact::Resource { glob, .. } => glob.clone(),
        Fact::Bundle(bundle) => Glob::literal(&(bundle.name.replace('.', "/") + ".properties"))?,
        _ => return None,
    };
    let glob = excluded.iter().find(|glob| glob.includes(&subject))?;
    Some(Noise::Excluded(glob.clone()))
}

/// Whether the JDK looks the subject of `fact` up only once. If a tool came first, nothing shows
/// whether the program needs it too.
pub fn is_cached_by_jdk(fact: &Fact) -> bool {
    let names = match fact {
        Fact::Bundle(bundle) => vec![&*bundle.name],
        _ => fact.classes(),
    };
    let mut cached = presets::of(&[presets::Kind::Cached]);
    cached.any(|preset| names.iter().any(|name| name.starts_with(preset.pattern)))
}

/// What is known of directories and jars, shared by the JVMs of a run.
#[derive(Clone, Default)]
pub struct Listings(Arc<Mutex<Entries>>);

impl Listings {
    /// The judge for a JVM with these entries on its class path and module path. It reads nothing
    /// until it is asked.
    pub fn subjects(&self, class_path: &[PathBuf], working_directory: &Path) -> Subjects {
        let absolute = |entry| working_directory.join(entry);
        Subjects {
            listings: self.clone(),
            class_path: class_path.iter().map(absolute).collect(),
            entries: OnceLock::new(),
        }
    }
}

/// Judges the subjects of one JVM's facts.
pub struct Subjects {
    listings: Listings,
    class_path: Vec<PathBuf>,
    entries: OnceLock<Arc<[Arc<Entry>]>>,
}

impl Subjects {
    /// The rule by which `fact` is noise, if there is one. `failed` says whether its lookup did.
    pub fn judge(&self, fact: &Fact, failed: bool) -> Option<Noise> {
        match fact {
            Fact::Resource { glob, .. } => {
                let name = glob.literal_name()?;
                if failed && is_machine_path(&name) {
                    return Some(Noise::MachinePath);
                }
                match name.strip_suffix(".class") {
                    Some(class) => self.class(&class.replace('/', "."), failed),
                    None => self.only_for_tests(&[&name]),
                }
            }
            Fact::Bundle(bundle) => {
                let stem = bundle.name.replace('.', "/");
                self.only_for_tests(&[&format!("{stem}.properties"), &format!("{stem}.class")])
            }
            Fact::PredefinedClass { name, .. } => {
                self.class(&name.as_ref()?.replace('/', "."), false)
            }
            _ => generated_member(fact)
                .or_else(|| fact.classes().iter().find_map(|c| self.class(c, failed))),
        }
    }

    fn entries(&self) -> &[Arc<Entry>] {
        self.entries.get_or_init(|| {
            let mut known = self
                .listings
                .0
                .lock()
                .unwrap_or_else(PoisonError::into_inner);
            known.of(&self.class_path)
        })
    }

    fn class(&self, class: &str, failed: bool) -> Option<Noise> {
        if let Some(tool) = presets::generator(class) {
            return Some(Noise::Generated(tool));
        }
        let file = |class: &str| class.replace('.', "/") + ".class";
        let own = file(class);
        if let Some(library) = presets::random_namer(class)
            && !self.entries().iter().any(|entry| entry.contains(&own))
        {
            return Some(Noise::RandomName(library));
        }
        if let Role::Tool(tool) = Role::of(class) {
            let mut homes = self
                .entries()
                .iter()
                .filter(|e| e.contains(&own))
                .peekable();
            // Runners bring classes in loaders of their own, which the class path does not show.
            let exists = !failed || homes.peek().is_some();
            return (exists && homes.all(|e| e.is_for_tests())).then_some(Noise::Tool(tool));
        }
        // Frameworks generate and look for classes named after one that they were given.
        let outer = class.split('$').next().unwrap_or(class);
        let suffixes = ["BeanInfo", "Customizer"];
        let original = suffixes.iter().find_map(|end| outer.strip_suffix(end));
        let files = [own, file(outer), file(original.unwrap_or(outer))];
        let files = files.each_ref().map(String::as_str);
        // No jar need be opened for a class that is in no place for tests.
        let mut for_tests = self.entries().iter().filter(|entry| entry.holds_tests);
        for_tests.find(|entry| files.iter().any(|file| entry.contains(file)))?;
        self.only_for_tests(&files)
    }

    /// The rule for a subject that has one of these names, if they all exist for tests only.
    fn only_for_tests(&self, names: &[&str]) -> Option<Noise> {
        let has_any = |entry: &&Arc<Entry>| names.iter().any(|name| entry.contains(name));
        let mut homes = self.entries().iter().filter(has_any);
        let first = homes.next().filter(|entry| entry.is_for_tests())?;
        homes.all(|entry| entry.is_for_tests()).then(|| {
            let test_code = || Noise::TestCode(first.path.clone());
            first.tool().map_or_else(test_code, Noise::Tool)
        })
    }
}

fn generated_member(fact: &Fact) -> Option<Noise> {
    let (Fact::Reflection(_, part) | Fact::Jni(_, part)) = fact else {
        return None;
    };
    let name = match part {
        Part::Field(name) => name,
        Part::Method(method) => &method.name,
        _ => return None,
    };
    presets::generator(name).map(Noise::Generated)
}

/// Libraries try a location as a resource and as a file. `Class.getResource` takes the leading
/// slash away, so a relative name counts too, but `lib/x.so` or `etc/x.conf` may well be meant as
/// a resource: it takes two levels that exist, or the directory for temporary files.
fn is_machine_path(name: &str) -> bool {
    let name = name.strip_prefix("file:").unwrap_or(name);
    let relative = Path::new(name.trim_start_matches('/'));
    let path = Path::new("/").join(relative);
    let two_levels = path.ancestors().find(|ancestor| {
        let names = ancestor
            .components()
            .filter(|part| matches!(part, std::path::Component::Normal(_)));
        names.count() == 2
    });
    let is_temporary = || {
        let inside = path.strip_prefix(std::env::temp_dir());
        inside.is_ok_and(|inside| name.starts_with('/') || inside.components().count() > 1)
    };
    two_levels.is_some_and(Path::exists) || is_temporary()
}
