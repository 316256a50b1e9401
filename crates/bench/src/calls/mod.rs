//! What one repeated call of each probed API costs.
//!
//! One JVM for each mode stays alive and times a round of a call when asked, so that the modes take
//! turns and a busy moment of the machine hits them alike. `java/calls` has the calls.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};

use anyhow::{Context, Result, ensure};
use testkit::Jdk;

use crate::mode::Mode;
use crate::table::{self, figure};
use crate::{Bench, jar, source};

const SUBJECTS: u32 = 1000;
const ROUNDS: u16 = 5;

/// The target: a call costs at most this much more, in nanoseconds or as a share.
const ALLOWED_NANOS: f64 = 5.0;
const ALLOWED_SHARE: f64 = 0.15;

const EXPORTS: [&str; 2] = [
    "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED",
    "--add-exports=java.base/jdk.internal.loader=ALL-UNNAMED",
];

const FLAGS: [&str; 9] = [
    "-Xbatch",
    "-Xms256m",
    "-Xmn64m",
    "-XX:+UseParallelGC",
    "-XX:+UnlockExperimentalVMOptions",
    "-XX:CompileCommand=quiet",
    "-XX:CompileCommand=blackhole,calls.Call::keep",
    "--enable-native-access=ALL-UNNAMED",
    "-Djava.library.path=.",
];

/// How the calls of one column are made.
#[derive(Clone, Copy)]
struct Shape {
    subjects: u32,
    threads: u32,
}

const fn shape(subjects: u32, threads: u32) -> Shape {
    Shape { subjects, threads }
}

const HOT: Shape = shape(1, 1);

/// The flags and arguments that set one JVM apart.
struct Setting {
    flags: &'static [&'static str],
    subjects: u32,
    warm_up_millis: u32,
}

const COMPILED: Setting = Setting {
    flags: &[],
    subjects: SUBJECTS,
    warm_up_millis: 500,
};
const INTERPRETED: Setting = Setting {
    flags: &["-Xint"],
    subjects: 1,
    warm_up_millis: 2,
};
/// No compiler helps with breakpoints, so a long warm-up would change nothing.
const BREAKPOINTS: Setting = Setting {
    flags: &[],
    subjects: 1,
    warm_up_millis: 50,
};

/// Builds `calls.jar` and its library in `directory`.
fn build(jdk: &Jdk, directory: &Path) -> Result<()> {
    let classes = directory.join("classes");
    // The hidden option silences the warnings about sun.misc, which no annotation can.
    let mut flags = [&EXPORTS[..], &["-XDignore.symbol.file"]].concat();
    if jdk.feature == 21 {
        flags.extend(["--enable-preview", "--source=21", "-Xlint:-preview"]);
    }
    let sources = if jdk.feature >= 21 {
        ["java/calls", "java/foreign"].as_slice()
    } else {
        &["java/calls"]
    };
    let class_path = format!("--class-path={}", classes.display());
    flags.push(&class_path);
    fs::create_dir(&classes)?;
    for sources in sources {
        jdk.compile(&source(sources), &classes, &flags);
    }
    fs::write(classes.join("calls/Bundle00000.properties"), "key=value\n")?;
    jar::pack(&classes, "calls", SUBJECTS, &directory.join("calls.jar"))?;

    let filter = r#"{"rules": [{"excludeClasses": "calls.Filtered"}]}"#;
    fs::write(directory.join("filter.json"), filter)?;
    let library = directory.join(platform::library_file_name("calls"));
    testkit::c_library(jdk, &source("java/calls/calls.c"), &library);
    Ok(())
}

/// A JVM that runs `calls.Main`.
struct Server {
    jvm: Child,
    answers: BufReader<ChildStdout>,
    calls: Vec<String>,
}

impl Server {
    fn start(
        jdk: &Jdk,
        directory: &Path,
        agent: Option<String>,
        setting: &Setting,
    ) -> Result<Server> {
        let mut jvm = jdk
            .java()
            .current_dir(directory)
            .args(agent.map(|flag| flag + ",caller-filter-file=filter.json"))
            .args([&FLAGS[..], &EXPORTS, setting.flags].concat())
            .args((jdk.feature == 21).then_some("--enable-preview"))
            .args((jdk.feature >= 23).then_some("--sun-misc-unsafe-memory-access=allow"))
            .arg("-cp")
            .arg(directory.join("calls.jar"))
            .arg("calls.Main")
            .args([setting.subjects, setting.warm_up_millis].map(|number| number.to_string()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let answers = BufReader::new(jvm.stdout.take().context("no pipe")?);
        let mut server = Server {
            jvm,
            answers,
            calls: Vec::new(),
        };
        server.calls = server.answer()?.split('\t').map(String::from).collect();
        Ok(server)
    }

    fn answer(&mut self) -> Result<String> {
        let mut line = String::new();
        ensure!(self.answers.read_line(&mut line)? > 0, "the JVM has ended");
        Ok(line.trim_end().to_owned())
    }

    fn nanos(&mut self, call: &str, Shape { subjects, threads }: Shape) -> Result<f64> {
        let requests = self.jvm.stdin.as_mut().context("no pipe")?;
        writeln!(requests, "{call}\t{subjects}\t{threads}")?;
        let answer = self.answer().with_context(|| format!("{call} failed"))?;
        answer.parse().context(answer)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Waiting closes the JVM's input, at which it ends.
        let _ = self.jvm.wait();
    }
}

/// The best round of each server.
fn best<const N: usize>(
    servers: &mut [Server; N],
    call: &str,
    shape: Shape,
    rounds: u16,
) -> Result<[f64; N]> {
    let mut best = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (server, best) in servers.iter_mut().zip(&mut best) {
            *best = best.min(server.nanos(call, shape)?);
        }
    }
    Ok(best)
}

fn meets_target([bare, traced]: [f64; 2]) -> bool {
    traced - bare <= ALLOWED_NANOS.max(bare * ALLOWED_SHARE)
}

pub fn print(bench: &Bench) -> Result<()> {
    let directory = bench.directory("calls")?;
    build(&bench.jdk, &directory)?;
    let start = |mode: Mode, setting| {
        // With a recording, the agent has all the probes that it has under `run`.
        let recording = if mode == Mode::Agent {
            ",recording=calls.jfr"
        } else {
            ""
        };
        let agent = mode.agent_flag(bench).map(|flag| flag + recording);
        Server::start(&bench.jdk, &directory, agent, setting)
    };
    let pair = |setting| anyhow::Ok([start(Mode::Bare, setting)?, start(Mode::Agent, setting)?]);
    let (mut compiled, mut interpreted) = (pair(&COMPILED)?, pair(&INTERPRETED)?);
    let peer = bench.modes(&[Mode::Graalvm]).pop();
    let peer = peer.map(|mode| start(mode, &BREAKPOINTS)).transpose()?;
    let mut peer = peer.map(|server| [server]);

    let mut columns = vec!["one member", "1,000 in turn", "8 threads", "interpreted"];
    columns.extend(peer.as_ref().map(|_| Mode::Graalvm.label()));
    let caption = format!(
        "Nanoseconds of CPU time for each call, without → with the agent. Bold marks compiled \
         code that got slower by more than {ALLOWED_NANOS} ns and {}%.",
        ALLOWED_SHARE * 100.0
    );
    let columns: Vec<String> = columns.into_iter().map(String::from).collect();
    table::start("Calls", &caption, &columns);

    let rounds = ROUNDS * bench.options.rounds;
    let change = |[bare, traced]: [f64; 2]| format!("{} → {}", figure(bare), figure(traced));
    let mut calls = compiled[0].calls.clone();
    calls.retain(|call| bench.wants(call));
    let mut within_target = 0;
    for call in &calls {
        let mut cells = Vec::new();
        let mut misses = 0;
        for shape in [HOT, shape(SUBJECTS, 1), shape(1, 8)] {
            let mut nanos = best(&mut compiled, call, shape, rounds)?;
            if !meets_target(nanos) {
                // A few rounds can all be disturbed, so a mark has to survive many.
                nanos = best(&mut compiled, call, shape, 5 * rounds)?;
            }
            let emphasis = if meets_target(nanos) { "" } else { "**" };
            misses += usize::from(!meets_target(nanos));
            cells.push(format!("{emphasis}{}{emphasis}", change(nanos)));
        }
        within_target += usize::from(misses == 0);
        cells.push(change(best(&mut interpreted, call, HOT, rounds)?));
        if let Some(peer) = &mut peer {
            cells.extend(best(peer, call, HOT, rounds)?.map(figure));
        }
        table::row(&format!("`{call}`"), &cells);
    }
    println!("\n{within_target} of {} rows have no mark.", calls.len());
    Ok(())
}

#[cfg(test)]
mod tests;
