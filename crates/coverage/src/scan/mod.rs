//! Finding the sites on a class path, and holding them against a recording.

mod class_path;
mod constants;
mod models;
mod report;
mod walk;

use std::collections::hash_map::Entry;
use std::path::PathBuf;
use std::sync::Arc;

use classfile::ClassFile;
use foldhash::HashMap;
use recording::Recording;

pub use class_path::traced_class_path;
pub use models::Model;
pub use report::{Finding, Reach, Report, Totals, Unloaded};
pub use walk::{MAX_CLASS_BYTES, MAX_NESTING};

use crate::ClassSites;
use models::UsedMembers;

/// What to scan, and what to hold it against.
#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    /// What ran.
    pub recording: &'a Recording,
    /// The jars and directories.
    pub class_path: &'a [PathBuf],
    /// Tells, by its name, whether a class belongs in the report.
    pub is_wanted: &'a (dyn Fn(&str) -> bool + Sync),
    /// Is told, from any thread, the share of the work that is done, from 0 to 1.
    pub progress: &'a (dyn Fn(f64) + Sync),
}

/// A class with sites, and the offsets in each method of the calls that the builder resolves.
struct Scanned {
    location: Arc<str>,
    class: ClassSites,
    folded: HashMap<usize, Vec<u16>>,
}

/// What a part of the class path holds, in order.
#[derive(Default)]
struct Harvest {
    classes_read: usize,
    classes: Vec<Scanned>,
    /// The internal names of classes and their superclasses, unless that is `Object`.
    superclasses: Vec<(Box<str>, Box<str>)>,
    models: Vec<Model>,
    skipped: Vec<String>,
}

impl Scanner<'_> {
    /// Reads the class path on all cores. What cannot be read is named in the report.
    pub fn run(self) -> Report {
        let used = UsedMembers::of(self.recording);
        let visit = |harvest: &mut Harvest, file: walk::ClassEntry| {
            let class = ClassFile::parse(file.bytes)?;
            let name = class.name().to_str();
            // No loader finds a class that lies under another name.
            if name != file.name {
                return Ok(());
            }
            if let Some(parent) = class.super_name().filter(|&it| it != "java/lang/Object") {
                harvest
                    .superclasses
                    .push(((*name).into(), parent.to_str().into()));
            }
            let name = name.replace('/', ".");
            if (self.is_wanted)(&name) {
                harvest.classes.extend(Scanned::of(&class, &file)?);
                harvest.models.extend(used.model(&name, &class));
                harvest.classes_read += 1;
            }
            Ok(())
        };
        let releases = class_path::releases(self.recording);
        let harvest = walk::all(self.class_path, &releases, &visit, self.progress);
        Report::new(harvest, self.recording)
    }
}

impl Scanned {
    fn of(file: &ClassFile, entry: &walk::ClassEntry) -> classfile::Result<Option<Scanned>> {
        let Some(class) = ClassSites::of(file, entry.bytes)? else {
            return Ok(None);
        };
        let mut folded = HashMap::default();
        for site in class
            .sites
            .iter()
            .filter(|site| site.api.folded_by.is_some())
        {
            if let Entry::Vacant(vacant) = folded.entry(site.method_index) {
                vacant.insert(constants::folded_calls(
                    file,
                    &file.methods()[site.method_index],
                )?);
            }
        }
        Ok(Some(Scanned {
            location: entry.location.clone(),
            class,
            folded,
        }))
    }
}

impl Harvest {
    fn merge(mut self, later: Harvest) -> Harvest {
        self.classes_read += later.classes_read;
        self.classes.extend(later.classes);
        self.superclasses.extend(later.superclasses);
        self.models.extend(later.models);
        self.skipped.extend(later.skipped);
        self
    }

    fn skipping(problem: impl ToString) -> Harvest {
        Harvest {
            skipped: vec![problem.to_string()],
            ..Harvest::default()
        }
    }
}
