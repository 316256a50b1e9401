//! AArch64, by Capstone.

use capstone::arch::arm64::ArchMode;
use capstone::prelude::{BuildsCapstone, Capstone};

use crate::Instruction;

pub struct Decoder(Capstone);

impl Decoder {
    pub fn new() -> Self {
        let capstone = Capstone::new().arm64().mode(ArchMode::Arm).build();
        Self(capstone.expect("Capstone is built with AArch64"))
    }

    pub fn decode(&mut self, rest: &[u8], out: &mut Instruction) {
        let Some(bytes) = rest.first_chunk::<4>() else {
            return out.reject(rest);
        };
        if self.spell(bytes, out).is_none() {
            return out.reject(bytes);
        }
        out.length = bytes.len();
        out.target = target(u32::from_le_bytes(*bytes), out.address);
        if out.target.is_some() {
            out.text
                .truncate(out.text.rfind('#').unwrap_or(out.text.len()));
        }
    }

    fn spell(&self, bytes: &[u8], out: &mut Instruction) -> Option<()> {
        let mut instructions = self.0.disasm_iter(bytes, out.address).ok()?;
        let decoded = instructions.next()?;
        let (mnemonic, operands) = (decoded.mnemonic()?, decoded.op_str()?.trim());
        out.text.push_str(mnemonic);
        if !operands.is_empty() {
            out.start_operands();
            out.text.push_str(operands);
        }
        Some(())
    }
}

/// The address in an instruction that is relative to the program counter. It is the last operand.
fn target(word: u32, address: u64) -> Option<u64> {
    let signed =
        |lowest: u32, bits: u32| i64::from((word << (32 - lowest - bits)) as i32 >> (32 - bits));
    let split = || signed(5, 19) << 2 | i64::from(word >> 29 & 3);
    let is = |mask: u32, pattern: u32| word >> 24 & mask == pattern;
    let offset = if is(0x7c, 0x14) {
        signed(0, 26) << 2 // b, bl
    } else if is(0xff, 0x54) || is(0x7e, 0x34) || is(0x3b, 0x18) {
        signed(5, 19) << 2 // b.cond; cbz, cbnz; loads of a literal
    } else if is(0x7e, 0x36) {
        signed(5, 14) << 2 // tbz, tbnz
    } else if is(0x9f, 0x10) {
        split() // adr
    } else if is(0x9f, 0x90) {
        (split() << 12) - (address & 0xfff) as i64 // adrp
    } else {
        return None;
    };
    Some(address.wrapping_add_signed(offset))
}
