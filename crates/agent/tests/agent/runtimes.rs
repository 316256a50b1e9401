//! The JVM may be set up in any way, and the program does not notice the agent.

use std::process::Command;

use testkit::Run;

use crate::support::{Jvm, OUTPUT, Scene, Start, agent, fixture, on_each_jdk, on_newest_jdk, used};

/// Takes the tour under each of `flags` that this JDK has. The agent must add nothing to stderr.
fn tour_with_each(flags: &[&str]) {
    on_each_jdk(|scene| {
        let mut tried = 0;
        for flag in flags {
            let bare = scene.java(&[flag, "faults.Tour"]).finish();
            if bare.code == Some(0) {
                assert_eq!(scene.tour(&[&agent(OUTPUT), flag]).stderr, bare.stderr);
                tried += 1;
            }
        }
        assert!(tried > flags.len() / 2, "the JDK refused most of {flags:?}");
    });
}

#[test]
fn the_jvms_own_checks_find_nothing() {
    tour_with_each(&["-Xcheck:jni", "-Xverify:all", "-esa"]);
}

#[test]
fn each_collector() {
    let collectors = ["Serial", "Parallel", "G1", "Z", "Shenandoah"];
    let flags = collectors.map(|name| format!("-XX:+Use{name}GC"));
    tour_with_each(&flags.each_ref().map(String::as_str));
}

#[test]
fn unusual_settings() {
    tour_with_each(&[
        "-Xint",
        "-Xshare:off",
        "-XX:-UseCompressedOops",
        "-XX:+UseCompactObjectHeaders",
        "--limit-modules=java.base",
    ]);
}

#[test]
fn a_failed_lookup_of_a_test_tool_stays_without_a_recording() {
    on_newest_jdk(|scene| {
        let options = format!("{OUTPUT},drop-test-facts");
        scene.write("Main.java", "class Main { public static void main(String[] none) throws Exception { Class.forName(\"org.junit.Test\"); } }");
        assert_eq!(
            scene.traced(&options, &["Main.java"]).finish().code,
            Some(1)
        );
        scene.expect_facts(["org.junit.Test".to_owned()]);
    });
}

#[test]
fn a_linked_runtime_of_one_module() {
    on_each_jdk(|scene| {
        let mut jlink = scene.jdk.tool("jlink");
        jlink.args([
            "-J-XX:TieredStopAtLevel=1",
            "--add-modules=java.base",
            "--output",
        ]);
        jlink.arg(scene.path("runtime")).succeed();
        let mut java = scene.prepare(Command::new(scene.path("runtime/bin/java")));
        java.args([&agent(OUTPUT), "faults.Tour"])
            .start()
            .expect("done\n");
        scene.expect_tour_in("out");
    });
}

/// Takes the tour with classes that really come from an archive.
fn tour_from_archive(scene: &Scene, flags: [&str; 2]) {
    scene.tour(&[
        &agent(OUTPUT),
        flags[0],
        flags[1],
        "-Xlog:class+load:file=loaded.log",
    ]);
    assert!(
        scene
            .read("loaded.log")
            .contains("faults.Tour source: shared objects file")
    );
}

#[test]
fn an_archive_of_application_classes() {
    on_each_jdk(|scene| {
        scene
            .java(&["-XX:DumpLoadedClassList=classes.txt", "faults.Tour"])
            .expect("done\n");
        let archive = "-XX:SharedArchiveFile=app.jsa";
        scene
            .java(&[
                "-Xshare:dump",
                "-XX:SharedClassListFile=classes.txt",
                archive,
            ])
            .finish();
        tour_from_archive(scene, ["-Xshare:on", archive]);
    });
}

/// Weaving would crash such a run or leave probes in the cache. For the older kinds of archive the
/// JVM itself refuses every native agent.
#[test]
fn a_training_run_is_left_alone_and_its_aot_cache_works_with_and_without_the_agent() {
    on_each_jdk(|scene| {
        if scene.jdk.feature >= 25 {
            let training = ["-XX:AOTCacheOutput=app.aot", "faults.Tour"];
            scene.tour(&[&agent(OUTPUT)]);
            let end = scene.traced(OUTPUT, &training).finish();
            scene.expect_tour_in("out");
            assert!(
                end.code == Some(0) && end.stdout.contains("done\n"),
                "{end:?}"
            );
            assert!(end.stderr.contains("not traced"), "{end:?}");
            let flags = ["-XX:AOTMode=on", "-XX:AOTCache=app.aot"];
            scene
                .java(&[&flags[..], &["faults.Tour"]].concat())
                .expect("done\n");
            tour_from_archive(scene, flags);
        }
    });
}

#[test]
fn a_loader_that_hides_the_agent_keeps_its_classes_as_they_are() {
    on_each_jdk(|scene| {
        let options = format!("{OUTPUT},recording=r.jfr,coverage,trace-new=faults.Sandbox$Plugin");
        let end = scene
            .traced(&options, &["faults.Sandbox"])
            .expect("plugged in\n");
        assert!(
            end.stderr.contains("faults.Sandbox hides the agent"),
            "{end:?}"
        );
        scene.expect_facts(["faults.Sandbox$Plugin#<init>()".to_owned()]);
    });
}

#[test]
fn a_bundle_of_a_known_name_counts_again_when_another_loader_finds_another() {
    on_each_jdk(|scene| {
        std::fs::create_dir_all(scene.path("other/faults")).unwrap();
        scene.write("other/faults/Texts.properties", "key=value");
        scene
            .traced(&format!("{OUTPUT},format=legacy"), &["faults.Texts"])
            .expect("done\n");
        let bundles = scene.read("out/resource-config.json");
        assert!(
            bundles.contains("locales") && bundles.contains("classNames"),
            "{bundles}"
        );
    });
}

#[test]
fn a_jvm_that_native_code_creates() {
    on_each_jdk(|scene| {
        let server = scene.jdk.home.join("lib/server");
        let embedder = scene.path("embedder");
        testkit::c_compiler(scene.jdk, &fixture("tools/embedder.c"), &embedder)
            .arg(server.join(platform::library_file_name("jvm")))
            .arg(format!("-Wl,-rpath,{}", server.display()))
            .succeed();
        let class_path = format!("-Djava.class.path={}", scene.jar().display());
        let mut program = Command::new(embedder);
        program
            .current_dir(scene.path(""))
            .args([agent(OUTPUT), class_path])
            // The agent must do with the few local references that are always granted.
            .arg("-XX:MaxJNILocalCapacity=64");
        program.start().expect("done\n");

        scene.expect_tour_in("out");
        // With no launcher, the very first lookups are the program's.
        let through_jni = [
            "faults.Subjects$Second jniAccessible",
            "faults.Subjects$Second#count",
            "faults.Tour jniAccessible",
            "faults.Tour#main(java.lang.String[])",
        ];
        scene.expect_facts(through_jni.map(String::from));
    });
}

#[test]
fn a_security_manager_decides_as_it_would_have() {
    on_each_jdk(|scene| {
        if scene.jdk.feature < 24 {
            let arguments = ["-Djava.security.manager", "faults.Secured"];
            let bare = scene.java(&arguments).finish().stdout;
            assert!(
                bare.contains("access denied") && bare.contains("allowed"),
                "{bare}"
            );
            scene.traced(OUTPUT, &arguments).expect(&bare);
            scene.expect_facts(used("First"));
            scene.tour(&[&agent(OUTPUT), "-Djava.security.manager"]);
        }
    });
}

/// HotSpot draws one hash for each class that it links, so defining and weaving classes moves the
/// sequence on by a few. Observing an access must not.
#[test]
fn new_facts_use_up_no_identity_hashes() {
    on_each_jdk(|scene| {
        // Each thread's sequence is seeded at its start, and without compilers those keep their order.
        let program = |task| ["-Xint", "faults.Identities", task];
        let sequence = scene.java(&program("sequence")).finish().stdout;
        let drawn = |jvm: Jvm| {
            let hashes = jvm.finish().stdout;
            let position = |hash| sequence.lines().position(|it| it == hash).unwrap();
            let positions: Vec<usize> = hashes.lines().map(position).collect();
            positions[1] - positions[0]
        };
        let bare = drawn(scene.java(&program("reflect")));
        assert_eq!(drawn(scene.traced(OUTPUT, &program("reflect"))), bare);
        scene.expect_facts(used("Second"));
    });
}
