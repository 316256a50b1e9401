//! The ways in which a program can be traced.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde_json::json;

use crate::Bench;

/// A Java program to be timed.
pub struct Program {
    pub name: String,
    /// The JVM's flags and class path.
    pub flags: Vec<OsString>,
    /// Its package counts as the user's code.
    pub main_class: String,
    pub arguments: Vec<String>,
    /// How many JVMs run it, one after another.
    pub jvms: u32,
}

impl Program {
    /// The command line, with `agent` as one more flag.
    pub fn launch(&self, bench: &Bench, agent: Option<String>) -> Result<Vec<OsString>> {
        let mut words: Vec<OsString> = Vec::new();
        if self.jvms > 1 {
            let repeat = format!("--repeat={}", self.jvms);
            words.extend([env::current_exe()?.into(), repeat.into(), "--".into()]);
        }
        words.push(bench.jdk.home.join("bin/java").into());
        words.extend(agent.map(OsString::from));
        words.extend(self.flags.iter().cloned());
        words.push((&self.main_class).into());
        words.extend(self.arguments.iter().map(OsString::from));
        Ok(words)
    }

    fn package(&self) -> &str {
        self.main_class.rsplit_once('.').unwrap_or_default().0
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Mode {
    #[value(skip)]
    Bare,
    /// The agent alone
    Agent,
    /// The agent with `trace-output`
    Trace,
    /// The agent with `experimental-conditional-config-part`
    Partial,
    /// `reachtrace run`
    Run,
    /// The agent with the program's package as user code
    Conditional,
    /// `reachtrace run --coverage`
    Coverage,
    /// `reachtrace run --trace-init` for the main class
    TraceInit,
    /// GraalVM's agent
    Graalvm,
}

impl Mode {
    pub fn label(self) -> &'static str {
        match self {
            Mode::Bare => "bare JVM",
            Mode::Agent => "agent",
            Mode::Trace => "trace",
            Mode::Partial => "partial",
            Mode::Run => "`run`",
            Mode::Conditional => "conditional",
            Mode::Coverage => "`--coverage`",
            Mode::TraceInit => "`--trace-init`",
            Mode::Graalvm => "GraalVM's agent",
        }
    }

    /// The flag that loads an agent, in the modes that do not go through `reachtrace run`.
    pub fn agent_flag(self, bench: &Bench) -> Option<String> {
        let options = match self {
            Mode::Bare | Mode::Run | Mode::Coverage | Mode::TraceInit => return None,
            Mode::Agent => "config-merge-dir=out",
            Mode::Graalvm => "config-merge-dir=graalvm",
            Mode::Trace => "trace-output=trace.json",
            Mode::Partial => "config-output-dir=out,experimental-conditional-config-part",
            Mode::Conditional => {
                "config-output-dir=out,experimental-conditional-config-filter-file=user-code.json"
            }
        };
        let library: PathBuf = match (self, &bench.graalvm) {
            (Mode::Graalvm, Some(home)) => home
                .join("lib")
                .join(platform::library_file_name("native-image-agent")),
            _ => bench.agent.clone(),
        };
        Some(format!("-agentpath:{}={options}", library.display()))
    }

    /// Runs `program` in `directory`, where its results stay.
    pub fn command(self, bench: &Bench, program: &Program, directory: &Path) -> Result<Command> {
        let user_code = json!({"rules": [{"includeClasses": format!("{}.**", program.package())}]});
        fs::write(directory.join("user-code.json"), user_code.to_string())?;

        let run = |flags: &[&str]| {
            let words = [&["run", "-o", "out"], flags, &["--"]].concat();
            let binary = [bench.reachtrace.clone().into()].into_iter();
            binary.chain(words.iter().map(OsString::from)).collect()
        };
        let mut words: Vec<OsString> = match self {
            Mode::Run => run(&[]),
            Mode::Coverage => run(&["--coverage"]),
            Mode::TraceInit => run(&["--trace-init", &program.main_class]),
            Mode::Graalvm => {
                let limit = bench.options.timeout.to_string();
                let words = ["timeout", "--foreground", "--signal=KILL", &limit];
                words.map(OsString::from).into()
            }
            _ => Vec::new(),
        };
        words.extend(program.launch(bench, self.agent_flag(bench))?);

        let (first, rest) = words.split_first().context("no command")?;
        let mut command = Command::new(first);
        command.args(rest).current_dir(directory);
        command.env_remove("JAVA_TOOL_OPTIONS");
        Ok(command)
    }
}
