//! AArch64, by Capstone.

use capstone::arch::arm64::ArchMode;
use capstone::prelude::{BuildsCapstone, Capstone};

use crate::Instruction;

const REMEMBERED_BITS: u32 = 13;

pub struct Decoder {
    capstone: Capstone,
    /// The texts of recent words, by hash. Compiled code repeats itself, and Capstone is slow.
    remembered: Vec<Option<(u32, Box<str>)>>,
}

impl Decoder {
    pub fn new() -> Self {
        let capstone = Capstone::new().arm64().mode(ArchMode::Arm).build();
        Self {
            capstone: capstone.expect("Capstone is built with AArch64"),
            remembered: vec![None; 1 << REMEMBERED_BITS],
        }
    }

    pub fn decode(&mut self, rest: &[u8], out: &mut Instruction) {
        let Some(bytes) = rest.first_chunk::<4>() else {
            return out.reject(rest);
        };
        let word = u32::from_le_bytes(*bytes);
        let relative = Relative::find(word, out.address);
        // The text stops short of the target, so words that differ only in that share it.
        let word = word & !relative.as_ref().map_or(0, |relative| relative.bits);
        let slot = word.wrapping_mul(0x9e37_79b9) >> (32 - REMEMBERED_BITS);
        match &mut self.remembered[slot as usize] {
            Some((known, text)) if *known == word => out.text.push_str(text),
            slot => {
                if spell(&self.capstone, word, relative.is_some(), out).is_none() {
                    return out.reject(bytes);
                }
                *slot = Some((word, out.text.as_str().into()));
            }
        }
        out.length = bytes.len();
        out.target = relative.map(|relative| relative.target);
    }
}

fn spell(capstone: &Capstone, word: u32, has_target: bool, out: &mut Instruction) -> Option<()> {
    let bytes = word.to_le_bytes();
    let mut instructions = capstone.disasm_iter(&bytes, 0).ok()?;
    let decoded = instructions.next()?;
    let (mnemonic, operands) = (decoded.mnemonic()?, decoded.op_str()?.trim());
    let shown = if has_target {
        operands.rsplit_once('#')?.0
    } else {
        operands
    };
    out.text.push_str(mnemonic);
    if !operands.is_empty() {
        out.start_operands();
        out.text.push_str(shown);
    }
    Some(())
}

/// An operand that is relative to the program counter. It is always the last.
struct Relative {
    target: u64,
    /// The bits of the word that encode it.
    bits: u32,
}

impl Relative {
    fn find(word: u32, address: u64) -> Option<Self> {
        let is = |mask: u32, pattern: u32| word >> 24 & mask == pattern;
        let is_adr_or_adrp = is(0x1f, 0x10);
        let (lowest, width) = if is(0x7c, 0x14) {
            (0, 26) // b, bl
        } else if is(0x7e, 0x36) {
            (5, 14) // tbz, tbnz
        } else if is(0xff, 0x54) || is(0x7e, 0x34) || is(0x3b, 0x18) || is_adr_or_adrp {
            (5, 19) // b.cond; cbz, cbnz; loads of a literal
        } else {
            return None;
        };
        let words = (word << (32 - lowest - width)).cast_signed() >> (32 - width);
        let odd_bytes = if is_adr_or_adrp { word >> 29 & 3 } else { 0 };
        let offset = i64::from(words) << 2 | i64::from(odd_bytes);
        let target = if is(0x9f, 0x90) {
            (address & !0xfff).wrapping_add_signed(offset << 12) // adrp counts pages
        } else {
            address.wrapping_add_signed(offset)
        };
        let bits = ((1 << width) - 1) << lowest;
        Some(Self { target, bits })
    }
}
