//! `trace-init` and `trace-new`: who initialises or instantiates the classes that the user names.
//!
//! Their static initialisers and constructors call `ReachtraceClasses.begin` with the number of a
//! site, until that has shown enough stacks. No other class is touched.

mod sites;
mod weave;

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use classfile::Editor;
use foldhash::HashMap;
use jvmti::{Class, ClassFile, Env, Object, Result, Weak, mutf8};
use options::ClassPattern;
use parking_lot::Mutex;
use recording::{ClassTrace, TraceKind, TracedName, WarningKind};

use self::sites::{Limit, Sites};
use self::weave::{INITIALIZER, WITNESSES};
use crate::stack::{Stack, Top};
use crate::{Tracer, install};

/// `observe`, `report` and `begin`.
const PROBE_FRAMES: usize = 3;

jvmti::export_natives! {
    for Tracer;
    Java_java_lang_invoke_ReachtraceClasses_observe => observe, (site: int) -> boolean;
    Java_java_lang_invoke_ReachtraceClasses_wasGivenInitializer => was_given_initializer, (class: Class) -> boolean;
}

struct Request {
    kind: TraceKind,
    pattern: ClassPattern,
    has_matched: AtomicBool,
}

/// None for the boot loader.
type Loader = Arc<Option<Weak<Object<'static>>>>;

#[derive(Default)]
pub struct ClassTraces {
    requests: OnceLock<Vec<Request>>,
    sites: Sites,
    /// For each internal name, the loaders whose class of that name got its `<clinit>` from us.
    given_initializers: Mutex<HashMap<String, Vec<Loader>>>,
}

impl ClassTraces {
    fn requests(&self) -> &[Request] {
        self.requests.get().map_or(&[], Vec::as_slice)
    }

    fn matching<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Request> {
        let is_traceable = move |_: &&Request| {
            !name.starts_with("java/lang/invoke/Reachtrace") && !name.contains('.')
        };
        self.requests()
            .iter()
            .filter(|request| request.pattern.matches(name))
            .filter(is_traceable)
    }

    fn is_witness(&self, name: &str) -> bool {
        self.requests()
            .iter()
            .any(|request| request.kind == TraceKind::Initialization)
            && WITNESSES.contains(&name)
    }

    fn loaders_given_initializer(&self, name: &str) -> Vec<Loader> {
        self.given_initializers
            .lock()
            .get(name)
            .cloned()
            .unwrap_or_default()
    }

    fn has_given_initializer(&self, env: Env<'_>, name: &str, loader: Option<Object<'_>>) -> bool {
        self.loaders_given_initializer(name)
            .iter()
            .any(|known| match (&**known, loader) {
                (Some(known), Some(loader)) => env.refers_to(known, loader),
                (known, loader) => known.is_none() && loader.is_none(),
            })
    }

    fn give_initializer(&self, env: Env<'_>, name: &str, loader: Option<Object<'_>>) -> Result<()> {
        let loader = Arc::new(loader.map(|loader| env.weak(loader)).transpose()?);
        // Holding them here also keeps them from being dropped, which calls the JVM, under the lock.
        let mut gone = self.loaders_given_initializer(name);
        gone.retain(|known| Option::as_ref(known).is_some_and(|known| known.is_collected(env.jni)));
        let mut all = self.given_initializers.lock();
        let loaders = all.entry(name.to_owned()).or_default();
        loaders.retain(|known| !gone.iter().any(|gone| Arc::ptr_eq(gone, known)));
        loaders.push(loader);
        Ok(())
    }
}

impl Request {
    fn announce(&self, tracer: &Tracer, matched: bool) {
        tracer.record(TracedName {
            kind: self.kind,
            pattern: self.pattern.text.clone(),
            matched,
        });
    }

    fn note_match(&self, tracer: &Tracer) {
        if !self.has_matched.swap(true, Relaxed) {
            self.announce(tracer, true);
        }
    }
}

/// Call before the class-file hook is enabled.
pub fn start(tracer: &Tracer, env: Env<'_>) -> Result<()> {
    let mut requests = Vec::new();
    for session in tracer.sessions() {
        let options = &session.options;
        if !session.records && options.trace_init.len() + options.trace_new.len() > 0 {
            let text = "trace-init and trace-new have no effect without recording=FILE";
            session.warn(WarningKind::General, text, None);
            continue;
        }
        for (kind, patterns) in [
            (TraceKind::Initialization, &options.trace_init),
            (TraceKind::Instantiation, &options.trace_new),
        ] {
            let request = |pattern| Request {
                kind,
                pattern,
                has_matched: AtomicBool::new(false),
            };
            requests.extend(patterns.iter().cloned().map(request));
        }
    }
    if !requests.is_empty() {
        install::define(
            env,
            install::compiled!("java/lang/invoke/ReachtraceClasses"),
        )?;
        requests
            .iter()
            .for_each(|request| request.announce(tracer, false));
        tracer.class_traces.requests.get_or_init(|| requests);
    }
    Ok(())
}

/// Whether a class that was loaded before the agent started has to be woven now.
pub fn wants_loaded(tracer: &Tracer, env: Env<'_>, class: Class<'_>, name: &str) -> Result<bool> {
    let mut is_wanted = tracer.class_traces.is_witness(name);
    for request in tracer.class_traces.matching(name) {
        request.note_match(tracer);
        if request.kind == TraceKind::Instantiation || !env.class_status(class)?.is_initialized() {
            is_wanted |= env.is_modifiable_class(class)?;
        } else if request.pattern.is_one_class() {
            cannot_trace(tracer, name, "it was initialised while the JVM started");
        }
    }
    Ok(is_wanted)
}

fn cannot_trace(tracer: &Tracer, name: &str, reason: &str) {
    tracer.warn(
        WarningKind::General,
        &format!("{} cannot be traced: {reason}", name.replace('/', ".")),
    );
}

/// `bytes` with the probes that the class needs, if any.
pub fn weave(
    tracer: &Tracer,
    env: Env<'_>,
    file: &ClassFile<'_>,
    bytes: &[u8],
) -> Result<Option<Vec<u8>>> {
    let traces = &tracer.class_traces;
    if traces.requests().is_empty() {
        return Ok(None);
    }
    let parse = || classfile::ClassFile::parse(bytes).ok();
    let name = mutf8::decode(
        file.name
            .or_else(|| Some(parse()?.name().0))
            .unwrap_or_default(),
    );
    let is_witness = traces.is_witness(&name);
    let requests: Vec<_> = traces.matching(&name).collect();
    let Some(class) = (is_witness || !requests.is_empty()).then(parse).flatten() else {
        return Ok(None);
    };
    requests
        .iter()
        .for_each(|request| request.note_match(tracer));
    let wants = |kind| requests.iter().any(|request| request.kind == kind);
    let mut editor = Editor::new(&class);

    if is_witness && let Err(error) = weave::witness(&class, &mut editor) {
        tracer.warn(
            WarningKind::ProbeWithoutTarget,
            &format!("trace-init may change a serialVersionUID: {error}"),
        );
    }
    if wants(TraceKind::Instantiation) {
        let site = traces.sites.number(TraceKind::Instantiation, &name);
        if let Err(error) = weave::constructors(&class, &mut editor, site) {
            cannot_trace(tracer, &name, &error.to_string());
        }
    }
    let has_initializer = class.method(INITIALIZER, "()V").is_some();
    // A loaded class can neither gain a method nor lose one.
    let may_have_one = || {
        has_initializer
            || file.redefined.is_none()
            || traces.has_given_initializer(env, &name, file.loader)
    };
    if wants(TraceKind::Initialization) {
        if may_have_one() {
            match weave::initializer(
                &mut editor,
                traces.sites.number(TraceKind::Initialization, &name),
            ) {
                Ok(()) if has_initializer || file.redefined.is_some() => {}
                Ok(()) => traces.give_initializer(env, &name, file.loader)?,
                Err(error) => cannot_trace(tracer, &name, &error.to_string()),
            }
        } else if let Some(loaded) = file.redefined
            && !env.class_status(loaded)?.is_initialized()
        {
            cannot_trace(
                tracer,
                &name,
                "it has no static initialiser, and was loaded while the JVM started",
            );
        }
    }
    Ok(editor.is_changed().then(|| editor.finish()))
}

/// Names what never matched. `reachtrace run` does that itself, for all its JVMs together.
pub fn finish(tracer: &Tracer) {
    for request in tracer
        .class_traces
        .requests()
        .iter()
        .filter(|request| !request.has_matched.load(Relaxed))
    {
        let text = format!(
            "`{}` matched no class that was loaded",
            request.pattern.text
        );
        for session in tracer.sessions().filter(|session| !session.is_under_run) {
            session.warn(WarningKind::General, &text, None);
        }
    }
}

/// `ReachtraceClasses.observe`.
fn observe(tracer: &'static Tracer, env: Env<'_>, site: i32) -> Result<bool> {
    thread_local! {
        /// Describing a stack can run Java code, and so constructors.
        static IS_OBSERVING: Cell<bool> = const { Cell::new(false) };
    }
    let Some(site) = tracer
        .class_traces
        .sites
        .get(site)
        .filter(|_| !IS_OBSERVING.replace(true))
    else {
        return Ok(false);
    };
    let is_finished = observe_site(tracer, env, &site);
    IS_OBSERVING.set(false);
    is_finished
}

fn observe_site(tracer: &'static Tracer, env: Env<'_>, site: &sites::Site) -> Result<bool> {
    let frames = env.stack_slice(PROBE_FRAMES, recording::MAX_FRAMES)?;
    match tracer.class_traces.sites.admit(site, frames) {
        Ok(false) => {}
        Ok(true) => {
            let mut stack = Stack::new(env, tracer, PROBE_FRAMES, Top::Api);
            tracer.record(ClassTrace {
                kind: site.kind,
                class: site.class.clone(),
                stack: stack.recorded_from(0, recording::MAX_FRAMES)?,
                thread: stack.recorded_thread(),
            });
        }
        Err(limit) => {
            let text = match limit {
                Limit::Stacks => format!(
                    "only the first {} stacks of {} were kept",
                    recording::MAX_CLASS_TRACES,
                    site.class
                ),
                Limit::Walks => format!(
                    "only the first {} instances of {} were traced",
                    sites::MAX_WALKS,
                    site.class
                ),
                Limit::AllStacks => format!(
                    "only the first {} stacks of traced classes were kept",
                    sites::MAX_STACKS
                ),
            };
            tracer.warn(WarningKind::LimitReached, &text);
            return Ok(true);
        }
    }
    Ok(false)
}

/// `ReachtraceClasses.wasGivenInitializer`.
fn was_given_initializer(tracer: &Tracer, env: Env<'_>, class: Option<Class<'_>>) -> Result<bool> {
    let Some(class) = class else { return Ok(false) };
    let name = env.class_name(class)?.replace('.', "/");
    Ok(tracer
        .class_traces
        .has_given_initializer(env, &name, env.class_loader(class)?))
}
