use std::ptr::null_mut;

use crate::error::unless;
use crate::raw::{RawEnv, jvmtiCapabilities, output};
use crate::{Capability, ErrorCode, Event, Result, Version, mutf8};

/// The agent's line to the JVM as a whole: capabilities, events, properties.
///
/// It is all that there is at load, and may be kept and shared. Whatever involves Java objects
/// needs a thread's [`Env`](crate::Env).
#[derive(Clone, Copy, Debug)]
pub struct Jvmti(pub(crate) RawEnv);

// SAFETY: a JVMTI environment works across threads, and this crate never disposes of one.
unsafe impl Send for Jvmti {}
// SAFETY: as for `Send`.
unsafe impl Sync for Jvmti {}

/// A stage in the life of a JVM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Agents are being loaded.
    OnLoad = 1,
    /// The JVM is starting; there is no JNI yet.
    Primordial = 2,
    /// Between `vm_start` and `vm_init`.
    Start = 6,
    /// Between `vm_init` and the end of `vm_death`.
    Live = 4,
    /// After `vm_death`.
    Dead = 8,
}

impl Jvmti {
    /// The newest version that the JVM implements.
    pub fn version(self) -> Result<Version> {
        // SAFETY: the function writes its result.
        unsafe { output(|version| self.0.GetVersionNumber(version)) }.map(Version::from_raw)
    }

    /// The stage that the JVM is in.
    pub fn phase(self) -> Phase {
        // SAFETY: the function writes its result.
        let raw = unsafe { output(|phase| self.0.GetPhase(phase)) }.ok();
        [Phase::OnLoad, Phase::Primordial, Phase::Start, Phase::Live]
            .into_iter()
            .find(|&phase| raw == Some(phase as u32))
            .unwrap_or(Phase::Dead)
    }

    /// Acquires all of `capabilities`, or none.
    pub fn add_capabilities(self, capabilities: &[Capability]) -> Result<()> {
        // SAFETY: the set outlives the call.
        unsafe { self.0.AddCapabilities(&jvmtiCapabilities::of(capabilities)) }
    }

    /// Starts delivering an event, on all threads. Works at load and in the live phase.
    pub fn enable(self, event: Event) -> Result<()> {
        // SAFETY: a null thread stands for all.
        unsafe { self.0.SetEventNotificationMode(1, event as u32, null_mut()) }
    }

    /// Stops delivering an event.
    pub fn disable(self, event: Event) -> Result<()> {
        // SAFETY: a null thread stands for all.
        unsafe { self.0.SetEventNotificationMode(0, event as u32, null_mut()) }
    }

    /// A property that the JVM itself or its command line has set, such as `java.vm.name`,
    /// `java.class.path` or `sun.java.command`. Works at load and in the live phase.
    pub fn system_property(self, name: &str) -> Result<Option<String>> {
        let name = mutf8::encode(name);
        // SAFETY: the name is a C string, and the function allocates its result.
        let value = unsafe {
            self.0
                .text(|value| self.0.GetSystemProperty(name.as_ptr(), value))
        };
        unless(value, &[ErrorCode::NOT_AVAILABLE])
    }
}
