//! What edited code from `javac` does.

use classfile::{ClassFile, Editor, Error, MethodEditor, Result};
use testkit::{Run, newest_jdk};

use crate::support::{FIXTURES, class_path, edit, log_calls, run};

fn subject() -> &'static [u8] {
    &FIXTURES["Subject"]
}

#[test]
fn exits_see_the_original_arguments_in_new_and_old_class_files() {
    for major in [61, 50, 49] {
        let mut bytes = subject().to_vec();
        bytes[7] = major;
        for name in ["<init>", "loopAtStart", "reassigns", "catches", "fails"] {
            bytes = edit(&bytes, name, log_calls).unwrap();
        }
        let exception = "java.lang.NullPointerException: \
            Cannot store to int array because \"array\" is null";
        let expected = [
            "enter[null, 3]",
            "enter[a]",
            "return[a, subject]",
            "return[null, 3, subject]",
            "enter[2]",
            "return[2, 0]",
            "enter[2, first, 0.5]",
            "return[2, first, 0.5, 1.5]",
            "enter[1]",
            "return[1, caught]",
            "enter[ x , null]",
            &format!("throw[ x , null, subject, {exception}]"),
            "line 50",
            "1",
        ];
        assert_eq!(run(&bytes), expected, "version {major}");
    }
}

#[test]
fn a_marker_joins_other_annotations_once() {
    let mark = |bytes: &[u8]| {
        edit(bytes, "catches", |method, _| {
            method.annotate("LSubject$Marker;")?;
            method.annotate("LSubject$Marker;")
        })
    };
    let marked = mark(subject()).unwrap();
    assert_eq!(mark(&marked).unwrap(), marked);
    assert_eq!(run(&marked), ["line 50", "2"]);
}

#[test]
fn a_static_initializer_is_added_or_reused() {
    let announce = |bytes: &[u8], text: &str| -> Result<Vec<u8>> {
        let class = ClassFile::parse(bytes)?;
        let mut editor = Editor::new(&class);
        let mut initializer = editor.static_initializer()?;
        initializer.at_entry(|code| {
            code.get_static("java/lang/System", "out", "Ljava/io/PrintStream;");
            code.string(text)
                .invoke_interface("java/lang/CharSequence", "length", "()I");
            code.invoke_virtual("java/io/PrintStream", "println", "(I)V");
        })?;
        initializer.apply()?;
        Ok(editor.finish())
    };
    let twice = announce(&announce(subject(), "a").unwrap(), "\0\u{1F600}").unwrap();
    assert_eq!(run(&twice), ["3", "1", "line 50", "1"]);
}

#[test]
fn debugging_tables_and_type_annotations_follow_their_instructions() {
    let edited = edit(subject(), "catches", |method, _| {
        method.at_entry(|code| {
            code.int(1000).pop();
        })?;
        method.before(1, |code| {
            code.dup().pop();
        })
    });
    let directory = class_path(&[&edited.unwrap()]);
    let mut javap = newest_jdk().tool("javap");
    let listing = javap
        .args(["-v", "-cp"])
        .arg(directory.path())
        .arg("Subject")
        .succeed()
        .stdout;
    let listing = listing.split_whitespace().collect::<Vec<_>>().join(" ");
    for expected in [
        "7: checkcast",
        "CAST, offset=7,",
        "LOCAL_VARIABLE, {start_pc=11, length=2, index=1}",
        "EXCEPTION_PARAMETER, exception_index=0",
        "4 12 13 Class java/lang/ClassCastException",
        "line 57: 0 line 58: 11 line 59: 13",
        "0 17 0 value Ljava/lang/Object;",
    ] {
        assert!(listing.contains(expected), "{expected} is not in {listing}");
    }
}

#[test]
fn other_bytes_stay_as_they_are() {
    let class = ClassFile::parse(subject()).unwrap();
    assert_eq!(Editor::new(&class).finish(), subject());

    let edited = edit(subject(), "reassigns", log_calls).unwrap();
    let edited = ClassFile::parse(&edited).unwrap();
    for index in 1..class.pool().count() {
        assert_eq!(edited.pool().text(index), class.pool().text(index));
    }
    for (old, new) in class.methods().iter().zip(edited.methods()) {
        let (old_code, new_code) = (class.code(old).unwrap(), edited.code(new).unwrap());
        let is_same = old_code.unwrap().bytecode() == new_code.unwrap().bytecode();
        assert_eq!(is_same, old.name != "reassigns");
    }
}

#[test]
fn arguments_are_copied_only_when_they_are_overwritten() {
    let added_locals = |name: &str| {
        let edited = edit(subject(), name, |method, _| {
            method.before_return(|code| {
                code.argument(0).pop();
            })
        });
        let [old, new] = [subject(), &edited.unwrap()].map(|bytes| {
            let class = ClassFile::parse(bytes).unwrap();
            let method = class.methods().iter().find(|it| it.name == name);
            class.code(method.unwrap()).unwrap().unwrap().max_locals
        });
        new - old
    };
    assert_eq!(
        (added_locals("catches"), added_locals("loopAtStart")),
        (0, 1)
    );
}

#[test]
fn edits_that_would_not_verify_are_refused() {
    type Change = fn(&mut MethodEditor) -> Result<()>;
    let cases: [(&str, Change, &str); 8] = [
        ("<init>", |it| it.on_throw(|_| {}), "constructor"),
        (
            "<init>",
            |it| it.at_entry(|code| _ = code.this().pop()),
            "initialised",
        ),
        (
            "run",
            |it| it.at_entry(|code| _ = code.this().pop()),
            "static",
        ),
        (
            "run",
            |it| it.at_entry(|code| _ = code.argument(1).pop()),
            "no such argument",
        ),
        ("run", |it| it.at_entry(|code| _ = code.null()), "depth"),
        (
            "run",
            |it| it.before_return(|code| _ = code.swap()),
            "more than",
        ),
        (
            "fails",
            |it| it.before_return(|code| _ = code.outcome()),
            "neither",
        ),
        (
            "run",
            |it| it.before(1, |code| _ = code.null().pop()),
            "no instruction",
        ),
    ];
    for (name, change, reason) in cases {
        let refusal = edit(subject(), name, |method, _| change(method)).unwrap_err();
        assert!(
            matches!(refusal, Error::Refused(why) if why.contains(reason)),
            "{refusal}"
        );
    }
}
