//! RISC-V, by disc-v.

use std::fmt::Write;

use disc_v::Isa;

use crate::Instruction;

pub fn decode(rest: &[u8], out: &mut Instruction) {
    let Some(decoded) = disc_v::decode_bytes(Isa::Rv64, out.address, rest) else {
        return out.reject(&rest[..rest.len().min(2)]);
    };
    out.length = decoded.length();
    if decoded.is_illegal() {
        return out.reject(&rest[..decoded.length()]);
    }
    out.text.push_str(decoded.mnemonic());
    out.start_operands();
    write!(out.text, "{}", decoded.operands()).expect("a string takes any text");
    out.text.truncate(out.text.trim_end().len());
    if is_direct_branch(decoded.raw())
        && let Some((before, digits)) = out.text.rsplit_once("0x")
    {
        out.target = u64::from_str_radix(digits, 16).ok();
        out.text.truncate(before.len());
    }
}

fn is_direct_branch(bits: u64) -> bool {
    let branch_or_jal = matches!(bits & 0x7f, 0x63 | 0x6f);
    let compressed = matches!(bits & 0xe003, 0xa001 | 0xc001 | 0xe001); // c.j, c.beqz, c.bnez
    branch_or_jal || compressed
}
