//! Tells what builds and tests need from what the application needs.
//!
//! There are three questions, and one table of presets behind them:
//!
//! - [`owner`]: is the whole JVM a build tool's own, or an image builder?
//! - [`maker`]: did a tool make this access? That takes its stack.
//!
//! When in doubt the answer is no, because a missing fact costs more than a needless one.

mod jvm;
mod presets;
mod stack;

pub use jvm::{Owner, owner};
pub use stack::{Maker, maker};
