//! JDK classes that must not come from the shared archive.
//!
//! From JDK 24 on, an archived boot class holds its calls to core classes already resolved.
//! Retransformation redirects such calls only in the classes that are loaded by then, so one that
//! is loaded later would call the original methods, past their probes. HotSpot parses a class
//! afresh if an agent hands back any bytes for it.

use classfile::ClassFile;
use probes::{PROBES, Target};

use crate::Tracer;
use crate::methods::is_conduit;

const FIRST_WITH_RESOLVED_CALLS: u32 = 24;

/// Whether accesses that matter could get lost if this boot class came from the archive.
pub fn could_bypass_probes(tracer: &Tracer, internal_name: &str, bytes: &[u8]) -> bool {
    if tracer.jdk.feature < FIRST_WITH_RESOLVED_CALLS {
        return false;
    }
    let name = internal_name.replace('/', ".");
    (is_conduit(&name) || tracer.may_want(&name))
        && ClassFile::parse(bytes).is_ok_and(|class| calls_probed_method(&class))
}

fn calls_probed_method(class: &ClassFile<'_>) -> bool {
    let pool = class.pool();
    let mut called = pool.method_indices().filter_map(|at| pool.member(at).ok());
    called.any(|method| {
        PROBES.iter().any(|probe| {
            // Calls of methods that can be overridden go through the vtable, which is redirected.
            matches!(probe.target, Target::Method(holder) if method.name == probe.method && method.class == holder)
        })
    })
}
