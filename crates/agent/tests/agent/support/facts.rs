//! The agent's files as lines of text, read without the help of the code that wrote them.
//!
//! ```text
//! a.B                          a type; also proxy(a.I,a.J) and lambda(a.B: a.I)
//! a.B#count  a.B#next(int)     its members
//! a.B serializable             its flags
//! glob a/b.txt  bundle a.B     resources
//! … if a.B                     under a condition
//! … at a.B#main > a.C#run      in a call tree, of which only the program's own frames count
//! ```
//!
//! All else is the name of its section followed by its JSON.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use metadata::Format;
use metadata::json::Layout;
use serde_json::Value;

use super::files_below;

pub type Facts = BTreeSet<String>;

pub const METADATA: &str = "reachability-metadata.json";

/// The facts of all files in a directory. Panics at a malformed one.
pub fn facts_in(directory: &Path) -> Facts {
    let mut facts = Vec::new();
    for file in files_below(directory) {
        let name = file.to_str().unwrap();
        let text = || fs::read_to_string(directory.join(name)).unwrap();
        let json = || -> Value {
            serde_json::from_str(&text()).unwrap_or_else(|error| panic!("{name}: {error}"))
        };
        match name {
            METADATA => facts.extend(of_section("", &json())),
            "partial-config-with-origins.json" => {
                of_call_tree(&json()["configuration-with-origins"], &[], &mut facts);
            }
            "reachability-metadata-origins.txt" => of_origins(&text(), &mut facts),
            "predefined-classes-config.json" => facts.extend(of_predefined(directory, &json())),
            _ if name.ends_with("-config.json") => facts.extend(of_section(name, &json())),
            _ => {}
        }
    }
    facts.iter().map(|fact| printable(fact)).collect()
}

/// The facts that the rules give for a trace file.
pub fn replayed(trace: &Path) -> Facts {
    let source = fs::File::open(trace).unwrap();
    let replay = access::trace::replay(source, &access::Settings::default()).unwrap();
    let directory = testkit::tempdir().unwrap();
    for (kind, text) in replay
        .metadata
        .render(Format::default(), Layout::File)
        .files
    {
        fs::write(directory.path().join(kind.file_name()), text).unwrap();
    }
    facts_in(directory.path())
}

fn printable(fact: &str) -> String {
    let escape = |c: char| match c.is_control() {
        true => c.escape_unicode().to_string(),
        false => c.to_string(),
    };
    fact.chars().map(escape).collect()
}

fn text(value: &Value) -> &str {
    value
        .as_str()
        .unwrap_or_else(|| panic!("{value} is no string"))
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn list(value: &Value) -> String {
    items(value).iter().map(text).collect::<Vec<_>>().join(",")
}

fn of_section(name: &str, content: &Value) -> Vec<String> {
    match content {
        Value::Object(sections) => {
            let nested = |(key, content)| of_section(format!("{name} {key}").trim(), content);
            sections.iter().flat_map(nested).collect()
        }
        Value::Array(entries) => entries.iter().flat_map(|it| of_entry(name, it)).collect(),
        other => vec![format!("{name} {other}")],
    }
}

fn of_entry(section: &str, entry: &Value) -> Vec<String> {
    let mut rest = entry.clone();
    let mut take = |key: &str| rest.as_object_mut()?.remove(key);
    let condition = take("condition").map(|it| format!(" if {}", text(&it["typeReached"])));
    let mut facts = Vec::new();
    if section == "reflection" {
        let subject = type_name(&take("type").unwrap());
        for field in items(&take("fields").unwrap_or_default()) {
            facts.push(format!("{subject}#{}", text(&field["name"])));
        }
        for method in items(&take("methods").unwrap_or_default()) {
            let (name, parameters) = (text(&method["name"]), list(&method["parameterTypes"]));
            facts.push(format!("{subject}#{name}({parameters})"));
        }
        for (key, value) in rest.as_object().unwrap() {
            facts.push(format!("{subject} {key} {value}").replace(" true", ""));
        }
        facts.push(subject);
    } else if section == "resources" {
        let module = take("module").map(|it| format!(" in {}", text(&it)));
        let kind = if rest["glob"].is_null() {
            "bundle"
        } else {
            "glob"
        };
        facts.push(format!(
            "{kind} {}{}",
            text(&rest[kind]),
            module.unwrap_or_default()
        ));
    } else {
        rest.sort_all_objects();
        facts.push(format!("{section} {rest}"));
    }
    let condition = condition.unwrap_or_default();
    facts.into_iter().map(|fact| fact + &condition).collect()
}

fn type_name(subject: &Value) -> String {
    match (&subject["proxy"], &subject["lambda"]) {
        (Value::Null, Value::Null) => text(subject).to_owned(),
        (interfaces, Value::Null) => format!("proxy({})", list(interfaces)),
        (_, lambda) => {
            let (class, interfaces) = (&lambda["declaringClass"], &lambda["interfaces"]);
            format!("lambda({}: {})", text(class), list(interfaces))
        }
    }
}

fn of_predefined(directory: &Path, origins: &Value) -> Vec<String> {
    let classes = items(origins).iter().flat_map(|it| items(&it["classes"]));
    let describe = |class: &Value| {
        let hash = text(&class["hash"]);
        let data = directory.join(format!(
            "agent-extracted-predefined-classes/{hash}.classdata"
        ));
        let size = fs::read(data).unwrap().len();
        format!("predefined {} {hash} of {size} bytes", class["nameInfo"])
    };
    classes.map(describe).collect()
}

fn at(path: &[String], facts: Vec<String>) -> impl Iterator<Item = String> {
    let own = path.iter().filter(|frame| frame.starts_with("cases."));
    let path = own.cloned().collect::<Vec<_>>().join(" > ");
    facts.into_iter().map(move |it| format!("{it} at {path}"))
}

fn of_call_tree(node: &Value, callers: &[String], facts: &mut Vec<String>) {
    let frame = format!("{}#{}", text(&node["class"]), text(&node["method"]));
    let path = [callers, &[frame]].concat();
    if let Some(metadata) = node["config"].get("reachability-metadata") {
        facts.extend(at(&path, of_section("", metadata)));
    }
    for callee in items(&node["methods"]) {
        of_call_tree(callee, &path, facts);
    }
}

/// One tree for each section, drawn with four columns to a level.
fn of_origins(drawing: &str, facts: &mut Vec<String>) {
    let (mut section, mut path) = ("", Vec::new());
    for line in drawing.lines() {
        let body = line.trim_start_matches(['│', '├', '└', '─', ' ']);
        if let Some(label) = body.strip_suffix(": root") {
            section = label.trim_matches('"');
        } else if let Some((frame, rest)) = body.split_once('(') {
            path.truncate((line.chars().count() - body.chars().count()) / 4 - 1);
            path.push(frame.to_owned());
            if let Some((_, json)) = rest.split_once(" - ") {
                let entries = serde_json::from_str(json).unwrap();
                facts.extend(at(&path, of_section(section, &entries)));
            }
        }
    }
}

/// The facts that `Subjects.use` gives.
pub fn used(subject: &str) -> Facts {
    let members = ["<init>()", "count", "next()"];
    members
        .map(|it| format!("faults.Subjects${subject}#{it}"))
        .into()
}

/// The fact that `Subjects.miss` gives.
pub fn missed(name: &str) -> String {
    format!("faults.absent.{name}")
}

#[track_caller]
pub fn assert_holds(facts: &Facts, wanted: impl IntoIterator<Item = String>) {
    let missing = wanted.into_iter().filter(|fact| !facts.contains(fact));
    let missing: Vec<String> = missing.take(10).collect();
    assert!(missing.is_empty(), "missing: {missing:?}");
}
