//! The example agents on real JVMs.

mod common;

use common::java;
use testkit::{Run, jdks, newest_jdk};

fn assert_in_order(text: &str, expected: &[&str]) {
    let mut lines = text.lines();
    for start in expected {
        assert!(
            lines.any(|line| line.starts_with(start)),
            "no {start:?} in its place in\n{text}"
        );
    }
}

#[test]
fn threads_shows_the_life_cycle() {
    for jdk in jdks() {
        let run = java(jdk, "threads", "").arg("demo.Shop").succeed();
        assert_eq!(run.stdout, "done\n");
        assert_in_order(
            &run.stderr,
            &[
                "the JVM is ready",
                "started first",
                "ended first",
                "started second",
                "ended second",
                "the JVM ends",
            ],
        );
    }
}

#[test]
fn a_panic_is_reported_and_the_jvm_lives_on() {
    for jdk in jdks() {
        let run = java(jdk, "threads", "panic-at=first")
            .arg("demo.Shop")
            .succeed();
        assert_eq!(run.stdout, "done\n");
        assert_in_order(
            &run.stderr,
            &[
                "threads: thread_start: panic: first has started",
                "ended first",
                "started second",
                "the JVM ends",
            ],
        );
    }
}

#[test]
fn breakpoint_prints_arguments_and_stack() {
    for jdk in jdks() {
        let run = java(jdk, "breakpoint", "demo.Shop.order")
            .arg("demo.Shop")
            .succeed();
        assert_eq!(run.stdout, "done\n");
        assert_eq!(
            run.stderr,
            "order(\"tea 🍵\", Long(450), Boolean(true), null, [D)\n\
             \tat demo.Shop.order(Shop.java:4)\n\
             \tat demo.Shop.main(Shop.java:12)\n"
        );
    }
}

#[test]
fn a_load_error_stops_the_jvm_with_one_message() {
    let run = java(newest_jdk(), "threads", "colour")
        .arg("demo.Shop")
        .finish();
    assert_eq!(run.code, Some(1));
    assert_eq!(run.stderr, "threads: unknown option colour\n");
    assert!(!run.stdout.contains("done"));
}

#[test]
fn the_examples_are_short_and_safe() {
    for source in [
        include_str!("../examples/threads.rs"),
        include_str!("../examples/breakpoint.rs"),
    ] {
        assert!(source.lines().count() < 60);
        assert!(source.contains("#![forbid(unsafe_code)]"));
    }
}
