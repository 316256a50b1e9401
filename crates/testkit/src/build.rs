use std::collections::HashMap;
use std::env::consts::{DLL_EXTENSION, OS};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex, PoisonError};

use crate::{Jdk, Run};

/// The top of the checkout.
pub fn workspace_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .unwrap()
}

/// Builds a `cdylib` package of the workspace, which `cargo test` does not, and returns its file.
pub fn library(package: &str) -> PathBuf {
    cargo_build(&["--package", package])
}

/// Builds a `cdylib` example of a package and returns its file.
pub fn example_library(package: &str, example: &str) -> PathBuf {
    cargo_build(&["--package", package, "--example", example])
}

fn cargo_build(selection: &[&str]) -> PathBuf {
    static BUILT: LazyLock<Mutex<HashMap<String, PathBuf>>> = LazyLock::new(Mutex::default);
    let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    let file = built.entry(selection.join(" ")).or_insert_with(|| {
        let messages = Command::new(env!("CARGO"))
            .current_dir(workspace_root())
            .args(["build", "--message-format=json-render-diagnostics"])
            .args((!cfg!(debug_assertions)).then_some("--release"))
            .args(selection)
            .succeed();
        let last_library = messages.stdout.lines().rev().find_map(|line| {
            let message: serde_json::Value = serde_json::from_str(line).ok()?;
            let files = message["filenames"].as_array()?.iter();
            files
                .filter_map(|file| file.as_str().map(PathBuf::from))
                .find(|file| file.extension().is_some_and(|end| end == DLL_EXTENSION))
        });
        last_library.expect("cargo built no shared library")
    });
    file.clone()
}

/// The command that compiles one C file, with the JDK's headers at hand, into the program `output`.
pub fn c_compiler(jdk: &Jdk, source: &Path, output: &Path) -> Command {
    let headers = jdk.home.join("include");
    let mut compiler = Command::new("cc");
    compiler
        .args(["-Wall", "-Werror", "-pthread", "-I"])
        .arg(&headers)
        .arg("-I")
        .arg(headers.join(if OS == "macos" { "darwin" } else { OS }))
        .arg(source)
        .arg("-o")
        .arg(output);
    compiler
}

/// Compiles one C file, with the JDK's headers at hand, into the shared library `output`.
pub fn c_library(jdk: &Jdk, source: &Path, output: &Path) {
    c_compiler(jdk, source, output)
        .args(["-shared", "-fPIC"])
        .succeed();
}
