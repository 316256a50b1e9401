//! `generate`, `process-trace`, `command-file` and `diff`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use testkit::{Finished, Run, TempDir};

const BINARY: &str = env!("CARGO_BIN_EXE_reachtrace");
const SHOP: (&str, &str) = (
    "shop/reachability-metadata.json",
    r#"{"reflection":[{"type":"shop.Cart","fields":[{"name":"size"}]}],"resources":[{"glob":"data/a.csv"}]}"#,
);
const OLD: (&str, &str) = (
    "old/jni-config.json",
    r#"[{"name":"shop.Cart","methods":[{"name":"add","parameterTypes":["int"]}]}]"#,
);
const FOREIGN: &str = r#"{"downcalls":[{"returnType":"void","parameterTypes":[]}]}"#;
const TRACE: &str = r#"[
{"tracer":"meta", "event":"phase_change", "phase":"live"},
{"tracer":"reflect", "function":"forName", "caller_class":"shop.Main", "args":["shop.Item"]},
{"tracer":"reflect", "function":"forName", "caller_class":"java.io.ObjectInputStream", "args":["shop.Order"]},
{"tracer":"reflect", "func"#;

struct Project(TempDir);

impl Project {
    fn with(files: &[(&str, &str)]) -> Project {
        let project = Project(testkit::tempdir().unwrap());
        for (name, text) in files {
            fs::create_dir_all(project.at(name).parent().unwrap()).unwrap();
            fs::write(project.at(name), text).unwrap();
        }
        project
    }

    fn at(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, program: impl AsRef<Path>, arguments: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path());
        command
    }

    fn run(&self, arguments: &str) -> Finished {
        self.command(BINARY, arguments).finish()
    }

    #[track_caller]
    fn succeed(&self, arguments: &str) -> Finished {
        self.command(BINARY, arguments).succeed()
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&fs::read(self.at(name)).unwrap()).unwrap()
    }

    fn output(&self) -> Value {
        self.json("out/reachability-metadata.json")
    }
}

#[test]
fn generations_merge_quietly_and_in_any_order() {
    let project = Project::with(&[SHOP, OLD]);
    let finished = project.succeed("generate --input-dir=shop --input-dir=old --output-dir=out");
    assert_eq!(finished.stdout + &finished.stderr, "");
    assert_eq!(
        project.output()["reflection"],
        json!([{"type": "shop.Cart", "jniAccessible": true, "fields": [{"name": "size"}],
            "methods": [{"name": "add", "parameterTypes": ["int"]}]}])
    );
    project.succeed("generate --input-dir old --input-dir shop --output-dir a/b");
    let bytes =
        |directory| fs::read(project.at(directory).join("reachability-metadata.json")).unwrap();
    assert_eq!(bytes("out"), bytes("a/b"));
}

#[test]
fn a_fault_has_the_original_exit_code_and_changes_no_output() {
    let output = ("out/reachability-metadata.json", "as it was");
    let project = Project::with(&[
        SHOP,
        output,
        ("bad/proxy-config.json", "[\n[1]]"),
        ("busy/.lock", "1"),
    ]);
    for (arguments, code, message) in [
        ("", 2, "there is no input"),
        ("--input-dir=", 2, "--input-dir"),
        ("--input-dir=shop --unknown", 2, "--unknown"),
        ("--input-dir=shop --format=22", 2, "graalvm-23"),
        ("--input-dir=busy", 2, ".lock"),
        (
            "--input-dir=shop --caller-filter-file=absent.json",
            2,
            "absent.json",
        ),
        ("--input-dir=shop --input-dir=absent", 1, "absent"),
        ("--input-dir=shop --omit=absent", 1, "absent"),
        ("--reflect-input=absent", 1, "absent"),
        ("--trace-input=absent", 1, "absent"),
        ("--input-dir=bad", 1, "proxy-config.json: line 2, column 2"),
        (
            "--input-dir=shop --output-dir=busy/.lock",
            1,
            "not a directory",
        ),
    ] {
        let finished = project.run(&format!("generate --output-dir=out {arguments}"));
        assert_eq!(finished.code, Some(code), "{arguments}");
        assert!(
            finished.stderr.contains(message),
            "{arguments}: {}",
            finished.stderr
        );
        assert_eq!(fs::read_to_string(project.at(output.0)).unwrap(), output.1);
    }
}

#[test]
fn metadata_below_an_input_directory_is_pointed_out() {
    let finished = Project::with(&[SHOP]).succeed("generate --input-dir=. -o out");
    assert!(
        finished
            .stderr
            .contains("such as shop/reachability-metadata.json")
    );
}

#[test]
fn a_trace_is_filtered_and_may_be_cut_off() {
    let project = Project::with(&[("trace.json", TRACE)]);
    let finished = project.succeed("process-trace --output-dir=out trace.json");
    assert!(finished.stderr.contains("trace.json is cut off"));
    assert_eq!(
        project.output(),
        json!({"reflection": [{"type": "shop.Item"}]})
    );

    project.succeed("generate --trace-input=trace.json --no-filter --reflect-output=r.json");
    assert_eq!(
        project.json("r.json"),
        json!([{"name": "shop.Item"}, {"name": "shop.Order"}])
    );
}

#[test]
fn omitting_goes_by_meaning_and_follows_widening() {
    let shipped = (
        "lib/META-INF/native-image/g/a/reachability-metadata.json",
        r#"{"reflection":[{"type":"shop.Cart","allDeclaredFields":true}],"resources":[{"glob":"data/**"}]}"#,
    );
    let project = Project::with(&[SHOP, shipped]);
    project.succeed(
        "generate --input-dir=shop --omit-from-input-dir=lib/META-INF/native-image/g/a -o out",
    );
    assert_eq!(project.output(), json!({}));
    project.succeed("generate --input-dir=shop --omit=lib --widen=shop -o out");
    assert_eq!(
        project.output(),
        json!({"reflection": [{"type": "shop.Cart", "allDeclaredMethods": true, "allDeclaredConstructors": true}]})
    );
    assert!(
        project
            .succeed("generate --input-dir=shop --widen=shoq -o out")
            .stderr
            .contains("matches no type")
    );
}

#[test]
fn what_a_format_cannot_hold_is_reported_or_written_apart() {
    let project = Project::with(&[("calls.json", FOREIGN)]);
    let arguments = "generate --foreign-input=calls.json --format=legacy -o out";
    assert!(
        project
            .succeed(arguments)
            .stderr
            .contains("legacy format cannot hold downcall () -> void")
    );
    assert_eq!(
        project
            .succeed(&format!("{arguments} --foreign-output=copy.json"))
            .stderr,
        ""
    );
    assert_eq!(project.json("copy.json"), project.json("calls.json"));
}

#[test]
fn converting_in_place_removes_the_old_files_only_if_nothing_is_lost() {
    let calls = format!(r#"{{"foreign":{FOREIGN}}}"#);
    let project = Project::with(&[OLD, ("new/reachability-metadata.json", &calls)]);
    project.succeed("generate --input-dir=old -o old");
    assert!(project.at(OLD.0).exists());
    project.succeed("generate --input-dir=old -o old --format=graalvm-25");
    assert!(!project.at(OLD.0).exists());
    project.succeed("generate --input-dir=new -o new --format=legacy");
    assert!(project.at("new/reachability-metadata.json").exists());
}

#[test]
fn the_original_names_and_command_files_work() {
    let commands = (
        "commands",
        "\u{feff}generate\r\n--input-dir=shop\r\n--output-dir=my out\r\n\r\n",
    );
    let project = Project::with(&[
        SHOP,
        commands,
        ("empty", ""),
        ("nested", "command-file\ncommands"),
    ]);
    for name in ["native-image-configure", "native-image-utils"] {
        let tool = project
            .at(name)
            .with_extension(std::env::consts::EXE_EXTENSION);
        platform::symlink(Path::new(BINARY), &tool).unwrap();
        project.command(&tool, "command-file commands").succeed();
        fs::remove_file(project.at("my out/reachability-metadata.json")).unwrap();
        assert!(
            project
                .command(&tool, "help")
                .succeed()
                .stdout
                .contains("process-trace")
        );
        for arguments in [
            "",
            "diff shop shop",
            "command-file empty",
            "command-file nested",
            "command-file absent",
        ] {
            assert_eq!(
                project.command(&tool, arguments).finish().code,
                Some(2),
                "{arguments}"
            );
        }
    }
}

#[test]
fn a_conversion_makes_no_difference() {
    let project = Project::with(&[SHOP, OLD]);
    for input in ["shop", "old"] {
        for format in ["graalvm-25", "graalvm-24", "graalvm-23", "legacy"] {
            project.succeed(&format!(
                "generate --input-dir={input} --format={format} -o {format}"
            ));
            assert_eq!(
                project.succeed(&format!("diff {input} {format}")).stdout,
                ""
            );
        }
    }
}

#[test]
fn differences_are_listed_as_harmless_text_or_as_json() {
    let later = r#"{"reflection":[{"type":"shop.Cart"},{"condition":{"typeReached":"shop.Main"},"type":"\u001b[2J"}],
        "resources":[{"glob":"data/a.csv"}]}"#;
    let project = Project::with(&[SHOP, ("later.json", later)]);
    let finished = project.run("diff shop later.json");
    assert_eq!(finished.code, Some(1));
    assert_eq!(
        finished.stdout,
        "+ type \\u{1b}[2J if shop.Main is reached\n- field shop.Cart.size\n1 added, 1 removed\n"
    );
    let listed: Value =
        serde_json::from_str(&project.run("diff --json shop later.json").stdout).unwrap();
    assert_eq!(
        listed["removed"],
        json!([{"kind": "field", "fact": "field shop.Cart.size", "condition": null}])
    );
    assert_eq!(listed["added"][0]["condition"], "shop.Main");
    assert_eq!(project.run("diff shop absent").code, Some(2));
}
