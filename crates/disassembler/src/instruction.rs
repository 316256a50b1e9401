use std::fmt::{self, Display, Write};

/// Where operands start, as in objdump.
pub(crate) const OPERAND_COLUMN: usize = 7;

/// One instruction, or some bytes that are none. [`Display`] shows all of it.
#[derive(Clone, Debug, Default)]
pub struct Instruction {
    /// Where it starts.
    pub address: u64,
    /// How many bytes it has; never 0.
    pub length: usize,
    /// Printable ASCII: all of the instruction, except for the `target` that follows.
    pub text: String,
    /// The absolute address that it branches to, or refers to relative to itself.
    pub target: Option<u64>,
    /// Whether the bytes could not be decoded.
    pub bad: bool,
}

impl Instruction {
    /// The address after its last byte.
    pub fn end(&self) -> u64 {
        self.address.wrapping_add(self.length as u64)
    }

    /// Becomes each instruction of `code` in turn. `decode` fills in the first of the bytes it gets.
    pub(crate) fn each(
        &mut self,
        mut code: &[u8],
        address: u64,
        mut decode: impl FnMut(&[u8], &mut Self),
        visit: &mut impl FnMut(&Self),
    ) {
        self.address = address;
        while !code.is_empty() {
            self.text.clear();
            self.target = None;
            self.bad = false;
            decode(code, self);
            visit(self);
            code = &code[self.length..];
            self.address = self.end();
        }
    }

    /// Ends the mnemonic.
    pub(crate) fn start_operands(&mut self) {
        self.text.push(' ');
        while self.text.len() < OPERAND_COLUMN {
            self.text.push(' ');
        }
    }

    /// Shows `bytes` as undecodable. Unlike `.byte`, the marker is a mnemonic to JITWatch.
    pub(crate) fn reject(&mut self, bytes: &[u8]) {
        self.length = bytes.len();
        self.bad = true;
        self.text.push_str("(bad)");
        self.start_operands();
        for byte in bytes {
            write!(self.text, "{byte:#04x},").expect("a string takes any text");
        }
        self.text.pop();
    }
}

impl Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)?;
        self.target
            .map_or(Ok(()), |target| write!(f, "{target:#018x}"))
    }
}
