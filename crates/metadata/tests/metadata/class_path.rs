//! Finding metadata in jars, trees and class paths.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use metadata::{Fact, Metadata, class_path};

const SHIPPED: &str = "META-INF/native-image/g/a/reachability-metadata.json";

fn jar(path: &Path, entries: &[(&str, &str)]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut writer = zip::ZipWriter::new(File::create(path).unwrap());
    for (name, content) in entries {
        writer
            .start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        writer.write_all(content.as_bytes()).unwrap();
    }
    writer.finish().unwrap();
}

fn naming(class: &str) -> String {
    format!(r#"{{"reflection":[{{"type":"{class}"}}]}}"#)
}

fn types(names: &[&str]) -> Metadata {
    names.iter().map(|name| Fact::of_type(name)).collect()
}

#[test]
fn a_class_path_brings_what_its_manifests_name() {
    let root = tempfile::tempdir().unwrap();
    let at = |name| root.path().join(name);
    let manifest = "Manifest-Version: 1.0\r\nclass-path: ../my%20lib/b.j\r\n ar missing.jar a.jar\r\n\r\nName: x\r\n";
    jar(
        &at("app/a.jar"),
        &[("META-INF/MANIFEST.MF", manifest), (SHIPPED, &naming("A"))],
    );
    jar(
        &at("my lib/b.jar"),
        &[
            (SHIPPED, &naming("B")),
            ("test/reachability-metadata.json", &naming("C")),
        ],
    );
    fs::write(at("app/broken.jar"), "no archive").unwrap();

    let entries = [at("app/*"), at("absent")];
    let found = class_path::expand(&entries);
    let names: Vec<_> = found.iter().map(|path| path.file_name().unwrap()).collect();
    assert_eq!(names, ["a.jar", "b.jar", "broken.jar"]);
    assert_eq!(
        metadata::read_class_path(&entries).unwrap(),
        types(&["A", "B"])
    );
    assert_eq!(
        metadata::read_path(&at("my lib/b.jar")).unwrap(),
        types(&["B", "C"])
    );
}

#[test]
fn only_a_tree_is_read_at_any_depth() {
    let root = tempfile::tempdir().unwrap();
    let nested = root.path().join(SHIPPED);
    fs::create_dir_all(nested.parent().unwrap()).unwrap();
    fs::write(&nested, naming("A")).unwrap();
    platform::symlink(root.path(), &root.path().join("META-INF/loop")).unwrap();
    let loader = metadata::Loader::new().tree(root.path()).unwrap();
    assert_eq!(loader.finish(), types(&["A"]));
    assert_eq!(metadata::read_path(&nested).unwrap(), types(&["A"]));
    assert!(metadata::read_path(root.path()).unwrap().is_empty());
}

#[test]
fn a_fault_names_its_file() {
    let root = tempfile::tempdir().unwrap();
    let at = |name| root.path().join(name);
    jar(&at("bad.jar"), &[(SHIPPED, "{\n]")]);
    jar(
        &at("classless.jar"),
        &[(
            "predefined-classes-config.json",
            r#"[{"classes":[{"hash":"h"}]}]"#,
        )],
    );
    fs::write(at("text.jar"), "no archive").unwrap();
    File::create(at("huge.json"))
        .unwrap()
        .set_len(metadata::MAX_FILE_BYTES + 1)
        .unwrap();
    for (name, message) in [
        ("bad.jar", &*format!("bad.jar!/{SHIPPED}: line 2, column 1")),
        ("classless.jar", "h.classdata is missing"),
        ("text.jar", "text.jar: this is not a readable jar"),
        ("huge.json", "huge.json: its size is above the limit"),
        ("absent", "absent: "),
    ] {
        let error = metadata::read_path(&at(name)).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
