//! The release as its users get it: unpacked elsewhere, with no Rust on the path.

#![cfg(target_os = "linux")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use testkit::{Run, newest_jdk, tempdir, workspace_root};

fn without_rust(program: impl AsRef<Path>, directory: &Path) -> Command {
    let home = &newest_jdk().home;
    let paths = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect::<Vec<_>>();
    let paths = paths
        .into_iter()
        .filter(|path| !path.join("cargo").exists());
    let mut command = Command::new(program.as_ref());
    command.current_dir(directory).env("JAVA_HOME", home).env(
        "PATH",
        std::env::join_paths([home.join("bin")].into_iter().chain(paths)).unwrap(),
    );
    command
}

fn copy_example(name: &str, into: &Path) -> PathBuf {
    let example = workspace_root().join("examples").join(name);
    Command::new("cp")
        .arg("-r")
        .arg(example)
        .arg(into)
        .succeed();
    into.join(name)
}

#[test]
#[ignore = "needs a release build, Maven and Maven Central"]
fn the_archive_and_the_maven_artifact_work_on_their_own() {
    let scratch = tempdir().unwrap();
    let (dist, unpacked) = (
        scratch.path().join("dist"),
        scratch.path().join("un packed"),
    );
    let built = Command::new(env!("CARGO_BIN_EXE_xtask"))
        .arg("dist")
        .arg(&dist)
        .succeed();
    fs::create_dir(&unpacked).unwrap();
    let archive = built.stdout.lines().next().unwrap();
    without_rust("tar", &unpacked)
        .args(["-xzf", archive, "--strip-components=1"])
        .succeed();

    for file in [
        "share/man/man1/reachtrace-run.1",
        "share/bash-completion/completions/reachtrace",
        "LICENSE-MIT",
        "THIRD-PARTY-LICENSES",
    ] {
        assert!(
            fs::metadata(unpacked.join(file)).unwrap().len() > 500,
            "{file}"
        );
    }
    let libraries: Vec<_> = fs::read_dir(unpacked.join("lib"))
        .unwrap()
        .flatten()
        .collect();
    assert_eq!(libraries.len(), 3);
    for library in libraries {
        let section = Command::new("readelf")
            .arg("-d")
            .arg(library.path())
            .succeed()
            .stdout;
        let needed = section.lines().filter(|line| line.contains("NEEDED"));
        let foreign: Vec<_> = needed
            .filter(|line| !line.contains("[libc.so") && !line.contains("[ld-linux"))
            .collect();
        assert_eq!(foreign, [""; 0], "{library:?}");
    }

    let hello = copy_example("hello", scratch.path());
    without_rust("java", &hello)
        .env("LD_LIBRARY_PATH", unpacked.join("lib"))
        .args([
            "-agentlib:native-image-agent=trace-output=trace.json",
            "-cp",
            ".",
            "Hello.java",
        ])
        .succeed();
    without_rust(unpacked.join("bin/native-image-configure"), &hello)
        .args(["generate", "--trace-input=trace.json", "--output-dir=out"])
        .succeed();
    let metadata = fs::read_to_string(hello.join("out/reachability-metadata.json")).unwrap();
    assert!(metadata.contains(r#""name": "greet""#), "{metadata}");

    // Maven would keep an earlier build of the same version for good.
    let cached = std::env::home_dir()
        .unwrap()
        .join(".m2/repository/reachtrace");
    let _ = fs::remove_dir_all(cached.join("reachtrace-agent"));
    let orders = copy_example("orders", scratch.path());
    let repository = format!(
        "-Dreachtrace.repository=file://{}",
        dist.join("maven").display()
    );
    without_rust("mvn", &orders)
        .args(["-q", "-B", "test", &repository])
        .succeed();
    let metadata =
        fs::read_to_string(orders.join("target/reachtrace/reachability-metadata.json")).unwrap();
    assert!(metadata.contains(r#""name": "quantity""#), "{metadata}");
    for noise in ["junit", "mockito", "surefire", "CheckoutTest", "two-teas"] {
        assert!(!metadata.contains(noise), "{noise} in {metadata}");
    }
}
