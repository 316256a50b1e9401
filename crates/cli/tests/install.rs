//! `reachtrace install`

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::fs;
use std::path::Path;
use std::process::Command;

use testkit::{Run, jdks, newest_jdk, tempdir, workspace_root};

const AGENT: &str = "libnative-image-agent.so";
const PRINT_ONE_METHOD: [&str; 5] = [
    "-Xcomp",
    "-XX:CompileCommand=compileonly,java.lang.String::length",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:+PrintAssembly",
    "-version",
];

fn install(what: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_reachtrace"));
    command.env_remove("GRAALVM_HOME").args(["install", what]);
    command
}

fn plugin_home(home: &Path, jdk: &Path) -> Command {
    let mut command = install("plugin-home");
    command.arg(home).env("JAVA_HOME", jdk);
    command
}

fn names(directory: &Path) -> Vec<String> {
    let entries = fs::read_dir(directory).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

/// Traces a small program with `java` and merges the result with `tool`, as a script for GraalVM would.
fn assert_traces_and_merges(java: &mut Command, tool: &Path) {
    let directory = tempdir().unwrap();
    let source = workspace_root().join("examples/hello");
    jdks()[0].compile(&source, directory.path(), &[]);
    java.current_dir(directory.path())
        .arg("-agentlib:native-image-agent=config-output-dir=traced");
    java.arg("-cp")
        .arg(format!(".:{}", source.display()))
        .arg("Hello")
        .succeed();
    Command::new(tool)
        .current_dir(directory.path())
        .args(["generate", "--input-dir=traced", "--output-dir=merged"])
        .succeed();
    let merged =
        fs::read_to_string(directory.path().join("merged/reachability-metadata.json")).unwrap();
    assert!(merged.contains("hello.properties"), "{merged}");
}

#[test]
fn hsdis_and_its_binding_work_from_the_directory() {
    let scratch = tempdir().unwrap();
    let into = scratch.path().join("new directory");
    let said = install("hsdis")
        .arg("--java-binding")
        .arg("--into")
        .arg(&into)
        .succeed()
        .stdout;
    assert!(
        said.contains(&format!("LD_LIBRARY_PATH='{}' java", into.display())),
        "{said}"
    );
    assert_eq!(names(&into), ["hsdis-amd64.so", "reachtrace"]);
    let printed = newest_jdk()
        .java()
        .env("LD_LIBRARY_PATH", &into)
        .args(PRINT_ONE_METHOD)
        .succeed();
    assert!(printed.stdout.contains("push   %rbp"));
    newest_jdk().compile(
        &into.join("reachtrace/hsdis/Disassembler.java"),
        scratch.path(),
        &[],
    );

    let libraries = Command::new("objdump")
        .arg("-p")
        .arg(into.join("hsdis-amd64.so"))
        .succeed()
        .stdout;
    let mut needed = libraries
        .lines()
        .filter_map(|line| line.trim().strip_prefix("NEEDED"))
        .map(str::trim);
    assert!(
        needed.all(|name| ["libc.", "ld-", "libdl.", "libpthread."]
            .iter()
            .any(|libc| name.starts_with(libc))),
        "{libraries}"
    );
}

#[test]
fn the_agent_and_the_tool_answer_to_their_original_names() {
    let into = tempdir().unwrap();
    install("agent").arg("--into").arg(into.path()).succeed();
    let expected = [
        AGENT,
        "libnative-image-diagnostics-agent.so",
        "native-image-configure",
        "native-image-utils",
    ];
    assert_eq!(names(into.path()), expected);
    assert_traces_and_merges(
        newest_jdk().java().env("LD_LIBRARY_PATH", into.path()),
        &into.path().join("native-image-utils"),
    );
}

#[test]
fn nothing_is_overwritten_without_force_and_nothing_is_lost_with_it() {
    let scratch = tempdir().unwrap();
    let at = |name: &str| scratch.path().join(name);
    let into = at("into");
    fs::create_dir(&into).unwrap();
    fs::write(into.join(AGENT), "original").unwrap();
    fs::write(into.join(format!("{AGENT}.bak")), "older").unwrap();
    fs::write(at("tool"), "linked").unwrap();
    platform::symlink(&at("tool"), &into.join("native-image-configure")).unwrap();
    let before = names(&into);

    let refused = install("agent").arg("--into").arg(&into).finish();
    assert!(
        refused.code == Some(2)
            && refused.stderr.contains(AGENT)
            && refused.stderr.contains("--force")
    );
    assert_eq!(names(&into), before);

    install("agent")
        .arg("--force")
        .arg("--into")
        .arg(&into)
        .succeed();
    let content = |name: &str| fs::read_to_string(into.join(name)).unwrap();
    assert_eq!(
        [
            content(&format!("{AGENT}.bak")),
            content(&format!("{AGENT}.bak2"))
        ],
        ["older", "original"]
    );
    assert_eq!(content("native-image-configure.bak"), "linked");
    assert_eq!(fs::read_to_string(at("tool")).unwrap(), "linked");

    let again = install("agent").arg("--into").arg(&into).succeed();
    assert_eq!(again.stdout.matches("unchanged").count(), 4);
}

#[test]
fn a_directory_is_not_taken_for_a_jdk_or_a_plugin_home() {
    let directory = tempdir().unwrap();
    fs::write(directory.path().join("thesis"), "").unwrap();
    let refused = install("hsdis")
        .arg("--java-home")
        .arg(directory.path())
        .finish();
    assert!(
        refused.stderr.contains("is not the home of a JDK"),
        "{refused:?}"
    );
    let refused = plugin_home(directory.path(), &newest_jdk().home)
        .arg("--force")
        .finish();
    assert!(refused.stderr.contains("is no plugin home"), "{refused:?}");
    assert_eq!(names(directory.path()), ["thesis"]);
}

#[test]
fn a_plugin_home_of_each_jdk_needs_no_library_path() {
    for jdk in jdks() {
        let scratch = tempdir().unwrap();
        let home = scratch.path().join("plugin home");
        plugin_home(&home, &jdk.home).succeed();
        let java = || Command::new(home.join("bin/java"));
        assert_traces_and_merges(&mut java(), &home.join("bin/native-image-configure"));

        install("hsdis").arg("--java-home").arg(&home).succeed();
        assert!(
            java()
                .args(PRINT_ONE_METHOD)
                .succeed()
                .stdout
                .contains("push   %rbp")
        );
    }
}

#[test]
fn native_image_explains_itself_or_forwards() {
    let scratch = tempdir().unwrap();
    let (home, graalvm) = (scratch.path().join("home"), scratch.path().join("graalvm"));
    let schema = "lib/svm/schemas/reachability-metadata-schema.json";
    fs::create_dir_all(graalvm.join("lib/svm/schemas")).unwrap();
    fs::write(graalvm.join(schema), "{}").unwrap();
    fs::create_dir(graalvm.join("bin")).unwrap();
    platform::symlink(
        &newest_jdk().home.join("bin/java"),
        &graalvm.join("bin/native-image"),
    )
    .unwrap();
    let native_image = |path: &Path, argument: &str| {
        let mut command = Command::new(home.join("bin/native-image"));
        command
            .env("GRAALVM_HOME", &home)
            .env("JAVA_HOME", &home)
            .env("PATH", path.join("bin"))
            .arg(argument)
            .finish()
    };

    plugin_home(&home, &newest_jdk().home).succeed();
    let alone = native_image(&home, "--version");
    assert!(
        alone.code == Some(2) && alone.stderr.contains("builds no images"),
        "{alone:?}"
    );
    assert!(
        native_image(&graalvm, "--version")
            .stdout
            .contains("Runtime Environment")
    );

    assert!(
        plugin_home(&home, &home)
            .finish()
            .stderr
            .contains("--force")
    );
    plugin_home(&home, &home)
        .arg("--force")
        .arg("--graalvm")
        .arg(&graalvm)
        .succeed();
    assert_eq!(names(scratch.path()), ["graalvm", "home", "home.bak"]);
    assert!(home.join(schema).is_file());
    let forwarded = native_image(&home, "--no such option");
    assert!(
        forwarded.code == Some(1) && forwarded.stderr.contains("--no such option"),
        "{forwarded:?}"
    );
}
