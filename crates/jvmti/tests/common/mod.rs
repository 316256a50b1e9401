use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use testkit::{Jdk, example_library, jdks};

pub const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

/// A strict JVM with the fixtures on its class path and an example loaded as its agent.
pub fn java(jdk: &Jdk, example: &str, options: &str) -> Command {
    static CLASSES: LazyLock<&str> = LazyLock::new(|| {
        let classes = concat!(
            env!("CARGO_TARGET_TMPDIR"),
            "/jvmti-",
            env!("CARGO_CRATE_NAME")
        );
        jdks()[0].compile(Path::new(FIXTURES), Path::new(classes), &[]);
        classes
    });
    let mut java = jdk.java();
    java.arg(format!(
        "-agentpath:{}={options}",
        example_library("jvmti", example).display()
    ))
    .args([
        "-Xcheck:jni",
        "-XX:TieredStopAtLevel=1",
        "--enable-native-access=ALL-UNNAMED",
    ])
    .args(["-cp", *CLASSES])
    .env("RUST_BACKTRACE", "0");
    java
}
