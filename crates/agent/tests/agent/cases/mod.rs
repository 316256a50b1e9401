//! Small programs, each with the facts that it must give.
//!
//! A case is a row of [`table`] and a folder of `tests/cases`:
//!
//! ```text
//! *.java       sources, beside those of tests/helpers; or modules/, with a folder for each module
//! X.c          built as libX.so
//! resources/   packed with the classes
//! config/      filter files and the like, for options to name
//! merge/       seeds the output directory, and makes the agent merge
//! facts.txt    one fact a line, the same on every JDK
//! ```
//!
//! The program must behave as it does without the agent and give every fact that is listed. A fact
//! about its own classes and resources, or a foreign call, must be listed; what the JDK needs for
//! itself changes with each update, and may come and go.

mod build;
mod table;

use std::fs;
use std::path::{Path, PathBuf};

use testkit::{Finished, Jdk};

use crate::support::build::copy_tree;
use crate::support::{Facts, Start, agent, facts_in, fixture, replayed};

#[derive(Clone, Copy)]
pub struct Case {
    name: &'static str,
    since: u32,
    /// Where the classes go: a directory or a jar. Modules lie in `app`, one by one, in that form.
    packaging: &'static str,
    /// In place of `packaging` alone. A leading slash asks for an absolute path.
    class_path: &'static [&'static str],
    /// Further directories or jars, each with a prefix of the files that are moved there.
    detached: &'static [(&'static str, &'static str)],
    flags: &'static [&'static str],
    options: &'static [&'static str],
    exit_code: i32,
}

const PLAIN: Case = Case {
    name: "",
    since: 17,
    packaging: "app",
    class_path: &[],
    detached: &[],
    flags: &[],
    options: &[],
    exit_code: 0,
};

macro_rules! setters {
    ($($field:ident: $type:ty),*) => {$(
        const fn $field(self, $field: $type) -> Case {
            Case { $field, ..self }
        }
    )*};
}

impl Case {
    setters! {
        since: u32,
        packaging: &'static str,
        class_path: &'static [&'static str],
        detached: &'static [(&'static str, &'static str)],
        flags: &'static [&'static str],
        options: &'static [&'static str],
        exit_code: i32
    }

    fn source(&self, path: &str) -> PathBuf {
        fixture("cases").join(self.name).join(path)
    }

    fn is_modular(&self) -> bool {
        self.source("modules").exists()
    }

    /// Runs the program, with the agent if there is an option that names its output.
    fn run(&self, jdk: &Jdk, output: Option<(&str, &Path)>) -> Finished {
        let directory = build::all(jdk).join(self.name).canonicalize().unwrap();
        let mut java = jdk.java();
        java.current_dir(&directory).env("TZ", "UTC");
        if let Some((option, path)) = output {
            let output = format!("{option}={}", path.display());
            java.arg(agent(
                &[&[output.as_str()], self.options].concat().join(","),
            ));
        }
        java.args(["-XX:-UsePerfData", "-XX:-CreateCoredumpOnCrash"]);
        java.args([
            "--enable-native-access=ALL-UNNAMED",
            "-Djava.library.path=.",
        ]);
        java.args(self.flags);
        if self.is_modular() {
            java.args(["-p", "app", "-m", "cases.app/cases.Main"]);
        } else {
            let entries = match self.class_path {
                [] => &[self.packaging],
                entries => entries,
            };
            let entries = entries.iter().map(|entry| match entry.strip_prefix('/') {
                Some(entry) => directory.join(entry),
                None => entry.into(),
            });
            let class_path = std::env::join_paths(entries).unwrap();
            java.arg("-cp").arg(class_path).arg("cases.Main");
        }
        java.start().finish()
    }

    fn expected(&self) -> Facts {
        let text = fs::read_to_string(self.source("facts.txt")).unwrap();
        let lines = text.lines().filter(|line| !line.starts_with("//"));
        lines.map(String::from).collect()
    }

    /// What is wrong on one JDK.
    fn faults(&self, jdk: &Jdk) -> Vec<String> {
        let scratch = testkit::tempdir().unwrap();
        let (out, trace) = (
            scratch.path().join("out"),
            scratch.path().join("trace.json"),
        );
        copy_tree(&self.source("merge"), &out);
        let option = if out.exists() {
            "config-merge-dir"
        } else {
            "config-output-dir"
        };
        let mut runs = vec![self.run(jdk, Some((option, &out)))];
        let (expected, facts) = (self.expected(), facts_in(&out));

        let missing = expected
            .difference(&facts)
            .map(|it| format!("missing: {it}"));
        let extra = facts.difference(&expected).filter(|fact| is_own(fact));
        let mut faults: Vec<_> = missing
            .chain(extra.map(|it| format!("extra: {it}")))
            .collect();

        if self.options.is_empty() && !self.source("merge").exists() {
            runs.push(self.run(jdk, Some(("trace-output", &trace))));
            let replayed = replayed(&trace);
            let unlike = replayed.symmetric_difference(&facts);
            faults.extend(unlike.map(|it| format!("unlike in a replayed trace: {it}")));
        }

        let bare = self.run(jdk, None);
        assert_eq!(bare.code, Some(self.exit_code), "{bare:?}");
        runs.retain(|run| (run.code, &run.stdout) != (bare.code, &bare.stdout));
        faults.extend(runs.iter().map(|run| format!("{bare:#?} became {run:#?}")));
        faults
    }
}

fn is_own(fact: &str) -> bool {
    let subject = [" at ", " if "]
        .iter()
        .fold(fact, |fact, word| fact.split(word).next().unwrap());
    subject.contains("cases") || subject.starts_with("foreign ") || subject.contains("Reachtrace")
}

fn check(name: &str) {
    let case = table::CASES.iter().find(|it| it.name == name).unwrap();
    let mut report = String::new();
    for jdk in testkit::jdks().iter().filter(|it| it.feature >= case.since) {
        for fault in case.faults(jdk) {
            report += &format!("\nJDK {}: {fault}", jdk.feature);
        }
    }
    assert!(report.is_empty(), "{report}");
}

#[test]
fn every_folder_is_in_the_table() {
    for folder in fs::read_dir(fixture("cases")).unwrap() {
        let name = folder.unwrap().file_name();
        assert!(table::CASES.iter().any(|it| name == it.name), "{name:?}");
    }
}
