use std::collections::{BTreeMap, BTreeSet};

use access::{ClassApi, DescriptorApi, FieldApi, NameApi};

use super::*;

/// The name of each probed method in the table, with the number of its overloads.
fn probed(jdk: &Jdk) -> BTreeMap<String, usize> {
    let mut overloads: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for probe in probes::PROBES.iter().filter(|it| it.since <= jdk.feature) {
        let class = match probe.target.class() {
            "jdk/internal/misc/Unsafe" => "internal Unsafe",
            class => class.rsplit(['/', '$']).next().unwrap(),
        };
        let name = format!("{class}.{}", probe.method);
        overloads.entry(name).or_default().insert(probe.descriptor);
    }
    let labels = (NameApi::ALL.iter().map(|api| api.names().label))
        .chain(ClassApi::ALL.iter().map(|api| api.names().label))
        .chain(FieldApi::ALL.iter().map(|api| api.names().label))
        .chain(DescriptorApi::ALL.iter().map(|api| api.names().label));
    // A class can be defined only once, so there is no repeated call to time.
    let jni = labels.filter(|label| label.starts_with("JNI ") && *label != "JNI DefineClass");
    let methods = overloads.into_iter().map(|(name, all)| (name, all.len()));
    methods.chain(jni.map(|name| (name.into(), 1))).collect()
}

#[test]
fn every_probed_api_has_a_call_that_runs() {
    let jdk = testkit::newest_jdk();
    let directory = testkit::tempdir().unwrap();
    build(jdk, directory.path()).unwrap();
    let mut server = Server::start(jdk, directory.path(), None, &INTERPRETED).unwrap();
    let calls = server.calls.clone();

    let mut lacking = probed(jdk);
    lacking.retain(|method, overloads| {
        let names = calls.iter().filter_map(|call| call.split('(').next());
        names.filter(|name| name == method).count() < *overloads
    });
    assert!(lacking.is_empty(), "no benchmark for {lacking:?}");
    for call in calls {
        assert!(server.nanos(&call, HOT).unwrap() > 0.0, "{call}");
    }
}

#[test]
fn the_target_is_the_larger_of_five_nanoseconds_and_a_share() {
    assert!(meets_target([1.0, 6.0]) && !meets_target([1.0, 6.1]));
    assert!(meets_target([100.0, 114.0]) && !meets_target([100.0, 116.0]));
}
