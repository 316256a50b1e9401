//! Builds the shared libraries that the binary carries, since `cargo install` copies only
//! executables and Cargo cannot yet depend on a `cdylib`.
//!
//! `REACHTRACE_LIBRARIES=DIR` takes them ready-made from a directory instead.

use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Each library's package, and the stem of its file name.
const LIBRARIES: [(&str, &str); 3] = [
    ("agent", "reachtrace"),
    ("diagnostics", "reachtrace_diagnostics"),
    ("hsdis", "hsdis"),
];

fn main() {
    println!("cargo::rerun-if-env-changed=REACHTRACE_LIBRARIES");
    let out = PathBuf::from(variable("OUT_DIR"));
    let source = if env::var_os("CLIPPY_ARGS").is_some() {
        None
    } else if let Some(directory) = env::var_os("REACHTRACE_LIBRARIES") {
        watch(directory.as_ref());
        Some(PathBuf::from(directory))
    } else {
        Some(build(&out.join("target")))
    };
    for (_, stem) in LIBRARIES {
        // An empty library is reported when it is asked for.
        let file = source.as_ref().map(|source| source.join(file_name(stem)));
        let bytes = file.and_then(|file| fs::read(file).ok());
        let bytes = bytes.unwrap_or_default();
        let mut hasher = DefaultHasher::new();
        hasher.write(&bytes);
        println!("cargo::rustc-env=HASH_OF_{stem}={:016x}", hasher.finish());
        fs::write(out.join(stem), bytes).expect("cannot write to OUT_DIR");
    }
}

/// Builds the libraries for our own target and profile, and returns their directory.
fn build(target_directory: &Path) -> PathBuf {
    let cli = PathBuf::from(variable("CARGO_MANIFEST_DIR"));
    let crates = cli.parent().expect("the package lies in the workspace");
    let manifest = crates.with_file_name("Cargo.toml");
    watch(&manifest);
    watch(&manifest.with_extension("lock"));
    let siblings = fs::read_dir(crates).expect("cannot list the workspace's crates");
    for sibling in siblings.flatten().filter(|entry| entry.path() != cli) {
        watch(&sibling.path());
    }

    let (target, profile) = (variable("TARGET"), variable("PROFILE"));
    let status = Command::new(variable("CARGO"))
        .args(["build", "--locked", "--lib", "--target", &target])
        .args((profile == "release").then_some("--release"))
        .args(LIBRARIES.map(|(package, _)| format!("--package={package}")))
        .arg("--manifest-path")
        .arg(manifest)
        // The outer build has locked its own directories.
        .env("CARGO_TARGET_DIR", target_directory)
        .env("CARGO_BUILD_BUILD_DIR", target_directory)
        .status()
        .expect("cannot start cargo");
    assert!(status.success(), "cannot build the shared libraries");
    target_directory.join(target).join(profile)
}

/// A library's file name on the target, which need not be the system that builds.
fn file_name(stem: &str) -> String {
    match variable("CARGO_CFG_TARGET_OS").as_str() {
        "windows" => format!("{stem}.dll"),
        "macos" => format!("lib{stem}.dylib"),
        _ => format!("lib{stem}.so"),
    }
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|error| panic!("{name}: {error}"))
}
