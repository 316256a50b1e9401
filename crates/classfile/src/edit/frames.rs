//! Stack map frames (§4.7.4).

use super::constants::NewConstants;
use crate::bytes::{Put, Reader};
use crate::{ConstantPool, Error, FieldType, Kind, Result, Text};

const MALFORMED: Error = Error::Malformed("a stack map frame is invalid");

const SAME_LIMIT: u8 = 64;
const ONE_ITEM_LIMIT: u8 = 128;
const ONE_ITEM_EXTENDED: u8 = 247;
const SAME_EXTENDED: u8 = 251;
const FULL: u8 = 255;

/// A verification type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type<'a> {
    Top,
    Int,
    Float,
    Double,
    Long,
    Null,
    UninitializedThis,
    /// A class by its index in the pool.
    Object(u16),
    /// A class that may not be in the pool yet.
    Named(Text<'a>),
    /// The result of the `new` at this offset.
    Uninitialized(u16),
}

impl<'a> Type<'a> {
    /// The types without an operand, by their tag.
    const SIMPLE: [Type<'static>; 7] = [
        Type::Top,
        Type::Int,
        Type::Float,
        Type::Double,
        Type::Long,
        Type::Null,
        Type::UninitializedThis,
    ];
    const OBJECT: u8 = 7;
    const UNINITIALIZED: u8 = 8;

    pub fn of(field_type: FieldType<'a>) -> Self {
        match field_type.kind() {
            Kind::Int => Type::Int,
            Kind::Long => Type::Long,
            Kind::Float => Type::Float,
            Kind::Double => Type::Double,
            Kind::Reference => field_type.class_name().map_or(Type::Top, Type::Named),
        }
    }

    pub fn slots(self) -> usize {
        match self {
            Type::Long | Type::Double => 2,
            _ => 1,
        }
    }

    /// The form in which equal types compare equal.
    pub fn resolved(self, pool: &ConstantPool<'a>) -> Result<Self> {
        match self {
            Type::Object(index) => pool.class(index).map(Type::Named),
            other => Ok(other),
        }
    }

    fn read_list(input: &mut Reader, count: u16) -> Result<Vec<Self>> {
        let types = (0..count).map(|_| match input.u8()? {
            Self::OBJECT => input.u16().map(Type::Object),
            Self::UNINITIALIZED => input.u16().map(Type::Uninitialized),
            tag => Self::SIMPLE.get(usize::from(tag)).copied().ok_or(MALFORMED),
        });
        types.collect()
    }

    fn read_counted(input: &mut Reader) -> Result<Vec<Self>> {
        let count = input.u16()?;
        Self::read_list(input, count)
    }

    fn write(self, out: &mut Vec<u8>, constants: &mut NewConstants) -> Result<()> {
        let (tag, operand) = match self {
            Type::Object(index) => (Self::OBJECT, index),
            Type::Named(name) => (Self::OBJECT, constants.class(name)?),
            Type::Uninitialized(offset) => (Self::UNINITIALIZED, offset),
            simple => {
                out.extend(
                    (0..)
                        .zip(Self::SIMPLE)
                        .find(|it| it.1 == simple)
                        .map(|it| it.0),
                );
                return Ok(());
            }
        };
        out.push(tag);
        out.put_u16(operand);
        Ok(())
    }
}

/// A frame's locals, as they differ from those of the frame before.
#[derive(Clone, Debug)]
pub(super) enum Change<'a> {
    Same,
    Chop(u8),
    Append(Vec<Type<'a>>),
    Full(Vec<Type<'a>>),
}

impl<'a> Change<'a> {
    /// Turns the locals of the frame before into this frame's.
    pub fn apply(&self, locals: &mut Vec<Type<'a>>) -> Result<()> {
        match self {
            Change::Same => {}
            Change::Chop(count) => {
                let kept = locals.len().checked_sub(usize::from(*count));
                locals.truncate(kept.ok_or(MALFORMED)?);
            }
            Change::Append(more) => locals.extend(more),
            Change::Full(all) => locals.clone_from(all),
        }
        Ok(())
    }
}

#[derive(Clone, Debug)]
pub(super) struct Frame<'a> {
    pub offset: u16,
    pub locals: Change<'a>,
    pub stack: Vec<Type<'a>>,
}

impl<'a> Frame<'a> {
    /// The types that the frame spells out.
    pub fn types_mut(&mut self) -> impl Iterator<Item = &mut Type<'a>> {
        let locals = match &mut self.locals {
            Change::Append(types) | Change::Full(types) => types.as_mut_slice(),
            Change::Same | Change::Chop(_) => &mut [],
        };
        locals.iter_mut().chain(&mut self.stack)
    }
}

/// Reads the contents of a `StackMapTable`.
pub(super) fn read<'a>(table: &[u8]) -> Result<Vec<Frame<'a>>> {
    let input = &mut Reader(table);
    let mut frames: Vec<Frame> = Vec::new();
    for _ in 0..input.u16()? {
        let tag = input.u8()?;
        let delta = match tag {
            ..ONE_ITEM_LIMIT => (tag % SAME_LIMIT).into(),
            ONE_ITEM_LIMIT..ONE_ITEM_EXTENDED => return Err(MALFORMED),
            ONE_ITEM_EXTENDED.. => input.u16()?,
        };
        let (locals, stack) = match tag {
            ..SAME_LIMIT | SAME_EXTENDED => (Change::Same, Vec::new()),
            SAME_LIMIT..=ONE_ITEM_EXTENDED => (Change::Same, Type::read_list(input, 1)?),
            FULL => (
                Change::Full(Type::read_counted(input)?),
                Type::read_counted(input)?,
            ),
            _ if tag < SAME_EXTENDED => (Change::Chop(SAME_EXTENDED - tag), Vec::new()),
            _ => {
                let more = Type::read_list(input, (tag - SAME_EXTENDED).into())?;
                (Change::Append(more), Vec::new())
            }
        };
        let earliest = (frames.last()).map_or(Some(0), |before| before.offset.checked_add(1));
        let offset = earliest.and_then(|earliest| earliest.checked_add(delta));
        frames.push(Frame {
            offset: offset.ok_or(MALFORMED)?,
            locals,
            stack,
        });
    }
    Ok(frames)
}

/// Writes the contents of a `StackMapTable`. The frames' offsets ascend.
pub(super) fn write(frames: &[Frame], constants: &mut NewConstants) -> Result<Vec<u8>> {
    const PART: &str = "the stack map";
    let mut out = Vec::new();
    out.put_count(frames.len(), PART)?;
    let mut earliest = 0;
    for frame in frames {
        let delta = frame.offset.checked_sub(earliest).ok_or(MALFORMED)?;
        earliest = frame.offset.saturating_add(1);
        let is_near = delta < SAME_LIMIT.into();
        let (tag, locals): (u8, &[Type]) = match (&frame.locals, frame.stack.is_empty()) {
            (Change::Same, true) if is_near => (delta as u8, &[]),
            (Change::Same, false) if is_near => (SAME_LIMIT + delta as u8, &[]),
            (Change::Same, true) => (SAME_EXTENDED, &[]),
            (Change::Same, false) => (ONE_ITEM_EXTENDED, &[]),
            (Change::Chop(count), _) => (SAME_EXTENDED - count, &[]),
            (Change::Append(more), _) => (SAME_EXTENDED + more.len() as u8, more),
            (Change::Full(all), _) => (FULL, all),
        };
        out.push(tag);
        if tag >= ONE_ITEM_EXTENDED {
            out.put_u16(delta);
        }
        for types in [locals, &frame.stack] {
            if tag == FULL {
                out.put_count(types.len(), PART)?;
            }
            for item in types {
                item.write(&mut out, constants)?;
            }
        }
    }
    Ok(out)
}
