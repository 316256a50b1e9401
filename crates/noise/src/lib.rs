//! Tells what builds and tests need from what the application needs.
//!
//! There are three questions, and one table of presets behind them:
//!
//! - [`owner`]: is the whole JVM a build tool's own, or an image builder?
//! - [`maker`]: did a tool make this access? That takes its stack.
//! - [`Subjects::judge`]: is this fact about something that only tests and tools have? That takes
//!   the JVM's class path.
//!
//! When in doubt the answer is no, because a missing fact costs more than a needless one.

mod entries;
mod jvm;
mod presets;
mod stack;
mod subjects;

pub use entries::is_for_tests;
pub use jvm::{Owner, owner};
pub use stack::{Maker, Role, SharedUse, inliner, is_lookup_of_itself, maker, shared_use};
pub use subjects::{Listings, Noise, Subjects, excluded, is_cached_by_jdk};
