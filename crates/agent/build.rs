//! Compiles the Java classes that the agent defines in `java.base`.

use std::env;
use std::path::PathBuf;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=java");
    let javac = match env::var_os("JAVA_HOME") {
        Some(home) if !home.is_empty() => PathBuf::from(home).join("bin").join("javac"),
        _ => PathBuf::from("javac"),
    };
    let sources = std::fs::read_dir("java/java/lang/invoke").expect("the sources are there");
    let status = Command::new(&javac)
        .env_remove("JAVA_TOOL_OPTIONS")
        // `--release` would hide the JDK's internals, and javac warns about its absence.
        .args([
            "-source",
            "17",
            "-target",
            "17",
            "-Xlint:all,-options",
            "-Werror",
        ])
        .args(["--patch-module", "java.base=java", "-g:none", "-d"])
        .arg(env::var_os("OUT_DIR").expect("cargo sets it"))
        .args(sources.map(|source| source.expect("the sources are readable").path()))
        .status();
    if !status.is_ok_and(|status| status.success()) {
        println!(
            "cargo::error={} failed: building needs a JDK, 17 or later",
            javac.display()
        );
    }
}
