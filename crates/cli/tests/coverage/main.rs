//! `reachtrace run --coverage` and `reachtrace coverage`, on real JVMs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;
use testkit::{Finished, Jdk, Run, TempDir, jdks, newest_jdk, tempdir};

static CLASSES: LazyLock<PathBuf> = LazyLock::new(|| {
    let classes = Path::new(env!("CARGO_TARGET_TMPDIR")).join("coverage-demo");
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/coverage/java");
    jdks()[0].compile(&sources, &classes, &[]);
    classes
});

const LEFT: [&str; 3] = ["demo.Branches", "left", "java.lang.String"];
const RIGHT: [&str; 3] = ["demo.Branches", "right", "java.lang.String"];

/// A working directory whose `classes` hold one class of the demo.
struct Project(TempDir);

impl Project {
    fn with(class: &str) -> Project {
        let project = Project(tempdir().unwrap());
        project.copy(class, "classes");
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn copy(&self, class: &str, directory: &str) {
        let (file, package) = (format!("{class}.class"), self.path(directory).join("demo"));
        fs::create_dir_all(&package).unwrap();
        fs::copy(CLASSES.join("demo").join(&file), package.join(&file)).unwrap();
    }

    fn reachtrace(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_reachtrace"));
        command
            .current_dir(&self.0)
            .env_remove("JAVA_TOOL_OPTIONS")
            .args(arguments);
        command
    }

    fn trace_with(&self, options: &[&str], jdk: &Jdk, program: &[&str]) -> Finished {
        let mut run = self.reachtrace(&["run"]);
        run.args(options).arg("--").arg(jdk.home.join("bin/java"));
        run.args(["-cp", "classes"]).args(program).succeed()
    }

    fn trace(&self, jdk: &Jdk, program: &[&str]) -> Finished {
        self.trace_with(&["--coverage"], jdk, program)
    }

    fn coverage(&self, options: &[&str]) -> Finished {
        self.reachtrace(&["coverage"]).args(options).finish()
    }

    /// The lines of `Branches` with a call site that ran.
    fn lines_that_ran(&self) -> Vec<u64> {
        let report: Value = serde_json::from_str(&self.coverage(&["--json"]).stdout).unwrap();
        let sites = report["sites"].as_array().unwrap().iter();
        let ran = sites.filter(|site| site["class"] == "demo.Branches" && site["reach"] == "ran");
        ran.map(|site| site["line"].as_u64().unwrap()).collect()
    }
}

#[test]
fn the_untaken_branch_is_listed_until_a_run_takes_it() {
    for jdk in jdks() {
        let project = Project::with("Branches");
        project.trace(jdk, &LEFT);
        let expected = "\
Never ran, in methods that ran
  API                      In       Call site
  Class.forName            classes  demo.Branches.main(Branches.java:9)
  Class.getDeclaredFields  classes  demo.Branches.main(Branches.java:9)

Never ran, in classes that were loaded
  API                    In       Call site
  Class.getConstructors  classes  demo.Branches.neverCalled(Branches.java:15)

Never ran, but the builder resolves their constant arguments by itself
  API            In       Call site
  Class.forName  classes  demo.Branches.neverCalled(Branches.java:16)

1 of 4 call sites ran (25%). Not counted: 1 with constant arguments.
";
        assert_eq!(project.coverage(&[]).stdout, expected);

        project.trace(jdk, &RIGHT);
        let listing = project.coverage(&[]).stdout;
        assert!(!listing.contains("Branches.main"), "{listing}");
        assert_eq!(project.lines_that_ran(), [7, 9, 9]);
    }
}

#[test]
fn a_changed_class_starts_from_nothing() {
    let project = Project::with("Branches");
    project.trace(newest_jdk(), &LEFT);
    let file = project.path("classes/demo/Branches.class");
    let mut bytes = fs::read(&file).unwrap();
    let text = bytes.windows(11).position(|it| it == b"as compiled");
    bytes[text.unwrap()] = b'A';
    fs::write(&file, bytes).unwrap();
    let listing = project.coverage(&[]).stdout;
    assert!(
        listing.contains("demo.Branches has changed since it ran"),
        "{listing}"
    );

    project.trace(newest_jdk(), &RIGHT);
    assert_eq!(project.lines_that_ran(), [9, 9]);
}

#[test]
fn marks_are_invisible_and_reach_other_loaders() {
    for jdk in jdks() {
        let project = Project::with("Mirror");
        project.copy("Mirror$ChildFirst", "classes");
        project.copy("Branches", "plugins");
        let program = ["demo.Mirror", "plugins"];
        let mut java = jdk.java();
        let bare = java
            .current_dir(&project.0)
            .args(["-cp", "classes"])
            .args(program)
            .succeed();
        let checked = [&["-Xcheck:jni"], &program[..]].concat();
        assert_eq!(project.trace(jdk, &checked).stdout, bare.stdout);
        assert_eq!(project.lines_that_ran(), [7]);
        let metadata =
            fs::read_to_string(project.path("reachtrace-out/reachability-metadata.json"));
        assert!(!metadata.unwrap().contains("Reachtrace"));
    }
}

#[test]
fn another_agent_gets_the_original_class_and_keeps_the_marks() {
    let project = Project::with("Branches");
    project.copy("Rewriter", "agent");
    let manifest = "Premain-Class: demo.Rewriter\nCan-Retransform-Classes: true\n";
    fs::write(project.path("manifest"), manifest).unwrap();
    let mut jar = newest_jdk().tool("jar");
    jar.current_dir(&project.0)
        .args(["cfm", "agent.jar", "manifest", "-C", "agent", "."])
        .succeed();
    for jdk in jdks() {
        let _ = fs::remove_file(project.path("reachtrace.jfr"));
        let output = project.trace(jdk, &[&["-javaagent:agent.jar"], &LEFT[..]].concat());
        assert_eq!(output.stdout, "got the original\ntransformed\n");
        assert_eq!(project.lines_that_ran(), [7]);
    }
}

#[test]
fn the_options_narrow_gate_and_redirect_the_scan() {
    let project = Project::with("Branches");
    project.trace(newest_jdk(), &LEFT);
    let code = |options: &[&str]| project.coverage(options).code.unwrap();
    assert_eq!(code(&["--fail-under", "25", "--package", "demo"]), 0);
    assert_eq!(code(&["--fail-under", "25.1"]), 1);
    assert_eq!(code(&["--fail-under", "101"]), 2);
    assert_eq!(code(&["--fail-under", "25", "--package", "dem"]), 2);

    project.copy("Mirror", "other");
    fs::write(project.path("broken.jar"), "no zip").unwrap();
    let paths = [
        "--class-path",
        "other",
        "--class-path",
        "broken.jar",
        "--class-path",
        "gone.jar",
    ];
    let partial = project.coverage(&paths);
    assert_eq!(partial.code, Some(0));
    assert!(
        partial.stderr.contains("skipped broken.jar")
            && partial.stderr.contains("skipped gone.jar")
    );
    assert!(
        partial
            .stdout
            .contains("incomplete: 2 files could not be read"),
        "{}",
        partial.stdout
    );
    assert!(
        partial.stdout.contains("Classes never loaded") && !partial.stdout.contains("Mirror.main")
    );
    let all = project.coverage(&["--class-path", "other", "--all"]).stdout;
    assert!(all.contains("demo.Mirror.main(Mirror.java:18)"), "{all}");

    project.reachtrace(&["report"]).succeed();
    let page = fs::read_to_string(project.path("reachtrace.html")).unwrap();
    assert!(page.contains("demo.Branches.main(Branches.java:9)"));
}

#[test]
fn a_recording_without_coverage_gives_no_figure() {
    let project = Project::with("Branches");
    project.trace_with(&[], newest_jdk(), &LEFT);
    let refusal = project.coverage(&[]);
    assert_eq!((refusal.code, refusal.stdout.as_str()), (Some(2), ""));
    assert!(
        refusal.stderr.contains("recorded without --coverage"),
        "{}",
        refusal.stderr
    );
}
