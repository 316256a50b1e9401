//! The words of `-XX:PrintAssemblyOptions` that are ours.

use disassembler::{Arch, Syntax, UnknownArch};

pub const HELP: &str = "\
hsdis options:
  intel       Intel syntax on x86-64
  att         AT&T syntax, the default
  mach=NAME   decode x86-64, aarch64 or riscv64 code
";

#[derive(Clone, Copy)]
pub struct Options {
    pub arch: Arch,
    pub syntax: Syntax,
    pub help: bool,
}

impl Options {
    /// Passes over words that it does not know, since HotSpot hands on its own as well.
    pub fn parse(text: &str) -> Result<Self, UnknownArch> {
        let (mut arch, mut syntax, mut help) = (std::env::consts::ARCH, Syntax::Att, false);
        for word in text.split([',', ' ']) {
            match word.split_once('=') {
                Some(("mach", name)) => arch = name,
                _ if word == "intel" => syntax = Syntax::Intel,
                _ if word == "att" => syntax = Syntax::Att,
                _ => help |= word == "help",
            }
        }
        Ok(Self {
            arch: arch.parse()?,
            syntax,
            help,
        })
    }
}
