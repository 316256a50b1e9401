use classfile::{ClassFile, Editor};
use coverage::{ClassSites, Marked, Marks, Reach, Report};

use crate::{class, order_version, recording, scan_classes};

const SITE: i32 = 0;
const METHOD: i32 = 1;

/// The report after a class has been loaded and has hit some marks.
fn report(marks: &Marks, marked: Marked, hits: &[i32]) -> Report {
    let hits = hits.iter().filter_map(|&mark| marks.hit(mark));
    scan_classes(&recording(hits.chain(marked.loaded)))
}

fn reach_of_order(report: &Report) -> Reach {
    let mut findings = report.findings.iter();
    findings
        .find(|it| &*it.class == "shop.Order")
        .unwrap()
        .reach
}

#[test]
fn hits_decide_the_reach() {
    let cases: [(&[i32], Reach); 4] = [
        (&[], Reach::ClassLoaded),
        (&[-1, 2, i32::MAX], Reach::ClassLoaded),
        (&[METHOD], Reach::MethodRan),
        (&[METHOD, SITE], Reach::Ran),
    ];
    for (hits, expected) in cases {
        let marks = Marks::default();
        let marked = marks.mark(&class("Order"), None).unwrap().unwrap();
        assert_eq!(reach_of_order(&report(&marks, marked, hits)), expected);
    }
}

#[test]
fn a_class_that_has_changed_starts_from_nothing() {
    let marks = Marks::default();
    let marked = marks.mark(&order_version(b'A'), None).unwrap().unwrap();
    let report = report(&marks, marked, &[SITE]);
    assert_eq!(report.totals().ran, 0);
    assert_eq!(report.changed, ["shop.Order".into()]);
}

#[test]
fn hits_in_an_instrumented_class_count_for_the_original() {
    let original = class("Order");
    let parsed = ClassFile::parse(&original).unwrap();
    let mut editor = Editor::new(&parsed);
    let mut method = editor.method(parsed.methods().last().unwrap()).unwrap();
    let instrumented = method.at_entry(|code| {
        code.class("shop/Order");
        code.invoke_virtual(
            "java/lang/Class",
            "getMethods",
            "()[Ljava/lang/reflect/Method;",
        )
        .pop();
    });
    instrumented.and(method.apply()).unwrap();
    let instrumented = editor.finish();

    let marks = Marks::default();
    let original = ClassSites::read(&original).unwrap();
    let loaded = marks.mark(&instrumented, original).unwrap().unwrap();
    let retransformed = marks.mark(&instrumented, None).unwrap().unwrap();
    assert_eq!(
        (&retransformed.bytes, retransformed.loaded),
        (&loaded.bytes, None)
    );
    assert_eq!(reach_of_order(&report(&marks, loaded, &[SITE])), Reach::Ran);
}

#[test]
fn a_class_without_sites_is_left_alone() {
    let marked = Marks::default().mark(&class("Calls$Lookalike"), None);
    assert!(marked.unwrap().is_none());
}
