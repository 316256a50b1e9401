//! The shared libraries that the binary carries, and their copies in the user's cache.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::cache;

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
        cache::with_directory(&format!("unpack {file_name}"), |cache| {
            let directory = cache.join(self.hash);
            platform::claim_directory(&directory)?;
            let file = directory.join(file_name);
            if !fs::metadata(&file).is_ok_and(|found| found.len() == bytes.len() as u64) {
                let mut copy = tempfile::NamedTempFile::new_in(directory)?;
                copy.write_all(bytes)?;
                copy.as_file().sync_all()?;
                platform::make_executable(copy.path())?;
                copy.persist(&file)?;
            }
            ensure!(platform::is_executable(&file), "code may not run there");
            Ok(file)
        })
    }
}
