//! `generate-conditional` and `generate-filters`.

use std::fs;
use std::path::Path;
use std::process::Command;

use testkit::{Finished, Run};

fn reachtrace(directory: &Path, arguments: &str) -> Finished {
    Command::new(env!("CARGO_BIN_EXE_reachtrace"))
        .current_dir(directory)
        .args(arguments.split_whitespace())
        .finish()
}

/// Writes a run in which `caller` had `app.Helper` look up `subject`.
fn write_run(directory: &Path, caller: &str, subject: &str) {
    let node = |class: &str, rest: &str| {
        format!(r#"{{"class":"{class}","method":"run","signature":"()V",{rest}}}"#)
    };
    let entries = format!(r#"{{"reflection":[{{"type":"{subject}"}},{{"type":"Common"}}]}}"#);
    let config = format!(r#""methods":[],"config":{{"reachability-metadata":{entries}}}"#);
    let caller = node(
        caller,
        &format!(r#""methods":[{}]"#, node("app.Helper", &config)),
    );
    let root = node("<root>", &format!(r#""methods":[{caller}]"#));
    fs::create_dir(directory).unwrap();
    let file = directory.join("partial-config-with-origins.json");
    fs::write(file, format!(r#"{{"configuration-with-origins":{root}}}"#)).unwrap();
}

#[test]
fn partial_runs_are_united_before_conditions_are_chosen() {
    let directory = tempfile::tempdir().unwrap();
    let here = directory.path();
    write_run(&here.join("one"), "app.First", "X");
    write_run(&here.join("two"), "app.Second", "Y");
    reachtrace(
        here,
        "generate-filters --include-classes=app.** --output-file=user.json",
    );
    let command = "generate-conditional --user-code-filter=user.json --output-dir=out";

    let finished = reachtrace(here, &format!("{command} --input-dir=one --input-dir=two"));
    assert_eq!((finished.code, &*finished.stderr), (Some(0), ""));
    let written = || fs::read_to_string(here.join("out/reachability-metadata.json")).unwrap();
    let expected = [("Helper", "Common"), ("First", "X"), ("Second", "Y")].map(|(user, name)| {
        format!(r#"{{"condition":{{"typeReached":"app.{user}"}},"type":"{name}"}}"#)
    });
    let expected = format!(r#"{{"reflection":[{}]}}"#, expected.join(","));
    assert_eq!(written().replace([' ', '\n'], ""), expected);

    fs::write(here.join("two/partial-config-with-origins.json"), "{\n]").unwrap();
    for (arguments, code, complaint) in [
        ("--input-dir=one --input-dir=two", 1, "origins.json: line 2"),
        ("--input-dir=absent", 2, "absent"),
        ("--input-dir=one --class-name-filter=no.json", 2, "no.json"),
    ] {
        let finished = reachtrace(here, &format!("{command} {arguments}"));
        assert_eq!(finished.code, Some(code), "{finished:?}");
        assert!(finished.stderr.contains(complaint), "{finished:?}");
        assert_eq!(written().replace([' ', '\n'], ""), expected);
    }
}

#[test]
fn rules_and_files_apply_in_the_order_given() {
    let directory = tempfile::tempdir().unwrap();
    let here = directory.path();
    let file =
        r#"{"rules":[{"excludeClasses":"a.b.*"}],"regexRules":[{"excludeClasses":".*\\$1"}]}"#;
    fs::write(here.join("in.json"), file).unwrap();
    let finished = reachtrace(
        here,
        "generate-filters --exclude-classes=a.Overruled --include-classes=a.** \
         --input-file=in.json --include-classes=a.b.C --include-classes=a.c.Needless",
    );
    let expected = r#"{
  "rules": [
    {"includeClasses":"a.**"},
    {"excludeClasses":"a.b.*"},
    {"includeClasses":"a.b.C"}
  ],

  "regexRules": [
    {"excludeClasses":".*\\$1"}
  ]
}
"#;
    assert_eq!(finished.stdout, expected);

    for (argument, code) in [
        ("--include-classes=a.*.B", 2),
        ("--exclude-packages-from-modules=java.base", 2),
        ("--input-file=absent.json", 1),
    ] {
        let finished = reachtrace(
            here,
            &format!("generate-filters {argument} --output-file=in.json"),
        );
        assert_eq!(finished.code, Some(code), "{finished:?}");
        assert_eq!(fs::read_to_string(here.join("in.json")).unwrap(), file);
    }
}
