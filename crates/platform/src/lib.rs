//! The little that differs between operating systems.
//!
//! Only `jvmti`, which stands alone, also tests for an operating system. Beside the locks of
//! [`shared_directory`], there are four subjects, each with one module for Unix and one for Windows
//! that export the same names:
//!
//! - the dynamic loader: [`loaded_libraries`], [`library_changes`], [`symbol_at`],
//!   [`watch_unloading_by`];
//! - files: [`cache_directories`], [`claim_directory`], [`symlink`], [`make_executable`], [`launcher`];
//! - the C library: [`MemoryStream`];
//! - a child process that we stand in for: [`SignalRelay`], [`exit_like`], [`command`].

#![allow(unsafe_code)]

#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod os;
pub mod shared_directory;

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};

pub use os::files::{
    JDK_LIBRARY_DIRECTORY, cache_directories, claim_directory, is_executable, launcher,
    make_executable, make_private, symlink,
};
pub use os::loader::{LIBRARY_PATH_VARIABLE, library_changes, loaded_libraries, symbol_at};
pub use os::memory_stream::MemoryStream;
pub use os::process::{SignalRelay, command, exit_like};
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
pub use os::unloading::watch_unloading_by;

/// Does nothing here; on 64-bit Linux it calls `observer` before `library` unloads another.
#[cfg(not(all(target_os = "linux", target_pointer_width = "64")))]
pub fn watch_unloading_by(_library: &str, _observer: fn()) {}

/// A shared library in this process.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LoadedLibrary {
    /// The loader's name for it: a path as a rule, with symbolic links unresolved.
    pub name: String,
    /// Its lowest address.
    pub base: u64,
    /// The address after its last.
    pub top: u64,
}

/// What the loader knows of an address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// The library that holds the address, named as in [`LoadedLibrary`].
    pub library: String,
    /// The exported symbol at the address, if there is one.
    pub name: Option<String>,
}

/// The file name of a shared library: `libzip.so`, `libzip.dylib` or `zip.dll` for `zip`.
pub fn library_file_name(stem: &str) -> String {
    format!("{DLL_PREFIX}{stem}{DLL_SUFFIX}")
}
