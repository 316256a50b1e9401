//! Marking call sites as their classes load, and telling what a mark stands for.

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
}

/// A class with its marks.
#[derive(Debug)]
pub struct Marked {
    /// The new class file.
    pub bytes: Vec<u8>,
    /// The event that says that the class was loaded, unless an earlier copy has given it.
    pub loaded: Option<ClassCoverage>,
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
    /// class as it came from its loader.
    pub fn mark(
        &self,
        bytes: &[u8],
        original: Option<ClassSites>,
    ) -> classfile::Result<Option<Marked>> {
        let class = ClassFile::parse(bytes)?;
        let Some(present) = ClassSites::of(&class, bytes)? else {
            return Ok(None);
        };
        let Some((first_mark, original, is_new)) = self.state().register(&present, original) else {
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
        Ok(Some(Marked {
            bytes: editor.finish(),
            loaded: is_new.then(|| event(&original)),
            warnings,
        }))
    }

    /// The event that says that a mark was hit, or `None` for a number that is no mark.
    pub fn hit(&self, mark: i32) -> Option<ClassCoverage> {
        let state = self.state();
        let (&first_mark, class) = state.classes.range(..=mark).next_back()?;
        let number = (mark - first_mark) as usize;
        let site = class.sites.get(number / 2)?;
        let (mut event, method) = (event(class), site.method.clone());
        match number % 2 {
            0 => event.sites.push(CallSite {
                method,
                bytecode_index: site.offset.into(),
            }),
            _ => event.methods.push(method),
        }
        Some(event)
    }
}

impl State {
    /// Gives a class's first mark, its original and whether it is new. Copies of a class in many
    /// loaders, and its retransformations, share their marks.
    fn register(
        &mut self,
        present: &ClassSites,
        original: Option<ClassSites>,
    ) -> Option<(i32, Arc<ClassSites>, bool)> {
        let checksum = original.as_ref().unwrap_or(present).checksum;
        let first_mark = self.known.get(&checksum).copied().unwrap_or(self.next_mark);
        let is_new = first_mark == self.next_mark;
        if is_new {
            let class = original.unwrap_or_else(|| present.clone());
            self.next_mark = first_mark.checked_add((2 * class.sites.len()).try_into().ok()?)?;
            self.known.insert(checksum, first_mark);
            self.classes.insert(first_mark, Arc::new(class));
        }
        self.known.insert(present.checksum, first_mark);
        Some((first_mark, self.classes[&first_mark].clone(), is_new))
    }
}

fn event(class: &ClassSites) -> ClassCoverage {
    ClassCoverage {
        class: class.name.clone(),
        checksum: class.checksum,
        ..ClassCoverage::default()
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
