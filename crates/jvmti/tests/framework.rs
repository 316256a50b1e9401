//! The framework on real JVMs, through the agent in `agents/exercise`.

mod common;

use std::path::Path;

use common::{FIXTURES, java};
use testkit::{Run, c_library, example_library, jdks, newest_jdk, tempdir};

/// `-Xcheck:jni` warns on standard output, so comparing that also shows that it had no complaint.
#[track_caller]
fn check(what: &str, stdout: &str, stderr: &str) {
    for jdk in jdks() {
        let run = java(jdk, "exercise", "")
            .args(["demo.Exercise", what])
            .succeed();
        assert_eq!(
            (run.stdout.as_str(), run.stderr.as_str()),
            (stdout, stderr),
            "JDK {}",
            jdk.feature
        );
    }
}

#[test]
fn methods_fields_and_arrays_work() {
    check("calls", "1\n", "");
}

#[test]
fn wrong_types_are_refused() {
    check("mismatches", "1\n", "");
}

#[test]
fn exceptions_become_errors() {
    check("exceptions", "1\n", "");
}

#[test]
fn frames_free_their_references() {
    check("frames", "1\n", "");
}

#[test]
fn an_outer_environment_makes_no_reference_in_an_inner_frame() {
    let run = java(newest_jdk(), "exercise", "")
        .args(["demo.Exercise", "outer frame"])
        .succeed();
    assert_eq!(run.stdout, "0\n");
    assert!(run.stderr.contains("panic: inside `with_frame`"), "{run:?}");
}

#[test]
fn all_ways_to_read_the_stack_agree() {
    check("stack", "1\n", "");
}

#[test]
fn classes_are_described_without_being_initialised() {
    check("classes", "1\n", "");
}

#[test]
fn the_hook_replaces_a_retransformed_class() {
    check("retransform", "behind the hook\n", "");
}

#[test]
fn only_a_global_reference_keeps_its_object() {
    check("references", "true\nfalse\n1\n", "");
}

#[test]
fn native_methods_convert_check_and_fail_as_documented() {
    check(
        "natives",
        "true\nnull\n0\n3\njava.lang.RuntimeException: no numbers\n",
        "exercise: Java_demo_Exercise_echo: no text\n\
         exercise: Java_demo_Exercise_misdeclared: type mismatch: declared as (J)I but exported as (Ljava/lang/Object;)I\n",
    );
}

#[test]
fn jni_calls_are_shown_and_their_exceptions_survive() {
    let scratch = tempdir().unwrap();
    let library = scratch.path().join("lookups");
    c_library(
        newest_jdk(),
        &Path::new(FIXTURES).join("lookups.c"),
        &library,
    );
    for jdk in jdks() {
        let run = java(jdk, "exercise", "intercept")
            .args(["demo.Exercise", "intercept"])
            .arg(&library)
            .succeed();
        assert_eq!(run.stdout, "still pending\n");
        assert_eq!(
            run.stderr.lines().collect::<Vec<_>>(),
            [
                "bound lookUp",
                "FindClass demo/Exercise$Heir true",
                "FindClass demo/Missing false",
                "DefineClass demo/Broken 3 false",
                "GetMethodId fail()V static=false demo.Exercise.fail",
                "ToReflectedMethod demo.Exercise.fail",
                "GetMethodId descend(I)I static=true demo.Exercise.descend",
                "GetFieldId demo.Exercise$Heir static=false demo.Exercise.count",
                "ToReflectedField demo.Exercise.count",
                "GetFieldId demo.Exercise static=true demo.Exercise.total",
                "FromReflectedMethod demo.Exercise.fail",
                "FromReflectedField demo.Exercise.count",
                "AllocObject demo.Exercise$Heir",
                "NewObjectArray demo.Exercise$Heir",
                "bound misdeclared",
                "RegisterNative misdeclared true",
                "ThrowNew java.lang.Error",
                "GetMethodId absent()V static=false nothing",
            ]
        );
    }
}

#[test]
fn handles_are_released_after_unload() {
    for jdk in jdks() {
        let run = java(jdk, "exercise", "verbose")
            .args(["demo.Exercise", "nothing"])
            .succeed();
        assert_eq!(run.stderr, "unloaded\nhandles released\n");
    }
}

#[test]
fn the_jvm_may_die_under_running_callbacks() {
    for jdk in jdks().iter().cycle().take(9) {
        let run = java(jdk, "exercise", "")
            .args(["demo.Exercise", "daemons"])
            .finish();
        assert_eq!(
            (run.code, run.stdout.as_str(), run.stderr.as_str()),
            (Some(3), "", "")
        );
    }
}

#[test]
fn a_second_load_reaches_the_first_agent_from_any_copy() {
    let (scratch, original) = (tempdir().unwrap(), example_library("jvmti", "exercise"));
    let (copy, unloaded) = (scratch.path().join("copy"), scratch.path().join("unloaded"));
    std::fs::copy(&original, &copy).unwrap();
    let peers = std::env::join_paths([&unloaded, &copy, &original]).unwrap();
    for second in [&original, &copy] {
        let run = |options| {
            java(newest_jdk(), "exercise", "verbose")
                .arg(format!("-agentpath:{}={options}", second.display()))
                .arg(format!("-Dpeers={}", peers.display()))
                .args(["demo.Exercise", "nothing"])
                .finish()
        };
        let accepted = run("more");
        assert_eq!(accepted.stdout, "1\n");
        assert_eq!(
            accepted.stderr,
            "again with more\nunloaded\nhandles released\n"
        );
        let refused = run("bad");
        assert_eq!(
            (refused.code, refused.stderr.as_str()),
            (Some(1), "exercise: refused bad\n")
        );
    }
}
