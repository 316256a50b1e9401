//! The agent inside the real image builder, where `GRAALVM_HOME` names one.

use std::io::{self, Write};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use testkit::{Run, jdks, library, tempdir};

#[test]
fn the_builder_prints_who_initialised_a_class() {
    let Some(home) = env::var_os("GRAALVM_HOME") else {
        // The harness would hide what `eprintln!` prints.
        return writeln!(io::stderr(), "skipped: GRAALVM_HOME is not set").unwrap();
    };
    let scratch = tempdir().unwrap();
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/image");
    jdks()[0].compile(&sources, &scratch.path().join("classes"), &[]);

    // The builder finds the agent only in its own home, so work on a copy of that.
    let copy = scratch.path().join("graalvm");
    Command::new("cp")
        .arg("-RP")
        .arg(fs::canonicalize(home).unwrap())
        .arg(&copy)
        .succeed();
    let agent = copy.join(format!(
        "lib/{}",
        platform::library_file_name("native-image-diagnostics-agent")
    ));
    let _ = fs::remove_file(&agent);
    fs::copy(library("diagnostics"), agent).unwrap();

    let build = Command::new(copy.join("bin/native-image"))
        .current_dir(scratch.path())
        .env_remove("JAVA_HOME")
        .args(["-Ob", "-cp", "classes", "Image"])
        .args([
            "--initialize-at-build-time=Image$Early",
            "--initialize-at-run-time=Image$Late",
        ])
        .args([
            "--trace-class-initialization=Image$Late,java.lang.String",
            "--trace-object-instantiation=Image$Late",
        ])
        .finish();

    let output = build.stdout + &build.stderr;
    assert_ne!(build.code, Some(0), "{output}");
    let only_from_this_agent = "cannot trace java.lang.String";
    assert!(output.contains(only_from_this_agent), "{output}");
    assert!(
        output.contains("at Image$Early.<clinit>(Image.java:3)"),
        "{output}"
    );
}
