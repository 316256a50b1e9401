use access::{Action, CallTree, Filter};
use metadata::{Fact, Format};

/// Adds the lookup of `subject` by a stack of classes, outermost first.
fn add(tree: &mut CallTree, stack: &str, subject: &str) {
    let classes = stack.split_whitespace();
    let frames: Vec<_> = classes.map(|c| tree.frame(c, "run", "(I)V")).collect();
    tree.add(frames, &[Fact::of_type(subject)]);
}

fn tree(accesses: &[(&str, &str)]) -> CallTree {
    let mut tree = CallTree::new();
    for (stack, subject) in accesses {
        add(&mut tree, stack, subject);
    }
    tree
}

fn filter(pattern: &str) -> Filter {
    let mut filter = Filter::default();
    filter.add(Action::Include, pattern).unwrap();
    filter
}

/// `subject@condition` for each entry, with the package `u` as user code.
fn entries(tree: &CallTree, class_names: &Filter) -> Vec<String> {
    let metadata = tree.conditional(&filter("u.**"), class_names);
    let entry = |(condition, fact): (&metadata::Condition, Fact)| {
        let condition = condition.type_name().unwrap_or_default();
        format!("{}@{condition}", fact.classes()[0])
    };
    let mut entries: Vec<_> = metadata.iter().map(entry).collect();
    entries.sort();
    entries
}

fn conditions(tree: &CallTree) -> Vec<String> {
    entries(tree, &Filter::everything())
}

fn partial(tree: &CallTree) -> Vec<u8> {
    let mut bytes = Vec::new();
    tree.write_partial(&mut bytes, Format::default()).unwrap();
    bytes
}

fn read(bytes: &[u8]) -> CallTree {
    let mut tree = CallTree::new();
    tree.read_partial(bytes).unwrap();
    tree
}

#[test]
fn a_helper_keeps_what_it_always_needs_and_leaves_the_rest_to_its_callers() {
    let tree = tree(&[
        ("u.A lib.Between u.Helper lib.Finder", "X"),
        ("u.A lib.Between u.Helper", "Common"),
        ("u.B u.Helper", "Y"),
        ("u.B u.Helper", "Common"),
    ]);
    assert_eq!(conditions(&tree), ["Common@u.Helper", "X@u.A", "Y@u.B"]);
    let mut class_names = Filter::everything();
    class_names.add(Action::Exclude, "u.A").unwrap();
    class_names.add(Action::Exclude, "Y").unwrap();
    assert_eq!(entries(&tree, &class_names), ["Common@u.Helper"]);
}

#[test]
fn without_a_user_frame_only_user_classes_count() {
    let tree = tree(&[("lib.Worker", "u.Bean[]"), ("lib.Worker", "lib.Own")]);
    assert_eq!(conditions(&tree), ["u.Bean@"]);
}

#[test]
fn no_condition_names_a_generated_class() {
    let tree = tree(&[
        ("lib.Worker u.Host$$Lambda/0x01", "ByLambda"),
        ("u.A u.Hidden/0x02", "ByHidden"),
        ("u.A u.$Proxy3", "ByProxy"),
        ("lib.Worker u.A$$SpringCGLIB$$0", "BySubclass"),
    ]);
    let expected = [
        "ByHidden@u.A",
        "ByLambda@u.Host",
        "ByProxy@u.A",
        "BySubclass@",
    ];
    assert_eq!(conditions(&tree), expected);
}

#[test]
fn a_settled_condition_survives_the_partial_file() {
    let mut tree = CallTree::new();
    for class in ["u.A", "lib.Mapper", "java.util.ServiceLoader"] {
        assert!(tree.add_under(class, &[Fact::of_type("Hot")]));
        assert!(!tree.add_under(class, &[Fact::of_type("Hot")]));
    }
    let tree = read(&partial(&tree));
    assert_eq!(conditions(&tree), ["Hot@", "Hot@lib.Mapper", "Hot@u.A"]);
}

#[test]
fn conditions_are_sound_on_every_path_and_independent_of_order() {
    let mut random = fastrand::Rng::with_seed(4);
    let classes = ["u.A", "u.B", "u.C", "u.D", "lib.E", "lib.F"];
    for _ in 0..300 {
        let mut accesses: Vec<_> = (0..random.usize(1..25))
            .map(|_| {
                let stack = (0..random.usize(1..6)).map(|_| classes[random.usize(..6)]);
                let stack = stack.collect::<Vec<_>>().join(" ");
                (stack, ["X", "Y", "Z"][random.usize(..3)])
            })
            .collect();
        let grow = |accesses: &[(String, &str)]| {
            let borrowed: Vec<_> = accesses.iter().map(|(a, b)| (&**a, *b)).collect();
            tree(&borrowed)
        };
        let first = grow(&accesses);
        let found = conditions(&first);
        for (stack, subject) in accesses.iter().filter(|(stack, _)| stack.contains("u.")) {
            let mut reached = stack.split(' ').chain([""]);
            assert!(reached.any(|class| found.contains(&format!("{subject}@{class}"))));
        }
        random.shuffle(&mut accesses);
        assert_eq!(conditions(&grow(&accesses)), found);
        assert_eq!(partial(&grow(&accesses)), partial(&first));
        assert_eq!(conditions(&read(&partial(&first))), found);
    }
}

#[test]
fn stacks_may_be_very_deep() {
    let deep = "u.A u.B ".repeat(25_000);
    let tree = read(&partial(&tree(&[(&deep, "X"), ("u.C", "Y")])));
    assert_eq!(conditions(&tree), ["X@u.B", "Y@u.C"]);
}

#[test]
fn keys_may_come_in_any_order_and_faults_have_a_place() {
    let file =
        |node: &str| format!("{{\"configuration-with-origins\":{{\"methods\":[\n{node}]}}}}");
    let node = r#"{"config":{"reflect":[{"name":"X"}]},"methods":[],"signature":"()V","method":"m","class":"u.A"}"#;
    assert_eq!(conditions(&read(file(node).as_bytes())), ["X@u.A"]);
    for (text, complaint) in [
        (file(r#"{"class":"u.A","method":"m"}"#), "no signature"),
        (file(r#"{"config":{"magic":[]}}"#), "magic"),
        (file("{").replace("]}}", ""), "line 2"),
        ("{}".into(), "configuration-with-origins"),
    ] {
        let error = CallTree::new().read_partial(text.as_bytes()).unwrap_err();
        assert!(error.to_string().contains(complaint), "{error}");
    }
}

#[test]
fn origins_are_drawn_for_each_kind_of_fact() {
    let mut tree = tree(&[("u.A u.C", "Y"), ("u.A u.B u.C", "X")]);
    let frame = tree.frame("u.D", "read", "([JLa/B;)V");
    tree.add([frame], &[Fact::resource(None, "a.txt").unwrap()]);
    let mut bytes = Vec::new();
    tree.write_origins(&mut bytes).unwrap();
    let expected = r#"{
  "reflection": root
  └── u.A#run(int)
      ├── u.B#run(int)
      │   └── u.C#run(int) - [{"type":"X"}]
      └── u.C#run(int) - [{"type":"Y"}]
  ,
  "resources": root
  └── u.D#read(long[],a.B) - [{"glob":"a.txt"}]
  ,
  "serialization": root
"#;
    let text = String::from_utf8(bytes).unwrap();
    assert!(text.starts_with(expected), "{text}");
}
