//! The native inventory: which libraries the process has, who asked for them, what code of theirs
//! Java calls, and which classes need native access. It exists only for the recording.

mod libraries;
mod observe;
mod weave;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use classfile::Editor;
use foldhash::{HashMap, HashSet};
use jvmti::{ClassFile, Env, Error, Event, Result};
use parking_lot::Mutex;
use recording::WarningKind;

pub use self::observe::bound;
use self::weave::{HOOKS, Hook};
use crate::{Tracer, install};

/// Native code loads libraries without telling anyone. A look that finds no news costs a microsecond.
const LOOK_EVERY: Duration = Duration::from_millis(400);

/// Real programs have some thousands. One that makes up names or functions could have any number.
const MAX_ENTRIES: usize = 100_000;

/// What tells one entry of the inventory from another.
#[derive(PartialEq, Eq, Hash)]
enum Entry {
    Load {
        name: String,
        failure: Option<String>,
        caller: Option<recording::Frame>,
    },
    Binding(
        Option<Arc<recording::Method>>,
        Option<Arc<str>>,
        Option<String>,
    ),
    Restricted(Arc<str>, Arc<recording::Class>),
}

#[derive(Default)]
pub struct Inventory {
    is_on: AtomicBool,
    entries: Mutex<HashSet<Entry>>,
    /// The names under which each function was looked up.
    symbols: Mutex<HashMap<usize, BTreeSet<String>>>,
}

fn is_new(tracer: &Tracer, entry: Entry) -> bool {
    let mut entries = tracer.inventory.entries.lock();
    if entries.len() < MAX_ENTRIES {
        return entries.insert(entry);
    }
    drop(entries);
    let text = format!("only the first {MAX_ENTRIES} uses of native code were recorded");
    tracer.warn(WarningKind::LimitReached, &text);
    false
}

/// Call before the class-file hook is enabled.
pub fn start(tracer: &'static Tracer, env: Env<'_>) -> Result<()> {
    if !tracer
        .sessions()
        .any(|session| session.records && session.options.record_origins)
    {
        return Ok(());
    }
    install::define(
        env,
        install::compiled!("java/lang/invoke/ReachtraceNatives"),
    )?;
    tracer.inventory.is_on.store(true, Relaxed);
    thread::Builder::new()
        .name("reachtrace-libs".into())
        .spawn(|| {
            loop {
                record_libraries(tracer);
                thread::sleep(LOOK_EVERY);
            }
        })?;
    env.jvmti.enable(Event::NativeMethodBind)
}

/// Records the libraries that have appeared since the last call.
pub fn record_libraries(tracer: &Tracer) {
    // The last call must not return while another still holds news.
    static RECORDING: Mutex<()> = Mutex::new(());
    if tracer.inventory.is_on.load(Relaxed) {
        let _one_at_a_time = RECORDING.lock();
        libraries::news()
            .into_iter()
            .for_each(|library| tracer.record(library));
    }
}

fn hooks<'a>(tracer: &'a Tracer, class: &'a [u8]) -> impl Iterator<Item = &'static Hook> + 'a {
    let hooks = if tracer.inventory.is_on.load(Relaxed) {
        HOOKS
    } else {
        &[]
    };
    hooks.iter().filter(move |hook| {
        hook.class.as_bytes() == class && hook.releases.contains(&tracer.jdk.feature)
    })
}

/// Whether the class with this internal name is woven.
pub fn wants(tracer: &Tracer, class: &[u8]) -> bool {
    hooks(tracer, class).next().is_some()
}

/// `bytes` with the probes that the class needs, if any.
pub fn weave(tracer: &Tracer, file: &ClassFile<'_>, bytes: &[u8]) -> Result<Option<Vec<u8>>> {
    let Some(name) = file
        .name
        .filter(|name| file.loader.is_none() && wants(tracer, name))
    else {
        return Ok(None);
    };
    let class = classfile::ClassFile::parse(bytes).map_err(Error::other)?;
    let mut editor = Editor::new(&class);
    for hook in hooks(tracer, name) {
        if let Err(error) = hook.apply(&class, &mut editor) {
            let text = format!("the native inventory cannot show {}: {error}", hook.subject);
            tracer.warn(WarningKind::ProbeWithoutTarget, &text);
        }
    }
    Ok(editor.is_changed().then(|| editor.finish()))
}
