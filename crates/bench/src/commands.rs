//! The commands, on what small and large runs have left.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::mode::Mode;
use crate::scale::{self, FEW_FACTS, MANY_FACTS};
use crate::usage::Usage;
use crate::{Bench, table};

/// A command line, and the mode of the run whose directory it works in. One that ends in `--` is
/// followed by the program.
const COMMANDS: [(&str, Mode); 8] = [
    ("why scale.Part00000", Mode::Run),
    ("report -o report.html", Mode::Run),
    ("diff out out", Mode::Run),
    ("check --against out --", Mode::Run),
    ("generate --input-dir=out --output-dir=new", Mode::Run),
    ("coverage", Mode::Coverage),
    (
        "process-trace --trace-input=trace.json --output-dir=new",
        Mode::Trace,
    ),
    (
        "generate-conditional --input-dir=out --output-dir=new --user-code-filter=user-code.json",
        Mode::Partial,
    ),
];

/// The commands that GraalVM's tool has too.
const SHARED: [&str; 3] = ["generate", "process-trace", "generate-conditional"];

pub fn print(bench: &Bench) -> Result<()> {
    let peer = bench.graalvm.as_ref();
    let peer = peer.map(|home| home.join("bin/native-image-configure"));
    let mut columns = vec!["reachtrace".to_owned()];
    columns.extend(peer.as_ref().map(|_| "GraalVM's tool".to_owned()));
    let caption = "Wall time (CPU time, peak memory), as medians. `check` includes the program.";
    table::start("Commands", caption, &columns);

    let classes = scale::compile(bench)?;
    for case in [FEW_FACTS, MANY_FACTS] {
        let program = case.program(&classes)?;
        let mut traced = None;
        for (line, mode) in COMMANDS {
            let words: Vec<&str> = line.split(' ').collect();
            let name = format!("`{}`, {}", words[0], case.name);
            if !bench.wants(&name) {
                continue;
            }
            let directory = match traced.take() {
                Some((earlier, directory)) if earlier == mode => directory,
                _ => {
                    let directory = bench.directory("run")?;
                    Usage::of(mode.command(bench, &program, &directory)?)?;
                    directory
                }
            };
            let measure = |tool: &Path| -> Result<Usage> {
                let runs = (0..bench.options.rounds).map(|_| {
                    let mut command = Command::new(tool);
                    command.current_dir(&directory).args(&words);
                    if line.ends_with("--") {
                        command.args(program.launch(bench, None)?);
                    }
                    Ok(Usage::of(command)?.0)
                });
                Ok(Usage::median(&runs.collect::<Result<Vec<_>>>()?))
            };
            let mut cells = vec![measure(&bench.reachtrace)?.amounts()];
            if let Some(peer) = peer.as_ref().filter(|_| SHARED.contains(&words[0])) {
                cells.push(measure(peer)?.amounts());
            }
            cells.resize(columns.len(), String::new());
            table::row(&name, &cells);
            traced = Some((mode, directory));
        }
    }
    Ok(())
}
