//! Trace files: every access of a run, unjudged, in the format of GraalVM's `trace-output`.
//!
//! A trace is a JSON array with one record a line. [`Writer`] writes one and [`replay`] judges its
//! records as the live agent would have. What GraalVM's records have no place for goes under keys
//! of its own, which GraalVM's tool passes over.

mod decode;
mod encode;
mod replay;
mod writer;

pub use replay::{Replay, replay};
pub use writer::{IgnoredEntries, Writer};

/// Stands for an argument that was not collected.
const UNKNOWN: &str = "\0";
const ARRAY_CLASS: &str = "java.lang.reflect.Array";
const PROXY_SERIALIZATION: &str = "ProxyClassSerialization";

/// A stage in the life of a JVM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// From `VMStart` on.
    Start,
    /// From the end of `VMInit` on.
    Live,
    /// From `VMDeath` on.
    Dead,
    /// The agent is being unloaded.
    Unload,
}

impl Phase {
    fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Live => "live",
            Self::Dead => "dead",
            Self::Unload => "unload",
        }
    }
}
