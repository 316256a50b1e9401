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

/// The user's classes are those in a directory, and those in the packages of the main class.
#[derive(Default)]
pub struct Ownership {
    /// Such as `com.example`, or nothing for the default package.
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
        let (mut mains, mut launchers) = (HashSet::<&Arc<str>>::new(), HashSet::new());
        for stack in origins.chain(traces).chain(loads) {
            if !seen.insert(stack.frames().as_ptr()) {
                continue;
            }
            // A `main` in a jar that starts another, or code from a directory, is a test runner's
            // or a packaging tool's.
            let mut runs_program = false;
            for Frame { method, .. } in stack.frames() {
                let unpacked = is_unpacked(&method.class);
                if &*method.name == "main" && !method.class.is_jdk() {
                    let is_launcher = runs_program && !unpacked;
                    let classes = if is_launcher {
                        &mut launchers
                    } else {
                        &mut mains
                    };
                    classes.insert(&method.class.name);
                    runs_program = true;
                }
                runs_program |= unpacked;
            }
        }
        let roots = mains
            .difference(&launchers)
            .map(|class| root_package(class).to_owned());
        Ownership {
            root_packages: roots.collect(),
        }
    }

    pub fn owner(&self, class: &Class) -> Owner {
        if class.is_jdk() {
            Owner::Jdk
        } else if is_unpacked(class) || self.is_in_users_package(&class.name) {
            Owner::User
        } else {
            Owner::Library
        }
    }

    pub fn is_in_users_package(&self, class: &str) -> bool {
        self.root_packages.contains(root_package(class))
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
