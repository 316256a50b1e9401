//! `reachtrace disassemble`: crash logs and printouts with instructions in place of hex.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use disassembler::{Arch, Syntax, log};

use crate::terminal::{Plain, note, unless_closed};

const MAX_GIB: u64 = 2;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a crash log or PrintAssembly output with its machine code as instructions
    ///
    /// Exits with 1 if the file holds no machine code.
    Disassemble(Disassemble),
}

#[derive(clap::Args)]
pub struct Disassemble {
    /// An hs_err log, or what -XX:+PrintAssembly printed without a plugin; - reads standard input
    file: PathBuf,
    /// x86-64, aarch64 or riscv64 [default: the file's]
    #[arg(long)]
    arch: Option<Arch>,
    /// Use Intel syntax for x86-64, not AT&T's
    #[arg(long)]
    intel: bool,
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        let Self::Disassemble(Disassemble { file, arch, intel }) = self;
        let name = file.display();
        let bytes = read(&file).with_context(|| format!("cannot read {name}"))?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        if log::code(&text).next().is_none() {
            note(format_args!(
                "{name} holds no machine code: there is no [MachCode] block and no dump of instructions in it"
            ));
            return Ok(ExitCode::FAILURE);
        }
        let arch = arch.map_or_else(|| arch_of(&text).with_context(|| name.to_string()), Ok)?;
        let syntax = if intel { Syntax::Intel } else { Syntax::Att };

        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        let printed = log::annotate(&text, arch, syntax, |line| print(&mut out, line));
        unless_closed(printed.and_then(|()| out.flush())).context("cannot print")?;
        Ok(ExitCode::SUCCESS)
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let check = |size: u64| {
        ensure!(
            size <= MAX_GIB << 30,
            "it is larger than {MAX_GIB} GiB; split it, for example with `split -C 1G`"
        );
        Ok(())
    };
    let input: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        let file = File::open(path)?;
        check(file.metadata()?.len())?;
        Box::new(file)
    };
    let mut bytes = Vec::new();
    check(input.take((MAX_GIB << 30) + 1).read_to_end(&mut bytes)? as u64)?;
    Ok(bytes)
}

fn arch_of(text: &str) -> Result<Arch> {
    if let Some(named) = log::named_arch(text) {
        return Ok(named?);
    }
    let arch = log::probable_arch(text).context(
        "it names no architecture, and its code is not clearly of any; name one with --arch",
    )?;
    note(format_args!(
        "no architecture is named, but the code reads as {arch}; --arch sets another"
    ));
    Ok(arch)
}

/// A log quotes the program's strings, which must not drive the terminal. Tabs are its own.
fn print(out: &mut impl Write, line: &str) -> io::Result<()> {
    if line.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\t')) {
        out.write_all(line.as_bytes())?;
        return out.write_all(b"\n");
    }
    let cells: Vec<_> = line
        .split('\t')
        .map(|cell| Plain(cell).to_string())
        .collect();
    writeln!(out, "{}", cells.join("\t"))
}
