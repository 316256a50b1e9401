//! Traces and conditions lose nothing either.

use crate::support::{
    Facts, OUTPUT, await_that, missed, on_each_jdk, on_newest_jdk, replayed, used,
};

#[test]
fn a_trace_that_a_kill_cut_off_gives_the_metadata_of_the_live_run() {
    on_each_jdk(|scene| {
        let program = ["faults.Lifetime", "wait"];
        let live = scene.traced(OUTPUT, &program).ready();
        let traced = scene.traced("trace-output=trace.json", &program).ready();
        scene.await_facts([missed("Untagged")]);
        await_that("the trace has caught up", || {
            scene.read("trace.json").contains(&missed("Untagged"))
        });
        live.kill();
        traced.kill();
        assert_eq!(replayed(&scene.path("trace.json")), scene.facts());
    });
}

#[test]
fn a_trace_may_be_cut_off_in_full_flow() {
    on_newest_jdk(|scene| {
        let program = ["faults.Lifetime", "trickle", "Flow"];
        let jvm = scene.traced("trace-output=trace.json", &program).ready();
        await_that("the trace is long", || {
            scene.read("trace.json").contains(&missed("Flow_301"))
        });
        jvm.kill();
        let flow = (0..=300).map(|number| missed(&format!("Flow_{number}")));
        let wanted: Facts = flow.chain(used("First")).collect();
        assert!(replayed(&scene.path("trace.json")).is_superset(&wanted));
    });
}

#[test]
fn a_path_that_is_taken_once_after_a_million_others_gets_a_condition_that_holds() {
    on_each_jdk(|scene| {
        // The method that makes the access is a library's, so the two paths share no user code.
        let (often, once) = ("faults.Paths$Often", "faults.Paths$Once");
        let rules = [often, once].map(|class| serde_json::json!({"includeClasses": class}));
        scene.write(
            "user.json",
            &serde_json::json!({"rules": rules}).to_string(),
        );
        let options = format!("{OUTPUT},experimental-conditional-config-filter-file=user.json");
        scene.traced(&options, &["faults.Paths"]).expect("done\n");

        let facts = scene.facts();
        let field = "faults.Subjects$First#count";
        for path in [often, once] {
            let reached = ["faults.Paths", path, "faults.Paths$Reader"];
            let holds = |class| facts.contains(&format!("{field} if {class}"));
            assert!(
                facts.contains(field) || reached.into_iter().any(holds),
                "{path}: {facts:?}"
            );
        }
    });
}
