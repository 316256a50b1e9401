//! Finds out which architecture a text is from.

use super::code;
use crate::{Arch, Disassembler, Syntax, UnknownArch};

/// The architecture that the JVM names in a crash log, a compilation log or its version text.
pub fn named_arch(text: &str) -> Option<Result<Arch, UnknownArch>> {
    const SYSTEMS: [&str; 5] = ["linux-", "bsd-", "windows-", "aix-", "solaris-"];
    let names_the_vm = |line: &&str| {
        line.contains("# Java VM:") || line.contains(" VM (") && line.contains(" JRE (")
    };
    let words = text
        .lines()
        .filter(names_the_vm)
        .flat_map(|line| line.split([' ', ',', '(', ')']));
    let mut platforms =
        words.filter_map(|word| SYSTEMS.iter().find_map(|system| word.strip_prefix(system)));
    platforms.next().map(str::parse)
}

/// The architecture whose instructions the code in `text` consists of. `-XX:+PrintAssembly` names none.
pub fn probable_arch(text: &str) -> Option<Arch> {
    const SAMPLE_BYTES: usize = 64 << 10;
    // The share of undecodable bytes, in percent, that lies between an architecture's own code, with
    // its bits of data, and foreign code. The pickiest decoder is asked first.
    const TOLERANCES: [(Arch, usize); 3] =
        [(Arch::Aarch64, 12), (Arch::X86_64, 2), (Arch::Riscv64, 5)];

    let mut total = 0;
    let sample: Vec<_> = code(text)
        .take_while(|run| {
            let wanted = total < SAMPLE_BYTES;
            total += if wanted { run.bytes.len() } else { 0 };
            wanted
        })
        .collect();
    let fits = |&(arch, tolerance): &(Arch, usize)| {
        let mut disassembler = Disassembler::new(arch, Syntax::default());
        let mut bad = 0;
        for run in &sample {
            // HotSpot leaves out the last bytes of a stub, so its last instruction proves nothing.
            disassembler.walk(&run.bytes, run.address, |it| {
                bad += if it.bad && it.end() != run.end() {
                    it.length
                } else {
                    0
                };
            });
        }
        bad * 100 < total * tolerance
    };
    TOLERANCES.into_iter().find(fits).map(|(arch, _)| arch)
}
