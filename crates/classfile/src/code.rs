//! The `Code` attribute (§4.7.3).

use crate::attribute::{self, Attributes};
use crate::bytes::{Reader, rows};
use crate::{ConstantPool, Error, Instructions, Result};

/// The body of a method.
#[derive(Clone, Copy, Debug)]
pub struct Code<'a> {
    /// The greatest depth of the operand stack, in slots.
    pub max_stack: u16,
    /// The number of slots for parameters and local variables.
    pub max_locals: u16,
    pub(crate) bytecode: &'a [u8],
    handlers: &'a [u8],
    pub(crate) attributes: Attributes<'a>,
}

/// A row of a method's exception table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handler {
    /// The first offset covered.
    pub start: u16,
    /// The first offset no longer covered.
    pub end: u16,
    /// Where the handler's code starts.
    pub target: u16,
    /// The pool index of the class caught, or 0 for all.
    pub class: u16,
}

/// The source lines of one method.
#[derive(Clone, Debug, Default)]
pub struct LineNumbers(Vec<[u16; 2]>);

impl<'a> Code<'a> {
    pub(crate) fn parse(contents: &'a [u8]) -> Result<Self> {
        let mut input = Reader(contents);
        let code = Code {
            max_stack: input.u16()?,
            max_locals: input.u16()?,
            bytecode: input.block()?,
            handlers: input.table(8)?,
            attributes: Attributes::parse(&mut input)?,
        };
        if !(1..=usize::from(u16::MAX)).contains(&code.bytecode.len()) {
            return Err(Error::Malformed("a method's code is empty or too long"));
        }
        Ok(code)
    }

    /// The instructions as bytes.
    pub fn bytecode(&self) -> &'a [u8] {
        self.bytecode
    }

    /// The instructions in order.
    pub fn instructions(&self) -> Instructions<'a> {
        Instructions::new(self.bytecode)
    }

    /// The exception table, in the order in which it is searched.
    pub fn handlers(&self) -> impl Iterator<Item = Handler> + use<'a> {
        rows(self.handlers).map(|[start, end, target, class]| Handler {
            start,
            end,
            target,
            class,
        })
    }

    /// The method's source lines, which are empty if the compiler left none.
    pub fn line_numbers(&self, pool: &ConstantPool) -> Result<LineNumbers> {
        let mut lines = Vec::new();
        for table in self.attributes.named(attribute::LINE_NUMBERS, pool) {
            lines.extend(rows::<2>(Reader(table).table(4)?));
        }
        lines.sort_by_key(|&[start, _]| start);
        Ok(LineNumbers(lines))
    }
}

impl LineNumbers {
    /// The line that a stack trace shows for the instruction at `offset`. Of several lines that
    /// start at one instruction, HotSpot gives it the first, and the instructions after it the last.
    pub fn line(&self, offset: u16) -> Option<u16> {
        let earlier = self.0.partition_point(|&[start, _]| start < offset);
        match self.0.get(earlier) {
            Some(&[start, line]) if start == offset => Some(line),
            _ => self.0[..earlier].last().map(|&[_, line]| line),
        }
    }

    /// Whether several lines start at `offset`.
    pub(crate) fn is_shared(&self, offset: u16) -> bool {
        let earlier = self.0.partition_point(|&[start, _]| start < offset);
        (self.0.get(earlier + 1)).is_some_and(|&[start, _]| start == offset)
    }
}
