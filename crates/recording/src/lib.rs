//! What reachtrace keeps in a JFR recording, and how recordings add up.
//!
//! Inside a traced JVM, a [`Writer`] queues [`Event`]s and appends them to a file as finished
//! chunks, so that a kill loses only the last. A [`Tail`] reads that file as it grows and yields
//! [`Record`]s. A [`Recording`] is the sum of any number of them, with each thing once: it answers
//! questions, and is [saved](Recording::save_run) as the latest run into the file that users keep.
//!
//! ```
//! use metadata::Fact;
//! use recording::{Earlier, Origin, Outcome, Recording, Stack, Tail, Writer};
//!
//! let directory = tempfile::tempdir()?;
//! let [live, kept] = ["live.jfr", "kept.jfr"].map(|name| directory.path().join(name));
//! let fact = Fact::of_type("com.example.Plugin");
//!
//! let mut writer = Writer::new(&live);
//! writer.push(Origin {
//!     fact: fact.clone(),
//!     api: "Class.forName".into(),
//!     outcome: Outcome::Found,
//!     caller: None,
//!     thread: None,
//!     stack: Stack::default(),
//! });
//! writer.flush()?;
//!
//! let run = Recording::from_iter(Tail::new(&live).read()?);
//! run.save_run(&kept, Earlier::Keep)?;
//! assert_eq!(&*Recording::open(&kept)?.origin(&fact).unwrap().api, "Class.forName");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

#[macro_use]
mod declare;

mod chunk;
mod constants;
mod error;
mod events;
mod file;
mod jvm;
mod merge;
mod stack;
mod stored;
mod tail;
mod writer;

pub use error::{Error, Problem};
pub use events::*;
pub use file::Earlier;
pub use jvm::JvmRun;
pub use merge::{Covered, MAX_CLASS_TRACES, MAX_EARLIER_DROPPED, Recording};
pub use stack::{Class, Frame, MAX_FRAMES, Method, Stack, Thread};
pub use tail::Tail;
pub use writer::Writer;

/// The version of the format that is written. All earlier ones are read; a later one is refused.
pub const FORMAT_VERSION: u64 = 1;

/// Tells JVMs apart, which a process id does not do across containers or over time. It is 0 where
/// a record has outlived its JVM's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct JvmId(pub u64);

/// An event, with where and when it happened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// The JVM.
    pub jvm: JvmId,
    /// Milliseconds since 1970.
    pub time: u64,
    /// The event.
    pub event: Event,
}
