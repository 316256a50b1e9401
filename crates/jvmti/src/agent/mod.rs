//! The [`Agent`] trait, and the machinery that connects an implementation to a JVM.

mod boundary;
pub mod entry;
mod events;
mod handles;
mod intercept;
pub mod natives;
pub mod peer;

use std::io::Write;

pub use handles::Handles;
pub use intercept::{JniCall, Lookup, Peek};
pub use peer::offer_to_peer;

use crate::{Class, Env, Error, Frame, Jvmti, MethodId, Object, Result, Version};

/// A JVMTI agent. Implement [`load`](Agent::load) and the callbacks that you need, and name the
/// type in [`export_agent!`](crate::export_agent).
///
/// Callbacks run on the JVM's threads, many at once, and inside one another when the agent calls
/// Java. An error or panic in one goes to [`report`](Agent::report), and the JVM carries on. The
/// agent is never dropped, because daemon threads may be inside it when the process ends; no
/// callback but `unload` begins after `vm_death` has returned.
#[allow(unused_variables)]
pub trait Agent: Sized + Send + Sync + 'static {
    /// Starts each of the agent's messages.
    const NAME: &str;

    /// The oldest JVMTI that will do. An older JVM stops with a message.
    const VERSION: Version = Version::V9;

    /// Makes the agent from the text after `=` in `-agentpath:`. This is the time to add
    /// capabilities and enable events. An error stops the JVM with that message; `None` lets it run
    /// without the agent.
    fn load(jvmti: Jvmti, options: &str) -> Result<Option<Self>>;

    /// The command line names the agent once more, or a copy has [offered](offer_to_peer) its
    /// options. An error stops the JVM.
    fn load_again(&'static self, jvmti: Jvmti, options: &str) -> Result<()> {
        Err("the agent is already loaded".into())
    }

    /// JNI has become available, but most of JVMTI has not.
    fn vm_start(&'static self, env: Env<'_>) -> Result<()> {
        Ok(())
    }

    /// The JVM is ready, and about to load the main class.
    fn vm_init(&'static self, env: Env<'_>) -> Result<()> {
        Ok(())
    }

    /// The JVM is about to end. Other threads may still be running.
    fn vm_death(&'static self, env: Env<'_>) -> Result<()> {
        Ok(())
    }

    /// The JVM has ended.
    fn unload(&'static self) -> Result<()> {
        Ok(())
    }

    /// The current thread has started.
    fn thread_start(&'static self, env: Env<'_>, thread: Object<'_>) -> Result<()> {
        Ok(())
    }

    /// The current thread is about to end.
    fn thread_end(&'static self, env: Env<'_>, thread: Object<'_>) -> Result<()> {
        Ok(())
    }

    /// A class is being defined or retransformed. Return other bytes to replace it. The JVM trusts
    /// those of the boot loader's classes without verifying them, unless run with `-Xverify:all`.
    fn class_file_load<'l>(
        &'static self,
        env: Env<'l>,
        file: ClassFile<'l>,
    ) -> Result<Option<Vec<u8>>> {
        Ok(None)
    }

    /// Whether to call [`original_class_file`](Agent::original_class_file). Asked once, after `load`.
    fn wants_original_class_files(&self) -> bool {
        false
    }

    /// A class is being defined or redefined, and agents later on the command line have not changed
    /// it yet. An agent that can retransform gets its `class_file_load` only after all that cannot,
    /// such as JaCoCo's; this call comes before them, on the same thread. It begins after `vm_init`.
    fn original_class_file(&'static self, file: ClassFile<'_>) -> Result<()> {
        Ok(())
    }

    /// A class has been loaded; its members cannot be listed yet.
    fn class_load<'l>(&'static self, env: Env<'l>, class: Class<'l>) -> Result<()> {
        Ok(())
    }

    /// A class has been linked, and none of its code has run.
    fn class_prepare<'l>(&'static self, env: Env<'l>, class: Class<'l>) -> Result<()> {
        Ok(())
    }

    /// The current thread has reached a [breakpoint](Env::set_breakpoint).
    fn breakpoint(&'static self, env: Env<'_>, frame: Frame) -> Result<()> {
        Ok(())
    }

    /// A native method is being bound to the function at `address`. Before `vm_start` there is no
    /// environment; keep the id and ask about it later.
    fn native_method_bind(
        &'static self,
        env: Option<Env<'_>>,
        method: MethodId,
        address: usize,
    ) -> Result<()> {
        Ok(())
    }

    /// The first, cheap look at an [intercepted](Jvmti::intercept_jni) call: return false to be
    /// spared [`jni_call`](Agent::jni_call) and the cost of preparing for it.
    #[inline]
    fn wants_jni_call(&'static self, peek: Peek<'_>, call: &JniCall<'_>) -> bool {
        true
    }

    /// Native code has made an [intercepted](Jvmti::intercept_jni) call, which has finished. An
    /// exception from it is set aside meanwhile. Depth 0 of the stack is the calling native method.
    fn jni_call<'l>(&'static self, env: Env<'l>, call: &JniCall<'l>) -> Result<()> {
        Ok(())
    }

    /// The named callback has failed or panicked. Prints one line on standard error by default.
    fn report(&'static self, callback: &str, error: &Error) {
        complain::<Self>(format_args!("{callback}: {error}"));
    }
}

/// Unlike `eprintln!`, this does not panic when standard error is closed.
fn complain<A: Agent>(message: impl std::fmt::Display) {
    let _ = std::io::stderr().write_all(format!("{}: {message}\n", A::NAME).as_bytes());
}

/// A class on its way into the JVM.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ClassFile<'l> {
    /// The internal name in modified UTF-8, such as `java/lang/String`, if the definer gave one.
    pub name: Option<&'l [u8]>,
    /// The defining loader; none for the boot loader.
    pub loader: Option<Object<'l>>,
    /// The `ProtectionDomain`.
    pub protection_domain: Option<Object<'l>>,
    /// The loaded class, if this is a redefinition or retransformation.
    pub redefined: Option<Class<'l>>,
    /// The class file, with the changes of agents that came earlier.
    pub bytes: &'l [u8],
}
