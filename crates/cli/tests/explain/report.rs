use std::path::Path;
use std::process::Command;
use std::{env, fs};

use metadata::Fact;
use recording::{Dropped, Event, Origin, Outcome, Warning};
use serde_json::{Value, json};
use testkit::Run;

use crate::natives;
use crate::scene::{Scene, frame, origin, usual_frames};

const HOSTILE: &str = "</script><!--<img src=x onerror=alert(1)>/* script */\u{202e}";
const HOSTILE_SHOWN: &str = r"</script><!--<img src=x onerror=alert(1)>/* script */\u{202e}";

/// Opens the page with `drive.js` in headless Chromium, which `CHROMIUM` can name.
fn drive(page: &Path) -> Value {
    let driver = format!("<script type=module>{}</script>", include_str!("drive.js"));
    fs::write(page, fs::read_to_string(page).unwrap() + &driver).unwrap();
    let mut chromium = Command::new(env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
    ]);
    chromium.args([
        "--disable-background-networking",
        "--disable-component-update",
    ]);
    chromium.arg(format!(
        "--user-data-dir={}",
        page.with_file_name("profile").display()
    ));
    // Chromium refuses to start its sandbox as root.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&page.metadata().unwrap()) == 0 {
        chromium.arg("--no-sandbox");
    }
    let document = chromium
        .args(["--virtual-time-budget=10000", "--dump-dom"])
        .arg(page)
        .succeed()
        .stdout;
    let (_, seen) = document
        .split_once("<body>SEEN ")
        .expect("the driver did not finish");
    serde_json::from_str(&seen[..seen.find("</body>").unwrap()]).unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn a_reader_can_search_filter_and_unfold_50_000_facts() {
    let usual = origin(Fact::of_type("a.A"), usual_frames());
    let types = (0..50_000).map(|at| Origin {
        fact: Fact::of_type(&format!("a.Type{at}")),
        ..usual.clone()
    });
    let mut frames = usual_frames();
    frames[1] = frame(&format!("a.B.{HOSTILE}"), 2, "/lib/odd.jar");
    let resource = Fact::Resource {
        module: None,
        glob: metadata::Glob::new(HOSTILE),
    };
    let mut events: Vec<Event> = types.map(Event::from).collect();
    events.extend([
        Origin {
            outcome: Outcome::Failed,
            ..origin(resource, frames)
        }
        .into(),
        Dropped {
            subject: "a.Mocked".into(),
            rule: HOSTILE.into(),
            ..Default::default()
        }
        .into(),
        Warning {
            text: HOSTILE.into(),
            ..Default::default()
        }
        .into(),
    ]);
    events.extend(natives::events());
    let scene = Scene::new(events);
    scene.stdout(&["report", "-o", "out/report.html"]);
    let page = scene.directory.path().join("out/report.html");
    assert!(page.metadata().unwrap().len() < 3_000_000);

    let mut seen = drive(&page);
    assert!(seen["elements"].take().as_u64().unwrap() < 1000);
    let resource = format!("resource {HOSTILE_SHOWN}");
    let main = "com.shop.Main.main(Main.java:3)";
    let expected = json!({
        "elements": null,
        "tiles": ["50,001Facts", "1Failed lookups", "1Left out", "1Warnings"],
        "bars": ["types50,000", "resources1", "mapper.jar50,000", "odd.jar1"],
        "failed": [resource],
        "leftOut": [format!("a.Mocked{HOSTILE_SHOWN}")],
        "warnings": [HOSTILE_SHOWN],
        "natives": [
            "Ship with the native image: libdb.so, libdependency.so",
            "Run with: --enable-native-access=ALL-UNNAMED,org.zip",
        ],
        "afterMore": 215,
        "afterBar": [resource],
        "byName": ["type a.Type49999"],
        "byFrame": [resource],
        "stack": ["java.lang.Class.forName(Class.java:1)", format!("a.B.{HOSTILE_SHOWN}(B.java:2)"), main],
        "ownFrames": [main],
        "injected": 0,
    });
    assert_eq!(seen, expected);
}

#[test]
fn the_report_never_takes_the_recordings_place() {
    let scene = Scene::new([origin(Fact::of_type("a.A"), usual_frames())]);
    assert_eq!(
        scene.run(&["report", "-o", "./reachtrace.jfr"]).code,
        Some(2)
    );
    scene.stdout(&["why", "a.A"]);
}
