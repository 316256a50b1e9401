//! Directories with several writers. Stores in one process lock each other out as processes do.

use std::fs;
use std::path::PathBuf;

use metadata::{Condition, Fact, Format, Metadata, Mode, Store};

const COMBINED: &str = "reachability-metadata.json";

struct Directory(tempfile::TempDir);

impl Directory {
    fn with(files: &[(&str, &str)]) -> Directory {
        let directory = Directory(tempfile::tempdir().unwrap());
        for (name, text) in files {
            fs::write(directory.at(name), text).unwrap();
        }
        directory
    }

    fn holding(names: &str) -> Directory {
        let directory = Directory::with(&[]);
        directory.open(Mode::Merge).add(&types(names)).unwrap();
        directory
    }

    fn at(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn open(&self, mode: Mode) -> Store {
        Store::open(self.0.path(), mode, Format::Graalvm25).unwrap()
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.at(name)).unwrap()
    }

    fn content(&self) -> Metadata {
        metadata::read_directory(self.0.path()).unwrap()
    }

    fn listing(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries
            .map(|e| e.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }
}

fn types(names: &str) -> Metadata {
    names.split_whitespace().map(Fact::of_type).collect()
}

#[test]
fn concurrent_writers_unite_and_readers_always_see_a_whole_file() {
    for mode in [Mode::Merge, Mode::Replace] {
        let directory = Directory::holding("old");
        let stores: Vec<Store> = (0..6).map(|_| directory.open(mode)).collect();
        let name = |writer, round| format!("w{writer}.R{round}");
        std::thread::scope(|scope| {
            for (writer, mut store) in stores.into_iter().enumerate() {
                let directory = &directory;
                scope.spawn(move || {
                    for name in (0..10).map(|round| name(writer, round)) {
                        store.add(&types(&name)).unwrap();
                        assert!(
                            directory
                                .content()
                                .contains(&Condition::ALWAYS, &Fact::of_type(&name))
                        );
                    }
                });
            }
        });
        let all: Vec<String> = (0..60).map(|n| name(n / 10, n % 10)).collect();
        let old = if mode == Mode::Merge { "old " } else { "" };
        assert_eq!(
            directory.content(),
            types(&(old.to_owned() + &all.join(" ")))
        );
        assert_eq!(directory.listing(), [COMBINED]);
    }
}

#[test]
fn a_run_replaces_a_finished_one_and_unites_with_all_that_it_overlaps() {
    let directory = Directory::holding("old");
    let mut parent = directory.open(Mode::Replace);
    assert_eq!(directory.content(), types("old"));
    // The first happens to find just what the old run found.
    for fork in ["old", "second"] {
        directory.open(Mode::Replace).add(&types(fork)).unwrap();
    }
    parent.add(&types("parent")).unwrap();
    assert_eq!(directory.content(), types("old second parent"));
    drop(parent);

    directory.open(Mode::Replace).add(&Metadata::new()).unwrap();
    assert_eq!(directory.text(COMBINED), "{}");
}

#[test]
fn replacing_removes_the_old_runs_files_and_spares_hand_written_ones() {
    // No run writes this file, even if a merge has given it our layout.
    let by_hand = (
        "resource-config.json",
        concat!(
            r#"{"resources":{"includes":[{"pattern":".*"}]},"bundles":[],"globs":[]}"#,
            "\n"
        ),
    );
    let directory = Directory::with(&[by_hand, ("notes.txt", "")]);
    let mut old = Metadata::from_iter([
        Fact::LambdaCapturing("A".into()),
        Fact::PredefinedClass {
            hash: "h".into(),
            name: None,
        },
    ]);
    old.insert_class_data("h", &b"bytes"[..]);
    directory.open(Mode::Replace).add(&old).unwrap();
    assert_eq!(directory.content().class_data("h"), Some(&b"bytes"[..]));

    directory.open(Mode::Replace).add(&types("new")).unwrap();
    assert_eq!(directory.listing(), ["notes.txt", COMBINED, by_hand.0]);
    assert_eq!(directory.text(by_hand.0), by_hand.1);

    directory.open(Mode::Merge).replace(&types("only")).unwrap();
    assert_eq!(directory.listing(), ["notes.txt", COMBINED]);
    assert_eq!(directory.content(), types("only"));
}

#[test]
fn a_merge_rewrites_only_the_files_that_gain_something() {
    let files = [
        (
            COMBINED,
            r#"{ "comment": "mine", "reflection": [{"type": "A", "reason": "why"}] }"#,
        ),
        (
            "resource-config.json",
            r#"{ "resources": [{"pattern": ".*"}] }"#,
        ),
        ("reflect-config.json", "[ ]"),
    ];
    let directory = Directory::with(&files);
    let mut store = directory.open(Mode::Merge);
    assert!(!store.add(&types("A")).unwrap().changed);
    assert_eq!(directory.text(COMBINED), files[0].1);

    assert!(store.add(&types("B")).unwrap().changed);
    assert!(!store.add(&types("A B")).unwrap().changed);
    let text = directory.text(COMBINED);
    assert!(
        ["\"mine\"", "\"why\"", "\"B\""]
            .iter()
            .all(|part| text.contains(part)),
        "{text}"
    );
    assert_eq!(
        [1, 2].map(|index| directory.text(files[index].0)),
        [files[1].1, files[2].1]
    );
}

#[test]
fn a_legacy_directory_gains_facts_in_its_own_files() {
    let directory =
        Directory::with(&[("reflect-config.json", r#"[{"name":"A","comment":"mine"}]"#)]);
    let format = Format::of_directory(directory.0.path()).unwrap().unwrap();
    let news = Metadata::from_iter([Fact::decode("reflect n B name").unwrap()]);
    Store::open(directory.0.path(), Mode::Merge, format)
        .unwrap()
        .add(&news)
        .unwrap();
    assert_eq!(directory.listing().len(), 6);
    assert_eq!(
        directory.text("reflect-config.json"),
        "[\n{\n  \"name\":\"A\",\n  \"comment\":\"mine\"\n},\n{\n  \"name\":\"B\"\n}\n]\n"
    );
}

#[test]
fn opening_refuses_what_cannot_work_and_changes_nothing() {
    let directory = Directory::with(&[(COMBINED, "{,")]);
    let refusal = |path: PathBuf| {
        Store::open(&path, Mode::Merge, Format::Graalvm25)
            .err()
            .unwrap()
            .to_string()
    };
    assert!(refusal(directory.at("")).contains("reachability-metadata.json: line 1, column 2"));
    assert!(refusal(directory.at(COMBINED)).ends_with("this is a file, not a directory"));
    assert!(refusal(directory.at(COMBINED).join("below")).starts_with("cannot create"));
    drop(directory.open(Mode::Replace));
    assert_eq!(
        (directory.listing(), directory.text(COMBINED)),
        (vec![COMBINED.into()], "{,".into())
    );
}

#[test]
fn a_failed_write_changes_nothing_and_the_next_makes_up_for_it() {
    let directory = Directory::holding("old");
    let mut store = directory.open(Mode::Merge);
    let mut news = types("new");
    news.insert(
        Condition::ALWAYS,
        Fact::PredefinedClass {
            hash: "h".into(),
            name: None,
        },
    );
    news.insert_class_data("h", &b"bytes"[..]);
    let obstacle = directory.at(metadata::CLASS_DATA_DIRECTORY);
    fs::write(&obstacle, "").unwrap();
    store.add(&news).unwrap_err();
    fs::remove_file(obstacle).unwrap();
    assert_eq!(
        (directory.listing(), directory.content()),
        (vec![COMBINED.into()], types("old"))
    );

    store.add(&Metadata::new()).unwrap();
    news.merge(&types("old"));
    assert_eq!(directory.content(), news);
}

#[test]
fn a_write_heals_what_happened_to_the_directory() {
    let directory = Directory::with(&[(".reachtrace-staged-reflect-config.json", "[")]);
    let mut store = directory.open(Mode::Merge);
    store.add(&types("A")).unwrap();
    assert_eq!(directory.listing(), [COMBINED]);
    fs::remove_dir_all(directory.0.path()).unwrap();
    store.add(&types("B")).unwrap();
    assert_eq!(directory.content(), types("A B"));
}

#[test]
fn a_linked_file_stays_a_link() {
    let (directory, elsewhere) = (Directory::with(&[]), Directory::holding("A"));
    platform::symlink(&elsewhere.at(COMBINED), &directory.at(COMBINED)).unwrap();
    directory.open(Mode::Merge).add(&types("B")).unwrap();
    assert_eq!(elsewhere.content(), types("A B"));
}

#[test]
fn a_revision_takes_back_only_what_nobody_else_needs() {
    let directory = Directory::holding("old");
    let mut store = directory.open(Mode::Merge);
    store.revise(&types("old first")).unwrap();
    store.revise(&types("second")).unwrap();
    assert_eq!(directory.content(), types("old second"));

    assert!(
        !directory
            .open(Mode::Merge)
            .add(&types("second"))
            .unwrap()
            .changed
    );
    store.revise(&types("third")).unwrap();
    assert_eq!(directory.content(), types("old second third"));
}
