//! However a JVM ends, what it has seen is kept.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, mem, thread};

use crate::support::{
    METADATA, OUTPUT, Start, agent, assert_holds, await_that, files_below, missed, on_each_jdk,
    on_newest_jdk, used,
};

#[test]
fn facts_are_written_while_the_program_runs_and_a_kill_blocks_no_later_run() {
    on_each_jdk(|scene| {
        let mut jvm = scene.traced(OUTPUT, &["faults.Lifetime", "wait"]).ready();
        scene.await_facts(used("First"));
        jvm.miss("Later");
        scene.await_facts([missed("Later")]);
        jvm.kill();
        scene.expect_facts(used("First"));

        scene.traced(OUTPUT, &["faults.Tour"]).expect("done\n");
        scene.expect_tour_in("out");
        assert_eq!(files_below(&scene.path("out")), [Path::new(METADATA)]);
    });
}

#[test]
fn termination_keeps_the_facts_and_the_exit_code() {
    on_each_jdk(|scene| {
        let jvm = scene.traced(OUTPUT, &["faults.Lifetime", "wait"]).ready();
        assert_eq!(jvm.signal("TERM").code, Some(143));
        scene.expect_facts(used("First"));
    });
}

#[test]
fn halting_keeps_the_facts_and_the_exit_code() {
    on_each_jdk(|scene| {
        let end = scene.traced(OUTPUT, &["faults.Lifetime", "halt"]).finish();
        assert_eq!((end.code, &*end.stdout), (Some(7), "ready\n"));
        scene.expect_facts(used("First"));
    });
}

#[test]
fn threads_may_go_on_finding_facts_while_the_jvm_exits() {
    on_each_jdk(|scene| {
        for options in [
            OUTPUT,
            "trace-output=trace.json",
            "config-merge-dir=out,recording=a.jfr",
        ] {
            let end = scene
                .traced(options, &["faults.Lifetime", "storm"])
                .finish();
            assert_eq!(
                (end.code, &*end.stdout, &*end.stderr),
                (Some(7), "ready\n", "")
            );
            scene.expect_facts(used("First"));
        }
    });
}

#[test]
fn a_crash_keeps_what_was_written() {
    on_each_jdk(|scene| {
        let arguments = ["-XX:ErrorFile=crash.log", "faults.Lifetime", "crash"];
        let jvm = scene.traced(OUTPUT, &arguments).ready();
        scene.await_facts(used("First"));
        assert_ne!(jvm.finish().code, Some(0));
        assert!(scene.path("crash.log").exists());
        scene.expect_facts(used("First"));
    });
}

#[test]
fn the_file_is_valid_at_every_instant_and_never_loses_a_fact() {
    on_newest_jdk(|scene| {
        let earlier = (0..3000).map(|number| format!(r#"{{"type":"earlier.Type{number}"}}"#));
        let earlier = earlier.collect::<Vec<_>>().join(",");
        scene.write(
            &format!("out/{METADATA}"),
            &format!(r#"{{"reflection":[{earlier}]}}"#),
        );
        let mut known = scene.facts();
        // What a reader sees now is what a kill now would leave.
        let mut look = |wanted: &str| {
            let now = scene.facts();
            assert_holds(&now, mem::take(&mut known));
            known = now;
            known.contains(wanted)
        };
        let trickle =
            |tag| scene.traced("config-merge-dir=out", &["faults.Lifetime", "trickle", tag]);

        for millis in [20, 60, 150, 310, 340, 620, 700] {
            let (jvm, start) = (trickle("Early"), Instant::now());
            while start.elapsed() < Duration::from_millis(millis) {
                look("");
            }
            jvm.kill();
        }
        // A steady flow of new facts must not put writing off for ever.
        let jvm = trickle("Last");
        await_that("a new fact is written", || look(&missed("Last_0")));
        jvm.kill();
        look("");
    });
}

#[test]
fn a_jvm_without_news_writes_nothing() {
    on_newest_jdk(|scene| {
        let _jvm = scene.traced(OUTPUT, &["faults.Lifetime", "repeat"]).ready();
        scene.await_facts([missed("Untagged")]);
        let changed = |name: &str| fs::metadata(scene.path(name)).unwrap().modified().unwrap();
        let changes = || [changed("out"), changed(&format!("out/{METADATA}"))];
        // The first write may still be under way, but then a quiet spell has to come.
        await_that("nothing is written for a while", || {
            let before = changes();
            thread::sleep(Duration::from_millis(1500));
            before == changes()
        });
    });
}

#[test]
fn a_failed_write_leaves_the_old_file_whole_and_is_reported() {
    on_each_jdk(|scene| {
        let file = format!("out/{METADATA}");
        let earlier = r#"{"reflection": [{"type": "earlier.Type"}]}"#;
        scene.write(&file, earlier);
        // As on a full disk, a file can be made but takes only its first bytes.
        let mut limited = Command::new("prlimit");
        limited
            .arg("--fsize=64")
            .arg(scene.jdk.java().get_program());
        let mut java = scene.prepare(limited);
        java.args([&agent("config-merge-dir=out"), "faults.Tour"]);

        let end = java.start().expect("done\n");
        assert!(end.stderr.contains(METADATA), "{}", end.stderr);
        assert_eq!(scene.read(&file), earlier);
        assert_eq!(files_below(&scene.path("out")).len(), 1);
    });
}

#[test]
fn facts_outlast_a_spell_in_which_they_cannot_be_written() {
    on_newest_jdk(|scene| {
        let mut jvm = scene.traced(OUTPUT, &["faults.Lifetime", "wait"]).ready();
        scene.await_facts([missed("Untagged")]);
        fs::rename(scene.path("out"), scene.path("moved")).unwrap();
        scene.write("out", "in the way");
        jvm.miss("Meanwhile");
        await_that("the failure is reported", || !jvm.stderr().is_empty());

        fs::remove_file(scene.path("out")).unwrap();
        jvm.expect("ready\n");
        scene.expect_facts(used("First").into_iter().chain([missed("Meanwhile")]));
    });
}
