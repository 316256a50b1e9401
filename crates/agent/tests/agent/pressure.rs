//! Memory follows the facts, and a JVM at its limits fails only as it would have anyway.

use crate::support::{OUTPUT, Scene, missed, on_each_jdk, on_newest_jdk, used};

/// By how many MiB the process grew in the last two thirds of `faults.Growth`, and its stderr.
fn growth(scene: &Scene, kind: &str, steps: u32) -> (i64, String) {
    let steps = steps.to_string();
    // A small, fixed heap and one compiler leave little but the agent to grow.
    let heap = [
        "-Xms48m",
        "-Xmx48m",
        "-XX:+AlwaysPreTouch",
        "-XX:+UseSerialGC",
    ];
    let program = ["-XX:TieredStopAtLevel=1", "faults.Growth", kind, &steps];
    let end = scene.traced(OUTPUT, &[heap, program].concat()).finish();
    assert_eq!(end.code, Some(0), "{end:?}");
    scene.expect_facts(used("First"));
    let kibibytes: i64 = end.stdout.trim().parse().unwrap();
    (kibibytes / 1024, end.stderr)
}

#[test]
fn class_loaders_are_collected() {
    on_each_jdk(|scene| {
        // The JDK itself holds method types softly.
        let arguments = ["-XX:SoftRefLRUPolicyMSPerMB=0", "faults.Loaders", "500"];
        scene.traced(OUTPUT, &arguments).expect("0 loaders left\n");
        scene.expect_facts(used("First"));
    });
}

#[test]
fn classes_that_have_gone_take_no_memory() {
    on_newest_jdk(|scene| {
        let (mebibytes, _) = growth(scene, "loaders", 30_000);
        assert!(mebibytes < 5, "grew by {mebibytes} MiB");
    });
}

#[test]
fn repeated_calls_take_no_memory() {
    on_newest_jdk(|scene| {
        let (mebibytes, _) = growth(scene, "calls", 9_000_000);
        assert!(mebibytes < 5, "grew by {mebibytes} MiB");
    });
}

#[test]
fn millions_of_names_meet_a_limit_and_one_loud_message() {
    on_newest_jdk(|scene| {
        let (mebibytes, stderr) = growth(scene, "names", 1_800_000);
        assert!(mebibytes < 20, "grew by {mebibytes} MiB");
        let messages = stderr.lines().filter(|line| line.contains("NOT RECORDED"));
        assert_eq!(messages.count(), 1, "{stderr}");
    });
}

#[test]
fn each_virtual_thread_is_heard() {
    on_each_jdk(|scene| {
        if scene.jdk.feature >= 21 {
            scene
                .traced(OUTPUT, &["faults.VirtualThreads", "5000"])
                .expect("done\n");
            let own = (0..5000).map(|number| missed(&format!("Thread{number}")));
            scene.expect_facts(own.chain(used("First")));
        }
    });
}

#[test]
fn tracing_recovers_from_an_exhausted_stack_or_heap() {
    on_each_jdk(|scene| {
        for resource in ["stack", "heap"] {
            let limits = ["-Xss512k", "-Xmx32m", "-XX:+UseSerialGC"];
            let arguments = [&limits[..], &["faults.Exhaustion", resource]].concat();
            scene.traced(OUTPUT, &arguments).expect("recovered\n");
            scene.expect_facts(used("Second"));
        }
    });
}
