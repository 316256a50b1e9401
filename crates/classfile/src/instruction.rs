//! Splitting bytecode into instructions (§6.5).

use crate::bytes::Reader;
use crate::opcode::*;
use crate::{ConstantPool, Error, Kind, MemberRef, Result};

const MALFORMED: Error = Error::Malformed("an instruction is invalid");

/// One instruction with its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction<'a> {
    /// Its bytecode index.
    pub offset: u16,
    /// Its first byte; see [`opcode`](crate::opcode).
    pub opcode: u8,
    operands: &'a [u8],
}

/// A local variable as an instruction names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Local {
    /// Its first slot.
    pub slot: u16,
    /// What it holds.
    pub kind: Kind,
}

/// The bytes between the opcode of a switch at `offset` and its aligned operands.
pub(crate) fn switch_padding(offset: usize) -> usize {
    3 - offset % 4
}

impl<'a> Instruction<'a> {
    /// The instruction that starts at `offset` of a method's bytecode.
    #[inline]
    pub fn at(bytecode: &'a [u8], offset: u16) -> Result<Self> {
        let Some(&[opcode, ref rest @ ..]) = bytecode.get(offset.into()..) else {
            return Err(MALFORMED);
        };
        let length = match opcode {
            BIPUSH | LDC | ILOAD..=ALOAD | ISTORE..=ASTORE | RET | NEWARRAY => 1,
            SIPUSH | LDC_W | LDC2_W | IINC | IFEQ..=JSR | GETSTATIC..=INVOKESTATIC => 2,
            NEW | ANEWARRAY | CHECKCAST | INSTANCEOF | IFNULL | IFNONNULL => 2,
            MULTIANEWARRAY => 3,
            INVOKEINTERFACE | INVOKEDYNAMIC | GOTO_W | JSR_W => 4,
            WIDE => match rest.first() {
                Some(&IINC) => 5,
                Some(ILOAD..=ALOAD | ISTORE..=ASTORE | &RET) => 3,
                _ => return Err(MALFORMED),
            },
            TABLESWITCH | LOOKUPSWITCH => switch_length(opcode, offset, rest)?,
            _ if opcode > JSR_W => return Err(MALFORMED),
            _ => 0,
        };
        Ok(Instruction {
            offset,
            opcode,
            operands: rest.get(..length).ok_or(MALFORMED)?,
        })
    }

    /// The bytes after the opcode.
    pub fn operands(&self) -> &'a [u8] {
        self.operands
    }

    /// Whether it is one of the six that return normally.
    pub fn is_return(&self) -> bool {
        matches!(self.opcode, IRETURN..=RETURN)
    }

    /// Whether it calls a named method, as all `invoke` instructions but `invokedynamic` do.
    pub fn is_invoke(&self) -> bool {
        matches!(self.opcode, INVOKEVIRTUAL..=INVOKEINTERFACE)
    }

    /// The constant that it refers to, if any.
    pub fn pool_index(&self) -> Option<u16> {
        match self.opcode {
            LDC => Reader(self.operands).u8().ok().map(u16::from),
            LDC_W
            | LDC2_W
            | GETSTATIC..=NEW
            | ANEWARRAY
            | CHECKCAST
            | INSTANCEOF
            | MULTIANEWARRAY => Reader(self.operands).u16().ok(),
            _ => None,
        }
    }

    /// The field that it accesses or the method that it calls, if any.
    pub fn member<'p>(&self, pool: &ConstantPool<'p>) -> Result<Option<MemberRef<'p>>> {
        let names_member = matches!(self.opcode, GETSTATIC..=INVOKEINTERFACE);
        let index = self.pool_index().filter(|_| names_member);
        index.map(|index| pool.member(index)).transpose()
    }

    /// The local variable that it pushes, if any.
    pub fn loads(&self) -> Option<Local> {
        self.local(ILOAD, ILOAD_0)
    }

    /// The local variable that it writes, if any; `iinc` counts.
    pub fn stores(&self) -> Option<Local> {
        match self.widened()? {
            (IINC, slot) => slot.map(|slot| Local {
                slot,
                kind: Kind::Int,
            }),
            _ => self.local(ISTORE, ISTORE_0),
        }
    }

    /// The opcode that counts and its first operand, looking through `wide`.
    fn widened(&self) -> Option<(u8, Option<u16>)> {
        let mut operands = Reader(self.operands);
        Some(match self.opcode {
            WIDE => (operands.u8().ok()?, operands.u16().ok()),
            opcode => (opcode, operands.u8().ok().map(u16::from)),
        })
    }

    /// Loads and stores each come as five with an operand, and as five times four without.
    fn local(&self, with_operand: u8, without_operand: u8) -> Option<Local> {
        let (opcode, operand) = self.widened()?;
        let kind = |place: u8| Kind::ALL.get(usize::from(place)).copied();
        let (kind, slot) = match opcode.checked_sub(without_operand) {
            Some(place) => (kind(place / 4)?, (place % 4).into()),
            None => (kind(opcode.checked_sub(with_operand)?)?, operand?),
        };
        Some(Local { slot, kind })
    }

    /// Where it may jump to. A switch gives its default first.
    pub fn targets(&self) -> impl Iterator<Item = Result<u16>> + use<'a> {
        let Instruction {
            offset, operands, ..
        } = *self;
        self.jumps().map(move |(at, width)| {
            let mut operand = Reader(&operands[at..]);
            let distance = match width {
                2 => i16::from_be_bytes(operand.array()?).into(),
                _ => i64::from(operand.i32()?),
            };
            u16::try_from(i64::from(offset) + distance).map_err(|_| MALFORMED)
        })
    }

    /// The place and width of each jump distance among the operands.
    pub(crate) fn jumps(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (padding, end) = (switch_padding(self.offset.into()), self.operands.len());
        let (first, width, cases, step) = match self.opcode {
            IFEQ..=JSR | IFNULL | IFNONNULL => (Some(0), 2, end, 1),
            GOTO_W | JSR_W => (Some(0), 4, end, 1),
            TABLESWITCH => (Some(padding), 4, padding + 12, 4),
            LOOKUPSWITCH => (Some(padding), 4, padding + 12, 8),
            _ => (None, 0, end, 1),
        };
        let places = first.into_iter().chain((cases..end).step_by(step));
        places.map(move |at| (at, width))
    }
}

fn switch_length(opcode: u8, offset: u16, rest: &[u8]) -> Result<usize> {
    let mut input = Reader(rest);
    input.take(switch_padding(offset.into()) + 4)?;
    let first = i64::from(input.i32()?);
    let table = match opcode {
        TABLESWITCH => (i64::from(input.i32()?) - first + 1) * 4,
        _ => first * 8,
    };
    input.take(table.try_into().map_err(|_| MALFORMED)?)?;
    Ok(rest.len() - input.0.len())
}

/// The instructions of a method. An error is the last item.
#[derive(Clone, Debug)]
pub struct Instructions<'a> {
    bytecode: &'a [u8],
    offset: usize,
}

impl<'a> Instructions<'a> {
    /// Starts at the first instruction of `bytecode`.
    pub fn new(bytecode: &'a [u8]) -> Self {
        Instructions {
            bytecode,
            offset: 0,
        }
    }
}

impl<'a> Iterator for Instructions<'a> {
    type Item = Result<Instruction<'a>>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.offset >= self.bytecode.len() {
            return None;
        }
        let offset = u16::try_from(self.offset).map_err(|_| MALFORMED);
        let next = offset.and_then(|offset| Instruction::at(self.bytecode, offset));
        self.offset = next.map_or(usize::MAX, |it| self.offset + 1 + it.operands.len());
        Some(next)
    }
}
