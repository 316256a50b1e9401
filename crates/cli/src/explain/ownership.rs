//! Telling the user's own classes from those of libraries and the JDK.

use std::collections::HashSet;
use std::sync::Arc;

use recording::{Class, Frame, Recording, Stack};

/// Whose a class is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Owner {
    User,
    Library,
    Jdk,
}

/// The user's classes are those in a directory, those in or below a main class's package, and those
/// that share its jar and its root package, as in a fat jar.
pub struct Ownership {
    mains: Vec<Arc<Class>>,
    root_packages: HashSet<String>,
}

impl Ownership {
    pub fn of(recording: &Recording) -> Ownership {
        let loads = recording
            .jvms()
            .flat_map(|run| &run.loads)
            .map(|load| &load.stack);
        let origins = recording.origins().map(|origin| &origin.stack);
        let traces = recording.class_traces().map(|trace| &trace.stack);
        let mut seen = HashSet::new();
        let [mut mains, mut launchers, mut unpacked] = <[HashSet<&Arc<Class>>; 3]>::default();
        for stack in origins.chain(traces).chain(loads) {
            if !seen.insert(stack.frames().as_ptr()) {
                continue;
            }
            // A `main` in a jar that starts another, or code from a directory, is a test runner's
            // or a packaging tool's.
            let mut runs_program = false;
            for Frame { method, .. } in stack.frames() {
                let is_main = &*method.name == "main" && !method.class.is_jdk();
                let classes = match (is_main, is_unpacked(&method.class)) {
                    (true, false) if runs_program => &mut launchers,
                    (true, _) => &mut mains,
                    (false, true) => &mut unpacked,
                    (false, false) => continue,
                };
                classes.insert(&method.class);
                runs_program = true;
            }
        }
        let mains = Vec::from_iter(mains.difference(&launchers).map(|&main| main.clone()));
        let roots = mains
            .iter()
            .chain(unpacked)
            .map(|class| root_package(&class.name).to_owned());
        Ownership {
            root_packages: roots.collect(),
            mains,
        }
    }

    pub fn owner(&self, class: &Class) -> Owner {
        let goes_with = |main: &Arc<Class>| {
            let package = main.name.rfind('.').map(|dot| &main.name[..=dot]);
            package.is_some_and(|package| class.name.starts_with(package))
                || main.location == class.location
                    && roots(&class.name).any(|root| root == root_package(&main.name))
        };
        if class.is_jdk() {
            Owner::Jdk
        } else if is_unpacked(class) || self.mains.iter().any(goes_with) {
            Owner::User
        } else {
            Owner::Library
        }
    }

    /// A guess from a class's name alone.
    pub fn seems_users(&self, class: &str) -> bool {
        roots(class).any(|root| self.root_packages.contains(root))
    }

    /// The innermost of the user's frames, or else the innermost outside the JDK.
    pub fn nearest<'a>(&self, stack: &'a Stack) -> Option<&'a Frame> {
        let is_users = |frame: &&Frame| self.owner(&frame.method.class) == Owner::User;
        stack
            .frames()
            .iter()
            .find(is_users)
            .or_else(|| stack.first_outside_jdk())
    }
}

fn is_unpacked(class: &Class) -> bool {
    class.location.as_deref().is_some_and(|place| {
        !place.starts_with("jrt:") && !place.trim_end_matches(['/', '!']).ends_with(".jar")
    })
}

/// The part of a class's package that names a project.
fn root_package(class: &str) -> &str {
    const HOSTS: [&str; 4] = ["io.github.", "com.github.", "org.apache.", "org.eclipse."];
    let depth = if HOSTS.iter().any(|host| class.starts_with(host)) {
        3
    } else {
        2
    };
    let last_dot = class.match_indices('.').take(depth).last();
    &class[..last_dot.map_or(0, |(at, _)| at)]
}

/// The root packages that a class may be under: `shop.model.Order` goes with `shop.Main` too.
fn roots(class: &str) -> impl Iterator<Item = &str> {
    let first = class.split_once('.').map(|(first, _)| first);
    first.into_iter().chain([root_package(class)])
}
