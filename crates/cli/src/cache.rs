//! The user's own directory for files that can be made again.

use std::path::Path;

use anyhow::{Result, bail, ensure};

/// Does `job` in the first cache directory that can be trusted and in which it succeeds.
/// `purpose` completes "cannot …" if there is none.
pub fn with_directory<T>(purpose: &str, job: impl Fn(&Path) -> Result<T>) -> Result<T> {
    let attempt = |directory: &Path| {
        // The JVM takes what follows the first `=` of `-agentpath:` for options.
        let nameable = directory.to_str().is_some_and(|path| !path.contains('='));
        ensure!(nameable, "a JVM option cannot name this path");
        platform::claim_directory(directory)?;
        job(directory)
    };
    let mut refusals = Vec::new();
    for directory in platform::cache_directories("reachtrace") {
        match attempt(&directory) {
            Ok(result) => return Ok(result),
            Err(error) => refusals.push(format!("{} ({error})", directory.display())),
        }
    }
    let places = refusals.join(" or ");
    bail!("cannot {purpose} in {places}; set XDG_CACHE_HOME to a directory of your own")
}
