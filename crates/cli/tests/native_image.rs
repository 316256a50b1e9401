//! The final proof: a native image that is built from a run's unedited output behaves as the JVM did.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use testkit::{Jdk, Run};

const NATIVE_ACCESS: &str = "--enable-native-access=ALL-UNNAMED";

const PRINTED: &str = "\
reflection: Welcome, world
proxy: name
serialization: Order[item=tea, amounts=[1, 2]]
JNI: 42
foreign: [1, 2, 3]
";

#[test]
fn the_example_works_as_a_native_image() {
    let Some(home) = env::var_os("GRAALVM_HOME").map(PathBuf::from) else {
        // The harness would hide what `eprintln!` prints.
        return writeln!(io::stderr(), "skipped: GRAALVM_HOME is not set").unwrap();
    };
    let graalvm = Jdk::at(&home).expect("GRAALVM_HOME holds no JDK");
    let example = testkit::workspace_root().join("examples/native-image");
    let scratch = testkit::tempdir().unwrap();
    let classes = scratch.path().join("classes");
    graalvm.compile(&example, &classes, &[]);
    fs::copy(
        example.join("tour.properties"),
        classes.join("tour.properties"),
    )
    .unwrap();
    let library = scratch.path().join(platform::library_file_name("tour"));
    testkit::c_library(&graalvm, &example.join("tour.c"), &library);

    let traced = Command::new(env!("CARGO_BIN_EXE_reachtrace"))
        .current_dir(&scratch)
        .args(["run", "-o", "classes/META-INF/native-image/tour", "--"])
        .arg(graalvm.java().get_program())
        .args([
            NATIVE_ACCESS,
            "-Djava.library.path=.",
            "-cp",
            "classes",
            "Tour",
        ])
        .succeed();
    assert_eq!(traced.stdout, PRINTED);

    // In the exact mode, a lookup that has no metadata fails even if it would have found nothing.
    let mut builder = graalvm.tool("native-image");
    builder.args(["-Ob", "--exact-reachability-metadata", NATIVE_ACCESS]);
    builder.args(["-cp", "classes", "Tour", "tour"]);
    builder.current_dir(&scratch).succeed();

    let mut image = Command::new(scratch.path().join("tour"));
    assert_eq!(image.succeed().stdout, PRINTED);
}
