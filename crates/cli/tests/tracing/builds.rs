//! The example project under the real Maven and Gradle.

use std::fs;
use std::process::Command;

use testkit::{Run, newest_jdk, workspace_root};

use crate::project::{METADATA, OUT, Project, REACHTRACE, assert_code, assert_has};

const TEST: &str = "src/test/java/shop/CheckoutTest.java";
const EMPTY_TEST: &str =
    "package shop; class CheckoutTest { @org.junit.jupiter.api.Test void nothing() {} }";

/// A copy of `examples/orders`, and one way to build it.
struct Build {
    project: Project,
    test: &'static str,
}

impl Build {
    fn new(test: &'static str) -> Build {
        let project = Project::new();
        let example = workspace_root().join("examples/orders");
        let parts = ["src", "pom.xml", "build.gradle", "settings.gradle"];
        let mut copy = project.command("cp");
        copy.arg("-r").args(parts.map(|part| example.join(part)));
        copy.arg(".").succeed();
        Build { project, test }
    }

    fn command(&self, program: &str, line: &str) -> Command {
        let mut command = self.project.command(program);
        command
            .args(line.split_whitespace())
            .env_remove("CLASSPATH")
            .env("JAVA_HOME", &newest_jdk().home)
            .env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1")
            .env("GRADLE_USER_HOME", self.project.path("gradle-home"));
        command
    }

    /// `reachtrace LINE -- <the tests>`.
    fn traced(&self, line: &str) -> Command {
        self.command(REACHTRACE, &format!("{line} -- {}", self.test))
    }

    fn edit(&self, file: &str, old: &str, new: &str) {
        let text = self.project.read(file);
        assert_has(&text, old);
        self.project.write(file, text.replace(old, new));
    }

    /// The tests give what `main` gives, and nothing of their own.
    fn assert_like_main(&self, class_path: &str) {
        let main = format!("run -o of-main -- java -cp {class_path} shop.Main");
        self.command(REACHTRACE, &main).succeed();
        let facts = self.project.facts();
        let of_main = self.project.facts_in("of-main");
        // The JDK's locale data stays even if a tool was the first to use it.
        let is_expected = |fact: &&String| of_main.contains(fact) || !fact.contains(".resources.");
        let expected: Vec<_> = facts.iter().filter(is_expected).cloned().collect();
        assert_eq!(expected, of_main);
        let facts = facts.join("\n");
        // Mockito reaches the first of these before Jackson does.
        assert_has(&facts, "method shop.Receipt.getCents()");
        assert_has(&facts, "field shop.Order.quantity");
        assert_has(&facts, "resource shop/prices.json");
    }

    fn assert_that_a_new_field_is_caught(&self) {
        let order = "src/main/java/shop/Order.java";
        self.edit(
            order,
            "public int quantity;",
            "public int quantity; public String note;",
        );
        self.edit(
            "src/test/resources/two-teas.json",
            "}",
            r#", "note": "hot" }"#,
        );
        let check = format!("check --against {OUT}");
        let stale = self.traced(&check).finish();
        assert_code(&stale, 1);
        assert_has(&stale.stdout, "missing: field shop.Order.note\n");
        assert_has(&stale.stdout, "shop.Checkout.place(Checkout.java:17)");
        assert_has(&stale.stderr, "1 fact missing");
        self.traced(&format!("{check} --fix")).succeed();
        self.traced(&check).succeed();
    }

    fn assert_that_an_empty_test_needs_nothing(&self) {
        self.project.write(TEST, EMPTY_TEST);
        self.traced("run --replace").succeed();
        assert_eq!(self.project.read(METADATA).trim(), "{}");
    }
}

/// Stops the daemons of a build's own Gradle home, also when a test fails.
struct Daemons<'a>(&'a Build);

impl Daemons<'_> {
    fn stop(&self) {
        self.0.command("gradle", "--stop").finish();
    }
}

impl Drop for Daemons<'_> {
    fn drop(&mut self) {
        self.stop();
    }
}

#[test]
#[ignore = "needs Maven and Maven Central"]
fn maven() {
    let build = Build::new("mvn --batch-mode --quiet test");
    assert_has(&build.traced("run").succeed().stderr, "traced 1 JVM");
    let copy = "--batch-mode --quiet org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies -DincludeScope=runtime";
    build.command("mvn", copy).succeed();
    build.assert_like_main("target/classes:target/dependency/*");

    build.traced("run --keep-test-facts -o all").succeed();
    let all = build.project.facts_in("all").join("\n");
    assert_has(&all, "method shop.CheckoutTest.chargesForTheWholeOrder()");
    assert_has(&all, "resource two-teas.json");

    build.assert_that_a_new_field_is_caught();
    build.assert_that_an_empty_test_needs_nothing();
}

#[test]
#[ignore = "needs Gradle and Maven Central"]
fn gradle() {
    let build = Build::new("gradle --daemon test --rerun");
    let project = &build.project;
    project.write(
        "gradle.properties",
        "org.gradle.jvmargs=-XX:TieredStopAtLevel=1",
    );
    let daemons = Daemons(&build);

    let starting = build.traced("run").succeed();
    assert_has(&starting.stdout, "Starting a Gradle Daemon");
    assert_has(&starting.stderr, "traced 1 JVM");
    let first = project.read(METADATA);

    // The daemon has the agent of a run that has ended.
    fs::remove_dir_all(project.path(OUT)).unwrap();
    build
        .command("gradle", "--daemon installDist test --rerun")
        .succeed();
    let reusing = build.traced("run -o reused").succeed();
    assert!(!reusing.stdout.contains("Starting a Gradle Daemon"));
    assert_eq!(project.read("reused/reachability-metadata.json"), first);
    assert!(!project.path(OUT).exists());

    // This daemon has no agent at all.
    daemons.stop();
    build.command("gradle", "--daemon test").succeed();
    let up_to_date = build
        .command(REACHTRACE, "run -- gradle --daemon test")
        .finish();
    assert_code(&up_to_date, 2);
    assert_has(&up_to_date.stderr, "--rerun");
    let joining = build.traced("run").succeed();
    assert!(!joining.stdout.contains("Starting a Gradle Daemon"));
    assert_eq!(project.read(METADATA), first);

    for directory in ["stored", "cached"] {
        let line = format!("run -o {directory} -- {} --configuration-cache", build.test);
        build.command(REACHTRACE, &line).succeed();
        assert_eq!(project.facts_in(directory), project.facts());
    }

    build.assert_like_main("build/install/orders/lib/*");
    build.assert_that_a_new_field_is_caught();
    build.assert_that_an_empty_test_needs_nothing();
}
