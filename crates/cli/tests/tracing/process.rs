//! `run` as a stand-in for its command: streams, exit codes, signals and stragglers.

use std::fs::File;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command};

use testkit::Run;

use crate::project::{Project, REACHTRACE, assert_code, assert_has, eventually};

fn signal(name: &str, target: &str) {
    let script = format!("kill -s {name} -- {target}");
    Command::new("sh").args(["-c", &script]).succeed();
}

/// Starts a run in a process group of its own, and waits until its JVM has looked up `a.B`.
fn start(project: &Project) -> Child {
    let mut run = project.run("", "class:a.B touch:ready await:never");
    let child = run.process_group(0).spawn().unwrap();
    eventually("the JVM was ready", || project.path("ready").exists());
    child
}

#[test]
fn streams_and_the_exit_code_pass_through() {
    let project = Project::new();
    project.write("input", "one\ntwo");
    let input = File::open(project.path("input")).unwrap();
    let finished = project
        .run("", "class:a.B echo: exit:42")
        .stdin(input)
        .finish();
    assert_code(&finished, 42);
    assert_eq!(finished.stdout, "one\ntwo");
    assert_eq!(project.facts(), ["type a.B"]);
}

#[test]
fn the_users_own_jvm_options_survive() {
    let project = Project::new();
    let mut run = project.run("", "property:mine class:a.B");
    let finished = run.env("JAVA_TOOL_OPTIONS", "-Dmine='a b'").succeed();
    assert_eq!(finished.stdout, "a b\n");
    assert_eq!(project.facts(), ["type a.B"]);
}

#[test]
fn a_missing_program_is_named_with_the_exit_code_of_a_shell() {
    let project = Project::new();
    let finished = project.reachtrace("run -- no-such-program").finish();
    assert_code(&finished, 127);
    assert_has(&finished.stderr, "cannot start no-such-program");
    assert_eq!(project.list(""), [""; 0]);
}

#[test]
fn a_signal_reaches_the_command_and_its_facts_are_kept() {
    for target in ["", "-"] {
        let project = Project::new();
        let mut run = start(&project);
        signal("TERM", &format!("{target}{}", run.id()));
        assert_eq!(run.wait().unwrap().code(), Some(143));
        assert_eq!(project.facts(), ["type a.B"]);
    }
}

#[test]
fn the_signal_that_ended_the_command_ends_the_run() {
    let project = Project::new();
    let mut run = project.run_script("", "java app.Steps class:a.B; kill $$");
    assert_eq!(run.output().unwrap().status.signal(), Some(15));
    assert_eq!(project.facts(), ["type a.B"]);
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let project = Project::new();
    let script = r#"trap '' HUP; "$0" run -- sh -c 'kill -HUP $$; java app.Steps'"#;
    project
        .command("sh")
        .args(["-c", script, REACHTRACE])
        .succeed();
}

#[test]
fn facts_and_origins_survive_when_everything_is_killed() {
    let project = Project::new();
    let mut run = start(&project);
    eventually("both were written", || {
        project.why("a.B").code == Some(0) && !project.facts().is_empty()
    });
    signal("KILL", &format!("-{}", run.id()));
    run.wait().unwrap();
    assert_eq!(project.facts(), ["type a.B"]);

    project.run("", "class:a.Next").succeed();
    assert_eq!(project.facts(), ["type a.B", "type a.Next"]);
}

#[test]
fn a_jvm_that_outlives_the_run_neither_blocks_it_nor_changes_its_directory() {
    let project = Project::new();
    let script = "(java app.Steps class:a.Early touch:ready await:go class:a.Late; \
                   java app.Steps class:a.Later && touch done) > log 2>&1 & \
                  until grep -qs Early reachtrace-out/*; do sleep 0.1; done";
    let finished = project.run_script("", script).succeed();
    assert_has(&finished.stderr, "1 JVM outlived the command");
    project.write("go", "");
    eventually("the stragglers ended well", || {
        project.path("done").exists()
    });
    assert_eq!(project.facts(), ["type a.Early"]);
    let log = project.read("log");
    assert!(
        log.lines().all(|line| line.starts_with("Picked up")),
        "{log}"
    );
}

#[test]
fn nested_runs_both_get_the_facts() {
    let project = Project::new();
    let mut outer = project.reachtrace("run -o outer --recording outer.jfr --");
    outer.args([REACHTRACE, "run", "-o", "inner", "--format", "legacy", "--"]);
    outer.args(["java", "app.Steps", "class:a.B"]).succeed();
    assert_eq!(project.facts_in("inner"), ["class a.B"]);
    assert_eq!(project.facts_in("outer"), ["type a.B"]);
}

#[test]
fn an_agent_of_the_commands_own_works_beside_the_runs() {
    let project = Project::new();
    let library = project.reachtrace("agent-path").succeed().stdout;
    let agent = format!("-agentpath:{}=config-output-dir=own", library.trim_end());
    let mut run = project.reachtrace("run -- java");
    run.args([&agent, "app.Steps", "class:a.B"]).succeed();
    assert_eq!(project.facts_in("own"), ["type a.B"]);
    assert_eq!(project.facts(), ["type a.B"]);
}

#[test]
fn an_image_builder_is_not_traced() {
    let project = Project::new();
    let source = "package com.oracle.svm.hosted; public class Builder { \
                  public static void main(String[] steps) throws Exception { app.Steps.main(steps); } }";
    project.write("Builder.java", source);
    project
        .command("javac")
        .args(["-d", ".", "Builder.java"])
        .succeed();
    let script = "java -cp \"$CLASSPATH:.\" com.oracle.svm.hosted.Builder class:a.Built; \
                  java app.Steps class:a.B";
    assert_has(
        &project.run_script("", script).succeed().stderr,
        "traced 1 JVM",
    );
    assert_eq!(project.facts(), ["type a.B"]);
}
