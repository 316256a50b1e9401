//! The flags that shape what `run` collects.

use std::env;

use testkit::Run;

use crate::project::{CLASSES, METADATA, OUT, Project, assert_has, eventually};

#[test]
fn a_directory_keeps_its_generation() {
    let project = Project::new();
    project.run("--format legacy", "class:a.First").succeed();
    project.run("", "class:a.Second").succeed();
    assert!(!project.path(METADATA).exists());
    assert_eq!(project.facts(), ["class a.First", "class a.Second"]);
}

#[test]
fn omit_subtracts_by_meaning() {
    let project = Project::new();
    project.write(
        "shipped/META-INF/native-image/a/b/reachability-metadata.json",
        r#"{"reflection": [{"type": "app.Model", "allDeclaredFields": true}],
            "resources": [{"glob": "texts/*"}]}"#,
    );
    let steps = "field:id resource:texts/a resource:other";
    let finished = project.run("--omit shipped", steps).succeed();
    assert_eq!(project.facts(), ["resource other"]);
    assert_has(&finished.stderr, "omitted 3 facts");
    assert_has(&project.why("texts/a").stdout, "--omit");
}

#[test]
fn widen_registers_all_members_of_a_package_only() {
    let project = Project::new();
    let flags = "--widen app --widen misspelt";
    let finished = project
        .run(flags, "class:app.Model class:other.Library")
        .succeed();
    let expected = [
        "allDeclaredConstructors of app.Model",
        "allDeclaredFields of app.Model",
        "allDeclaredMethods of app.Model",
        "type app.Model",
        "type other.Library",
    ];
    assert_eq!(project.facts(), expected);
    assert_has(&finished.stderr, "--widen misspelt match");
}

#[test]
fn conditional_output_does_not_depend_on_when_it_was_written() {
    let at_once = Project::new();
    at_once
        .run("--conditional app", "left:a.B right:a.B")
        .succeed();
    assert_has(&at_once.facts().join("\n"), "type a.B if app.");

    let slowly = Project::new();
    let steps = "left:a.B await:go right:a.B";
    let mut run = slowly.run("--conditional app", steps).spawn().unwrap();
    eventually("the first path was written", || !slowly.facts().is_empty());
    slowly.write("go", "");
    assert!(run.wait().unwrap().success());
    assert_eq!(slowly.facts(), at_once.facts());
}

#[test]
fn a_test_class_is_never_a_condition() {
    let project = Project::new();
    let classes = project.path("target/test-classes");
    project.command("mkdir").arg("target").succeed();
    project
        .command("cp")
        .arg("-r")
        .arg(&*CLASSES)
        .arg(&classes)
        .succeed();
    let mut run = project.run("--conditional app", "left:a.B");
    run.env("CLASSPATH", classes).succeed();
    assert_eq!(project.facts(), ["type a.B"]);
}

#[test]
fn agent_options_reach_jvms_in_other_directories() {
    let project = Project::new();
    project.write(
        "a,b.json",
        r#"{"rules": [{"excludeClasses": "hidden.**"}]}"#,
    );
    let script = "cd /; java app.Steps class:hidden.A class:shown.B";
    let flags = "--agent-option access-filter-file=a,b.json";
    project.run_script(flags, script).succeed();
    assert_eq!(project.facts(), ["type shown.B"]);
}

#[test]
fn no_recording_leaves_only_metadata() {
    let project = Project::new();
    project.run("--no-recording", "class:a.B").succeed();
    assert_eq!(project.list(""), [OUT]);
    assert_eq!(project.facts(), ["type a.B"]);
}

#[test]
fn test_resources_and_machine_paths_are_left_out_unless_kept() {
    let project = Project::new();
    project.write("target/test-classes/keystore.p12", "");
    project.write("target/test-classes/both.yml", "");
    project.write("target/classes/both.yml", "");
    let class_path = [
        CLASSES.clone(),
        "target/test-classes".into(),
        "target/classes".into(),
    ];
    let class_path = env::join_paths(class_path).unwrap();
    let local = project.path("local.conf");
    let steps = format!(
        "resource:keystore.p12 resource:both.yml resource:fixtures/a/b resource:{}",
        local.display()
    );
    let run = |flags| {
        project
            .run(flags, &steps)
            .env("CLASSPATH", &class_path)
            .succeed()
    };

    let finished = run("--exclude-resource /fixtures/**");
    assert_eq!(project.facts(), ["resource both.yml"]);
    assert_has(&finished.stderr, "left out 3 accesses");
    assert_has(&project.why("keystore.p12").stdout, "test-classes");

    run("--keep-test-facts");
    assert_eq!(project.facts().len(), 4);
}

#[test]
fn what_one_jvm_needs_stays_though_it_is_noise_in_another() {
    let project = Project::new();
    project.write("one/test-classes/shared.txt", "");
    project.write("two/classes/shared.txt", "");
    let script = "for entry in one/test-classes two/classes one/test-classes; do \
                  java -cp \"$CLASSPATH:$entry\" app.Steps resource:shared.txt; done";
    let finished = project.run_script("", script).succeed();
    assert_eq!(project.facts(), ["resource shared.txt"]);
    assert!(!finished.stderr.contains("left out"), "{}", finished.stderr);
}

#[test]
fn locale_data_that_a_tool_used_first_stays_unless_the_program_needs_nothing() {
    let project = Project::new();
    let source = "package org.junit; public class Runner { \
                  public static void main(String[] steps) throws Exception { \
                  java.text.NumberFormat.getInstance(); app.Steps.main(steps); } }";
    project.write("Runner.java", source);
    let compile = ["-d", "test-classes", "Runner.java"];
    project.command("javac").args(compile).succeed();
    let runner = "java -cp \"$CLASSPATH:test-classes\" org.junit.Runner";
    project.run_script("", runner).succeed();
    assert_eq!(project.facts(), [""; 0]);

    project
        .run_script("", &format!("{runner} class:a.B"))
        .succeed();
    let bundle = "sun.text.resources.cldr.FormatData";
    assert_has(&project.facts().join("\n"), bundle);
    assert_has(&project.why(bundle).stdout, "needed by");
}

#[test]
fn the_set_up_of_a_shared_library_stays_if_the_program_uses_it_whoever_came_first() {
    let project = Project::new();
    let library = "package net.bytebuddy; public class Buddy { \
                   static { Buddy.class.getResource(\"/set-up\"); } \
                   public static void find(String name) { Buddy.class.getResource(name); } }";
    let tool = "package org.mockito; public class Mock { \
                public static void make() { net.bytebuddy.Buddy.find(\"/mock\"); } }";
    let program = "public class Main { public static void main(String[] users) { \
                   for (String user : users) { \
                   if (user.equals(\"tool\")) org.mockito.Mock.make(); \
                   else net.bytebuddy.Buddy.find(\"/entity\"); } } }";
    let names = ["Buddy.java", "Mock.java", "Main.java"];
    for (name, source) in names.iter().zip([library, tool, program]) {
        project.write(name, source);
    }
    project
        .command("javac")
        .args(["-d", "."])
        .args(names)
        .succeed();

    let facts = |users: &str| {
        let line = format!("run --replace -- java -cp . Main {users}");
        project.reachtrace(&line).succeed();
        project.facts()
    };
    assert_eq!(facts("tool"), [""; 0]);
    for users in ["program tool", "tool program"] {
        assert_eq!(facts(users), ["resource entity", "resource set-up"]);
        assert_has(&project.why("set-up").stdout, "Buddy.<clinit>");
    }
}

#[test]
fn widening_is_suggested_for_the_users_classes_only() {
    let project = Project::new();
    let model = |package| {
        format!(
            "package {package}; public class Pair {{ public static Pair ONE = new Pair(); public int a, b; }}"
        )
    };
    project.write("own/Pair.java", model("shop"));
    project.write("other/Pair.java", model("org.frame"));
    let program = "package shop; public class Main { \
                   public static void main(String[] none) throws Exception { \
                   for (Object pair : new Object[] {Pair.ONE, org.frame.Pair.ONE}) \
                   pair.getClass().getField(\"a\").get(pair); } }";
    project.write("Main.java", program);
    let compile = [
        "-d",
        "classes",
        "own/Pair.java",
        "other/Pair.java",
        "Main.java",
    ];
    project.command("javac").args(compile).succeed();
    let run = "run --coverage -- java -cp classes shop.Main";
    project.reachtrace(run).succeed();

    let shown = project.reachtrace("coverage").succeed().stdout;
    assert!(shown.contains("--widen shop") && !shown.contains("--widen org"));
    let shown = project
        .reachtrace("coverage --package org")
        .succeed()
        .stdout;
    assert_has(&shown, "--widen org.frame");
}

#[test]
fn traced_classes_are_explained_and_an_unmatched_name_is_reported_once() {
    let project = Project::new();
    let flags = "--trace-init app.Model --trace-new app.Model --trace-init app.Absent";
    let script = "java app.Steps field:id; java app.Steps";
    let finished = project.run_script(flags, script).succeed();
    assert_eq!(finished.stderr.matches("matched no class").count(), 1);
    assert_has(&finished.stderr, "--trace-init app.Absent matched no class");
    let why = project.why("app.Model").stdout;
    assert_has(&why, "app.Model.<clinit>(Model.java:");
    assert_has(&why, "app.Model.<init>(Model.java:");
}

#[test]
fn coverage_adds_up_over_runs() {
    let project = Project::new();
    let never_ran = || project.reachtrace("coverage").succeed().stdout;
    project.run("--coverage", "class:a.B").succeed();
    assert_has(&never_ran(), "getResource");
    project.run("--coverage", "resource:a").succeed();
    assert!(!never_ran().contains("getResource"));
    assert!(!never_ran().contains("Steps.load"));
}

#[test]
fn hsdis_is_found_without_touching_the_jdk() {
    let project = Project::new();
    let java = "java -XX:+UnlockDiagnosticVMOptions -XX:+PrintAssembly -Xcomp \
                -XX:CompileOnly=java.lang.String::length app.Steps class:a.B";
    let finished = project
        .reachtrace(&format!("run --hsdis -- {java}"))
        .succeed();
    assert_has(&finished.stdout, "[Disassembly]");
}
