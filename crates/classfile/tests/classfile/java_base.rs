//! Splices into every method of `java.base`, boots a JVM on the result and verifies all of it.

use std::path::{Path, PathBuf};
use std::{fs, thread};

use classfile::{ClassFile, Editor, Error, Member};
use testkit::{Jdk, Run, jdks, tempdir};

use crate::exercise::splice_everywhere;
use crate::support::{class_path, edit};

/// It gets a snippet with wrong types, to show that the verifier is at work.
const SPOILED: &str = "java.util.Stack";

#[test]
fn the_verifier_accepts_snippets_in_every_method() {
    thread::scope(|scope| {
        for jdk in jdks() {
            scope.spawn(|| check(jdk));
        }
    });
}

fn check(jdk: &Jdk) {
    let scratch = tempdir().unwrap();
    let mut jimage = jdk.tool("jimage");
    jimage.args([
        "-J-XX:TieredStopAtLevel=1",
        "extract",
        "--include",
        r"regex:/java\.base/.*/.*\.class",
        "--dir",
    ]);
    jimage
        .arg(scratch.path())
        .arg(jdk.home.join("lib/modules"))
        .succeed();
    let module = scratch.path().join("java.base");

    let (mut names, mut methods, mut too_large) = (Vec::new(), 0, 0);
    for file in files(&module) {
        let bytes = fs::read(&file).unwrap();
        let class = ClassFile::parse(&bytes).unwrap();
        let name = class.name().to_str().replace('/', ".");
        let mut editor = Editor::new(&class);
        // With code in `Object.finalize`, every object would need finalizing before the JVM can.
        let is_off_limits = |it: &&Member| class.super_name().is_none() && it.name == "finalize";
        for method in class.methods().iter().filter(|it| !is_off_limits(it)) {
            match splice_everywhere(&mut editor, &class, method) {
                Ok(()) => methods += 1,
                Err(Error::TooLarge(_)) => too_large += 1,
                Err(error) => panic!("{name}.{}: {error}", method.name),
            }
        }
        let mut edited = editor.finish();
        assert_eq!(
            calls(&ClassFile::parse(&edited).unwrap()),
            calls(&class),
            "{name}"
        );
        if name == SPOILED {
            edited = spoil(&edited);
        }
        fs::write(&file, edited).unwrap();
        names.push(name);
    }
    assert!(
        methods > 50_000 && too_large == 0,
        "{methods} edited, {too_large} too large"
    );

    let list = scratch.path().join("classes");
    fs::write(&list, names.join("\n")).unwrap();
    let fixtures = class_path(&[]);
    let mut java = jdk.java();
    java.current_dir(&scratch);
    java.args([
        "-XX:+UnlockDiagnosticVMOptions",
        "-XX:+BytecodeVerificationLocal",
    ]);
    java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]);
    java.arg(format!("--patch-module=java.base={}", module.display()));
    let linked = java
        .arg("-cp")
        .arg(fixtures.path())
        .arg("Link")
        .arg(&list)
        .succeed();
    let rejected: Vec<&str> = linked.stdout.lines().collect();
    assert_eq!(
        rejected,
        [format!("{SPOILED} VerifyError")],
        "{}",
        linked.stderr
    );
}

fn spoil(bytes: &[u8]) -> Vec<u8> {
    let spoiled = edit(bytes, "peek", |method, _| {
        method.at_entry(|code| _ = code.int(0).check_cast("java/lang/String").pop())
    });
    spoiled.unwrap()
}

/// The pool index and source line of each call.
fn calls(class: &ClassFile) -> Vec<(Option<u16>, Option<u16>)> {
    let mut calls = Vec::new();
    for code in class
        .methods()
        .iter()
        .filter_map(|it| class.code(it).unwrap())
    {
        let lines = code.line_numbers(class.pool()).unwrap();
        let invokes = code
            .instructions()
            .map(Result::unwrap)
            .filter(|it| it.is_invoke());
        calls.extend(invokes.map(|it| (it.pool_index(), lines.line(it.offset))));
    }
    calls
}

fn files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|it| files(&it.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}
