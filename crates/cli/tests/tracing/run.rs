//! What `run` leaves in its directory, and what it says.

use std::fs;

use testkit::{Run, jdks, workspace_root};

use crate::project::{METADATA, OUT, Project, REACHTRACE, RECORDING, assert_code, assert_has};

#[test]
fn the_example_is_traced_on_every_jdk() {
    let example = workspace_root().join("examples/hello");
    for jdk in jdks() {
        let project = Project::new();
        let mut run = project.reachtrace("run --");
        run.arg(jdk.home.join("bin/java")).arg("-cp").arg(&example);
        let finished = run.arg(example.join("Hello.java")).succeed();
        assert_eq!(finished.stdout, "Hello, world!\n");
        let facts = project.facts().join("\n");
        assert_has(&facts, "method Greeter.greet(java.lang.String)");
        assert_has(&facts, "resource hello.properties");
    }
}

#[test]
fn an_empty_program_gives_an_empty_object_and_no_stray_file() {
    let project = Project::new();
    project.run("", "").succeed();
    assert_eq!(project.read(METADATA).trim(), "{}");
    assert_eq!(project.list(""), [OUT, RECORDING]);
    assert_eq!(project.list(OUT), ["reachability-metadata.json"]);
}

#[test]
fn runs_add_up_and_the_summary_counts_what_is_new() {
    let project = Project::new();
    project.run("", "class:a.First resource:a.txt").succeed();
    let second = project.run("", "class:a.Second resource:a.txt").succeed();
    assert_eq!(
        project.facts(),
        ["resource a.txt", "type a.First", "type a.Second"]
    );
    assert_has(
        &second.stderr,
        "reachtrace: traced 1 JVM: 2 facts (1 type, 1 resource)\n\
         reachtrace: 1 new in reachtrace-out; origins in reachtrace.jfr\n",
    );
    for name in ["a.First", "a.Second"] {
        assert_has(&project.why(name).stdout, "app.Steps.load(Steps.java:");
    }
}

#[test]
fn every_jvm_of_a_script_is_traced_wherever_it_runs() {
    let project = Project::new();
    let script = "for n in 1 2 3; do java app.Steps class:a.N$n & done; wait; \
                  cd /; java app.Steps class:a.Last";
    let finished = project.run_script("", script).succeed();
    assert_has(&finished.stderr, "traced 4 JVMs");
    assert_eq!(
        project.facts(),
        ["type a.Last", "type a.N1", "type a.N2", "type a.N3"]
    );
}

#[test]
fn runs_that_overlap_in_one_directory_unite() {
    let project = Project::new();
    let mut first = project.run("", "class:a.First await:go").spawn().unwrap();
    project.run("", "class:a.Second touch:go").succeed();
    assert!(first.wait().unwrap().success());
    assert_eq!(project.facts(), ["type a.First", "type a.Second"]);
    assert_eq!(project.list(OUT), ["reachability-metadata.json"]);
}

#[test]
fn a_jvm_that_ended_before_it_could_write_forbids_replacing_and_a_verdict() {
    let project = Project::new();
    project.run("", "class:a.Old").succeed();
    // The first JVM ends between loading the agent and starting.
    let script = "java --add-modules=absent app.Steps; java app.Steps class:a.New";
    let replaced = project.run_script("--replace", script).succeed();
    assert_has(&replaced.stderr, "--replace dropped nothing");
    assert_eq!(project.facts(), ["type a.New", "type a.Old"]);

    let mut check = project.reachtrace("check --against reachtrace-out -- sh -c");
    let unsure = check.arg(script).finish();
    assert_code(&unsure, 2);
    assert_has(&unsure.stderr, "cannot tell");
}

#[test]
fn replace_waits_for_the_command_to_succeed() {
    let project = Project::new();
    project.run("", "class:a.Old").succeed();
    project.write(
        "reachtrace-out/reflect-config.json",
        r#"[{"name": "a.Legacy"}]"#,
    );
    project.write("reachtrace-out/native-image.properties", "Args = -O2");

    let failed = project.run("--replace", "class:a.Failed exit:3").finish();
    assert_code(&failed, 3);
    assert_has(&failed.stderr, "--replace dropped nothing");
    let merged = [
        "class a.Legacy",
        "type a.Failed",
        "type a.Legacy",
        "type a.Old",
    ];
    assert_eq!(project.facts(), merged);

    project.run("--replace", "class:a.New").succeed();
    assert_eq!(project.facts(), ["type a.New"]);
    assert_eq!(
        project.list(OUT),
        ["native-image.properties", "reachability-metadata.json"]
    );
    assert_code(&project.why("a.New"), 0);
    assert_ne!(project.why("a.Old").code, Some(0));
}

#[test]
fn hand_written_content_survives() {
    let project = Project::new();
    let entry = r#"{"condition": {"typeReached": "a.When"}, "type": "a.Mine",
                    "allDeclaredFields": true, "reason": "for the plugin"}"#;
    project.write(
        METADATA,
        format!(r#"{{"comment": "ours", "reflection": [{entry}]}}"#),
    );
    project.run("", "class:a.Traced").succeed();
    for part in [
        "ours",
        "a.When",
        "allDeclaredFields",
        "for the plugin",
        "a.Traced",
    ] {
        assert_has(&project.read(METADATA), part);
    }
}

#[test]
fn a_command_without_a_jvm_fails_and_changes_nothing() {
    let project = Project::new();
    let finished = project.reachtrace("run -o new/out -- true").finish();
    assert_code(&finished, 2);
    assert_has(&finished.stderr, "no JVM was traced");
    assert_eq!(project.list(""), [""; 0]);

    project.run("", "class:a.Kept").succeed();
    assert_code(&project.reachtrace("run --replace -- true").finish(), 2);
    assert_code(&project.run_script("--replace", "exit 7").finish(), 7);
    assert_eq!(project.facts(), ["type a.Kept"]);
}

#[test]
fn paths_may_hold_commas_spaces_and_quotes() {
    let project = Project::new();
    let odd = r#"a, b 'c' "d" é"#;
    let mut run = project.reachtrace("run -o");
    run.args([&format!("out {odd}"), "--recording", &format!("{odd}.jfr")]);
    run.args(["--", "java", "app.Steps", "class:a.B"]);
    run.env("XDG_CACHE_HOME", project.path(odd)).succeed();
    assert_eq!(project.facts_in(&format!("out {odd}")), ["type a.B"]);
    assert!(project.path(&format!("{odd}.jfr")).is_file());
    assert_eq!(project.list(&format!("{odd}/reachtrace/runs")), [""; 0]);
}

#[test]
fn bad_input_is_refused_before_the_command_starts() {
    let project = Project::new();
    project.write(
        "broken/reachability-metadata.json",
        "{\n  \"reflection\": [,",
    );
    project.write("file", "text");
    let before = project.list("");
    for (flags, cause) in [
        ("-o broken", "reachability-metadata.json"),
        ("-o broken --replace", "line 2"),
        ("-o file", "file"),
        ("-o file/below", "file/below"),
        ("--recording file", "file"),
        ("--recording file/below.jfr", "below.jfr"),
        ("--omit absent.jar", "absent.jar"),
        ("--format graalvm-7", "graalvm-7"),
        ("--widen a/b", "a/b"),
        ("--conditional a,b", "a,b"),
        ("--no-recording --coverage", "--coverage"),
        ("--agent-option nonsense=1", "nonsense"),
        (
            "--agent-option caller-filter-file=absent.json",
            "absent.json",
        ),
        ("--agent-option access-filter-file=file", "file"),
        ("--agent-option config-to-omit=absent", "absent"),
        ("--agent-option config-merge-dir=elsewhere", "-o DIR"),
    ] {
        let finished = project.run_script(flags, "touch started").finish();
        assert_code(&finished, 2);
        assert_has(&finished.stderr, cause);
        assert_eq!(project.list(""), before, "{flags}");
    }
    assert_eq!(project.read("file"), "text");
}

#[test]
fn a_failed_write_is_reported_and_leaves_the_file_whole() {
    let project = Project::new();
    project.run("", "class:a.Old").succeed();
    let script = format!("echo broken > {METADATA}; java app.Steps class:a.New");
    let finished = project.run_script("", &script).finish();
    assert_code(&finished, 2);
    assert_has(&finished.stderr, "reachability-metadata.json");
    assert_eq!(project.read(METADATA), "broken\n");
}

#[test]
fn a_write_that_finds_no_room_is_reported_and_leaves_the_file_whole() {
    let project = Project::new();
    let old = format!(r#"{{"comment": "{}"}}"#, "long ".repeat(100_000));
    project.write(METADATA, &old);
    let script = r#"ulimit -f 200; exec "$0" run -- java app.Steps class:a.New"#;
    // The agent must be unpacked before the limit holds.
    project.reachtrace("agent-path").succeed();
    let finished = project
        .command("sh")
        .args(["-c", script, REACHTRACE])
        .finish();
    assert_code(&finished, 2);
    assert_has(&finished.stderr, "reachability-metadata.json");
    assert!(project.read(METADATA) == old);
    assert_eq!(project.list(OUT), ["reachability-metadata.json"]);
}

#[test]
fn facts_that_a_jvm_could_not_write_fail_the_run() {
    let project = Project::new();
    let steps: String = (0..200).map(|n| format!(" class:a.Name{n}")).collect();
    let script = format!("java app.Steps; ulimit -f 1; java app.Steps {steps}");
    let finished = project.run_script("", &script).finish();
    assert_code(&finished, 2);
    assert_has(&finished.stderr, "facts are missing");
}

#[test]
fn a_directory_that_the_command_cleans_away_comes_back() {
    let project = Project::new();
    let script = "rm -r target; java app.Steps class:a.B";
    project.run_script("-o target/metadata", script).succeed();
    assert_eq!(project.facts_in("target/metadata"), ["type a.B"]);
}

#[test]
fn a_repeated_run_rewrites_no_metadata() {
    let project = Project::new();
    let modified = || {
        fs::metadata(project.path(METADATA))
            .unwrap()
            .modified()
            .unwrap()
    };
    project.run("", "field:id").succeed();
    let first = modified();
    assert_has(&project.run("", "field:id").succeed().stderr, "0 new");
    assert_eq!(modified(), first);
}
