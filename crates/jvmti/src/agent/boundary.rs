//! The border between the JVM and the agent: panics stop here, and so do calls once the VM is dead.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::{Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::entry::{Exported, Loaded};
use crate::{Env, Error, ErrorCode, Jni, Phase, Result};

static DEAD: AtomicBool = AtomicBool::new(false);

/// Counts running callbacks. Threads take these in turn, so that they share no cache line.
#[repr(align(128))]
struct Counter(AtomicUsize);

static RUNNING: [Counter; 64] = [const { Counter(AtomicUsize::new(0)) }; 64];

thread_local! {
    static COUNTER: &'static AtomicUsize = {
        static THREADS: AtomicUsize = AtomicUsize::new(0);
        &RUNNING[THREADS.fetch_add(1, Relaxed) % RUNNING.len()].0
    };
}

struct Running(&'static AtomicUsize);

impl Running {
    #[inline]
    fn begin() -> Option<Running> {
        let running = Running(COUNTER.with(|counter| *counter));
        // Counting first and looking second means that `close` sees us, or we see it.
        running.0.fetch_add(1, SeqCst);
        (!DEAD.load(SeqCst)).then_some(running)
    }
}

impl Drop for Running {
    #[inline]
    fn drop(&mut self) {
        self.0.fetch_sub(1, Release);
    }
}

#[inline]
pub fn is_closed() -> bool {
    DEAD.load(Relaxed)
}

/// Lets no further callback begin, and tells whether none is still running.
pub fn close() -> bool {
    DEAD.store(true, SeqCst);
    RUNNING.iter().all(|counter| counter.0.load(SeqCst) == 0)
}

/// Turns a panic into an error.
#[inline]
pub fn contain<R>(body: impl FnOnce() -> Result<R>) -> Result<R> {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|payload| Err(panic_error(payload)))
}

#[cold]
fn panic_error(payload: Box<dyn Any + Send>) -> Error {
    let literal = payload.downcast_ref::<&str>().copied();
    let message = literal.or(payload.downcast_ref::<String>().map(String::as_str));
    Error::Panic(message.unwrap_or("no message").to_owned())
}

impl<A: Exported> Loaded<A> {
    /// Runs `body`, and reports its failure to the agent.
    #[inline]
    pub(super) fn guard<R>(
        &'static self,
        callback: &str,
        body: impl FnOnce() -> Result<R>,
    ) -> Option<R> {
        contain(body)
            .map_err(|error| self.report(callback, &error))
            .ok()
    }

    #[cold]
    fn report(&'static self, callback: &str, error: &Error) {
        // A callback that the VM's death overtakes has done nothing wrong.
        if error.code() == Some(ErrorCode::WRONG_PHASE) && self.jvmti.phase() == Phase::Dead {
            return;
        }
        let _ = catch_unwind(AssertUnwindSafe(|| self.agent.report(callback, error)));
    }

    /// Runs a callback that has an environment, unless the VM is dead.
    #[inline]
    pub(super) fn enter<'l, R>(
        &'static self,
        callback: &str,
        jni: Jni<'l>,
        body: impl FnOnce(&'static A, Env<'l>) -> Result<R>,
    ) -> Option<R> {
        let _running = Running::begin()?;
        self.guard(callback, || body(&self.agent, Env::new(jni, self.jvmti)))
    }
}
