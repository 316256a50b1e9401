//! An empty working directory, a JDK, and the programs of `tests/programs`.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use testkit::{Finished, Jdk, Run, TempDir};

use super::build::cached;
use super::{Facts, Jvm, Start, agent, assert_holds, await_that, facts_in, fixture, used};

/// The option that sends facts where [`Scene::facts`] looks for them.
pub const OUTPUT: &str = "config-output-dir=out";

/// What `faults.Tour` needs beyond its use of the first subject.
const TOUR: [&str; 7] = [
    "faults.Tour#handled()",
    "faults.Tour$Loaded",
    "faults.Tour$Loaded[]",
    "faults.Tour$Saved serializable",
    "proxy(faults.Tour$Proxied)",
    "glob faults/absent.txt",
    "bundle faults.Absent",
];

pub struct Scene {
    pub jdk: &'static Jdk,
    directory: TempDir,
}

/// Plays `test` in a new scene for each installed JDK.
pub fn on_each_jdk(test: impl Fn(&Scene)) {
    testkit::jdks().iter().for_each(|jdk| play(jdk, &test));
}

/// For a test that is slow and has nothing to do with the JDK's internals.
pub fn on_newest_jdk(test: impl Fn(&Scene)) {
    play(testkit::newest_jdk(), &test);
}

fn play(jdk: &'static Jdk, test: &dyn Fn(&Scene)) {
    println!("on JDK {}", jdk.feature);
    let directory = testkit::tempdir().unwrap();
    test(&Scene { jdk, directory });
}

impl Scene {
    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    pub fn write(&self, name: &str, content: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The programs, in a jar that is also a Java agent.
    pub fn jar(&self) -> PathBuf {
        let built = cached("programs", self.jdk, &["programs"], |directory| {
            let classes = directory.join("classes");
            // The hidden option silences the warnings about sun.misc, which no annotation can.
            let flags = ["-XDignore.symbol.file"];
            self.jdk.compile(&fixture("programs"), &classes, &flags);
            let mut jar = self.jdk.tool("jar");
            jar.current_dir(directory).args(["-cfm", "programs.jar"]);
            jar.arg(fixture("programs/MANIFEST.MF"));
            jar.args(["-C", "classes", "."]).succeed();
        });
        built.join("programs.jar")
    }

    /// Makes `launcher` run here, with the programs on its class path.
    pub fn prepare(&self, mut launcher: Command) -> Command {
        launcher.current_dir(self.path(""));
        launcher.args(["-XX:-UsePerfData", "-XX:-CreateCoredumpOnCrash", "-cp"]);
        launcher.arg(self.jar());
        launcher
    }

    pub fn java(&self, arguments: &[&str]) -> Jvm {
        self.prepare(self.jdk.java()).args(arguments).start()
    }

    /// As [`Scene::java`], with the agent.
    pub fn traced(&self, options: &str, arguments: &[&str]) -> Jvm {
        self.java(&[&[agent(options).as_str()], arguments].concat())
    }

    pub fn facts(&self) -> Facts {
        facts_in(&self.path("out"))
    }

    #[track_caller]
    pub fn expect_facts(&self, wanted: impl IntoIterator<Item = String>) {
        assert_holds(&self.facts(), wanted);
    }

    /// Waits until a JVM that still runs has written `wanted`.
    #[track_caller]
    pub fn await_facts(&self, wanted: impl IntoIterator<Item = String>) {
        let wanted = Facts::from_iter(wanted);
        await_that("the facts are written", || {
            self.facts().is_superset(&wanted)
        });
    }

    /// Requires all the facts of `faults.Tour` in a directory.
    #[track_caller]
    pub fn expect_tour_in(&self, directory: &str) {
        let wanted = TOUR.map(String::from).into_iter().chain(used("First"));
        assert_holds(&facts_in(&self.path(directory)), wanted);
    }

    /// Runs `faults.Tour` under flags that load the agent, and requires all its facts.
    #[track_caller]
    pub fn tour(&self, flags: &[&str]) -> Finished {
        let _ = fs::remove_dir_all(self.path("out"));
        println!("with {flags:?}");
        let end = self
            .java(&[flags, &["faults.Tour"]].concat())
            .expect("done\n");
        self.expect_tour_in("out");
        end
    }
}
