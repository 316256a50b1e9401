//! The jars that the programs run from.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

/// In the name of a class that is to be copied: the copy's number.
const THIS_COPY: &str = "00000";
/// In such a class: the number of the next copy.
const NEXT_COPY: &str = "99999";
const MANIFEST: &str = "META-INF/MANIFEST.MF";

/// Packs the files of one package, those with [`THIS_COPY`] in their name `copies` times over.
pub fn pack(classes: &Path, package: &str, copies: u32, jar: &Path) -> Result<()> {
    let mut jar = ZipWriter::new(BufWriter::new(File::create(jar)?));
    let options = SimpleFileOptions::default().compression_level(Some(1));
    for file in fs::read_dir(classes.join(package))? {
        let file = file?;
        let name = format!("{package}/{}", file.file_name().display());
        let content = fs::read(file.path())?;
        for copy in 0..if name.contains(THIS_COPY) { copies } else { 1 } {
            jar.start_file(name.replace(THIS_COPY, &format!("{copy:05}")), options)?;
            jar.write_all(&renumbered(&content, copy))?;
        }
    }
    Ok(jar.finish()?.flush()?)
}

/// No name changes its length, so a class file stays valid.
fn renumbered(content: &[u8], copy: u32) -> Vec<u8> {
    let mut result = content.to_vec();
    for (start, window) in content.windows(THIS_COPY.len()).enumerate() {
        for (mark, number) in [(THIS_COPY, copy), (NEXT_COPY, copy + 1)] {
            if window == mark.as_bytes() {
                result[start..][..mark.len()].copy_from_slice(format!("{number:05}").as_bytes());
            }
        }
    }
    result
}

/// Copies a jar without its `Class-Path`, which would pull in whatever else is installed.
pub fn copy_alone(source: &Path, target: &Path) -> Result<()> {
    let mut source = ZipArchive::new(File::open(source)?)?;
    let mut target = ZipWriter::new(BufWriter::new(File::create(target)?));
    for index in 0..source.len() {
        let entry = source.by_index(index)?;
        if entry.name()? == MANIFEST {
            let manifest = io::read_to_string(entry)?.replace("\nClass-Path:", "\nUnused-Path:");
            target.start_file(MANIFEST, SimpleFileOptions::default())?;
            target.write_all(manifest.as_bytes())?;
        } else {
            target.raw_copy_file(entry)?;
        }
    }
    Ok(target.finish()?.flush()?)
}
