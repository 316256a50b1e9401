//! Globs, covering, subtraction and widening.

use metadata::{Condition, Fact, FileKind, Format, Glob, Metadata};

use crate::{combined, compact, parse, through};

/// Asserts which facts, given in their encoding, the set covers.
#[track_caller]
fn assert_covers(set: &Metadata, covered: &[&str], uncovered: &[&str]) {
    for (facts, expected) in [(covered, true), (uncovered, false)] {
        for text in facts {
            assert_eq!(
                set.covers(&Fact::decode(text).unwrap(), |_| false),
                expected,
                "{text}"
            );
        }
    }
}

#[test]
fn a_name_becomes_the_glob_that_matches_it_alone() {
    for (name, glob) in [
        ("a/./b/../c.txt", "a/c.txt"),
        ("a///b/", "a/b"),
        ("/../a", "/a"),
        ("../../a", "../../a"),
        ("a/***/[x]{y}?", r"a/\*\*\*/\[x\]\{y\}\?"),
        (r"back\slash\*", r"back\slash\\*"),
    ] {
        let made = Glob::literal(name).unwrap();
        assert_eq!(made.as_str(), glob);
        assert_eq!(Glob::literal(&made.literal_name().unwrap()), Some(made));
    }
    assert_eq!(
        ["", "/", ".", "a/.."].map(Glob::literal),
        [None, None, None, None]
    );
}

#[test]
fn a_glob_and_its_legacy_expression_match_the_same_names() {
    for (glob, matching, others) in [
        (
            "a/*.txt",
            &["a/b.txt", "a/.txt"][..],
            &["a/b/c.txt", "a/b.txt2", "a/bxtxt"][..],
        ),
        ("a/**", &["a/b", "a/b/c"], &["a", "ab", "b/a/c"]),
        ("a/**/z", &["a/z", "a/b/c/z"], &["a/bz", "a/z/b"]),
        ("**/*b*b", &["bb", "x/abab"], &["b", "b/b"]),
        (r"a\*\[*", &["a*[", "a*[x"], &["ab["]),
        (r"c:\E*", &[r"c:\Ex"], &["c:x"]),
    ] {
        let glob = Glob::new(glob);
        let modern = Metadata::from_iter([Fact::Resource {
            module: None,
            glob: glob.clone(),
        }]);
        let legacy = through(Format::Legacy, &modern);
        for (names, expected) in [(matching, true), (others, false)] {
            for name in names {
                let fact = Fact::resource(None, name).unwrap();
                let found = [
                    glob.matches(name),
                    modern.covers(&fact, |_| false),
                    legacy.covers(&fact, |_| false),
                ];
                assert_eq!(found, [expected; 3], "{glob} on {name}");
            }
        }
    }
}

#[test]
fn patterns_cover_resources() {
    let mut set = combined(
        r#"{"resources":[{"glob":"a/**"},{"glob":"b/*"},{"module":"m","glob":"c/*"},{"glob":"d/"}]}"#,
    );
    set.merge(&parse(
        FileKind::Resource,
        r#"{"resources":{"includes":[{"pattern":".*\\.so"},{"pattern":"m:e.*"},{"pattern":"("}],
            "excludes":[{"pattern":".*secret"}]}}"#,
    ));
    assert_covers(
        &set,
        &[
            "glob a/*/x* 0",
            "glob a/b/** 0",
            "glob /b/x 0",
            "glob c/x 1 m",
            "glob d 0",
            "glob x.so 1 m",
            "glob e1 1 m",
        ],
        &[
            "glob b/** 0",
            "glob c/x 0",
            "glob a/x 1 m",
            "glob e1 0",
            "glob *.so 0",
            "glob a/secret 0",
            "glob ( 0",
        ],
    );
}

#[test]
fn flags_cover_members_and_a_type_covers_queries() {
    let set = combined(
        r#"{"reflection":[{"type":"A","allDeclaredMethods":true,"allPublicFields":true},
            {"type":"B","jniAccessible":true,"allDeclaredFields":true,"methods":[{"name":"m"}]},
            {"type":{"lambda":{"declaringClass":"A","interfaces":["I"]}}}]}"#,
    );
    assert_covers(
        &set,
        &[
            "reflect n A name",
            "reflect n A method m 1 1 int",
            "reflect n A queried <init> 1 0",
            "reflect n A allNestMembers",
            "jni n B field f",
            "jni n B method m 1 1 int",
            "reflect l A 1 m 1 0 1 I type",
        ],
        &[
            "reflect n A method <init> 1 0",
            "reflect n A field f",
            "reflect n A unsafeAllocated",
            "reflect n A[] type",
            "jni n A type",
            "jni n B method n 1 0",
            "serial n A",
        ],
    );
    let legacy = parse(
        FileKind::Reflect,
        r#"[{"name":"A","allDeclaredMethods":true}]"#,
    );
    assert_covers(
        &legacy,
        &["reflect n A queryAllDeclaredMethods"],
        &["reflect n A type"],
    );
}

#[test]
fn a_condition_counts_only_if_the_caller_says_so() {
    let set =
        combined(r#"{"reflection":[{"condition":{"typeReached":"C"},"type":"A"},{"type":"B"}]}"#);
    let [a, b] = ["A", "B"].map(Fact::of_type);
    assert!(set.covers(&a, |condition| condition.type_name() == Some("C")));
    assert!(
        set.provides(&Condition::reached("C"), &a) && set.provides(&Condition::reached("D"), &b)
    );
    assert!(!set.provides(&Condition::ALWAYS, &a) && !set.provides(&Condition::reached("D"), &a));
}

#[test]
fn what_remains_of_an_entry_keeps_its_flags() {
    let mut set = combined(
        r#"{"reflection":[{"type":"A","jniAccessible":true,"fields":[{"name":"f"},{"name":"g"}]},
            {"type":"B","unsafeAllocated":true},{"type":"C","fields":[{"name":"f"}]}]}"#,
    );
    set.subtract(&combined(
        r#"{"reflection":[{"type":"A","jniAccessible":true,"fields":[{"name":"f"}]},{"type":"B"},
            {"type":"C","allDeclaredFields":true}]}"#,
    ));
    assert_eq!(
        compact(Format::Graalvm25, FileKind::Combined, &set),
        r#"{"reflection":[{"type":"A","jniAccessible":true,"fields":[{"name":"g"}]},{"type":"B","unsafeAllocated":true}]}"#
    );
}

#[test]
fn widening_takes_the_classes_of_a_package() {
    let names = ["a.b.C", "a.b.c.D", "a.bc.E", "a.b.C[]", "a.b"];
    for (package, expected) in [
        ("a.b", &names[..2]),
        ("a.b.**", &names[..2]),
        ("a.b.*", &names[..1]),
    ] {
        let mut set: Metadata = names.map(Fact::of_type).into_iter().collect();
        assert_eq!(set.widen(package), expected.len());
        for (name, member) in names
            .iter()
            .flat_map(|n| ["field f", "method m 0", "method <init> 0"].map(|m| (n, m)))
        {
            let fact = Fact::decode(&format!("reflect n {name} {member}")).unwrap();
            assert_eq!(
                set.covers(&fact, |_| false),
                expected.contains(name),
                "{fact}"
            );
        }
    }
}

#[test]
fn only_possible_names_are_valid() {
    let validity = ["a.B$1[][]", "int", "", "a..B", "a/B", "a.B;", "[a", "[]"]
        .map(|n| Fact::of_type(n).is_valid());
    assert_eq!(
        validity,
        [true, true, false, false, false, false, false, false]
    );
    assert!(!Fact::decode("reflect n a.B field x.y").unwrap().is_valid());
}
