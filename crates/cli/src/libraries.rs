//! The shared libraries that the binary carries, and their copies in the user's cache.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

/// A shared library inside this binary.
pub struct Library {
    stem: &'static str,
    hash: &'static str,
    bytes: &'static [u8],
}

macro_rules! carried {
    ($stem:literal) => {
        Library {
            stem: $stem,
            hash: env!(concat!("HASH_OF_", $stem)),
            bytes: include_bytes!(concat!(env!("OUT_DIR"), "/", $stem)),
        }
    };
}

/// The tracing agent.
pub static AGENT: Library = carried!("reachtrace");
/// The stand-in for GraalVM's diagnostics agent.
pub static DIAGNOSTICS: Library = carried!("reachtrace_diagnostics");
/// HotSpot's disassembler plugin.
pub static HSDIS: Library = carried!("hsdis");

impl Library {
    /// The content of the library's file.
    pub fn bytes(&self) -> Result<&'static [u8]> {
        let name = platform::library_file_name(self.stem);
        ensure!(
            !self.bytes.is_empty(),
            "this binary was built without {name}"
        );
        Ok(self.bytes)
    }

    /// The path of a copy in the user's cache.
    pub fn unpack(&self) -> Result<PathBuf> {
        self.unpack_as(&platform::library_file_name(self.stem))
    }

    /// The path of a copy called `file_name`, in a directory that holds only this library.
    pub fn unpack_as(&self, file_name: &str) -> Result<PathBuf> {
        let bytes = self.bytes()?;
        let mut refusals = Vec::new();
        for cache in platform::cache_directories("reachtrace") {
            let directory = cache.join(self.hash);
            match keep(&cache, &directory, file_name, bytes) {
                Ok(file) => return Ok(file),
                Err(error) => refusals.push(format!("{} ({error})", cache.display())),
            }
        }
        bail!(
            "cannot unpack {file_name} into {}; set XDG_CACHE_HOME to a directory of your own",
            refusals.join(" or ")
        )
    }
}

fn keep(cache: &Path, directory: &Path, file_name: &str, bytes: &[u8]) -> Result<PathBuf> {
    let file = directory.join(file_name);
    // The JVM takes what follows the first `=` of `-agentpath:` for options.
    let nameable = file.to_str().is_some_and(|path| !path.contains('='));
    ensure!(nameable, "a JVM option cannot name this path");
    platform::claim_directory(cache)?;
    platform::claim_directory(directory)?;
    if !fs::metadata(&file).is_ok_and(|found| found.len() == bytes.len() as u64) {
        let mut copy = tempfile::NamedTempFile::new_in(directory)?;
        copy.write_all(bytes)?;
        copy.as_file().sync_all()?;
        platform::make_executable(copy.path())?;
        copy.persist(&file)?;
    }
    ensure!(
        platform::is_executable(&file),
        "code may not run from there"
    );
    Ok(file)
}
