//! Other agents share the JVM, listed before ours or after it, and all do their work.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use testkit::Run;

use crate::support::{OUTPUT, Scene, agent, fixture, on_each_jdk, used};

/// Plays `test` with the flags of both agents in each order.
fn in_either_order(scene: &Scene, other: &str, test: impl Fn(&[&str])) {
    let ours = agent(OUTPUT);
    for flags in [[&*ours, other], [other, &ours]] {
        let _ = fs::remove_dir_all(scene.path("out"));
        test(&flags);
    }
}

/// A jar from Maven Central, by its coordinates.
fn artifact(coordinates: &str) -> PathBuf {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join(coordinates.replace(':', "-"));
    let jar = || Some(fs::read_dir(&directory).ok()?.next()?.ok()?.path());
    if jar().is_none() {
        Command::new("mvn")
            .args(["--batch-mode", "--quiet", "dependency:copy"])
            .arg(format!("-Dartifact={coordinates}"))
            .arg(format!("-DoutputDirectory={}", directory.display()))
            .succeed();
    }
    jar().unwrap()
}

#[test]
fn an_agent_that_retransforms_the_probed_classes() {
    on_each_jdk(|scene| {
        let other = format!("-javaagent:{}", scene.jar().display());
        in_either_order(scene, &other, |flags| {
            scene
                .java(&[flags, &["faults.Retransformer"]].concat())
                .expect("done\n");
            scene.expect_facts(used("First").into_iter().chain(used("Second")));
        });
    });
}

#[test]
fn a_debugger_sees_what_it_would_have() {
    on_each_jdk(|scene| {
        let jdwp = "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=127.0.0.1:0";
        let debug = |flags: &[&str]| {
            let jvm = scene.java(&[flags, &["faults.Tour"]].concat());
            let port = jvm.await_line("Listening for transport dt_socket at address: ");
            let seen = scene.java(&["faults.Debugger", &port]).finish();
            let end = jvm.finish();
            assert!(
                end.code == Some(0) && end.stdout.contains("done\n"),
                "{end:?}"
            );
            assert_eq!(seen.code, Some(0), "{seen:?}");
            seen.stdout
        };
        let bare = debug(&[jdwp]);
        assert!(bare.contains("java.lang.Class:"), "{bare}");
        in_either_order(scene, jdwp, |flags| {
            assert_eq!(debug(flags), bare);
            scene.expect_tour_in("out");
        });
    });
}

#[test]
fn the_flight_recorder() {
    on_each_jdk(|scene| {
        let recorder = "-XX:StartFlightRecording=filename=flight.jfr";
        in_either_order(scene, recorder, |flags| {
            scene.tour(&[flags, &["-Xlog:jfr+startup=off"]].concat());
            let mut jfr = scene.jdk.tool("jfr");
            let summary = jfr.arg("summary").arg(scene.path("flight.jfr")).succeed();
            assert!(summary.stdout.contains("jdk.JVMInformation"));
            fs::remove_file(scene.path("flight.jfr")).unwrap();
        });
    });
}

#[test]
#[ignore = "needs Maven and Maven Central"]
fn jacoco() {
    let jar = artifact("org.jacoco:org.jacoco.agent:0.8.14:jar:runtime");
    on_each_jdk(|scene| {
        let other = format!("-javaagent:{}=append=false", jar.display());
        in_either_order(scene, &other, |flags| {
            scene.tour(flags);
            let coverage = fs::read(scene.path("jacoco.exec")).unwrap();
            assert!(String::from_utf8_lossy(&coverage).contains("faults/Tour"));
        });
    });
}

#[test]
#[ignore = "needs Maven and Maven Central"]
fn mockito_inline() {
    let jars = [
        "org.mockito:mockito-core:5.20.0",
        "net.bytebuddy:byte-buddy:1.17.7",
        "net.bytebuddy:byte-buddy-agent:1.17.7",
        "org.objenesis:objenesis:3.3",
    ]
    .map(artifact);
    on_each_jdk(|scene| {
        let own = [scene.jar(), scene.path("classes")];
        let class_path = env::join_paths(own.iter().chain(&jars)).unwrap();
        let class_path = ["-cp", class_path.to_str().unwrap()];
        let flags = [&class_path[..], &["-Xlint:-path"]].concat();
        scene
            .jdk
            .compile(&fixture("tools/Mocking.java"), &own[1], &flags);

        let mock = |flags: &[&str]| {
            let program = ["-XX:TieredStopAtLevel=1", "faults.Mocking"];
            scene
                .java(&[flags, &class_path, &program].concat())
                .expect("mocked too\ndone\n");
            scene.expect_tour_in("out");
        };
        // First as Mockito attaches itself to the running JVM.
        mock(&[&agent(OUTPUT), "-Djdk.attach.allowAttachSelf"]);
        in_either_order(scene, &format!("-javaagent:{}", jars[0].display()), mock);
    });
}

#[test]
#[ignore = "needs Maven and Maven Central"]
fn open_telemetry() {
    let jar = artifact("io.opentelemetry.javaagent:opentelemetry-javaagent:2.20.1");
    on_each_jdk(|scene| {
        let settings = [
            "-XX:TieredStopAtLevel=1",
            "-Dotel.traces.exporter=console",
            "-Dotel.metrics.exporter=none",
            "-Dotel.logs.exporter=none",
            "-Dotel.instrumentation.methods.include=faults.Tour[handled]",
        ];
        in_either_order(scene, &format!("-javaagent:{}", jar.display()), |flags| {
            let end = scene.tour(&[flags, &settings].concat());
            assert!(end.stderr.contains("'Tour.handled'"), "{}", end.stderr);
        });
    });
}
