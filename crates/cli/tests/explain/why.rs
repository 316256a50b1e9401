use std::fs;

use metadata::{BundlePart, Fact, Flag, Glob, Method, Part, TypeRef};
use recording::{ClassTrace, Dropped, Event, Frame, Origin, Outcome, Stack, TracedName};
use serde_json::json;

use crate::scene::{Scene, frame, origin, usual_frames};

fn part(class: &str, part: Part) -> Fact {
    Fact::Reflection(TypeRef::named(class), part)
}

fn scene_of(facts: impl IntoIterator<Item = Fact>) -> Scene {
    Scene::new(facts.into_iter().map(|fact| origin(fact, usual_frames())))
}

#[test]
fn it_shows_the_entry_and_the_stack_with_the_users_frames_marked() {
    let field = origin(
        part("com.shop.Order", Part::Field("total".into())),
        usual_frames(),
    );
    let scene = Scene::new([Origin {
        outcome: Outcome::Failed,
        ..field
    }]);
    let expected = r#"field com.shop.Order.total
  {"reflection":[{"type":"com.shop.Order","fields":[{"name":"total"}]}]}
  needed by Class.forName from mapper.jar on thread "main"; the lookup failed
    at java.lang.Class.forName(Class.java:1) [java.base]
    at org.mapper.Mapper.read(Mapper.java:2) [mapper.jar]
  > at com.shop.Main.main(Main.java:3) [shop/target/classes]

"#;
    assert_eq!(scene.stdout(&["why", "Order"]), expected);
    let fact = &scene.json(&["why", "Order"])["facts"][0];
    assert_eq!(
        fact["entry"]["reflection"][0]["fields"],
        json!([{"name": "total"}])
    );
    assert_eq!(fact["origin"]["outcome"], "failed");
    assert_eq!(fact["origin"]["caller"]["location"], "/lib/mapper.jar");
    assert_eq!(fact["origin"]["stack"][2]["line"], 3);
}

#[test]
fn a_name_can_be_written_in_many_ways() {
    let facts = [
        Fact::of_type("a.Order"),
        part("a.Order", Part::Field("total".into())),
        part("a.Order", Part::Method(Method::new("add", ["int", "long"]))),
        part("a.Order", Part::Method(Method::new("add", ["int"]))),
        Fact::of_type("a.Order$Line"),
        Fact::of_type("b.a.Order"),
        Fact::of_type("a.Item[]"),
        part("a.Wide", Part::Flag(Flag::AllDeclaredFields)),
        Fact::resource(None, "conf/app.yml").unwrap(),
        Fact::resource(Some("m"), "odd*name").unwrap(),
        Fact::Resource {
            module: None,
            glob: Glob::new("img/**"),
        },
        Fact::bundle("a.Messages", BundlePart::Whole),
        Fact::Reflection(TypeRef::proxy(["a.Dao", "a.Audited"]), Part::Type),
        Fact::Jni(TypeRef::named("a.Peer"), Part::Field("handle".into())),
    ];
    let scene = scene_of(facts.clone());
    let cases: &[(&str, &[usize])] = &[
        ("a.Order", &[0, 1, 2, 3]),
        ("a/Order", &[0, 1, 2, 3]),
        ("Order", &[0, 1, 2, 3, 5]),
        ("a.Order#total", &[1]),
        ("field a.Order.total", &[1]),
        ("Order::add", &[2, 3]),
        ("a.Order.add(int,long)", &[2]),
        ("a.Order.Line", &[4]),
        ("[La.Item;", &[6]),
        ("Wide.anything", &[7]),
        ("/conf/app.yml", &[8]),
        ("*.yml", &[8]),
        ("conf/**", &[8]),
        ("m:odd*name", &[9]),
        ("img/a/logo.png", &[10]),
        ("a.Messages", &[11]),
        ("Audited", &[12]),
        ("Peer.handle", &[13]),
        ("b.*", &[5]),
    ];
    for (name, expected) in cases {
        let answer = scene.json(&["why", name]);
        let found = answer["facts"].as_array().unwrap().iter().map(|found| {
            facts
                .iter()
                .position(|fact| found["fact"] == fact.to_string())
                .unwrap()
        });
        let mut found = Vec::from_iter(found);
        found.sort();
        assert_eq!(found, *expected, "why {name}");
    }
}

#[test]
fn an_unknown_name_exits_with_1_and_suggests_similar_ones() {
    let known = origin(Fact::of_type("a.OrderLine"), usual_frames());
    let unmatched = TracedName {
        pattern: "order".into(),
        ..Default::default()
    };
    let scene = Scene::new([Event::from(known), unmatched.into()]);
    let finished = scene.run(&["why", "order"]);
    assert_eq!((finished.code, &*finished.stdout), (Some(1), ""));
    assert!(
        finished.stderr.contains("similar: type a.OrderLine"),
        "{finished:?}"
    );
    assert!(finished.stderr.contains("never matched a class"));
    let json: serde_json::Value = scene
        .run(&["why", "order", "--json"])
        .stdout
        .parse()
        .unwrap();
    assert_eq!(json, json!({"facts": [], "dropped": [], "traces": []}));
}

#[test]
fn a_dropped_access_shows_its_rule_unless_its_facts_were_kept() {
    let dropped = |subject: &str, facts| Dropped {
        subject: subject.into(),
        api: "Method.invoke".into(),
        facts,
        rule: "accessed by Mockito".into(),
        test_noise: true,
        stack: Stack::new(usual_frames()),
    };
    let scene = Scene::new([
        Event::from(dropped("a.Mocked.run(int)", vec![])),
        dropped("a.Kept", vec![Fact::of_type("a.Kept")]).into(),
        origin(Fact::of_type("a.Kept"), usual_frames()).into(),
    ]);
    for name in ["a.Mocked", "Mocked.run"] {
        let shown = scene.stdout(&["why", name]);
        assert!(
            shown.contains("left out as test noise: accessed by Mockito"),
            "{shown}"
        );
    }
    assert!(!scene.stdout(&["why", "a.Kept"]).contains("left out"));
}

#[test]
fn a_traced_class_shows_who_initialized_it() {
    let mut frames = usual_frames();
    frames[0] = frame("a.Early.<clinit>", 9, "/lib/a.jar");
    let scene = Scene::new([ClassTrace {
        class: "a.Early".into(),
        stack: Stack::new(frames),
        ..Default::default()
    }]);
    let shown = scene.stdout(&["why", "a.Early"]);
    assert!(
        shown.starts_with("a.Early\n  initialized\n    at a.Early.<clinit>(Early.java:9)"),
        "{shown}"
    );
}

#[test]
fn only_other_peoples_frames_are_folded() {
    let mut frames = usual_frames();
    frames.splice(
        2..2,
        (100..130).map(|line| frame("org.mapper.Deep.go", line, "/lib/mapper.jar")),
    );
    let scene = Scene::new([origin(Fact::of_type("a.A"), frames)]);
    let folded = scene.stdout(&["why", "a.A"]);
    let outer = "... 25 frames in mapper.jar
    at org.mapper.Deep.go(Deep.java:129) [mapper.jar]
  > at com.shop.Main.main";
    assert!(folded.contains(outer), "{folded}");
    assert_eq!(
        scene
            .stdout(&["why", "a.A", "--full"])
            .matches(" at ")
            .count(),
        33
    );
}

#[test]
fn the_users_frames_are_told_in_a_fat_jar_and_under_a_launcher() {
    let marked = |frames: &[(&str, &str)]| {
        let frames: Vec<Frame> = frames
            .iter()
            .map(|(method, place)| frame(method, 1, place))
            .collect();
        let shown = Scene::new([origin(Fact::of_type("a.A"), frames)]).stdout(&["why", "a.A"]);
        let lines = shown
            .lines()
            .filter_map(|line| line.strip_prefix("  > at ")?.split('(').next());
        Vec::from_iter(lines).join(" ")
    };
    let fat = [
        "org.mapper.M.read",
        "com.shop.db.Store.load",
        "com.shop.Main.main",
        "org.boot.Launcher.main",
    ];
    assert_eq!(
        marked(&fat.map(|method| (method, "/all.jar"))),
        "com.shop.db.Store.load com.shop.Main.main"
    );
    let sample = [
        ("org.frame.Beans.create", "/frame.jar"),
        ("org.frame.pets.Main.main", "/pets.jar"),
    ];
    assert_eq!(marked(&sample), "org.frame.pets.Main.main");
    let test = [
        ("com.shop.ShopTest.buys", "/test-classes"),
        ("org.runner.Fork.main", "/runner.jar"),
    ];
    assert_eq!(marked(&test), "com.shop.ShopTest.buys");
}

#[test]
fn names_cannot_drive_the_terminal() {
    let name = "a.\u{1b}]0;title\u{7}\n\u{202e}B";
    let frames = vec![frame(&format!("{name}.run"), 1, &format!("/{name}"))];
    let shown = Scene::new([origin(Fact::of_type(name), frames)]).stdout(&["why", "*"]);
    assert!(
        shown.starts_with(r"type a.\u{1b}]0;title\u{7}\n\u{202e}B"),
        "{shown}"
    );
    assert!(
        shown.contains(r"at a.\u{1b}]0;title\u{7}\n\u{202e}B.run"),
        "{shown}"
    );
}

#[test]
fn every_command_refuses_a_missing_damaged_or_foreign_recording() {
    let scene = scene_of([Fact::of_type("a.A")]);
    let file = |name| scene.directory.path().join(name);
    fs::write(
        file("cut.jfr"),
        &fs::read(file("reachtrace.jfr")).unwrap()[..900],
    )
    .unwrap();
    fs::write(file("text.jfr"), "hello").unwrap();
    let cases = [
        ("none.jfr", "does not exist"),
        ("cut.jfr", "is damaged"),
        ("text.jfr", "is not a reachtrace"),
    ];
    for (name, cause) in cases {
        for command in [&["why", "a.A"][..], &["natives"], &["report"]] {
            let finished = scene.run(&[command, &["--recording", name]].concat());
            assert_eq!(finished.code, Some(2));
            assert!(
                finished.stderr.contains(&format!("{name} {cause}")),
                "{finished:?}"
            );
        }
    }
    assert!(!file("reachtrace.html").exists());
}

#[test]
fn a_frame_from_within_a_jar_is_put_down_to_the_innermost_jar() {
    for (place, jar) in [
        ("/srv/app.jar/!BOOT-INF/classes/!/", "[app.jar]"),
        ("/srv/app.jar!/BOOT-INF/classes!/", "[app.jar]"),
        ("/srv/app.jar/!BOOT-INF/lib/db.jar!/", "[db.jar]"),
        ("/home/wow!/shop/target/classes", "[shop/target/classes]"),
    ] {
        let frames = vec![frame("com.shop.Main.main", 1, place)];
        let shown = Scene::new([origin(Fact::of_type("a.A"), frames)]).stdout(&["why", "a.A"]);
        assert!(shown.contains(jar), "{shown}");
    }
}
