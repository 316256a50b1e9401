//! x86-64, by iced-x86, in the spelling of objdump.

use iced_x86::{
    DecoderError, DecoderOptions, Formatter, GasFormatter, IntelFormatter, MemorySizeOptions,
    OpKind,
};

use crate::instruction::OPERAND_COLUMN;
use crate::{Instruction, Syntax};

/// The reading position in one piece of code.
pub type Stream<'a> = iced_x86::Decoder<'a>;

pub fn stream(code: &[u8], address: u64) -> Stream<'_> {
    // Like objdump, take a misplaced `lock` or a reserved bit as part of its instruction.
    Stream::with_ip(64, code, address, DecoderOptions::NO_INVALID_CHECK)
}

pub struct Decoder {
    formatter: Box<dyn Formatter>,
    decoded: iced_x86::Instruction,
}

impl Decoder {
    pub fn new(syntax: Syntax) -> Self {
        let mut formatter: Box<dyn Formatter> = match syntax {
            Syntax::Att => Box::new(GasFormatter::new()),
            Syntax::Intel => Box::new(IntelFormatter::new()),
        };
        let options = formatter.options_mut();
        options.set_first_operand_char_index(OPERAND_COLUMN as u32);
        options.set_hex_prefix("0x");
        options.set_hex_suffix("");
        options.set_uppercase_hex(false);
        options.set_small_hex_numbers_in_decimal(false);
        options.set_rip_relative_addresses(true);
        options.set_show_branch_size(false);
        if syntax == Syntax::Intel {
            options.set_memory_size_options(MemorySizeOptions::Always);
        }
        let decoded = iced_x86::Instruction::default();
        Self { formatter, decoded }
    }

    /// Decodes the start of `rest`, which is what `stream` has left.
    pub fn decode(&mut self, stream: &mut Stream, rest: &[u8], out: &mut Instruction) {
        let decoded = &mut self.decoded;
        stream.decode_out(decoded);
        if decoded.is_invalid() {
            return skip(stream, rest, out);
        }
        out.length = decoded.len();
        if decoded.op0_kind() == OpKind::NearBranch64 {
            self.formatter.format_mnemonic(decoded, &mut out.text);
            out.start_operands();
            out.target = Some(decoded.near_branch64());
            return;
        }
        self.formatter.format(decoded, &mut out.text);
        if decoded.is_ip_rel_memory_operand() {
            out.text.push_str("  # ");
            out.target = Some(decoded.ip_rel_memory_address());
        }
    }
}

/// Steps over one byte, or over all of an instruction whose end is missing.
#[cold]
fn skip(stream: &mut Stream, rest: &[u8], out: &mut Instruction) {
    let cut_off = stream.last_error() == DecoderError::NoMoreBytes;
    out.reject(if cut_off { rest } else { &rest[..1] });
    let next = stream.max_position() - rest.len() + out.length;
    stream
        .set_position(next)
        .expect("the rejected bytes are part of the code");
    stream.set_ip(out.end());
}
