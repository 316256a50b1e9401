//! From an access to the facts that it needs.
//!
//! First the caller is judged, here. Then `needs` checks the subject and lists the facts.

mod judgement;
mod launcher;
mod members;
mod needs;
mod subjects;

pub use judgement::{Judgement, Reason, Warning};

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use self::launcher::Launcher;
use crate::{Access, Call, FieldApi, Filter, NameApi, names};

/// What the user can change about the rules.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The classes whose accesses count. Without the built-in rules it starts from
    /// [`Filter::everything`].
    pub caller_filter: Filter,
    /// The classes that facts may be about.
    pub access_filter: Filter,
    /// Whether to drop what the JVM, its launcher and generated classes do for themselves.
    pub heuristics: bool,
    /// Whether invocations and field accesses are reported. If not, every member that is looked
    /// up counts as used.
    pub track_reflection_metadata: bool,
    /// Whether the facts are for the legacy format, in which naming a class grants no queries.
    pub legacy: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            caller_filter: Filter::builtin_caller(),
            access_filter: Filter::builtin_access(),
            heuristics: true,
            track_reflection_metadata: true,
            legacy: false,
        }
    }
}

/// The judge of one JVM's accesses.
#[derive(Debug, Default)]
pub struct Rules {
    settings: Settings,
    launcher: Launcher,
    native_code_loads_classes: AtomicBool,
}

impl Rules {
    /// Rules for a JVM whose launcher has not yet done anything.
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            ..Self::default()
        }
    }

    /// The settings that they were made with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Whether native code has looked up `loadClass`. From then on, a load that the JVM makes for
    /// native code passes for that code's own, which can only add a fact.
    pub fn native_code_loads_classes(&self) -> bool {
        self.native_code_loads_classes.load(Relaxed)
    }

    /// Judges an access made between the JVM's initialisation and its death.
    ///
    /// `caller` is the binary name of the first class on the stack past the machinery of
    /// reflection and method handles; for JNI, of the class that called the native method.
    pub fn judge(&self, access: &Access, caller: Option<&str>) -> Judgement {
        if matches!(&access.call, Call::Member { name, .. } if name == "loadClass")
            && access.is_jni()
        {
            self.native_code_loads_classes.store(true, Relaxed);
        }
        let caller = caller.map(|name| names::lambda_host(name).unwrap_or(name));
        let objection = access
            .caller_matters()
            .then(|| self.objection(access, caller));
        match objection.flatten() {
            Some(reason) => reason.into(),
            None => self
                .settings
                .needs(access)
                .map_or_else(|judgement| judgement, Judgement::Facts),
        }
    }

    /// Judges an access made before the JVM's initialisation or after its death.
    pub fn judge_not_live(&self, access: &Access, caller: Option<&str>) -> Judgement {
        if self.settings.heuristics && access.caller_matters() {
            return Reason::NotLive.into();
        }
        self.judge(access, caller)
    }

    fn objection(&self, access: &Access, caller: Option<&str>) -> Option<Reason> {
        let heuristics = self.settings.heuristics;
        if heuristics && self.launcher.made(access, caller) {
            return Some(Reason::Launcher);
        }
        let Some(caller) = caller else {
            let is_for_compiler = access.subject().starts_with("jdk.vm.ci.");
            return (is_for_compiler
                || heuristics && is_the_jvms_own(access, self.native_code_loads_classes()))
            .then_some(Reason::Jvm);
        };
        if let Some(exclusion) = self.settings.caller_filter.exclusion(caller) {
            Some(Reason::CallerFilter(exclusion))
        } else if heuristics && names::is_numbered_proxy(caller) {
            Some(Reason::ProxyInternals)
        } else {
            (heuristics && is_own_affair(access, caller)).then_some(Reason::JdkInternals)
        }
    }
}

/// Some classes of the JDK count as callers for what they do for the program: making field updaters,
/// loading a thread factory, calling `JNI_OnLoad`. They also look up their own fields, which the
/// builder provides for.
fn is_own_affair(access: &Access, caller: &str) -> bool {
    const CALLERS: [&str; 3] = [
        "java.util.concurrent.atomic.",
        "java.util.concurrent.ForkJoinPool",
        "jdk.internal.loader.NativeLibraries$",
    ];
    let is_about_itself = || {
        let subject = access.subject();
        let rest = subject.strip_prefix(caller);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '$']))
    };
    // The adders make a handle for a field of `Thread` too.
    let makes_handle = access.api().function == FieldApi::FindVarHandle.names().function;
    CALLERS.iter().any(|prefix| caller.starts_with(prefix)) && (makes_handle || is_about_itself())
}

/// Whether an access without a caller is the JVM resolving a name, or starting a Java agent.
fn is_the_jvms_own(access: &Access, native_code_loads_classes: bool) -> bool {
    // The builder makes this exception available to JNI in any case.
    const FOR_AGENT_FAILURES: [&str; 2] = [
        "java.lang.InternalError",
        "java.lang.InternalError.<init>(Ljava/lang/String;)V",
    ];
    let subject = access.subject();
    match access.call {
        Call::Name {
            api: NameApi::LoadClass | NameApi::FindSystemClass,
            ..
        } => !native_code_loads_classes,
        _ => subject.starts_with("sun.instrument.") || FOR_AGENT_FAILURES.contains(&&*subject),
    }
}
