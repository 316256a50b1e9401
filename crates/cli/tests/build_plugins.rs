//! The real Native Build Tools plugins, on a plugin home made from a stock JDK.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use testkit::{Run, TempDir, newest_jdk, tempdir, workspace_root};
use walkdir::WalkDir;

/// A copy of the example, and a plugin home.
struct Project(TempDir);

impl Project {
    fn new() -> Self {
        let project = Project(tempdir().unwrap());
        let example = workspace_root().join("examples/native-build-tools");
        let is_source = |entry: &walkdir::DirEntry| {
            !["target", "build", ".gradle"]
                .iter()
                .any(|it| entry.file_name() == *it)
        };
        for entry in WalkDir::new(&example)
            .into_iter()
            .filter_entry(is_source)
            .map(Result::unwrap)
        {
            let copy = project
                .file("")
                .join(entry.path().strip_prefix(&example).unwrap());
            if entry.file_type().is_dir() {
                fs::create_dir(copy).unwrap();
            } else {
                fs::copy(entry.path(), copy).unwrap();
            }
        }
        let mut install = Command::new(env!("CARGO_BIN_EXE_reachtrace"));
        install
            .args(["install", "plugin-home"])
            .arg(project.home())
            .arg("--java-home")
            .arg(&newest_jdk().home)
            .succeed();
        project
    }

    fn home(&self) -> PathBuf {
        self.0.path().join("home")
    }

    fn file(&self, path: &str) -> PathBuf {
        self.0.path().join("project").join(path)
    }

    /// Runs a build that finds the home through the environment variable `variable`.
    fn build(&self, variable: &str, tool: &str, arguments: &str) {
        let mut build = platform::command(tool.as_ref());
        build
            .current_dir(self.file(""))
            .env_remove("GRAALVM_HOME")
            .env(variable, self.home())
            .args(arguments.split(' '))
            .succeed();
    }

    /// The entries of the copied metadata that are about `class`.
    fn entries(&self, class: &str) -> Vec<Value> {
        let file = self
            .file("src/main/resources/META-INF/native-image/greeter/reachability-metadata.json");
        let metadata: Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
        let entries = metadata["reflection"].as_array().unwrap().iter();
        entries
            .filter(|entry| entry["type"] == class)
            .cloned()
            .collect()
    }

    /// Each test class runs in a JVM of its own and reaches one of the two greetings.
    fn assert_both_forks_are_merged(&self, condition: Option<&str>) {
        for class in ["greeter.English", "greeter.French"] {
            let entries = self.entries(class);
            let is_wanted = |entry: &Value| {
                entry["methods"].to_string().contains("<init>")
                    && entry["condition"]["typeReached"].as_str() == condition
            };
            assert!(entries.iter().any(is_wanted), "{class}: {entries:?}");
        }
    }
}

#[test]
#[ignore = "needs Maven and Maven Central"]
fn maven() {
    let project = Project::new();
    project.build(
        "GRAALVM_HOME",
        "mvn",
        "-B -Pnative -Dagent=true -DskipNativeTests test native:metadata-copy",
    );
    project.assert_both_forks_are_merged(None);
}

#[test]
#[ignore = "needs Gradle and Maven Central"]
fn gradle() {
    let project = Project::new();
    project.build(
        "GRAALVM_HOME",
        "gradle",
        "--no-daemon -Pagent test metadataCopy",
    );
    project.assert_both_forks_are_merged(None);
}

#[test]
#[ignore = "needs Gradle and Maven Central"]
fn gradle_in_conditional_mode_with_java_home() {
    let project = Project::new();
    project.build(
        "JAVA_HOME",
        "gradle",
        "--no-daemon -Pagent=conditional test metadataCopy",
    );
    project.assert_both_forks_are_merged(Some("greeter.Greetings"));
}
