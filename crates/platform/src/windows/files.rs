use std::os::windows::fs::{symlink_dir, symlink_file};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Where `application` may keep this user's cached files, best first.
pub fn cache_directories(application: &str) -> Vec<PathBuf> {
    let local = env::var_os("LOCALAPPDATA").map(PathBuf::from);
    let parents = local.into_iter().chain([env::temp_dir()]);
    parents.map(|parent| parent.join(application)).collect()
}

/// Creates a directory if need be. Those of [`cache_directories`] inherit the profile's rights.
pub fn claim_directory(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

/// Makes `link` a symbolic link to the file or directory `target`, which needs Developer Mode.
pub fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    if link.with_file_name(target).is_dir() {
        symlink_dir(target, link)
    } else {
        symlink_file(target, link)
    }
}

/// Lets everyone read and run a file, which on Windows its name decides.
pub fn make_executable(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Keeps other users from looking into a directory, as the profile's rights do already.
pub fn make_private(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Whether code in this file may run.
pub fn is_executable(path: &Path) -> bool {
    path.is_file()
}

/// The directory of a JDK in which HotSpot looks for agents and plugins.
pub const JDK_LIBRARY_DIRECTORY: &str = "bin";

/// The name and text of the script by which build tools expect to start `program`, if any.
pub fn launcher(program: &str) -> Option<(String, String)> {
    Some((
        format!("{program}.cmd"),
        format!("@\"%~dp0{program}.exe\" %*\r\n"),
    ))
}
