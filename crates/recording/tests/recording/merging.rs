//! How JVMs and runs add up.

use metadata::Fact;
use recording::*;

use crate::samples::{covered, dropped, every_event, frame, library, origin, run, stack};

fn after(runs: &[Recording]) -> Recording {
    runs.iter().fold(Recording::default(), |mut stored, run| {
        stored.add_run(run);
        Recording::read(&stored.to_bytes()[..]).unwrap()
    })
}

#[test]
fn the_first_origin_stays_and_found_beats_failed() {
    let fact = Fact::of_type("a.A");
    let first = origin("a.A", 1, Outcome::Failed);
    let runs = [
        first.clone(),
        origin("a.A", 2, Outcome::Found),
        origin("a.A", 3, Outcome::Failed),
    ];
    let stored = after(&runs.map(|origin| run(1, [origin])));
    assert_eq!(
        stored.origin(&fact),
        Some(&Origin {
            outcome: Outcome::Found,
            ..first
        })
    );
}

#[test]
fn an_outcome_counts_before_or_after_its_origin() {
    let fact = Fact::of_type("a.A");
    let update = Event::from(OutcomeUpdate {
        fact: fact.clone(),
        outcome: Outcome::Failed,
    });
    let origin = Event::from(origin("a.A", 1, Outcome::Unknown));
    for events in [[origin.clone(), update.clone()], [update, origin]] {
        assert_eq!(
            run(1, events).origin(&fact).unwrap().outcome,
            Outcome::Failed
        );
    }
}

#[test]
fn repeated_runs_do_not_grow_the_file() {
    let runs = [1, 2, 3].map(|jvm| run(jvm, every_event()));
    assert_eq!(
        after(&runs).to_bytes().len(),
        after(&runs[..1]).to_bytes().len()
    );
}

#[test]
fn a_fact_kept_anywhere_is_not_dropped() {
    let noise = run(1, [dropped("a.A"), dropped("a.B")]);
    let kept = run(2, [origin("a.A", 1, Outcome::Found)]);
    for runs in [[noise.clone(), kept.clone()], [kept, noise]] {
        assert!(after(&runs).dropped().eq([&dropped("a.B")]));
    }
}

#[test]
fn an_access_with_unknown_facts_is_not_dropped_if_its_subject_is_kept() {
    let filtered = |class, api: &str| Dropped {
        facts: vec![],
        api: api.into(),
        ..dropped(class)
    };
    let lost = [
        filtered("a.A", "JNI FindClass"),
        filtered("a.B", "Class.forName"),
    ];
    let mut recording = run(1, [origin("a.A", 1, Outcome::Found)]);
    recording.extend(run(1, [filtered("a.A", "Class.forName")]).records());
    recording.extend(run(1, lost.clone()).records());
    assert!(recording.dropped().eq(&lost));
}

#[test]
fn dropped_accesses_of_earlier_runs_are_bounded() {
    let many = run(
        1,
        (0..MAX_EARLIER_DROPPED + 5).map(|at| dropped(&format!("a.Mock{at}"))),
    );
    let mut stored = Recording::default();
    stored.add_run(&many);
    assert_eq!(stored.dropped().count(), MAX_EARLIER_DROPPED + 5);
    stored.add_run(&run(2, [dropped("a.New")]));
    assert_eq!(stored.dropped().count(), MAX_EARLIER_DROPPED + 1);
    assert_eq!(stored.dropped().next().unwrap().subject, "a.Mock5");
}

#[test]
fn facts_can_be_dropped_after_the_event() {
    let mut recording = run(
        1,
        ["a.A", "a.ATest"].map(|class| origin(class, 1, Outcome::Found)),
    );
    recording.drop_facts(true, |origin| {
        (origin.fact == Fact::of_type("a.ATest")).then_some("a test")
    });
    assert!(
        recording
            .origins()
            .map(|origin| &origin.fact)
            .eq([&Fact::of_type("a.A")])
    );
    let dropped: Vec<_> = recording
        .dropped()
        .map(|d| (&*d.facts, &*d.rule, d.test_noise))
        .collect();
    assert_eq!(dropped, [(&[Fact::of_type("a.ATest")][..], "a test", true)]);
}

#[test]
fn jvms_and_libraries_are_those_of_the_latest_run_once_each() {
    let mut latest = run(2, [library("b"), library("b")]);
    latest.extend(run(3, [library("b"), library("c")]).records());
    let stored = after(&[run(1, every_event()), latest]);
    let libraries = stored
        .jvms()
        .flat_map(|run| run.libraries.keys().map(|name| (run.id.0, &**name)));
    assert!(libraries.eq([(2, "b"), (3, "b"), (3, "c")]));
    assert_eq!(
        stored.warnings().count() + stored.unmatched_names().count(),
        0
    );
    assert_eq!(
        (stored.origins().len(), stored.class_traces().count()),
        (1, 1)
    );
}

#[test]
fn reached_types_serve_a_live_run_and_are_not_saved() {
    let live = run(1, every_event());
    assert!(live.jvms().all(|run| run.reached_types.contains("a.A")));
    assert!(
        after(&[live])
            .jvms()
            .all(|run| run.reached_types.is_empty())
    );
}

#[test]
fn coverage_adds_up_until_the_class_changes() {
    let sites = |runs: &[(u64, &str, u32)], checksum| {
        let runs = runs
            .iter()
            .map(|&(sum, source, site)| run(1, [covered(sum, source, site)]));
        let stored = after(&runs.collect::<Vec<_>>());
        let sites = stored.coverage("com.example.Main", checksum)?.sites.iter();
        Some(sites.map(|site| site.bytecode_index).collect::<Vec<_>>())
    };
    assert_eq!(
        sites(&[(1, "a", 10), (1, "moved", 20)], 1),
        Some(vec![10, 20])
    );
    assert_eq!(sites(&[(1, "a", 10), (2, "a", 20)], 2), Some(vec![20]));
    assert_eq!(sites(&[(1, "a", 10), (2, "a", 20)], 1), None);
    assert_eq!(
        sites(&[(1, "a", 10), (2, "elsewhere", 20)], 1),
        Some(vec![10])
    );
    assert!(!run(1, [Jvm::default()]).has_coverage());
    assert!(
        run(
            1,
            [Jvm {
                coverage: true,
                ..Jvm::default()
            }]
        )
        .has_coverage()
    );
}

#[test]
fn a_name_that_matched_in_any_jvm_is_matched() {
    let name = |pattern: &str, matched| TracedName {
        pattern: pattern.into(),
        matched,
        ..Default::default()
    };
    let mut recording = run(1, [name("a.*", true), name("b.*", false)]);
    recording.extend(run(2, [name("a.*", false), name("b.*", false)]).records());
    assert!(
        recording
            .unmatched_names()
            .eq([(TraceKind::Initialization, "b.*")])
    );
}

#[test]
fn stacks_of_a_class_are_bounded_and_replaced_by_a_later_run() {
    let trace = |line| ClassTrace {
        class: "a.A".into(),
        stack: stack(line),
        ..Default::default()
    };
    let first = run(1, (0..200).map(|at| trace(at / 2)));
    assert_eq!(first.class_traces().count(), MAX_CLASS_TRACES);
    assert!(
        after(&[first, run(2, [trace(500)])])
            .class_traces()
            .eq([&trace(500)])
    );
}

#[test]
fn deep_stacks_are_capped_and_a_frame_takes_a_few_bytes() {
    let frames: Vec<_> = (0..1000).map(|line| frame("recurse", line)).collect();
    assert!(!Stack::new(frames[..MAX_FRAMES].to_vec()).is_truncated());
    let deep = Stack::new(frames.clone());
    assert_eq!(
        (deep.frames(), deep.is_truncated()),
        (&frames[..MAX_FRAMES], true)
    );

    let origins = (0..900).map(|at| Origin {
        stack: Stack::new(frames[at..][..100].to_vec()),
        ..origin(&format!("a.Type{at}"), 1, Outcome::Found)
    });
    assert!(run(1, origins).to_bytes().len() < 900 * 650);
}
