use std::fs;

use access::Action::{Exclude, Include};
use access::{Filter, FilterError};
use metadata::json::Value;
use testkit::{Run, newest_jdk};

fn from_file(text: &str) -> Result<Filter, FilterError> {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("filter.json");
    fs::write(&path, text).unwrap();
    Filter::default().with_files([path])
}

fn with_regex(regex: &str) -> Result<Filter, FilterError> {
    let rule = format!(r#"{{"includeClasses":{}}}"#, Value::from(regex));
    from_file(&format!(
        r#"{{"rules":[{{"includeClasses":"**"}}],"regexRules":[{rule}]}}"#
    ))
}

#[test]
fn the_last_rule_that_matches_wins() {
    let mut filter = Filter::default();
    for (action, pattern) in [
        (Exclude, "a.b.Lost"),
        (Include, "a.**"),
        (Exclude, "a.b.*"),
        (Include, "a..b.Kept"),
    ] {
        filter.add(action, pattern).unwrap();
    }
    for name in ["a.B", "a.b", "a.b.Kept", "a.b.c.D"] {
        assert!(filter.includes(name), "{name}");
    }
    for name in ["a", "ab.C", "a.b.Lost", "a.b.Kept$Inner", ""] {
        assert!(!filter.includes(name), "{name}");
    }
    assert_eq!(
        filter.exclusion("a.b.Lost").unwrap().pattern.unwrap(),
        "a.b.*"
    );
    assert!(Filter::builtin_access().includes("com.oracle"));
}

#[test]
fn the_fewest_rules_state_the_same_set() {
    let mut random = fastrand::Rng::with_seed(7);
    let name = |random: &mut fastrand::Rng, ends: &[&str]| {
        let depth = random.usize(..4);
        let package: String = (0..depth)
            .map(|_| ["a.", "b."][random.usize(..2)])
            .collect();
        package + ends[random.usize(..ends.len())]
    };
    for _ in 0..300 {
        let (mut filter, mut reduced) = (Filter::default(), Filter::default());
        for _ in 0..random.usize(..10) {
            let action = if random.bool() { Include } else { Exclude };
            let pattern = name(&mut random, &["a", "b", "*", "**"]);
            filter.add(action, &pattern).unwrap();
        }
        for (action, pattern) in filter.rules() {
            reduced.add(action, &pattern).unwrap();
        }
        for _ in 0..40 {
            let name = name(&mut random, &["a", "b", "c", "c.d"]);
            assert_eq!(reduced.includes(&name), filter.includes(&name), "{name}");
        }
    }
}

#[test]
fn a_fault_in_a_file_is_named_with_its_place() {
    for (rule, complaint) in [
        (r#"{"includeClasses": "a.*.B"}"#, "is not a class name"),
        (r#"{"includeClass": "a.B"}"#, "a rule is an object"),
        (
            r#"{"includeClasses": "a", "excludeClasses": "b"}"#,
            "a rule",
        ),
    ] {
        let error = from_file(&format!("{{\"rules\": [\n  {rule}]}}")).unwrap_err();
        let error = error.to_string();
        assert!(error.contains("filter.json: line 2, column 3"), "{error}");
        assert!(error.contains(complaint), "{error}");
    }
    assert!(with_regex("a)|(b").is_err());
    let missing = Filter::default().with_files(["absent.json"]).unwrap_err();
    assert!(missing.to_string().contains("absent.json"));
    let saved = "\u{feff}{\"note\": [1],\r\n\"rules\": [{\"includeClasses\": \"*\"}]}\r\n";
    assert!(from_file(saved).unwrap().includes("Main"));
}

const REGEXES: [&str; 14] = [
    r".*Test",
    r"a|a\.B",
    r"(?!.*Test).*",
    r".*(?<!Test)",
    r".*(?<=B|Test)",
    r".*\$\d+",
    r"\Qa.B$\E.*",
    r"[\w.]+",
    r"[a-z&&[^b]]\.\p{Upper}\p{Lower}*+",
    r"(?i)A\.b",
    r"(\p{javaJavaIdentifierPart}+\.)+\p{L}+",
    r"(?<first>.)\.\k<first>",
    r".*\<T\>",
    r"[^\W\d]+\b.*",
];
const NAMES: [&str; 9] = [
    "a",
    "a.a",
    "a.B",
    "b.B",
    "a.B$1",
    "a.BTest",
    "a.Größe",
    "a.B<T>",
    "a.B$٣",
];

#[test]
fn regular_expressions_mean_what_they_do_in_java() {
    let directory = tempfile::tempdir().unwrap();
    let (source, data) = (
        directory.path().join("Oracle.java"),
        directory.path().join("data"),
    );
    fs::write(&source, include_str!("Oracle.java")).unwrap();
    fs::write(
        &data,
        format!("{}\n{}", NAMES.join(" "), REGEXES.join("\n")),
    )
    .unwrap();
    let answers = newest_jdk().java().arg(source).arg(data).succeed().stdout;
    assert_eq!(answers.lines().count(), REGEXES.len());
    for (regex, expected) in REGEXES.iter().zip(answers.lines()) {
        let filter = with_regex(regex).unwrap();
        let found = NAMES.map(|name| filter.includes(name).to_string());
        assert_eq!(found.join(" "), expected, "{regex}");
    }
}
