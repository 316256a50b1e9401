//! Field and method descriptors (§4.3).

use crate::bytes::Reader;
use crate::{Error, Result, Text};

const MALFORMED: Error = Error::Malformed("a descriptor is invalid");

/// How the JVM holds a value, in the order of its typed opcodes. `boolean`, `byte`, `char` and
/// `short` are held as `Int`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Kind {
    Int,
    Long,
    Float,
    Double,
    Reference,
}

impl Kind {
    pub(crate) const ALL: [Kind; 5] = [
        Kind::Int,
        Kind::Long,
        Kind::Float,
        Kind::Double,
        Kind::Reference,
    ];

    /// The slots that a value takes on the stack or among the locals.
    pub fn slots(self) -> u16 {
        match self {
            Kind::Long | Kind::Double => 2,
            _ => 1,
        }
    }
}

/// The type of a field, parameter or result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldType<'a>(&'a [u8]);

impl<'a> FieldType<'a> {
    /// Reads a descriptor such as `[I`.
    pub fn parse(descriptor: Text<'a>) -> Result<Self> {
        let mut input = Reader(descriptor.0);
        let parsed = Self::read(&mut input)?;
        input.0.is_empty().then_some(parsed).ok_or(MALFORMED)
    }

    fn read(input: &mut Reader<'a>) -> Result<Self> {
        let dimensions = input.0.iter().take_while(|&&byte| byte == b'[').count();
        let element = match &input.0[dimensions..] {
            [b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z', ..] => 1,
            [b'L', name @ ..] => 2 + name.iter().position(|&it| it == b';').ok_or(MALFORMED)?,
            _ => return Err(MALFORMED),
        };
        input.take(dimensions + element).map(FieldType)
    }

    /// The descriptor, such as `Ljava/lang/String;`.
    pub fn descriptor(self) -> Text<'a> {
        Text(self.0)
    }

    /// How values of the type are held.
    pub fn kind(self) -> Kind {
        match self.0 {
            b"J" => Kind::Long,
            b"F" => Kind::Float,
            b"D" => Kind::Double,
            [_] => Kind::Int,
            _ => Kind::Reference,
        }
    }

    /// A reference type as a `Class` constant names it: `java/lang/String` or `[I`.
    pub fn class_name(self) -> Option<Text<'a>> {
        match self.0 {
            [b'L', name @ .., b';'] => Some(Text(name)),
            [b'[', ..] => Some(Text(self.0)),
            _ => None,
        }
    }
}

/// The parameters and result of a method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MethodDescriptor<'a> {
    parameters: &'a [u8],
    parameter_slots: u16,
    result: Option<FieldType<'a>>,
}

impl<'a> MethodDescriptor<'a> {
    /// Reads a descriptor such as `(IJ)V`.
    pub fn parse(descriptor: Text<'a>) -> Result<Self> {
        const MAX_SLOTS: u16 = 255;
        let start = Reader(descriptor.0.strip_prefix(b"(").ok_or(MALFORMED)?);
        let mut input = start;
        let mut parameter_slots = 0;
        let result = loop {
            match input.0 {
                b")V" => break None,
                [b')', result @ ..] => break Some(FieldType::parse(Text(result))?),
                _ => parameter_slots += FieldType::read(&mut input)?.kind().slots(),
            }
            if parameter_slots > MAX_SLOTS {
                return Err(MALFORMED);
            }
        };
        Ok(MethodDescriptor {
            parameters: input.since(start),
            parameter_slots,
            result,
        })
    }

    /// The parameters' types, without `this`.
    pub fn parameters(self) -> impl Iterator<Item = FieldType<'a>> {
        let mut input = Reader(self.parameters);
        std::iter::from_fn(move || FieldType::read(&mut input).ok())
    }

    /// The slots that the parameters take, without `this`.
    pub fn parameter_slots(self) -> u16 {
        self.parameter_slots
    }

    /// The result's type, unless the method is `void`.
    pub fn result(self) -> Option<FieldType<'a>> {
        self.result
    }

    /// The slots that the result takes.
    pub fn result_slots(self) -> u16 {
        self.result.map_or(0, |result| result.kind().slots())
    }
}
