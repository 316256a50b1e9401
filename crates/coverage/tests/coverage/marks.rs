use classfile::{ClassFile, Editor};
use coverage::{ClassSites, Marks, Reach};

use crate::{class, order_version, recording, scan_classes};

const SITE: i32 = 0;
const METHOD: i32 = 1;

fn reach_of_order(marks: &Marks) -> Reach {
    let report = scan_classes(&recording(marks.take_news()));
    report
        .findings
        .iter()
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
        marks.mark(&class("Order"), None, || None).unwrap().unwrap();
        hits.iter().for_each(|&mark| marks.hit(mark));
        assert_eq!(reach_of_order(&marks), expected);
    }
}

#[test]
fn a_class_that_has_changed_starts_from_nothing() {
    let marks = Marks::default();
    marks.mark(&order_version(b'A'), None, || None).unwrap();
    marks.hit(SITE);
    let report = scan_classes(&recording(marks.take_news()));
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
    let loaded = marks.mark(&instrumented, ClassSites::read(&original).unwrap(), || None);
    let retransformed = marks.mark(&instrumented, None, || None);
    assert_eq!(
        loaded.unwrap().unwrap().bytes,
        retransformed.unwrap().unwrap().bytes
    );
    marks.hit(SITE);
    assert_eq!(reach_of_order(&marks), Reach::Ran);
}

#[test]
fn a_class_without_sites_is_left_alone() {
    let marks = Marks::default();
    assert!(
        marks
            .mark(&class("Calls$Lookalike"), None, || None)
            .unwrap()
            .is_none()
    );
    assert_eq!(marks.take_news(), []);
}
