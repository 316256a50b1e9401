//! Turns machine code into text, with no knowledge of a running JVM.
//!
//! A [`Disassembler`] walks a byte slice from its first byte to its last and shows each
//! [`Instruction`] to a closure. An address that the instruction refers to always ends its text
//! and is handed over as a number, so that a host can print a name in its place. The [`log`] module
//! uses the same walk to rewrite the hexadecimal code in HotSpot's crash logs and printouts.
//!
//! ```
//! use disassembler::{Arch, Disassembler, Syntax};
//!
//! let mut lines = Vec::new();
//! let mut disassembler = Disassembler::new(Arch::X86_64, Syntax::Att);
//! disassembler.walk(&[0x55, 0xeb, 0xfd], 0x1000, |instruction| lines.push(instruction.to_string()));
//! assert_eq!(lines, ["push   %rbp", "jmp    0x0000000000001000"]);
//! ```

mod aarch64;
mod arch;
mod instruction;
pub mod log;
mod riscv;
mod x86;

pub use arch::{Arch, Syntax, UnknownArch};
pub use instruction::Instruction;

/// Decodes the code of one architecture. It is worth keeping between walks.
pub struct Disassembler {
    decoder: Decoder,
    /// Reused for every instruction.
    instruction: Instruction,
}

enum Decoder {
    X86(x86::Decoder),
    Aarch64(aarch64::Decoder),
    Riscv,
}

impl Disassembler {
    /// A disassembler for `arch`. Only x86-64 has more than one syntax.
    pub fn new(arch: Arch, syntax: Syntax) -> Self {
        let decoder = match arch {
            Arch::X86_64 => Decoder::X86(x86::Decoder::new(syntax)),
            Arch::Aarch64 => Decoder::Aarch64(aarch64::Decoder::new()),
            Arch::Riscv64 => Decoder::Riscv,
        };
        let instruction = Instruction::default();
        Self {
            decoder,
            instruction,
        }
    }

    /// Visits the instructions of `code`, whose first byte is at `address`.
    ///
    /// Every byte belongs to exactly one of them: bytes that mean nothing are shown as `(bad)`.
    pub fn walk(&mut self, code: &[u8], address: u64, mut visit: impl FnMut(&Instruction)) {
        let instruction = &mut self.instruction;
        match &mut self.decoder {
            Decoder::X86(decoder) => {
                let mut stream = x86::stream(code, address);
                let decode = |rest: &[u8], out: &mut _| decoder.decode(&mut stream, rest, out);
                instruction.each(code, address, decode, &mut visit);
            }
            Decoder::Aarch64(decoder) => {
                let decode = |rest: &[u8], out: &mut _| decoder.decode(rest, out);
                instruction.each(code, address, decode, &mut visit);
            }
            Decoder::Riscv => instruction.each(code, address, riscv::decode, &mut visit),
        }
    }
}
