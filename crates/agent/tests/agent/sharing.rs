//! A directory belongs to all the JVMs that write there, and to people.

use std::fs;
use std::path::Path;

use access::CallTree;
use serde_json::{Value, json};

use crate::support::{
    Jvm, METADATA, OUTPUT, Scene, agent, await_that, facts_in, files_below, library, missed,
    on_each_jdk, on_newest_jdk, used,
};

fn expect_union(scene: &Scene, options: &str) {
    let tags: Vec<String> = (0..8).map(|number| format!("Jvm{number}")).collect();
    let start = |tag: &String| scene.traced(options, &["faults.Lifetime", "wait", tag]);
    let jvms: Vec<Jvm> = tags.iter().map(start).collect();
    let jvms: Vec<Jvm> = jvms.into_iter().map(Jvm::ready).collect();
    for jvm in jvms {
        jvm.expect("ready\n");
    }
    scene.expect_facts(tags.iter().map(|tag| missed(tag)).chain(used("First")));
    assert_eq!(files_below(&scene.path("out")), [Path::new(METADATA)]);
}

#[test]
fn jvms_that_merge_at_once_leave_their_union() {
    on_newest_jdk(|scene| expect_union(scene, "config-merge-dir=out"));
}

#[test]
fn jvms_that_share_an_output_directory_at_once_leave_their_union() {
    on_newest_jdk(|scene| expect_union(scene, OUTPUT));
}

#[test]
fn an_output_directory_drops_finished_runs_and_keeps_those_that_overlap() {
    on_newest_jdk(|scene| {
        let short = |tag| {
            scene
                .traced(OUTPUT, &["faults.Lifetime", "end", tag])
                .expect("ready\n")
        };
        short("Finished");
        let mut long = scene
            .traced(OUTPUT, &["faults.Lifetime", "wait", "Long"])
            .ready();
        short("First");
        short("Second");
        long.miss("Last");
        long.expect("ready\n");

        scene.expect_facts(["Long", "First", "Second", "Last"].map(missed));
        assert!(!scene.facts().contains(&missed("Finished")));
    });
}

#[test]
fn overlapping_jvms_unite_their_call_trees() {
    on_newest_jdk(|scene| {
        let options = format!("{OUTPUT},experimental-conditional-config-part");
        let start = |way, tag| scene.traced(&options, &["faults.Lifetime", way, tag]);
        let file = scene.path("out").join(CallTree::PARTIAL_FILE);
        let holds = |tag| fs::read_to_string(&file).is_ok_and(|tree| tree.contains(tag));
        start("end", "Finished").expect("ready\n");
        let long = start("wait", "Lasting").ready();
        await_that("the tree is written", || holds("Lasting"));
        start("end", "Brief").expect("ready\n");
        long.expect("ready\n");
        assert!(holds("Lasting") && holds("Brief") && !holds("Finished"));
    });
}

#[test]
fn what_people_wrote_survives_a_merge() {
    on_newest_jdk(|scene| {
        let by_hand = json!({
            "condition": {"typeReached": "shop.Main"},
            "type": "shop.Order",
            "reason": "bound from JSON",
            "allDeclaredFields": true,
        });
        let file = format!("out/{METADATA}");
        scene.write(
            &file,
            &json!({"comment": "keep", "reflection": [by_hand]}).to_string(),
        );
        let legacy = r#"[{"name": "shop.Old", "queryAllDeclaredMethods": true}]"#;
        scene.write("out/reflect-config.json", legacy);
        scene.write("out/native-image.properties", "Args = -O2\n");

        scene
            .traced("config-merge-dir=out", &["faults.Tour"])
            .expect("done\n");
        scene.expect_tour_in("out");
        let merged: Value = serde_json::from_str(&scene.read(&file)).unwrap();
        assert_eq!(merged["comment"], "keep");
        assert!(merged["reflection"].as_array().unwrap().contains(&by_hand));
        assert_eq!(scene.read("out/reflect-config.json"), legacy);
        assert_eq!(scene.read("out/native-image.properties"), "Args = -O2\n");
    });
}

#[test]
fn an_agent_that_is_named_twice_fills_both_directories() {
    on_each_jdk(|scene| {
        scene.tour(&[&agent(OUTPUT), &agent("config-output-dir=second")]);
        scene.expect_tour_in("second");
        scene.tour(&[&agent(OUTPUT), &agent(OUTPUT)]);
    });
}

#[test]
fn two_copies_of_the_agent_fill_both_directories() {
    on_each_jdk(|scene| {
        let copy = scene.path(&platform::library_file_name("native-image-agent"));
        fs::copy(library(), &copy).unwrap();
        let second = format!("-agentpath:{}=config-output-dir=second", copy.display());
        scene.tour(&[&agent(OUTPUT), &second]);
        scene.expect_tour_in("second");
    });
}

#[test]
fn each_of_two_agents_keeps_to_its_own_filter() {
    on_newest_jdk(|scene| {
        scene.write(
            "none.json",
            r#"{"rules": [{"excludeClasses": "faults.**"}]}"#,
        );
        let filtered = agent("config-output-dir=filtered,caller-filter-file=none.json");
        let plain = agent(OUTPUT);
        for flags in [[&*filtered, &plain], [&plain, &filtered]] {
            scene.tour(&flags);
            let facts = facts_in(&scene.path("filtered"));
            assert!(facts.is_disjoint(&used("First")), "{facts:?}");
            assert!(facts.iter().any(|fact| fact.ends_with("absent.txt")));
        }
    });
}

#[test]
fn a_new_directory_may_be_nested_and_oddly_named() {
    on_each_jdk(|scene| {
        let directory = "two words/größe 資源";
        let options = format!("config-output-dir={directory}");
        scene.traced(&options, &["faults.Tour"]).expect("done\n");
        scene.expect_tour_in(directory);
    });
}

#[test]
fn placeholders_give_each_jvm_its_own_directory() {
    on_newest_jdk(|scene| {
        for _ in 0..2 {
            let options = "config-output-dir=out/{pid}-{datetime}";
            scene.traced(options, &["faults.Tour"]).expect("done\n");
        }
        let files = files_below(&scene.path("out"));
        assert_eq!(files.len(), 2, "{files:?}");
        for file in files {
            let name = file.parent().unwrap().to_str().unwrap();
            let (_, time) = name.split_once('-').unwrap();
            assert_eq!(time.replace(char::is_numeric, "0"), "00000000T000000Z");
            scene.expect_tour_in(&format!("out/{name}"));
        }
    });
}
