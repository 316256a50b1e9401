//! Coverage for reflection: which calls of dynamic APIs a program has, and which of them ran.
//!
//! Both halves start from [`ClassSites`], the [`Site`]s of one version of one class.
//!
//! - In a traced JVM, [`Marks`] puts a numbered call before each site as its class loads, and turns
//!   the numbers that are hit into events for the recording.
//! - Afterwards, a [`Scanner`] finds the sites on a class path and gives each its [`Reach`] by that
//!   recording. The result is a [`Report`].
//!
//! A class is known by its name and the checksum of its bytes, so one that changes starts from
//! nothing.

#![forbid(unsafe_code)]

mod api;
mod marks;
#[cfg(feature = "scan")]
mod scan;
mod sites;

pub use api::{Api, api_name};
pub use marks::{MARKS_CLASS, Marked, Marks};
#[cfg(feature = "scan")]
pub use scan::*;
pub use sites::{ClassSites, Site};
