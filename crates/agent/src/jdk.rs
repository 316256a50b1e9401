//! What the agent needs to know about the JDK that it runs in.

use jvmti::{Env, Jvmti, Result};
use probes::{Caller, Probe};

/// The oldest release that can be traced.
pub const OLDEST: u32 = 17;
/// The newest release whose internals the probe table was checked against.
const NEWEST_KNOWN: u32 = 25;
/// The release that took the security manager away for good (JEP 486).
const WITHOUT_SECURITY_MANAGER: u32 = 24;

#[derive(Debug)]
pub struct Jdk {
    /// The feature release, such as 21.
    pub feature: u32,
    pub vm_name: String,
    may_have_security_manager: bool,
}

impl Jdk {
    pub fn detect(jvmti: Jvmti) -> Result<Jdk> {
        let version = jvmti.system_property("java.vm.specification.version")?;
        let version = version.unwrap_or_default();
        let feature = version.trim_start_matches("1.").parse();
        let feature = feature.or_else(|_| jvmti.version().map(|jvmti| jvmti.major.into()))?;
        let may_have_security_manager = match jvmti.system_property("java.security.manager")? {
            Some(manager) => manager != "disallow" && feature < WITHOUT_SECURITY_MANAGER,
            // From 18 on, a program may install one only if the command line allows it.
            None => feature == 17,
        };
        Ok(Jdk {
            feature,
            vm_name: jvmti.system_property("java.vm.name")?.unwrap_or_default(),
            may_have_security_manager,
        })
    }

    pub fn is_hotspot(&self) -> bool {
        ["HotSpot", "OpenJDK"]
            .iter()
            .any(|name| self.vm_name.contains(name))
    }

    /// Whether the probe table is known to fit.
    pub fn is_known(&self) -> bool {
        self.is_hotspot() && self.feature <= NEWEST_KNOWN
    }

    /// Whether the JDK's own method for `probe` is hidden from `Reflection.getCallerClass`.
    pub fn sees_through(&self, probe: &Probe) -> bool {
        self.is_hotspot()
            && match probe.caller {
                Caller::Unfiltered | Caller::Walked => false,
                Caller::Direct => true,
                Caller::DirectUnlessSecured => !self.may_have_security_manager,
            }
    }
}

/// Whether the JVM will save its classes for later runs, which must not inherit the probes.
pub fn is_dumping_archive(env: Env<'_>) -> bool {
    let asked = env.find_class("jdk/internal/misc/CDS").and_then(|class| {
        env.static_method(class, "isDumpingArchive", "()Z")?
            .call(env.jni, &[])
    });
    asked.unwrap_or(false)
}
