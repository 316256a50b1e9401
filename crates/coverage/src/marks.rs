//! Marking call sites as their classes load, and collecting the marks that were hit.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use classfile::{ClassFile, Editor, Snippet};
use foldhash::HashMap;
use recording::{CallSite, ClassCoverage};

use crate::{ClassSites, Site};

/// The class whose `public static void hit(int mark)` marked code calls.
pub const MARKS_CLASS: &str = "java/lang/invoke/ReachtraceMarks";

/// The marks of one JVM. A mark is a number and a call; a class gains no field or method.
#[derive(Debug, Default)]
pub struct Marks(Mutex<State>);

#[derive(Debug, Default)]
struct State {
    /// Each class by its first mark. A site has two: its own, then that of its method's entry.
    classes: BTreeMap<i32, Arc<ClassSites>>,
    next_mark: i32,
    /// First marks by the checksum of a class's original bytes, and of the bytes that were marked.
    known: HashMap<u64, i32>,
    news: BTreeMap<i32, ClassCoverage>,
}

/// A class with its marks.
#[derive(Debug)]
pub struct Marked {
    /// The new class file.
    pub bytes: Vec<u8>,
    /// A message for each method that had no room for marks. Its sites will seem never to run.
    pub warnings: Vec<String>,
}

impl Marks {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Marks a class that is being loaded or retransformed, unless it has no sites.
    ///
    /// Other agents may have changed `bytes` already; hits are then credited to `original`, the
    /// class as it came from its loader. `source` names its jar or directory.
    pub fn mark(
        &self,
        bytes: &[u8],
        original: Option<ClassSites>,
        source: impl FnOnce() -> Option<Arc<str>>,
    ) -> classfile::Result<Option<Marked>> {
        let class = ClassFile::parse(bytes)?;
        let Some(present) = ClassSites::of(&class, bytes)? else {
            return Ok(None);
        };
        let source = source();
        let Some((first_mark, original)) = self.state().register(&present, original, source) else {
            return Ok(None);
        };

        let mut editor = Editor::new(&class);
        let mut warnings = Vec::new();
        for sites in present
            .sites
            .chunk_by(|a, b| a.method_index == b.method_index)
        {
            let pairs = pair(sites, &original.sites);
            if let Err(error) = mark_method(&mut editor, &class, &pairs, first_mark) {
                let method = sites[0].method_name();
                warnings.push(format!(
                    "no coverage for {}.{method}: {error}",
                    present.name
                ));
            }
        }
        let bytes = editor.finish();
        Ok(Some(Marked { bytes, warnings }))
    }

    /// Notes that marked code has run. Numbers that are no marks are ignored.
    pub fn hit(&self, mark: i32) {
        let mut state = self.state();
        let Some((&first_mark, class)) = state.classes.range(..=mark).next_back() else {
            return;
        };
        let (class, number) = (class.clone(), (mark - first_mark) as usize);
        let Some(site) = class.sites.get(number / 2) else {
            return;
        };
        let (news, method) = (state.news_of(first_mark, &class), site.method.clone());
        match number % 2 {
            0 => news.sites.push(CallSite {
                method,
                bytecode_index: site.offset.into(),
            }),
            _ => news.methods.push(method),
        }
    }

    /// What was loaded or hit since the last call.
    pub fn take_news(&self) -> Vec<ClassCoverage> {
        std::mem::take(&mut self.state().news)
            .into_values()
            .collect()
    }
}

impl State {
    /// Copies of a class in many loaders, and its retransformations, share their marks.
    fn register(
        &mut self,
        present: &ClassSites,
        original: Option<ClassSites>,
        source: Option<Arc<str>>,
    ) -> Option<(i32, Arc<ClassSites>)> {
        let checksum = original.as_ref().unwrap_or(present).checksum;
        let first_mark = self.known.get(&checksum).copied().unwrap_or(self.next_mark);
        if first_mark == self.next_mark {
            let class = Arc::new(original.unwrap_or_else(|| present.clone()));
            self.next_mark = first_mark.checked_add((2 * class.sites.len()).try_into().ok()?)?;
            self.known.insert(checksum, first_mark);
            self.news_of(first_mark, &class).source = source;
            self.classes.insert(first_mark, class);
        }
        self.known.insert(present.checksum, first_mark);
        Some((first_mark, self.classes[&first_mark].clone()))
    }

    fn news_of(&mut self, first_mark: i32, class: &ClassSites) -> &mut ClassCoverage {
        self.news
            .entry(first_mark)
            .or_insert_with(|| ClassCoverage {
                class: class.name.clone(),
                checksum: class.checksum,
                ..ClassCoverage::default()
            })
    }
}

/// Finds the index of each of one method's sites among the original class's. Instrumentation moves
/// offsets and may add calls, but keeps the order and the lines of those that were there.
fn pair<'s>(present: &'s [Site], original: &[Site]) -> Vec<(&'s Site, i32)> {
    let mut next = 0;
    let paired = present.iter().filter_map(|site| {
        let is_same =
            |it: &Site| (it.line, &it.method, it.api) == (site.line, &site.method, site.api);
        let index = next + original[next..].iter().position(is_same)?;
        next = index + 1;
        Some((site, index as i32))
    });
    paired.collect()
}

fn mark_method<'a>(
    editor: &mut Editor<'a>,
    class: &ClassFile<'a>,
    pairs: &[(&Site, i32)],
    first_mark: i32,
) -> classfile::Result<()> {
    let Some(&(first_site, first_index)) = pairs.first() else {
        return Ok(());
    };
    let hit = |mark| {
        move |code: &mut Snippet| {
            code.int(mark).invoke_static(MARKS_CLASS, "hit", "(I)V");
        }
    };
    let mut method = editor.method(&class.methods()[first_site.method_index])?;
    method.at_entry(hit(first_mark + 2 * first_index + 1))?;
    for (site, index) in pairs {
        method.before(site.offset, hit(first_mark + 2 * index))?;
    }
    method.apply()
}
