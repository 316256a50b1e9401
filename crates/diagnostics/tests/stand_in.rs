//! The agent against a module that stands in for the image builder's.

use std::path::Path;
use std::sync::LazyLock;

use testkit::{Finished, Jdk, Run, jdks, library, newest_jdk};

fn run(jdk: &Jdk, options: &str, with_builder: bool) -> Finished {
    static BUILT: LazyLock<&Path> = LazyLock::new(|| {
        let built = Path::new(concat!(env!("CARGO_TARGET_TMPDIR"), "/diagnostics"));
        for part in ["builder", "app"] {
            let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
            jdks()[0].compile(&sources.join(part), &built.join(part), &[]);
        }
        built
    });
    let builder = ["-p", "builder", "--add-modules", "org.graalvm.nativeimage"];
    jdk.java()
        .current_dir(*BUILT)
        .arg(format!(
            "-agentpath:{}={options}",
            library("diagnostics").display()
        ))
        .args(if with_builder { &builder[..] } else { &[] })
        .args(["-Xcheck:jni", "-cp", "app", "app.Main"])
        .finish()
}

/// The reports of a run that went well.
fn reports(jdk: &Jdk, options: &str) -> Vec<String> {
    let run = run(jdk, options, true);
    assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""), "{run:?}");
    let mut lines: Vec<_> = run.stdout.lines().map(String::from).collect();
    assert_eq!(lines.pop().as_deref(), Some("open"));
    lines
}

#[test]
fn initialisations_are_reported_with_files_and_lines() {
    for jdk in jdks() {
        let reports = reports(jdk, "c=app.Main$Eager,c=app.Main$Plain,c=app.Nameless");
        let [eager, plain, nameless] = &reports[..] else {
            panic!("{reports:#?}")
        };
        let start = "class app.Main$Eager [app.Main$Eager.<clinit>(Main.java:7), java.lang.Class.forName0(Unknown Source), ";
        assert!(eager.starts_with(start), "{eager}");
        assert!(eager.ends_with(", app.Main.main(Main.java:35)]"), "{eager}");
        assert_eq!(
            plain,
            "class app.Main$Plain [app.Main$Plain.<clinit>(Main.java), app.Main.main(Main.java:36)]"
        );
        assert!(
            nameless.starts_with("class app.Nameless [app.Nameless.<clinit>("),
            "{nameless}"
        );
    }
}

#[test]
fn classes_of_the_jdk_are_traced_with_or_without_an_initialiser() {
    for jdk in jdks() {
        let reports = reports(
            jdk,
            "c=java.util.concurrent.CountDownLatch,c=java.util.zip.CRC32C",
        );
        let classes: Vec<_> = reports
            .iter()
            .filter_map(|line| line.split(' ').nth(1))
            .collect();
        assert_eq!(
            classes,
            [
                "java.util.zip.CRC32C",
                "java.util.concurrent.CountDownLatch"
            ]
        );
    }
}

#[test]
fn chained_constructors_and_subclasses_are_reported() {
    for jdk in jdks() {
        let outer = "app.Main$Derived.<init>(Main.java:22), app.Main.main(Main.java:37)]";
        assert_eq!(
            reports(jdk, "o=app.Main$Base"),
            [
                format!("object app.Main$Derived [app.Main$Base.<init>(Main.java:16), {outer}"),
                format!(
                    "object app.Main$Derived [app.Main$Base.<init>(Main.java:19), app.Main$Base.<init>(Main.java:16), {outer}"
                ),
            ]
        );
    }
}

#[test]
fn a_class_that_reporting_uses_is_traced_without_recursion() {
    for jdk in jdks() {
        let reports = reports(
            jdk,
            "o=java.lang.StringBuilder,o=java.lang.StackTraceElement",
        );
        assert!(
            reports
                .iter()
                .any(|line| line.ends_with("app.Main.main(Main.java:41)]"))
        );
        assert!(!reports.iter().any(|line| line.contains("Tracking")));
    }
}

#[test]
fn what_cannot_be_traced_is_named() {
    let run = run(newest_jdk(), "c=java.lang.String,o=app.Main$Shape", true);
    assert_eq!((run.code, run.stdout.as_str()), (Some(0), "open\n"));
    assert_eq!(
        run.stderr,
        "[native-image-diagnostics-agent]: cannot trace java.lang.String: it was initialised while the JVM started\n\
         [native-image-diagnostics-agent]: cannot trace app.Main$Shape: it has no constructor\n"
    );
}

#[test]
fn bad_options_stop_the_jvm() {
    for (options, cause) in [
        ("", "no options"),
        ("x=a.B", r#""x=a.B""#),
        ("c=a.B,c", r#""c""#),
        ("o=", r#""o=""#),
        ("c=a=b", r#""c=a=b""#),
        ("c=a,,c=b", r#""""#),
    ] {
        let run = run(newest_jdk(), options, true);
        assert_eq!(run.code, Some(1), "{options}");
        assert!(run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn a_jvm_that_is_no_builder_stops() {
    let run = run(newest_jdk(), "c=app.Main", false);
    assert_eq!((run.code, run.stdout.as_str()), (Some(1), ""));
    assert!(
        run.stderr.contains("no module org.graalvm.nativeimage"),
        "{run:?}"
    );
}
