//! `trace-init` and `trace-new` on real JVMs.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use recording::{MAX_CLASS_TRACES, Recording, TraceKind};
use testkit::{Finished, Jdk, Run, jdks, library, newest_jdk, tempdir};

/// The fixture as a jar that is also a Java agent.
static JAR: LazyLock<&str> = LazyLock::new(|| {
    let built = Path::new(concat!(env!("CARGO_TARGET_TMPDIR"), "/class_trace"));
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/class_trace");
    jdks()[0].compile(&sources, built, &[]);
    fs::write(
        built.join("manifest"),
        "Premain-Class: traced.Main\nCan-Retransform-Classes: true\n",
    )
    .unwrap();
    jdks()[0]
        .tool("jar")
        .current_dir(built)
        .args(["cfm", "app.jar", "manifest", "traced"])
        .succeed();
    concat!(env!("CARGO_TARGET_TMPDIR"), "/class_trace/app.jar")
});

fn trace(jdk: &Jdk, options: &str, flags: &[&str]) -> (Finished, Recording) {
    let scratch = tempdir().unwrap();
    let agent = format!(
        "-agentpath:{}=config-output-dir=out,recording=run.jfr,{options}",
        library("agent").display()
    );
    let run = jdk
        .java()
        .current_dir(scratch.path())
        .args([&agent, "-Xverify:all", "-Xcheck:jni"])
        .args(flags)
        .args(["-cp", *JAR, "traced.Main"])
        .succeed();
    (
        run,
        Recording::open(scratch.path().join("run.jfr")).unwrap(),
    )
}

/// Each stack of a class as its methods, with the line of the outermost.
fn stacks(recording: &Recording, kind: TraceKind, class: &str) -> Vec<String> {
    let traces = recording
        .class_traces()
        .filter(|trace| trace.kind == kind && &*trace.class == class);
    let show = |trace: &recording::ClassTrace| {
        let frames = trace.stack.frames();
        let methods: Vec<_> = frames.iter().map(|frame| &*frame.method.name).collect();
        format!(
            "{}:{}",
            methods.join(" "),
            frames.last().unwrap().line.unwrap()
        )
    };
    traces.map(show).collect()
}

#[test]
fn initialisations_are_recorded_with_or_without_an_initialiser() {
    for jdk in jdks() {
        let options = "trace-init=traced.*,trace-init=java.util.concurrent.CountDownLatch";
        let (run, recording) = trace(jdk, options, &[]);
        let of = |class| stacks(&recording, TraceKind::Initialization, class);
        assert_eq!(run.stderr, "");
        let eager = of("traced.Main$Eager").concat();
        assert!(
            eager.starts_with("<clinit> forName0 ") && eager.ends_with(" main:45"),
            "{eager}"
        );
        assert_eq!(of("traced.Main$Plain"), ["<clinit> main:46"]);
        assert_eq!(
            of("java.util.concurrent.CountDownLatch"),
            ["<clinit> main:49"]
        );
    }
}

#[test]
fn an_added_initialiser_keeps_the_serial_version_and_survives_retransformation() {
    for jdk in jdks() {
        let bare = jdk.java().args(["-cp", *JAR, "traced.Main"]).succeed();
        let options = "trace-init=traced.Main$Plain,trace-new=traced.Main$Node";
        let (run, recording) = trace(jdk, options, &[&format!("-javaagent:{}", *JAR)]);
        assert_eq!((run.stdout, run.stderr), (bare.stdout, bare.stderr));
        assert_eq!(
            stacks(&recording, TraceKind::Initialization, "traced.Main$Plain").len(),
            1
        );
    }
}

#[test]
fn each_object_is_recorded_once_even_of_a_class_that_is_loaded_already() {
    for jdk in jdks() {
        let (_, recording) = trace(
            jdk,
            "trace-new=traced.Main$Node,trace-new=java.lang.StringBuilder",
            &[],
        );
        let of = |class| stacks(&recording, TraceKind::Instantiation, class);
        assert_eq!(
            of("traced.Main$Node"),
            ["<init> <init> main:47", "<init> <init> <init> main:48"]
        );
        assert!(of("java.lang.StringBuilder").contains(&"<init> main:50".to_owned()));
        assert_eq!(of("traced.Main$Leaf"), [""; 0]);
    }
}

#[test]
fn stacks_and_walks_are_bounded() {
    let (run, recording) = trace(
        newest_jdk(),
        "trace-new=traced.Main$Hot,trace-new=traced.Main$Deep",
        &[],
    );
    let of = |class| stacks(&recording, TraceKind::Instantiation, class);
    assert_eq!(of("traced.Main$Hot"), ["<init> main:52"]);
    assert_eq!(of("traced.Main$Deep").len(), MAX_CLASS_TRACES);
    assert_eq!(
        run.stderr,
        "reachtrace: warning: only the first 4096 instances of traced.Main$Hot were traced\n\
         reachtrace: warning: only the first 64 stacks of traced.Main$Deep were kept\n"
    );
}

#[test]
fn the_program_survives_the_tracing_of_every_class() {
    for jdk in jdks() {
        let bare = jdk.java().args(["-cp", *JAR, "traced.Main"]).succeed();
        let (run, _) = trace(jdk, "trace-init=**,trace-new=**", &[]);
        assert_eq!(run.stdout, bare.stdout);
    }
}

#[test]
fn what_was_not_traced_is_named() {
    let (run, recording) = trace(
        newest_jdk(),
        "trace-init=java.lang.String,trace-new=traced.Absent",
        &[],
    );
    assert_eq!(
        run.stderr,
        "reachtrace: warning: java.lang.String cannot be traced: it was initialised while the JVM started\n\
         reachtrace: warning: `traced.Absent` matched no class that was loaded\n"
    );
    assert_eq!(recording.unmatched_names().count(), 1);
}
