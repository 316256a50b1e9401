//! Numbers what is woven, and bounds what is kept of it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldhash::{HashMap, HashSet};
use jvmti::Frame;
use parking_lot::{Mutex, RwLock};
use recording::{MAX_CLASS_TRACES, TraceKind};

/// A constructor in a hot loop never shows a new stack, so the looks are bounded too.
pub const MAX_WALKS: usize = 4096;
/// Of all sites together, which a wildcard can make many.
pub const MAX_STACKS: usize = 10_000;

/// The static initialiser, or the constructors, of all classes with one name.
pub struct Site {
    pub kind: TraceKind,
    pub class: Arc<str>,
    walks: AtomicUsize,
    stacks: Mutex<HashSet<Vec<Frame>>>,
}

/// The bound that finishes a site.
pub enum Limit {
    Stacks,
    Walks,
    AllStacks,
}

#[derive(Default)]
pub struct Sites {
    numbers: Mutex<HashMap<(TraceKind, String), i32>>,
    sites: RwLock<Vec<Arc<Site>>>,
    stacks: AtomicUsize,
}

impl Sites {
    /// Takes an internal name.
    pub fn number(&self, kind: TraceKind, class: &str) -> i32 {
        *self
            .numbers
            .lock()
            .entry((kind, class.to_owned()))
            .or_insert_with(|| {
                let mut sites = self.sites.write();
                let class = class.replace('/', ".").into();
                sites.push(Arc::new(Site {
                    kind,
                    class,
                    walks: AtomicUsize::new(0),
                    stacks: Mutex::default(),
                }));
                sites.len() as i32 - 1
            })
    }

    pub fn get(&self, number: i32) -> Option<Arc<Site>> {
        self.sites
            .read()
            .get(usize::try_from(number).ok()?)
            .cloned()
    }

    /// Whether the stack is new to the site.
    pub fn admit(&self, site: &Site, stack: Vec<Frame>) -> Result<bool, Limit> {
        let mut known = site.stacks.lock();
        if site.walks.fetch_add(1, Relaxed) >= MAX_WALKS {
            Err(Limit::Walks)
        } else if known.contains(&stack) {
            Ok(false)
        } else if known.len() >= MAX_CLASS_TRACES {
            Err(Limit::Stacks)
        } else if self.stacks.fetch_add(1, Relaxed) >= MAX_STACKS {
            Err(Limit::AllStacks)
        } else {
            Ok(known.insert(stack))
        }
    }
}
