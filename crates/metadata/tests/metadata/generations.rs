//! The exact text of each format, and what people write by hand.

use std::fs;

use metadata::json::{Layout, Reader};
use metadata::{FileKind, Format, Metadata};

use crate::{combined, compact, parse};

fn sample() -> Metadata {
    let mut set = combined(
        r#"{"reflection":[
            {"type":{"proxy":["b.J","a.I"]}},
            {"type":{"lambda":{"declaringClass":"a.A","interfaces":["a.I"]}}},
            {"type":"a.A","serializable":true,"methods":[{"name":"m","parameterTypes":["[B"]}]}],
          "resources":[{"bundle":"a.Texts"},{"module":"m","glob":"a/*.txt"},{"glob":"z"}],
          "foreign":{"upcalls":[{"returnType":"void","parameterTypes":[]}]}}"#,
    );
    set.merge(&parse(
        FileKind::Jni,
        r#"[{"condition":{"typeReachable":"a.A"},"name":"[La.B;","fields":[{"name":"f"}]}]"#,
    ));
    set.merge(&parse(
        FileKind::Serialization,
        r#"{"lambdaCapturingTypes":[{"name":"a.A"}],"proxies":[["a.I"]]}"#,
    ));
    set
}

/// All files of the sample, and what they could not hold, as one text.
fn assert_sample_is(format: Format, expected: &str) {
    let rendered = sample().render(format, Layout::File);
    let files = rendered
        .files
        .iter()
        .map(|(kind, text)| format!("== {}\n{text}\n", kind.file_name()));
    let losses = rendered
        .losses
        .iter()
        .map(|loss| format!("== lost: {loss}\n"));
    let actual: String = files.chain(losses).collect();
    assert!(actual == expected, "{format} gives:\n{actual}");

    let directory = tempfile::tempdir().unwrap();
    assert_eq!(Format::of_directory(directory.path()).unwrap(), None);
    for (kind, text) in rendered.files {
        fs::write(directory.path().join(kind.file_name()), text).unwrap();
    }
    assert_eq!(
        Format::of_directory(directory.path()).unwrap(),
        Some(format)
    );
}

#[test]
fn graalvm_25() {
    assert_sample_is(Format::Graalvm25, include_str!("expected/graalvm-25.txt"));
}

#[test]
fn graalvm_24() {
    assert_sample_is(Format::Graalvm24, include_str!("expected/graalvm-24.txt"));
}

#[test]
fn graalvm_23() {
    assert_sample_is(Format::Graalvm23, include_str!("expected/graalvm-23.txt"));
}

#[test]
fn legacy() {
    assert_sample_is(Format::Legacy, include_str!("expected/legacy.txt"));
}

#[test]
fn an_empty_set_is_an_empty_object() {
    let files = Metadata::new()
        .render(Format::Graalvm25, Layout::File)
        .files;
    assert_eq!(files, [(FileKind::Combined, "{}".into())]);
}

#[test]
fn the_order_is_that_of_java_strings_and_descriptors() {
    let sorted = concat!(
        r#"{"reflection":[{"condition":{"typeReached":"a.C"},"type":"A"},{"type":"A","methods":["#,
        r#"{"name":"m","parameterTypes":[]},{"name":"m","parameterTypes":["int"]},"#,
        r#"{"name":"m","parameterTypes":["a.B$C"]},{"name":"m","parameterTypes":["a.B"]},"#,
        r#"{"name":"m","parameterTypes":["boolean"]},{"name":"m","parameterTypes":["byte[]"]}]},"#,
        r#"{"condition":{"typeReached":"z.C"},"type":"A"},{"type":"𝐀"},{"type":"Ａ"}]}"#
    );
    assert_eq!(
        compact(Format::Graalvm25, FileKind::Combined, &combined(sorted)),
        sorted
    );
}

#[test]
fn remarks_and_the_keys_of_a_newer_builder_are_kept() {
    let text = concat!(
        r#"{"comment":["z","a"],"reflection":["#,
        r#"{"type":"A","fields":[{"name":"f","allowWrite":true,"since":26}],"methods":[{"name":"m","x":null}],"reason":"r"},"#,
        r#"{"condition":{"moduleReached":"m"},"type":"B"},{"type":{"record":"C"}}],"#,
        r#""resources":[{"glob":"g","reason":["r","s"]},{"bundle":"b","reason":"t"},{"service":"S"}],"#,
        r#""foreign":{"downcalls":[{"returnType":"void","parameterTypes":[],"options":{"new":true}}],"more":[]},"#,
        r#""zebra":{"b":1.50,"a":[]}}"#
    );
    let set = combined(text);
    assert_eq!(compact(Format::Graalvm25, FileKind::Combined, &set), text);
    assert!(compact(Format::Graalvm23, FileKind::Combined, &set).contains(r#""reason":"r; s""#));
    let losses = set.render(Format::Legacy, Layout::File).losses;
    for lost in [
        r#""comment": ["z","a"]"#,
        r#""reason": "r""#,
        r#"{"service":"S"}"#,
    ] {
        assert!(losses.iter().any(|loss| loss.to_string() == lost), "{lost}");
    }
}

#[test]
fn different_remarks_on_one_entry_unite() {
    let mut set = combined(
        r#"{"reflection":[{"type":"A","reason":"b","x":2},{"type":"A","reason":"a","x":1}]}"#,
    );
    let rendered = set.render(Format::Graalvm25, Layout::Compact);
    let text = rendered.file(FileKind::Combined).unwrap();
    assert_eq!(
        text,
        r#"{"reflection":[{"type":"A","reason":["a","b"],"x":1}]}"#
    );
    assert_eq!(rendered.losses[0].to_string(), r#""x": 2"#);
    set.merge(&combined(text));
    assert_eq!(compact(Format::Graalvm25, FileKind::Combined, &set), text);
}

#[test]
fn only_what_has_no_place_in_the_combined_file_stays_in_a_legacy_one() {
    let set = parse(
        FileKind::Resource,
        r#"{"resources":{"includes":[{"pattern":"\\Qa*\\E"},{"pattern":"m:\\Qb\\E"}],"excludes":[{"pattern":"\\Qc\\E"}]},
            "bundles":[{"name":"T","locales":[]},{"name":"U","locales":["de",""]}]}"#,
    );
    assert_eq!(
        compact(Format::Graalvm25, FileKind::Combined, &set),
        r#"{"resources":[{"glob":"a\\*"},{"module":"m","glob":"b"},{"bundle":"T"}]}"#
    );
    assert_eq!(
        compact(Format::Graalvm25, FileKind::Resource, &set),
        r#"{"resources":{"includes":[],"excludes":[{"pattern":"\\Qc\\E"}]},"bundles":[{"name":"U","locales":["de","und"]}],"globs":[]}"#
    );
}

#[test]
fn a_wrong_shape_is_refused_where_it_stands() {
    for (kind, text, message) in [
        (
            FileKind::Combined,
            "[]",
            "column 1: expected an object but found an array",
        ),
        (
            FileKind::Combined,
            r#"{"resources": {}}"#,
            "column 15: expected an array but found an object",
        ),
        (
            FileKind::Combined,
            r#"{"jni": [ {} ]}"#,
            r#"column 11: this object lacks the key "type""#,
        ),
        (
            FileKind::Reflect,
            r#"[{"name":"A","allSigners":"true"}]"#,
            "column 27: expected true or false but found a string",
        ),
        (
            FileKind::Jni,
            r#"[{"condition":{"typeReachable":{}}}]"#,
            "column 32: a condition must name a class",
        ),
        (
            FileKind::PredefinedClasses,
            r#"[{"classes":[{"hash":"../x"}]}]"#,
            "column 28: a hash consists of letters and digits",
        ),
    ] {
        let error = Metadata::new()
            .read_document(kind, &mut Reader::new(text.as_bytes()))
            .unwrap_err();
        assert_eq!(error.to_string(), format!("line 1, {message}"));
    }
}
