use coverage::{Model, api_name};
use metadata::{Fact, Method, Part, TypeRef};
use recording::{Origin, Outcome, Recording, Stack};
use testkit::{Run, newest_jdk};

use crate::{CLASSES, recording, scan_classes};

#[test]
fn each_line_has_the_sites_that_its_comment_lists() {
    let source = include_str!("../java/shop/Calls.java");
    let comments = (1..)
        .zip(source.lines())
        .filter_map(|(line, text)| Some((line, text.split_once("; // ")?.1)));
    let expected: Vec<(u16, String)> = comments
        .flat_map(|(line, apis)| apis.split(' ').map(move |api| (line, api.to_owned())))
        .collect();

    let report = scan_classes(&Recording::default());
    let found = report
        .findings
        .iter()
        .filter(|it| &*it.class == "shop.Calls")
        .map(|it| {
            let suffix = if it.is_constant { "!" } else { "" };
            (it.site.line.unwrap(), api_name(it.site.api) + suffix)
        });
    assert_eq!(found.collect::<Vec<_>>(), expected);
}

#[test]
fn javap_shows_the_call_at_each_offset() {
    let mut javap = newest_jdk().tool("javap");
    let listing = javap
        .args(["-c", "-p", "-cp"])
        .arg(&*CLASSES)
        .arg("shop.Calls")
        .succeed()
        .stdout;
    let mut findings = scan_classes(&Recording::default()).findings;
    findings.retain(|it| &*it.class == "shop.Calls");
    assert!(findings.len() > 10);
    for site in findings.iter().map(|it| &it.site) {
        let (_, code) = listing
            .split_once(&format!(" {}(", site.method_name()))
            .unwrap();
        let (_, rest) = code.split_once(&format!(" {}: ", site.offset)).unwrap();
        let expected = match site.is_reference {
            true => "invokedynamic".into(),
            false => format!(".{}:(", site.api.method),
        };
        assert!(rest.lines().next().unwrap().contains(&expected), "{site:?}");
    }
}

#[test]
fn a_model_class_with_unused_getters_is_a_candidate_for_widening() {
    let models = |getters: &[&str]| {
        let origins = getters.iter().map(|&name| Origin {
            fact: Fact::Reflection(
                TypeRef::named("shop.Order"),
                Part::Method(Method::new(name, [""; 0])),
            ),
            api: "Method.invoke".into(),
            outcome: Outcome::Found,
            caller: None,
            thread: None,
            stack: Stack::default(),
        });
        scan_classes(&recording(origins)).models
    };
    let partial = Model {
        class: "shop.Order".into(),
        used: 1,
        declared: 3,
    };
    assert_eq!(models(&["getId"]), [partial]);
    assert_eq!(models(&["getId", "getNote", "isPaid"]), []);
    assert_eq!(models(&["noteClass"]), []);
}
