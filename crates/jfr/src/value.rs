//! Values as read, and the walk over a layout that reads them.

use std::borrow::Cow;

use crate::codec::{Decoder, POOLED};
use crate::layout::{FieldLayout, Layout, Layouts, Shape};
use crate::{Error, Result};

/// The JDK's own values nest three deep; a type that holds itself would nest without end.
const MAX_DEPTH: usize = 16;
/// Bounds the memory that one event or constant can take.
const MAX_VALUES: usize = 1 << 21;

/// A field's value.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value<'a> {
    /// A null string, or a field that is not there.
    #[default]
    Null,
    /// A `boolean`.
    Boolean(bool),
    /// Any integer type, with its sign extended.
    Integer(i64),
    /// A `float` or `double`.
    Float(f64),
    /// A string.
    Text(Cow<'a, str>),
    /// A reference for [`Chunk::constant`](crate::Chunk::constant) to follow.
    Constant(Key),
    /// A structure.
    Object(Object<'a>),
    /// An array.
    Array(Vec<Value<'a>>),
}

/// Names a constant within its chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub(crate) type_id: u64,
    pub(crate) key: u64,
}

/// The fields of a structure or an event.
#[derive(Clone, Debug, PartialEq)]
pub struct Object<'a> {
    layout: &'a Layout,
    values: Vec<Value<'a>>,
}

impl<'a> Object<'a> {
    /// The name of its type.
    pub fn type_name(&self) -> &'a str {
        &self.layout.name
    }

    /// Moves a field's value out. It is null if the type has no such field.
    pub fn take(&mut self, name: &str) -> Value<'a> {
        let mut fields = self.layout.fields.iter().zip(&mut self.values);
        let found = fields.find(|(field, _)| &*field.name == name);
        found
            .map(|(_, value)| std::mem::take(value))
            .unwrap_or_default()
    }
}

/// Reads one event or constant.
pub(crate) struct ValueReader<'a> {
    layouts: &'a Layouts,
    pub(crate) bytes: Decoder<'a>,
    values_left: usize,
}

impl<'a> ValueReader<'a> {
    pub(crate) fn new(layouts: &'a Layouts, bytes: Decoder<'a>) -> Self {
        ValueReader {
            layouts,
            bytes,
            values_left: MAX_VALUES,
        }
    }

    pub(crate) fn value(&mut self, type_id: u64, depth: usize) -> Result<Value<'a>> {
        let Some(layout) = self.layouts.get(&type_id) else {
            return Err(Error::Damaged("a value has a type that is not declared"));
        };
        let bytes = &mut self.bytes;
        Ok(match layout.shape {
            Shape::Boolean => Value::Boolean(bytes.byte()? != 0),
            Shape::Byte => Value::Integer(bytes.byte()?.cast_signed().into()),
            Shape::Char => Value::Integer((bytes.integer()? as u16).into()),
            Shape::Short => Value::Integer((bytes.integer()? as i16).into()),
            Shape::Int => Value::Integer((bytes.integer()? as i32).into()),
            Shape::Long => Value::Integer(bytes.integer()?.cast_signed()),
            Shape::Float => Value::Float(f32::from_be_bytes(bytes.array()?).into()),
            Shape::Double => Value::Float(f64::from_be_bytes(bytes.array()?)),
            Shape::Text => match bytes.byte()? {
                POOLED => Value::Constant(Key {
                    type_id,
                    key: bytes.integer()?,
                }),
                tag => bytes.text(tag)?.map_or(Value::Null, Value::Text),
            },
            Shape::Structure => Value::Object(self.object(layout, depth)?),
        })
    }

    pub(crate) fn object(&mut self, layout: &'a Layout, depth: usize) -> Result<Object<'a>> {
        let fields = checked_fields(layout, depth)?;
        let mut values = self.reserve(fields.len())?;
        for field in fields {
            values.push(self.field(field, depth + 1)?);
        }
        Ok(Object { layout, values })
    }

    fn field(&mut self, field: &FieldLayout, depth: usize) -> Result<Value<'a>> {
        if !field.array {
            return self.element(field, depth);
        }
        let count = self.bytes.count()?;
        let mut elements = self.reserve(count)?;
        for _ in 0..count {
            elements.push(self.element(field, depth)?);
        }
        Ok(Value::Array(elements))
    }

    #[inline]
    fn element(&mut self, field: &FieldLayout, depth: usize) -> Result<Value<'a>> {
        if field.pooled {
            Ok(Value::Constant(Key {
                type_id: field.type_id,
                key: self.bytes.integer()?,
            }))
        } else {
            self.value(field.type_id, depth)
        }
    }

    /// Passes over a value as [`Self::value`] would read it, without building structures.
    pub(crate) fn skip(&mut self, type_id: u64, depth: usize) -> Result<()> {
        let fields = match self.layouts.get(&type_id) {
            Some(layout) if layout.shape == Shape::Structure => checked_fields(layout, depth)?,
            _ => return self.value(type_id, depth).map(drop),
        };
        for field in fields {
            for _ in 0..if field.array { self.bytes.count()? } else { 1 } {
                if field.pooled {
                    self.bytes.integer()?;
                } else {
                    self.skip(field.type_id, depth + 1)?;
                }
            }
        }
        Ok(())
    }

    fn reserve(&mut self, count: usize) -> Result<Vec<Value<'a>>> {
        if count > self.values_left.min(self.bytes.rest.len()) {
            return Err(Error::Damaged(
                "a record claims more values than it can hold",
            ));
        }
        self.values_left -= count;
        Ok(Vec::with_capacity(count))
    }
}

/// With no empty structures every value takes a byte, so the input bounds the work.
fn checked_fields(layout: &Layout, depth: usize) -> Result<&[FieldLayout]> {
    if depth > MAX_DEPTH || layout.fields.is_empty() {
        return Err(Error::Damaged("a structure is empty or nested too deeply"));
    }
    Ok(&layout.fields)
}
