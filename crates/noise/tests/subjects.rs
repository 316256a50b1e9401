//! Subjects are judged against real directories and jars.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use metadata::{BundlePart, Fact, Glob, Part, TypeRef};
use noise::{Listings, Noise, Subjects};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

const ENTRIES: [(&str, &str); 5] = [
    (
        "target/test-classes",
        "shop/CartTest.class shop/Twice.class keystore.p12 both.yml shop/Fixtures.properties",
    ),
    (
        "target/classes",
        "shop/Cart.class shop/Twice.class shop/Cart$ByteBuddy$Built1.class",
    ),
    (
        "runner.jar",
        "module-info.class org/junit/Test.class META-INF/services/Engine META-INF/MANIFEST.MF",
    ),
    (
        "junit-report-viewer.jar",
        "viewer/Main.class org/testng/Shaded.class viewer.css both.yml META-INF/MANIFEST.MF",
    ),
    ("bytes.jar", "net/bytebuddy/ByteBuddy.class"),
];

fn create(path: &Path, files: &str) {
    if path.extension().is_some() {
        let mut jar = zip::ZipWriter::new(File::create(path).unwrap());
        for name in files.split(' ') {
            jar.start_file(name, SimpleFileOptions::default()).unwrap();
        }
        jar.finish().unwrap();
        return;
    }
    for file in files.split(' ').map(|name| path.join(name)) {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, "").unwrap();
    }
}

fn project() -> (TempDir, Subjects) {
    let root = tempfile::tempdir().unwrap();
    for (entry, files) in ENTRIES {
        create(&root.path().join(entry), files);
    }
    let class_path = ENTRIES.map(|(entry, _)| PathBuf::from(entry));
    let subjects = Listings::default().subjects(&class_path, root.path());
    (root, subjects)
}

fn resource(name: &str) -> Fact {
    Fact::resource(None, name).unwrap()
}

#[test]
fn what_only_tests_and_tools_have_is_noise() {
    let (root, subjects) = project();
    let tests = Noise::TestCode(root.path().join(ENTRIES[0].0).canonicalize().unwrap());
    let proxy = TypeRef::proxy(["java.lang.Runnable", "org.junit.Test"]);
    let counters = Part::Field("$jacocoData".into());
    for (fact, noise) in [
        (Fact::of_type("shop.CartTest[]"), &tests),
        (Fact::of_type("shop.CartTest$$SpringCGLIB$$0"), &tests),
        (Fact::of_type("shop.CartTestBeanInfo"), &tests),
        (resource("keystore.p12"), &tests),
        (resource("shop/CartTest.class"), &tests),
        (Fact::bundle("shop.Fixtures", BundlePart::Whole), &tests),
        (resource("META-INF/services/Engine"), &Noise::Tool("JUnit")),
        (Fact::Reflection(proxy, Part::Type), &Noise::Tool("JUnit")),
        (Fact::of_type("org.gradle.Worker"), &Noise::Tool("Gradle")),
        (
            Fact::of_type("shop.Cart$HibernateProxy$x7GhQ2aB"),
            &Noise::RandomName("Hibernate"),
        ),
        (
            Fact::of_type("shop.Cart$MockitoMock$a1"),
            &Noise::Generated("Mockito"),
        ),
        (
            Fact::Reflection(TypeRef::named("shop.Cart"), counters),
            &Noise::Generated("JaCoCo"),
        ),
    ] {
        assert_eq!(subjects.judge(&fact, false).as_ref(), Some(noise), "{fact}");
    }
    let for_tests = ENTRIES.map(|(entry, _)| noise::is_for_tests(&root.path().join(entry)));
    assert_eq!(for_tests, [true, false, true, false, false]);
}

#[test]
fn what_the_application_may_have_or_probe_for_stays() {
    let (_root, subjects) = project();
    let classes = [
        "shop.Cart",
        "shop.Twice",
        "shop.Absent",
        "shop.Cart$HibernateProxy",
        "shop.Cart$ByteBuddy$Built1",
        "org.testng.Shaded",
        "org.mockito.Absent",
        "net.bytebuddy.ByteBuddy",
        "int[]",
    ];
    let resources = [
        "both.yml",
        "viewer.css",
        "META-INF/MANIFEST.MF",
        "META-INF",
        "shop",
        "etc/a",
    ];
    for fact in classes
        .map(Fact::of_type)
        .into_iter()
        .chain(resources.map(resource))
    {
        assert_eq!(subjects.judge(&fact, true), None, "{fact}");
    }
}

#[test]
fn an_entry_outlives_the_directory_through_which_it_was_named() {
    let (root, _) = project();
    let passage = root.path().join("target/surefire");
    fs::create_dir(&passage).unwrap();
    let subjects = Listings::default().subjects(&[passage.join("../test-classes")], root.path());
    let is_noise = || {
        subjects
            .judge(&Fact::of_type("shop.CartTest"), false)
            .is_some()
    };
    assert!(is_noise());
    fs::remove_dir(passage).unwrap();
    assert!(is_noise());
}

#[test]
fn a_path_of_this_machine_is_noise_if_its_lookup_failed() {
    let subjects = Listings::default().subjects(&[], Path::new("."));
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("absent.yml");
    let gone = std::env::temp_dir().join("long-deleted/settings.yml");
    for path in [source, gone] {
        let path = path.to_str().unwrap();
        for name in [path, path.trim_start_matches('/'), &format!("file:{path}")] {
            let fact = resource(name);
            assert_eq!(subjects.judge(&fact, true), Some(Noise::MachinePath));
            assert_eq!(subjects.judge(&fact, false), None);
        }
    }
}

#[test]
fn excluded_resources_are_matched_by_name() {
    let globs = [Glob::new("**/*.p12"), Glob::new("texts/*")];
    let is_excluded = |fact| noise::excluded(&fact, &globs).is_some();
    assert!(is_excluded(resource("keys/[old]/a.p12")));
    assert!(is_excluded(Fact::bundle("texts.Draft", BundlePart::Whole)));
    assert!(!is_excluded(resource("texts/de/a.txt")));
    assert!(!is_excluded(Fact::of_type("texts.Draft")));
}
