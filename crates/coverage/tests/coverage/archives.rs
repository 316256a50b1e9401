use std::fs;
use std::io::{Cursor, Write};

use coverage::{MAX_CLASS_BYTES, MAX_NESTING, Report, traced_class_path};
use recording::{ClassCoverage, Jvm, Recording};
use testkit::tempdir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{class, order_version, recording, scan};

const ORDER: &str = "shop/Order.class";

fn jar(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        let options = SimpleFileOptions::default().compression_level(Some(1));
        writer.start_file(*name, options).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn scan_jar(recording: &Recording, bytes: &[u8]) -> Report {
    let directory = tempdir().unwrap();
    let path = directory.path().join("app.jar");
    fs::write(&path, bytes).unwrap();
    scan(recording, &[path])
}

/// Each finding's source file and its location from the outermost jar on.
fn places(report: &Report) -> Vec<String> {
    let places = report.findings.iter().map(|it| {
        let location = &it.location[it.location.find("app.jar").unwrap()..];
        format!("{} in {location}", it.source_file.as_deref().unwrap())
    });
    places.collect()
}

#[test]
fn a_multi_release_jar_gives_the_version_that_the_traced_jvm_loads() {
    let versions = |manifest: &str, java_version: &str| {
        let jar = jar(&[
            ("META-INF/MANIFEST.MF", manifest.as_bytes()),
            (ORDER, &order_version(b'A')),
            (
                "META-INF/versions/21/shop/Order.class",
                &order_version(b'B'),
            ),
            (
                "META-INF/versions/25/shop/Order.class",
                &order_version(b'C'),
            ),
        ]);
        let java_version = java_version.into();
        places(&scan_jar(
            &recording([Jvm {
                java_version,
                ..Jvm::default()
            }]),
            &jar,
        ))
    };
    let multi_release = "Multi-Release: true\r\n";
    assert_eq!(versions(multi_release, "17.0.2"), ["Arder.java in app.jar"]);
    assert_eq!(versions(multi_release, "22-ea"), ["Brder.java in app.jar"]);
    assert_eq!(versions(multi_release, "25"), ["Crder.java in app.jar"]);
    assert_eq!(versions("", "25"), ["Arder.java in app.jar"]);
}

#[test]
fn spring_boot_jars_are_opened_and_equal_classes_count_once() {
    let library = jar(&[(ORDER, &order_version(b'B'))]);
    let app = jar(&[
        ("BOOT-INF/lib/one.jar", &library),
        ("BOOT-INF/lib/copy.jar", &library),
        ("BOOT-INF/classes/shop/Order.class", &order_version(b'A')),
        ("stale/shop/Order.class", &order_version(b'C')),
    ]);
    let with_launch_script = [b"#!/bin/sh\nexec java -jar $0\n", &*app].concat();
    for bytes in [app, with_launch_script] {
        let report = scan_jar(&Recording::default(), &bytes);
        let expected = [
            "Arder.java in app.jar",
            "Brder.java in app.jar!/BOOT-INF/lib/one.jar",
        ];
        assert_eq!(places(&report), expected);
        assert_eq!((report.unloaded().len(), report.skipped.len()), (2, 0));
    }
}

#[test]
fn what_cannot_be_read_is_named_and_the_rest_is_scanned() {
    let deep = (0..MAX_NESTING).fold(jar(&[]), |inner, _| jar(&[("deep.jar", &inner)]));
    let app = jar(&[
        ("shop/Cut.class", &class("Calls")[..200]),
        ("shop/Huge.class", &vec![0; MAX_CLASS_BYTES as usize + 1]),
        (ORDER, &class("Order")),
        ("broken.jar", b"no zip"),
        ("deep.jar", &deep),
    ]);
    let report = scan_jar(&Recording::default(), &app);
    assert_eq!(places(&report), ["Order.java in app.jar"]);
    let expected = [
        "app.jar!/shop/Cut.class: malformed class file: it ends too early",
        "app.jar!/shop/Huge.class: its size is above the limit of 16 MiB",
        "app.jar!/broken.jar: this is not a readable jar",
        "deep.jar: it is nested deeper than the limit of 3 jars",
    ];
    assert_eq!(report.skipped.len(), expected.len(), "{:?}", report.skipped);
    for (skipped, expected) in report.skipped.iter().zip(expected) {
        assert!(skipped.contains(expected), "{skipped}");
    }
}

#[test]
fn damaged_jars_and_classes_are_survived() {
    let mut random = fastrand::Rng::with_seed(8);
    let mut damage = |bytes: &[u8]| {
        let mut bytes = bytes.to_vec();
        let at = random.usize(..bytes.len());
        bytes[at] = random.u8(..);
        bytes
    };
    let calls = class("Calls");
    let whole = jar(&[("shop/Calls.class", &calls)]);
    let mut skipped = 0;
    for _ in 0..150 {
        for bytes in [
            damage(&whole),
            jar(&[("shop/Calls.class", &damage(&calls))]),
        ] {
            skipped += scan_jar(&Recording::default(), &bytes).skipped.len();
        }
    }
    assert!((100..300).contains(&skipped), "{skipped} were skipped");
}

#[test]
fn the_traced_class_path_has_modules_and_other_loaders_jars() {
    let directory = tempdir().unwrap();
    let path = |name: &str| directory.path().join(name);
    fs::create_dir(path("modules")).unwrap();
    for name in ["app.jar", "modules/a.jar", "plugin.jar"] {
        fs::write(path(name), jar(&[])).unwrap();
    }
    let jvm = Jvm {
        working_directory: directory.path().to_str().unwrap().into(),
        class_path: ["app.jar", "never-there.jar", "deleted.jar"]
            .map(String::from)
            .into(),
        module_path: vec!["modules".into()],
        ..Jvm::default()
    };
    let loaded =
        ["plugin.jar", "deleted.jar", "temporary.jar", "modules"].map(|name| ClassCoverage {
            class: name.into(),
            source: path(name).to_str().map(Into::into),
            ..ClassCoverage::default()
        });
    let events = loaded
        .map(recording::Event::from)
        .into_iter()
        .chain([jvm.into()]);
    let expected = ["app.jar", "modules/a.jar", "plugin.jar", "deleted.jar"].map(path);
    assert_eq!(traced_class_path(&recording(events)), expected);
}
