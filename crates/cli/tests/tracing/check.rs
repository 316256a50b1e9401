//! `check`: its verdicts, and what counts as shipped.

use std::env;
use std::process::Command;

use serde_json::{Value, json};
use testkit::Run;

use crate::project::{CLASSES, METADATA, OUT, Project, RECORDING, assert_code, assert_has};

const SHIPPED: &str = "META-INF/native-image/a/b/reachability-metadata.json";

fn check(project: &Project, flags: &str, steps: &str) -> Command {
    project.reachtrace(&format!("check {flags} -- java app.Steps {steps}"))
}

fn types(names: &[&str]) -> String {
    let entries: Vec<_> = names.iter().map(|name| json!({ "type": name })).collect();
    json!({ "reflection": entries }).to_string()
}

fn missing(command: &mut Command) -> Vec<String> {
    let finished = command.finish();
    let result: Value = serde_json::from_str(&finished.stdout).unwrap();
    let gaps = result["missing"]
        .as_array()
        .unwrap_or_else(|| panic!("{result}"));
    assert_code(&finished, i32::from(!gaps.is_empty()));
    gaps.iter()
        .map(|gap| gap["fact"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_gap_is_shown_with_its_origin_and_changes_no_file_until_it_is_fixed() {
    let project = Project::new();
    project.run("", "field:id").succeed();
    let files = || [METADATA, RECORDING].map(|name| std::fs::read(project.path(name)).unwrap());
    let before = files();
    let against = format!("--against {OUT}");
    assert_eq!(check(&project, &against, "field:id").succeed().stdout, "");

    let stale = check(&project, &against, "field:id field:name").finish();
    assert_code(&stale, 1);
    assert_has(&stale.stdout, "missing: field app.Model.name\n");
    assert_has(&stale.stdout, "app.Steps.take(Steps.java:17)");
    assert_has(&stale.stdout, r#""name": "name""#);
    assert_eq!(files(), before);

    check(&project, &format!("{against} --fix"), "field:name").succeed();
    check(&project, &against, "field:id field:name").succeed();
    assert_eq!(files()[1], before[1]);
}

#[test]
fn metadata_counts_at_any_depth_in_jars_and_on_the_class_path_but_not_among_tests() {
    let project = Project::new();
    project.write("deep/er/reachability-metadata.json", types(&["a.Deep"]));
    for (root, name) in [("named", "a.Named"), ("library", "a.Library")] {
        project.write(&format!("{root}/{SHIPPED}"), types(&[name]));
        let jar = format!("{root}.jar");
        project
            .command("jar")
            .args(["cf", &jar, "-C", root, "."])
            .succeed();
    }
    project.write(&format!("test-classes/{SHIPPED}"), types(&["a.Test"]));
    let class_path = [CLASSES.clone(), "library.jar".into(), "test-classes".into()];
    let steps = "class:a.Deep class:a.Named class:a.Library class:a.Test";
    let mut command = check(&project, "--json --against deep named.jar", steps);
    command.env("CLASSPATH", env::join_paths(class_path).unwrap());
    assert_eq!(missing(&mut command), ["type a.Test"]);
}

#[test]
fn a_conditional_entry_counts_only_in_a_jvm_that_reached_its_type() {
    let project = Project::new();
    let entry = json!({ "condition": { "typeReached": "app.Left" }, "type": "a.B" });
    project.write(METADATA, json!({ "reflection": [entry] }).to_string());
    let flags = format!("--json --against {OUT}");
    assert_eq!(missing(&mut check(&project, &flags, "left:a.B")), [""; 0]);

    let mut both = project.reachtrace(&format!("check {flags} -- sh -c"));
    both.arg("java app.Steps left:a.B; java app.Steps right:a.B");
    assert_eq!(missing(&mut both), ["type a.B"]);
}

#[test]
fn each_generation_passes_its_own_run_and_is_fixed_in_its_own_files() {
    for format in metadata::Format::ALL {
        let project = Project::new();
        project
            .run(&format!("--format {format}"), "field:id resource:a")
            .succeed();
        let files = project.list(OUT);
        let against = format!("--against {OUT}");
        check(&project, &against, "field:id resource:a").succeed();
        check(
            &project,
            &format!("{against} --fix"),
            "field:name resource:b",
        )
        .succeed();
        check(&project, &against, "field:name resource:b").succeed();
        assert_eq!(project.list(OUT), files);
    }
}

#[test]
fn a_fix_to_a_resource_root_goes_where_the_builder_looks() {
    let project = Project::new();
    project.write(&format!("assets/{SHIPPED}"), "{}");
    project.write("main/resources/application.yml", "");
    for root in ["assets", "main/resources"] {
        check(&project, &format!("--against {root} --fix"), "class:a.B").succeed();
        let fixed = project.facts_in(&format!("{root}/META-INF/native-image"));
        assert_eq!(fixed, ["type a.B"]);
    }
}

#[test]
fn metadata_counts_in_a_directory_of_jars_and_in_a_spring_boot_jar() {
    let project = Project::new();
    let pack = |root: &str, jar: &str| {
        let arguments = ["cf", jar, "-C", root, "."];
        project.command("jar").args(arguments).succeed();
    };
    project.write(&format!("library/{SHIPPED}"), types(&["a.Library"]));
    project.write(
        &format!("boot/BOOT-INF/classes/{SHIPPED}"),
        types(&["a.Own"]),
    );
    project.write("boot/BOOT-INF/lib/broken.jar", "no archive");
    pack("library", "boot/BOOT-INF/lib/library.jar");
    pack("boot", "boot.jar");
    let steps = "class:a.Library class:a.Own class:a.Other";
    let against = |path| {
        missing(&mut check(
            &project,
            &format!("--json --against {path}"),
            steps,
        ))
    };
    assert_eq!(against("boot/BOOT-INF/lib"), ["type a.Other", "type a.Own"]);
    assert_eq!(against("boot.jar"), ["type a.Other"]);

    let class_path = env::join_paths([CLASSES.clone(), "boot.jar".into()]).unwrap();
    let mut on_class_path = check(&project, "--json", steps);
    on_class_path.env("CLASSPATH", class_path);
    assert_eq!(missing(&mut on_class_path), ["type a.Other"]);
}

#[test]
fn a_jvm_that_is_killed_with_an_unwritten_fact_never_passes() {
    let project = Project::new();
    project.write(METADATA, types(&["a.Covered"]));
    let mut command = project.reachtrace(&format!("check --against {OUT} -- sh -c"));
    command.arg(
        "java app.Steps class:a.Covered touch:started await:go class:a.Missing touch:done await:never & \
         until [ -e started ]; do sleep 0.01; done; sleep 1; touch go; \
         until [ -e done ]; do sleep 0.01; done; kill -9 $!",
    );
    // Exit code 1 means that the fact was written in time after all.
    let finished = command.finish();
    assert!(matches!(finished.code, Some(1 | 2)), "{finished:?}");
}

#[test]
fn accepted_gaps_are_ignored() {
    let project = Project::new();
    let list =
        "\u{feff}# Accepted\r\nfield app.Model.id\r\n\r\n  optional.*  # never shipped\r\nB\r\n";
    project.write("accepted.txt", list);
    project.write("accepted.json", types(&["app.Model"]));
    let flags = "--json --ignore accepted.txt --ignore accepted.json";
    let steps = "field:id field:name class:optional.deep.A class:a.B";
    let gaps = missing(&mut check(&project, flags, steps));
    assert_eq!(gaps, ["type a.B", "field app.Model.name"]);
}

#[test]
fn json_holds_the_origin_and_the_addition_and_nothing_of_the_commands_output() {
    let project = Project::new();
    let finished = check(&project, "--json", "property:file.separator class:a.B").finish();
    let result: Value = serde_json::from_str(&finished.stdout).unwrap();
    assert_eq!(result["status"], "missing");
    assert_eq!(result["missing"][0]["origin"]["caller"]["method"], "load");
    let addition = json!({ "reflection": [{ "type": "a.B" }] });
    assert_eq!(
        result["add"],
        json!({ "reachability-metadata.json": addition })
    );
    assert_has(&finished.stderr, "\n/\n");
    assert_eq!(project.list(""), [""; 0]);
}

#[test]
fn it_exits_with_2_when_it_cannot_tell() {
    let project = Project::new();
    project.write(METADATA, "{}");
    project.write("broken/reflect-config.json", "[{");
    for (line, cause) in [
        (
            "--fix --against reachtrace-out -- java app.Steps class:a.B exit:1",
            "command failed",
        ),
        ("--against reachtrace-out -- true", "no JVM was traced"),
        ("-- no-such-program", "no-such-program"),
        ("--against absent -- touch started", "absent"),
        ("--against broken -- touch started", "reflect-config.json"),
        ("--ignore absent.txt -- touch started", "absent.txt"),
    ] {
        let finished = project.reachtrace(&format!("check --json {line}")).finish();
        assert_code(&finished, 2);
        assert_has(&finished.stderr, cause);
        let result: Value = serde_json::from_str(&finished.stdout).unwrap();
        assert_eq!(result["status"], "unknown");
    }
    assert_eq!(project.list(""), ["broken", OUT]);
    assert_eq!(project.read(METADATA), "{}");
}
