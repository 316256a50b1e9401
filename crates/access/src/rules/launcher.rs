//! Telling the JNI calls of the `java` launcher from those of a program's native threads.
//!
//! Neither has a Java caller, and they can overlap: the main class is initialised while the
//! launcher looks for its main method. So only the very lookups that a launcher makes are taken
//! for its own, and only between its first call into `LauncherHelper` and its finding `main`.

use std::sync::{Mutex, PoisonError};

use crate::{Access, Call, Class, ClassApi, NameApi};

const HELPER: &str = "sun.launcher.LauncherHelper";

/// What the launcher looks up on macOS to name the application in the dock.
const DOCK_LOOKUPS: [(&str, &str); 5] = [
    ("java.lang.Class", "getCanonicalName"),
    ("java.lang.String", "lastIndexOf"),
    ("java.lang.String", "substring"),
    ("java.lang.System", "getProperty"),
    ("java.lang.System", "setProperty"),
];

#[derive(Debug, Default)]
pub(super) struct Launcher(Mutex<State>);

#[derive(Debug, Default)]
struct State {
    is_running: bool,
    main_class: Option<String>,
}

impl Launcher {
    /// Whether the launcher made this access. Must see the accesses in their order.
    pub fn made(&self, access: &Access, caller: Option<&str>) -> bool {
        let state = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match (&access.call, caller) {
            (Call::Name { api, name }, Some(HELPER)) if *api == NameApi::ForName => {
                state().main_class.get_or_insert_with(|| name.clone());
                false
            }
            (Call::Class { api, class }, None) if *api == ClassApi::JniNewObjectArray => {
                name_of(class) == "java.lang.String[]" && state().is_running
            }
            (
                Call::Member {
                    class,
                    declaring,
                    name,
                    descriptor,
                    ..
                },
                None,
            ) if access.is_jni() => {
                state().looks_up(name_of(class), name, descriptor, declaring.is_some())
            }
            _ => false,
        }
    }
}

impl State {
    fn looks_up(&mut self, class: &str, name: &str, descriptor: &str, found: bool) -> bool {
        if class == HELPER || class == "java.lang.VersionProps" {
            self.is_running = true;
            return true;
        }
        if !self.is_running {
            return false;
        }
        match (name, descriptor) {
            // Some launchers try each form of `main` in turn.
            ("main", "([Ljava/lang/String;)V" | "()V") => self.is_running = !found,
            ("<init>", "()V") => return self.main_class.as_ref().is_none_or(|main| main == class),
            _ => return DOCK_LOOKUPS.contains(&(class, name)),
        }
        true
    }
}

fn name_of(class: &Class) -> &str {
    match class {
        Class::Type(type_ref) => type_ref.name().unwrap_or_default(),
        Class::Hidden(name) => name,
    }
}
