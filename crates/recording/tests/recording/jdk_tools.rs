//! The JDK's `jfr` tool as the oracle.

use recording::{Earlier, Outcome, Recording, Tail, Writer};
use testkit::{Run, jdks, newest_jdk, tempdir};

use crate::samples::{every_event, library, origin, run};

#[test]
fn every_jdk_prints_sums_up_and_views_a_live_and_a_saved_file() {
    let directory = tempdir().unwrap();
    let [live, saved] = ["live.jfr", "saved.jfr"].map(|name| directory.path().join(name));
    let mut writer = Writer::new(&live);
    every_event()
        .into_iter()
        .for_each(|event| writer.push(event));
    writer.flush().unwrap();
    writer.push(library("/app/liblate.so"));
    writer.push(origin("com.example.Late", 77, Outcome::Found));
    writer.finish().unwrap();
    Recording::open(&live)
        .unwrap()
        .save_run(&saved, Earlier::Keep)
        .unwrap();
    assert_eq!(
        Tail::new(&live).read().unwrap().len(),
        every_event().len() + 2
    );

    for (jdk, file) in jdks().iter().flat_map(|jdk| [(jdk, &live), (jdk, &saved)]) {
        let jfr = |arguments: &[&str]| {
            let mut jfr = jdk.tool("jfr");
            let printed = jfr
                .arg("-J-XX:TieredStopAtLevel=1")
                .args(arguments)
                .arg(file)
                .succeed();
            printed
                .stdout
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ")
        };
        let printed = jfr(&["print"]);
        for expected in [
            "com.example.Plugin",
            "baseAddress = 0x7F0000001000",
            r#"eventThread = "worker é" (javaThreadId = 7)"#,
            "stackTrace = [ com.example.Main.inner(int) com.example.Main.main(int) line: 12 ]",
            "stackTrace = [ com.example.Main.inner(int) com.example.Main.main(int) line: 77 ]",
            r#"rule = "accessed by JUnit""#,
        ] {
            assert!(
                printed.contains(expected),
                "JDK {}: {expected} in {printed}",
                jdk.feature
            );
        }
        assert!(jfr(&["summary"]).contains("reachtrace.Origin 2 "));
        if jdk.feature >= 21 {
            let libraries = jfr(&["view", "--width", "120", "native-libraries"]);
            assert!(
                libraries.contains("Name Base Address Top Address"),
                "{libraries}"
            );
            assert!(libraries.contains("/app/liblate.so 0x7F0000001000 0x7F0000009000"));
        }
    }
}

#[test]
fn a_scrubbed_recording_still_opens() {
    let directory = tempdir().unwrap();
    let [whole, scrubbed] = ["whole.jfr", "scrubbed.jfr"].map(|name| directory.path().join(name));
    run(1, every_event())
        .save_run(&whole, Earlier::Keep)
        .unwrap();
    let Some(jdk) = Some(newest_jdk()).filter(|jdk| jdk.feature >= 21) else {
        return;
    };
    let scrub = ["scrub", "--exclude-events", "reachtrace.Jvm"];
    jdk.tool("jfr")
        .args(scrub)
        .args([&whole, &scrubbed])
        .succeed();
    let left = Recording::open(&scrubbed).unwrap();
    assert_eq!(left.origins().len(), 1);
    assert!(left.jvms().all(|run| run.jvm.command.is_empty()));
}
