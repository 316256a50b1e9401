//! What the workspace's tests share: the installed JDKs, fixtures built with them, and the
//! workspace's own shared libraries. Everything here panics on failure, as a test should.

mod build;
mod jdk;
mod process;

pub use build::{c_compiler, c_library, example_library, library, workspace_root};
pub use jdk::{Jdk, java_files, jdks, newest_jdk};
pub use process::{Finished, Run};
pub use tempfile::{TempDir, tempdir};
