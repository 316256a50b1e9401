//! Summing up what was found and what ran.

use std::iter::successors;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use recording::{CallSite, Covered, Recording};

use super::{Harvest, Model, Scanned};
use crate::Site;

/// How near the runs came to a site, nearest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// It ran.
    Ran,
    /// Its method ran, but took another path.
    MethodRan,
    /// Its class was loaded, but its method never ran.
    ClassLoaded,
    /// Its class, as it is now, was never loaded.
    NotLoaded,
}

/// A site on the class path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// Its jar or directory. A nested jar is named `outer.jar!/inner.jar`.
    pub location: Arc<str>,
    /// The name of its class.
    pub class: Arc<str>,
    /// The name of its source file, if the compiler left it.
    pub source_file: Option<Arc<str>>,
    /// Its method, line and API.
    pub site: Site,
    /// How near the runs came.
    pub reach: Reach,
    /// Whether the image builder resolves it by itself, from constant arguments.
    pub is_constant: bool,
}

/// The sites that need metadata, and how many of them ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Totals {
    pub ran: usize,
    pub sites: usize,
}

/// The classes of one jar or directory that were never loaded, and their sites that need metadata.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Unloaded {
    pub location: Arc<str>,
    pub classes: usize,
    pub sites: usize,
}

/// The outcome of a scan.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// Every site, by [`Reach`], then in the order of the class path, of classes and of lines.
    pub findings: Vec<Finding>,
    /// How many of the wanted classes were read, with or without sites.
    pub classes_read: usize,
    /// The classes that ran in another version, and so count as never loaded.
    pub changed: Vec<Arc<str>>,
    /// The candidates for widening, in the order of the class path.
    pub models: Vec<Model>,
    /// Each jar or class that could not be read, and why. With any, the report is incomplete.
    pub skipped: Vec<String>,
}

impl Totals {
    /// The share that ran, rounded down to a tenth so that 100 means all. Without sites it is 100.
    pub fn percent(self) -> f64 {
        (self.ran * 1000).checked_div(self.sites).unwrap_or(1000) as f64 / 10.0
    }
}

impl Report {
    pub(super) fn new(mut harvest: Harvest, recording: &Recording) -> Report {
        let hierarchy = Hierarchy::new(&harvest.superclasses);
        let mut ranks = HashMap::default();
        for class in &harvest.classes {
            let next = ranks.len();
            ranks.entry(class.location.clone()).or_insert(next);
        }
        let mut seen = HashSet::default();
        harvest.classes.retain(|it| seen.insert(it.class.checksum));

        let mut findings = Vec::new();
        let mut unmatched: HashSet<&str> = recording.covered_classes().map(|it| it.0).collect();
        for scanned in harvest.classes {
            let covered = recording.coverage(&scanned.class.name, scanned.class.checksum);
            if covered.is_some() {
                unmatched.remove(scanned.class.name.as_str());
            }
            findings
                .extend(findings_of(scanned, covered).filter(|it| hierarchy.confirms(&it.site)));
        }
        findings.sort_by_cached_key(|it| {
            (
                it.reach,
                ranks[&it.location],
                it.class.clone(),
                it.site.line,
            )
        });
        let changed = findings.iter().filter(|it| unmatched.remove(&*it.class));
        let mut seen = HashSet::default();
        harvest
            .models
            .retain(|model| seen.insert(model.class.clone()));
        Report {
            changed: changed.map(|it| it.class.clone()).collect(),
            findings,
            classes_read: harvest.classes_read,
            models: harvest.models,
            skipped: harvest.skipped,
        }
    }

    /// The sites that need metadata and have the given reach.
    pub fn dynamic(&self, reach: Reach) -> impl Iterator<Item = &Finding> {
        (self.findings.iter()).filter(move |it| !it.is_constant && it.reach == reach)
    }

    /// The sites that never ran but need no metadata.
    pub fn constant(&self) -> impl Iterator<Item = &Finding> {
        (self.findings.iter()).filter(|it| it.is_constant && it.reach != Reach::Ran)
    }

    /// The figures for the whole scan. Sites with constant arguments count on neither side.
    pub fn totals(&self) -> Totals {
        Totals {
            ran: self.dynamic(Reach::Ran).count(),
            sites: self.findings.iter().filter(|it| !it.is_constant).count(),
        }
    }

    /// The classes that were never loaded, by jar or directory, most sites first.
    pub fn unloaded(&self) -> Vec<Unloaded> {
        let findings: Vec<&Finding> = self.dynamic(Reach::NotLoaded).collect();
        let locations = findings.chunk_by(|a, b| a.location == b.location);
        let sums = locations.map(|findings| Unloaded {
            location: findings[0].location.clone(),
            classes: findings.chunk_by(|a, b| a.class == b.class).count(),
            sites: findings.len(),
        });
        let mut sums: Vec<Unloaded> = sums.collect();
        sums.sort_by_key(|sum| std::cmp::Reverse(sum.sites));
        sums
    }
}

fn findings_of(scanned: Scanned, covered: Option<&Covered>) -> impl Iterator<Item = Finding> {
    let Scanned {
        location,
        class,
        folded,
    } = scanned;
    let (name, source_file): (Arc<str>, _) = (class.name.into(), class.source_file.map(Arc::from));
    class.sites.into_iter().map(move |site| Finding {
        location: location.clone(),
        class: name.clone(),
        source_file: source_file.clone(),
        reach: covered.map_or(Reach::NotLoaded, |covered| reach(&site, covered)),
        is_constant: (folded.get(&site.method_index))
            .is_some_and(|it| it.binary_search(&site.offset).is_ok()),
        site,
    })
}

fn reach(site: &Site, covered: &Covered) -> Reach {
    let call = CallSite {
        method: site.method.clone(),
        bytecode_index: site.offset.into(),
    };
    if covered.sites.contains(&call) {
        Reach::Ran
    } else if covered.methods.contains(&site.method) {
        Reach::MethodRan
    } else {
        Reach::ClassLoaded
    }
}

/// Each class's superclass. Of two classes with one name, the first on the class path counts.
struct Hierarchy<'a>(HashMap<&'a str, &'a str>);

impl<'a> Hierarchy<'a> {
    /// Ends the search in classes that claim to extend each other.
    const MAX_DEPTH: usize = 256;

    fn new(superclasses: &'a [(Box<str>, Box<str>)]) -> Self {
        let scanned = superclasses
            .iter()
            .rev()
            .map(|(class, parent)| (&**class, &**parent));
        Hierarchy(
            scanned
                .chain(probes::JDK_SUBCLASSES.iter().copied())
                .collect(),
        )
    }

    /// Whether the site really calls its API, and not a method that only looks like it.
    fn confirms(&self, site: &Site) -> bool {
        site.through.as_deref().is_none_or(|class| {
            let ancestors = successors(Some(class), |class| self.0.get(class).copied());
            ancestors
                .take(Self::MAX_DEPTH)
                .any(|it| it == site.api.class)
        })
    }
}
