//! Start-up, and programs that are large in one way each.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;

use crate::compare::Comparison;
use crate::mode::{Mode, Program};
use crate::{Bench, jar, source};

/// One row: its name, how many parts its jar holds, and the arguments of `scale.Main`.
pub struct Case {
    pub name: &'static str,
    parts: u32,
    arguments: [&'static str; 2],
    flags: &'static [&'static str],
    jvms: u32,
}

const fn case(name: &'static str, parts: u32, arguments: [&'static str; 2]) -> Case {
    Case {
        name,
        parts,
        arguments,
        flags: &[],
        jvms: 1,
    }
}

pub const FEW_FACTS: Case = case("10 facts", 1, ["facts", "10"]);
pub const MANY_FACTS: Case = case("100,000 facts", 10_000, ["facts", "100000"]);

const CASES: [Case; 7] = [
    FEW_FACTS,
    MANY_FACTS,
    Case {
        jvms: 200,
        ..case("200 short JVMs", 10, ["facts", "100"])
    },
    case("30,000 classes", 30_000, ["classes", "30000"]),
    case("64 threads", 100, ["threads", "64"]),
    case("stacks 1,000 deep", 100, ["depth", "1000"]),
    Case {
        flags: &["-Xint"],
        ..case("interpreted", 100, ["depth", "1"])
    },
];

/// Compiles the programs, and returns the directory of their classes.
pub fn compile(bench: &Bench) -> Result<PathBuf> {
    let classes = bench.directory("scale")?;
    bench.jdk.compile(&source("java/scale"), &classes, &[]);
    Ok(classes)
}

impl Case {
    pub fn program(&self, classes: &Path) -> Result<Program> {
        let jar = classes.join(format!("{}.jar", self.parts));
        jar::pack(classes, "scale", self.parts, &jar)?;
        let flags = self.flags.iter().map(Into::into);
        Ok(Program {
            name: self.name.into(),
            flags: flags.chain(["-cp".into(), jar.into()]).collect(),
            main_class: "scale.Main".into(),
            arguments: self.arguments.map(String::from).into(),
            jvms: self.jvms,
        })
    }
}

pub fn print(bench: &Bench) -> Result<()> {
    let classes = compile(bench)?;
    let mut table = Comparison::start(bench, "Scale", Mode::value_variants());
    let mut wanted = CASES.iter().filter(|case| bench.wants(case.name));
    wanted.try_for_each(|case| table.add(&case.program(&classes)?))
}

pub fn print_startup(bench: &Bench) -> Result<()> {
    let hello = Program {
        name: "hello world".into(),
        flags: vec!["-cp".into(), compile(bench)?.into()],
        main_class: "scale.Hello".into(),
        arguments: Vec::new(),
        jvms: 1,
    };
    Comparison::start(bench, "Start-up", &[Mode::Agent, Mode::Run, Mode::Graalvm]).add(&hello)
}
