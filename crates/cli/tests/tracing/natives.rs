//! From a real run to what `natives` and the JDK's `jfr` make of it.

use std::path::Path;

use testkit::{Run, c_library, newest_jdk};

use crate::project::{Project, RECORDING, assert_code, assert_has};

#[test]
fn the_printed_flag_is_enough_and_no_name_in_it_is_spare() {
    let (jdk, project) = (newest_jdk(), Project::new());
    if jdk.feature < 24 {
        eprintln!("skipped: only JDK 24 and later can deny native access");
        return;
    }
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tracing/modules");
    let library = project.path("libanswers.so");
    jdk.compile(
        &sources,
        &project.path("modules"),
        &["--module-source-path", sources.to_str().unwrap()],
    );
    c_library(jdk, &sources.join("answers.c"), &library);
    let program = [
        "-p",
        "modules",
        "-m",
        "app/app.Main",
        library.to_str().unwrap(),
    ];

    project.reachtrace("run -- java").args(program).succeed();

    let printed = project.reachtrace("natives").succeed().stdout;
    let mut words = printed.split_whitespace();
    let modules = words.find_map(|word| word.strip_prefix("--enable-native-access="));
    assert_eq!(modules, Some("bound,foreign"), "{printed}");
    for (modules, code) in [("bound,foreign", 0), ("bound", 1), ("foreign", 1)] {
        let run = project
            .command("java")
            .args([
                "--illegal-native-access=deny",
                &format!("--enable-native-access={modules}"),
            ])
            .args(program)
            .finish();
        assert_code(&run, code);
        assert_eq!(run.stderr.contains("IllegalCallerException"), code != 0);
    }

    let view = ["view", "--width", "300", "native-libraries", RECORDING];
    assert_has(
        &project.command("jfr").args(view).succeed().stdout,
        "libanswers.so",
    );
}
