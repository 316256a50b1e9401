//! The tracing agent. It pays once for each fact, not once for each call.
//!
//! ```text
//! woven JDK method ──► ReachtraceProbe: seen already? ── yes ──► carry on
//!                              │ no
//! JNI function ──────────► observe: describe the access, read the stack
//!                              │
//!                        each Session: judge it, keep its facts, write them
//! ```
//!
//! A JVM has one [`Tracer`], which weaves and observes, and one [`Session`] for each time that its
//! command line names the agent.

mod archived;
mod class_path;
mod class_trace;
mod describe;
mod install;
mod inventory;
mod java;
mod jdk;
mod jni_seen;
mod load_class;
mod marking;
mod methods;
mod observe;
mod session;
mod site;
mod stack;
mod weave;

use std::sync::OnceLock;

use jvmti::{
    Agent, Capability, ClassFile, Env, Error, JniCall, Jvmti, MethodId, Peek, Phase, Result,
    Version,
};
use recording::WarningKind;

use crate::class_path::ClassPath;
use crate::class_trace::ClassTraces;
use crate::inventory::Inventory;
use crate::jdk::Jdk;
use crate::load_class::LoadClassCalls;
use crate::methods::Methods;
use crate::session::Session;
use crate::weave::Weaver;

/// How often one command line may name the agent.
const MAX_SESSIONS: usize = 16;

struct Tracer {
    jvmti: Jvmti,
    jdk: Jdk,
    class_path: ClassPath,
    sessions: [OnceLock<&'static Session>; MAX_SESSIONS],
    weaver: Weaver,
    marks: coverage::Marks,
    methods: Methods,
    load_class_calls: LoadClassCalls,
    class_traces: ClassTraces,
    inventory: Inventory,
}

jvmti::export_agent!(Tracer, peer = reachtrace_join);
jvmti::export_natives! {
    for Tracer;
    Java_java_lang_invoke_ReachtraceProbe_observe => observe::probe, (
        site: int, result: Object, subject: Object, name: String, detail: Object, types: ObjectArray, extra: Object, caller: Object,
    ) -> int;
    Java_java_lang_invoke_ReachtraceMarks_observe => marking::hit, (mark: int) -> boolean;
}

impl Tracer {
    fn sessions(&self) -> impl Iterator<Item = &'static Session> {
        self.sessions
            .iter()
            .map_while(|session| session.get().copied())
    }

    /// Whether an access by this class could be kept.
    fn may_want(&self, caller: &str) -> bool {
        self.sessions().any(|session| session.may_want(caller))
    }

    fn add(&self, session: Session) -> Result<()> {
        let free = self.sessions.iter().find(|slot| slot.get().is_none());
        let free =
            free.ok_or_else(|| format!("the agent is loaded more than {MAX_SESSIONS} times"))?;
        free.get_or_init(|| Box::leak(Box::new(session)));
        Ok(())
    }

    fn record(&self, event: impl Into<recording::Event>) {
        let event = event.into();
        self.sessions()
            .for_each(|session| session.record(event.clone()));
    }

    fn warn(&self, kind: WarningKind, text: &str) {
        self.sessions()
            .for_each(|session| session.warn(kind, text, None));
    }
}

impl Agent for Tracer {
    const NAME: &str = "reachtrace";
    /// Low, so that a JDK which is too old gets our refusal and not the JVM's.
    const VERSION: Version = Version::V1_2;

    fn load(jvmti: Jvmti, options: &str) -> Result<Option<Tracer>> {
        // Two copies of the library cannot both define the probe class, so the first serves both.
        let libraries = platform::loaded_libraries()
            .into_iter()
            .map(|library| library.name);
        if jvmti::offer_to_peer("reachtrace_join", libraries, options)? {
            return Ok(None);
        }
        let jdk = Jdk::detect(jvmti)?;
        let class_path = ClassPath::of(jvmti)?;
        let Some(session) = Session::open(jvmti, &jdk, &class_path, options)? else {
            return Ok(None);
        };
        jvmti.add_capabilities(&[
            Capability::RetransformClasses,
            Capability::GenerateNativeMethodBindEvents,
            Capability::GetBytecodes,
            Capability::GetConstantPool,
            Capability::GetLineNumbers,
            Capability::GetSourceFileName,
        ])?;
        let tracer = Tracer {
            jvmti,
            jdk,
            class_path,
            sessions: Default::default(),
            weaver: Weaver::new(),
            marks: coverage::Marks::default(),
            methods: Methods::default(),
            load_class_calls: LoadClassCalls::default(),
            class_traces: ClassTraces::default(),
            inventory: Inventory::default(),
        };
        tracer.add(session)?;
        Ok(Some(tracer))
    }

    fn load_again(&'static self, jvmti: Jvmti, options: &str) -> Result<()> {
        Session::open(jvmti, &self.jdk, &self.class_path, options)?
            .map_or(Ok(()), |session| self.add(session))
    }

    fn vm_init(&'static self, env: Env<'_>) -> Result<()> {
        if let Err(error) = install::probes(self, env) {
            self.sessions()
                .for_each(|session| session.give_up(&error.to_string()));
        }
        self.sessions().try_for_each(Session::start)
    }

    fn class_file_load<'l>(
        &'static self,
        env: Env<'l>,
        file: ClassFile<'l>,
    ) -> Result<Option<Vec<u8>>> {
        observe::class_definition(self, env, &file)?;
        let marked = marking::mark(self, env, &file);
        let loader = file.loader;
        let mut file = file;
        file.bytes = marked.as_deref().unwrap_or(file.bytes);
        let mut woven = install::weave(self, &file)?;
        woven = inventory::weave(self, &file, woven.as_deref().unwrap_or(file.bytes))?.or(woven);
        woven =
            class_trace::weave(self, env, &file, woven.as_deref().unwrap_or(file.bytes))?.or(woven);
        match woven.or(marked) {
            Some(bytes) if install::can_link(self, env, loader, &bytes)? => Ok(Some(bytes)),
            _ => Ok(None),
        }
    }

    fn wants_original_class_files(&self) -> bool {
        marking::is_wanted(self)
    }

    fn original_class_file(&'static self, file: ClassFile<'_>) -> Result<()> {
        marking::note_original(&file);
        Ok(())
    }

    fn native_method_bind(
        &'static self,
        env: Option<Env<'_>>,
        method: MethodId,
        address: usize,
    ) -> Result<()> {
        env.map_or(Ok(()), |env| inventory::bound(self, env, method, address))
    }

    #[inline(always)]
    fn wants_jni_call(&'static self, peek: Peek<'_>, call: &JniCall<'_>) -> bool {
        // An image binds registered methods without metadata.
        !matches!(call, JniCall::RegisterNative { .. }) && !jni_seen::contains(peek, call)
    }

    fn jni_call<'l>(&'static self, env: Env<'l>, call: &JniCall<'l>) -> Result<()> {
        observe::jni(self, env, call)
    }

    fn vm_death(&'static self, env: Env<'_>) -> Result<()> {
        let reached = observe::reached_types(self, env);
        class_trace::finish(self);
        inventory::record_libraries(self);
        self.sessions().for_each(Session::finish);
        reached
    }

    fn report(&'static self, callback: &str, error: &Error) {
        // An exhausted thread reports the same access again at its next call.
        let text = error.to_string();
        let is_exhaustion = ["StackOverflowError", "OutOfMemoryError"]
            .iter()
            .any(|name| text.contains(name));
        if !is_exhaustion && self.jvmti.phase() != Phase::Dead {
            self.warn(
                WarningKind::General,
                &format!("an access may have been missed ({callback}: {text})"),
            );
        }
    }
}
