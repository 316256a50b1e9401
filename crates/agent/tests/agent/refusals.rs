//! Bad input stops the JVM before `main`, names its cause and changes no file.

use std::fs;

use crate::support::{METADATA, Scene, files_below, on_each_jdk, on_newest_jdk};

#[track_caller]
fn expect_refusal(scene: &Scene, options: &str, cause: &str) {
    let state = || {
        let root = scene.path("");
        let files = files_below(&root).into_iter();
        let files = files.map(|file| (fs::read(root.join(&file)).unwrap(), file));
        (
            files.collect::<Vec<_>>(),
            fs::read_dir(&root).unwrap().count(),
        )
    };
    let before = state();
    let end = scene.traced(options, &["faults.Tour"]).finish();
    assert_eq!(end.code, Some(1), "{options}: {end:?}");
    assert!(!end.stdout.contains("done"), "{options}: the program ran");
    assert!(end.stderr.contains(cause), "{options}: {}", end.stderr);
    assert_eq!(state(), before, "{options}");
}

#[test]
fn bad_options() {
    on_each_jdk(|scene| {
        for (options, cause) in [
            ("no-such-option=1", "no-such-option"),
            ("trace-output=trace.json", "trace-output"),
            ("config-write-period-secs=soon", "config-write-period-secs"),
            ("format=graalvm-1", "graalvm-1"),
        ] {
            expect_refusal(scene, &format!("config-output-dir=out,{options}"), cause);
        }
    });
}

#[test]
fn missing_and_malformed_filter_files() {
    on_newest_jdk(|scene| {
        scene.write(
            &format!("out/{METADATA}"),
            r#"{"reflection": [{"type": "a.B"}]}"#,
        );
        scene.write("cut.json", r#"{"rules": [{"includeCl"#);
        scene.write("star.json", r#"{"rules": [{"includeClasses": "a.*.B"}]}"#);
        for option in ["caller", "access", "experimental-conditional-config"] {
            for file in ["absent.json", "cut.json", "star.json"] {
                let options = format!("config-output-dir=out,{option}-filter-file={file}");
                expect_refusal(scene, &options, file);
            }
        }
    });
}

#[test]
fn malformed_metadata() {
    on_newest_jdk(|scene| {
        scene.write(
            &format!("cut/{METADATA}"),
            r#"{"reflection": [{"type": "a.B"}, {"ty"#,
        );
        expect_refusal(scene, "config-merge-dir=cut", METADATA);
        expect_refusal(scene, "config-output-dir=out,config-to-omit=cut", METADATA);
        scene.write("legacy/reflect-config.json", "[1]");
        expect_refusal(scene, "config-merge-dir=legacy", "reflect-config.json");
    });
}

#[test]
fn outputs_that_cannot_be_written() {
    on_newest_jdk(|scene| {
        scene.write("notes.txt", "keep me");
        for options in [
            "config-output-dir=notes.txt",
            "config-merge-dir=notes.txt/below",
            "trace-output=notes.txt/trace.json",
            "config-output-dir=out,recording=notes.txt/origins.jfr",
        ] {
            expect_refusal(scene, options, "notes.txt");
        }
    });
}
