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
    /// An array of structures.
    Rows(Rows<'a>),
    /// Any other array.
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

/// An array of structures, kept as one table because a file can hold millions of stack frames.
#[derive(Clone, Debug, PartialEq)]
pub struct Rows<'a> {
    layout: &'a Layout,
    values: Vec<Value<'a>>,
}

impl<'a> Rows<'a> {
    /// One field of each structure in turn, or nothing if their type has no such field.
    pub fn column(&self, name: &str) -> impl ExactSizeIterator<Item = &Value<'a>> {
        let fields = &self.layout.fields;
        let first = fields.iter().position(|field| &*field.name == name);
        self.values
            .iter()
            .skip(first.unwrap_or(usize::MAX))
            .step_by(fields.len())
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

    pub(crate) fn constant(&mut self, type_id: u64) -> Result<Value<'a>> {
        self.value(type_id, self.layout(type_id)?.shape, 0)
    }

    /// Passes over what [`Self::constant`] would read, without building structures.
    pub(crate) fn skip_constant(&mut self, type_id: u64) -> Result<()> {
        match self.layout(type_id)?.shape {
            Shape::Structure => self.skip_structures(type_id, 1, 0),
            shape => self.value(type_id, shape, 0).map(drop),
        }
    }

    pub(crate) fn object(&mut self, type_id: u64, depth: usize) -> Result<Object<'a>> {
        let Rows { layout, values } = self.rows(type_id, 1, depth)?;
        Ok(Object { layout, values })
    }

    fn layout(&self, type_id: u64) -> Result<&'a Layout> {
        self.layouts
            .get(&type_id)
            .ok_or(Error::Damaged("a value has a type that is not declared"))
    }

    /// With no empty structures every value takes a byte, so the input bounds the work.
    fn structure(&self, type_id: u64, depth: usize) -> Result<&'a Layout> {
        let layout = self.layout(type_id)?;
        if depth > MAX_DEPTH || layout.fields.is_empty() {
            return Err(Error::Damaged("a structure is empty or nested too deeply"));
        }
        Ok(layout)
    }

    fn value(&mut self, type_id: u64, shape: Shape, depth: usize) -> Result<Value<'a>> {
        let bytes = &mut self.bytes;
        Ok(match shape {
            Shape::Boolean => Value::Boolean(bytes.byte()? != 0),
            Shape::Byte => Value::Integer(bytes.byte()?.cast_signed().into()),
            Shape::Char => Value::Integer((bytes.integer()? as u16).into()),
            Shape::Short => Value::Integer((bytes.integer()? as i16).into()),
            Shape::Int => int(bytes.integer()?),
            Shape::Long => Value::Integer(bytes.integer()?.cast_signed()),
            Shape::Float => Value::Float(f32::from_be_bytes(bytes.array()?).into()),
            Shape::Double => Value::Float(f64::from_be_bytes(bytes.array()?)),
            Shape::Key => key(type_id, bytes.integer()?),
            Shape::Text => match bytes.byte()? {
                POOLED => key(type_id, bytes.integer()?),
                tag => bytes.text(tag)?.map_or(Value::Null, Value::Text),
            },
            Shape::Structure => Value::Object(self.object(type_id, depth)?),
        })
    }

    fn rows(&mut self, type_id: u64, count: usize, depth: usize) -> Result<Rows<'a>> {
        let layout = self.structure(type_id, depth)?;
        let mut values = self.reserve(count.saturating_mul(layout.fields.len()))?;
        for _ in 0..count {
            for field in &layout.fields {
                // Frames are keys and ints. Pushed from here, they are not copied out of a `Result`.
                match field.shape {
                    _ if field.array => values.push(self.array(field, depth + 1)?),
                    Shape::Key => values.push(key(field.type_id, self.bytes.integer()?)),
                    Shape::Int => values.push(int(self.bytes.integer()?)),
                    shape => values.push(self.value(field.type_id, shape, depth + 1)?),
                }
            }
        }
        Ok(Rows { layout, values })
    }

    fn array(&mut self, field: &FieldLayout, depth: usize) -> Result<Value<'a>> {
        let count = self.bytes.count()?;
        if field.shape == Shape::Structure {
            return self.rows(field.type_id, count, depth).map(Value::Rows);
        }
        let mut elements = self.reserve(count)?;
        for _ in 0..count {
            elements.push(self.value(field.type_id, field.shape, depth)?);
        }
        Ok(Value::Array(elements))
    }

    fn skip_structures(&mut self, type_id: u64, count: usize, depth: usize) -> Result<()> {
        let layout = self.structure(type_id, depth)?;
        for field in (0..count).flat_map(|_| &layout.fields) {
            let count = if field.array { self.bytes.count()? } else { 1 };
            match field.shape {
                Shape::Structure => self.skip_structures(field.type_id, count, depth + 1)?,
                Shape::Key | Shape::Int => {
                    (0..count).try_for_each(|_| self.bytes.integer().map(drop))?
                }
                shape => (0..count)
                    .try_for_each(|_| self.value(field.type_id, shape, depth).map(drop))?,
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

fn key(type_id: u64, key: u64) -> Value<'static> {
    Value::Constant(Key { type_id, key })
}

fn int(bits: u64) -> Value<'static> {
    Value::Integer((bits as i32).into())
}
