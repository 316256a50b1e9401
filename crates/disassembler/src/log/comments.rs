//! Finds the instruction that a comment of a `[MachCode]` block is about.
//!
//! Without a plugin HotSpot cannot tell how long an x86 instruction is. It takes every four bytes
//! for one, and prints a comment before the four that hold its position. The kind of the comment
//! says whether that position starts or ends an instruction, which mostly leaves one candidate.

use crate::{Arch, Instruction};

const ASSUMED_LENGTH: u64 = 4;

/// Whether HotSpot prints this comment only at the very address that it is about.
pub fn is_exact(comment: &str) -> bool {
    comment.starts_with("; implicit exception")
}

/// The index of the subject of a comment printed at `address`, which lies in `instructions[0]`.
pub fn subject(comment: &str, address: u64, instructions: &[Instruction], arch: Arch) -> usize {
    if arch != Arch::X86_64 || is_exact(comment) {
        return 0;
    }
    let nearby = instructions
        .iter()
        .enumerate()
        .take(ASSUMED_LENGTH as usize + 1);
    let is_in_range = |position: u64| position.wrapping_sub(address) < ASSUMED_LENGTH;
    let subject = match comment[1..].trim_start().strip_prefix('{') {
        Some(relocation) => {
            let mut starting = nearby.filter(|(_, it)| is_in_range(it.address));
            match relocation {
                "poll}" => starting.find(|(_, it)| it.text.starts_with("test")),
                "no_reloc}" => starting.next(),
                // It has an operand of four bytes or more, so nothing after it starts in range.
                _ => starting.next_back(),
            }
        }
        // Scopes and oop maps are tied to the end of an instruction; a call always has them.
        None => nearby
            .filter(|(_, it)| is_in_range(it.end().wrapping_sub(1)))
            .min_by_key(|(_, it)| !it.text.starts_with("call")),
    };
    subject.map_or(0, |(index, _)| index)
}
