use std::ffi::CString;
use std::fs::{self, DirBuilder, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::{env, io};

const HOME_CACHE: &str = if cfg!(target_vendor = "apple") {
    "Library/Caches"
} else {
    ".cache"
};

/// Where `application` may keep this user's cached files, best first. The later ones serve a
/// read-only or absent home. Pass one to [`claim_directory`] before trusting it.
pub fn cache_directories(application: &str) -> Vec<PathBuf> {
    let home_cache = env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .filter(|directory| directory.is_absolute())
        .or_else(|| Some(env::home_dir()?.join(HOME_CACHE)))
        // Under `sudo -E`, the home is another user's.
        .filter(|directory| directory.is_absolute() && lies_in_ours(directory));
    let own_name = format!("{application}-{}", user());
    let shared = [env::temp_dir(), "/var/tmp".into(), "/dev/shm".into()]
        .into_iter()
        .filter(|directory| directory.is_absolute() && directory.is_dir())
        .map(|directory| directory.join(&own_name));
    let home_cache = home_cache.map(|directory| directory.join(application));
    home_cache.into_iter().chain(shared).collect()
}

/// Creates a directory if need be, and fails unless only this user can change what is in it.
pub fn claim_directory(path: &Path) -> io::Result<()> {
    let found = fs::symlink_metadata(path).or_else(|_| {
        DirBuilder::new().recursive(true).mode(0o755).create(path)?;
        fs::symlink_metadata(path)
    })?;
    if found.uid() != user() {
        return Err(io::Error::other("it belongs to another user"));
    }
    if found.is_symlink() {
        return claim_directory(&path.canonicalize()?);
    }
    if found.mode() & 0o022 != 0 {
        return Err(io::Error::other("other users can write to it"));
    }
    Ok(())
}

/// Makes `link` a symbolic link to the file or directory `target`.
pub fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// Lets everyone read and run a file.
pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

/// Keeps other users from looking into a directory.
pub fn make_private(directory: &Path) -> io::Result<()> {
    fs::set_permissions(directory, Permissions::from_mode(0o700))
}

/// Whether code in this file may run, which a `noexec` mount forbids whatever the file's mode.
pub fn is_executable(path: &Path) -> bool {
    CString::new(path.as_os_str().as_bytes()).is_ok_and(|path| {
        // SAFETY: `path` is a C string.
        unsafe { libc::access(path.as_ptr(), libc::X_OK) == 0 }
    })
}

fn lies_in_ours(path: &Path) -> bool {
    let nearest = path.ancestors().find_map(|path| path.metadata().ok());
    nearest.is_some_and(|directory| directory.uid() == user())
}

fn user() -> libc::uid_t {
    // SAFETY: `geteuid` has no preconditions.
    unsafe { libc::geteuid() }
}

/// The directory of a JDK in which HotSpot looks for agents and plugins.
pub const JDK_LIBRARY_DIRECTORY: &str = "lib";

/// The name and text of the script by which build tools expect to start `program`, if any.
pub fn launcher(_program: &str) -> Option<(String, String)> {
    None
}
