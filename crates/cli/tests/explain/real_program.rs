//! The commands on what `reachtrace run` records of a program of four modules.

use std::path::Path;

use testkit::{Run, c_library, newest_jdk, tempdir};

use crate::scene::Scene;

#[test]
fn why_names_the_line_and_the_printed_flag_is_the_narrowest() {
    let (jdk, scene) = (
        newest_jdk(),
        Scene {
            directory: tempdir().unwrap(),
        },
    );
    let directory = scene.directory.path();
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/explain/modules");
    jdk.compile(
        &sources,
        &directory.join("modules"),
        &["--module-source-path", sources.to_str().unwrap()],
    );
    let library = platform::library_file_name("store");
    c_library(jdk, &sources.join("store.c"), &directory.join(&library));
    let program = [
        "-Djava.library.path=.",
        "-p",
        "modules",
        "-m",
        "app/app.Main",
    ];
    let java = jdk.home.join("bin/java");
    scene.stdout(&[&["run", "--", java.to_str().unwrap()], &program[..]].concat());

    let why = scene.stdout(&["why", "app.Main"]);
    assert!(
        why.contains("> at plain.Plugins.find(Plugins.java:7)"),
        "{why}"
    );
    assert!(why.contains("> at app.Main.main(Main.java:5)"), "{why}");

    let natives = scene.stdout(&["natives"]);
    let expected = format!(
        "Ship with the native image: {library}\nRun with: --enable-native-access=codec,store\n"
    );
    assert!(
        natives.ends_with(&expected) && natives.contains("absent-codec"),
        "{natives}"
    );
    if jdk.feature >= 24 {
        let exit_codes = ["codec,store", "codec", "store"].map(|modules| {
            let flags = [
                "--illegal-native-access=deny",
                &format!("--enable-native-access={modules}"),
            ];
            jdk.java()
                .current_dir(directory)
                .args(flags)
                .args(program)
                .finish()
                .code
        });
        assert_eq!(exit_codes, [Some(0), Some(1), Some(1)]);
    }
}
