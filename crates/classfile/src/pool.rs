//! The constant pool (§4.4).

use crate::bytes::Reader;
use crate::{Error, Result, Text};

pub(crate) mod tag {
    pub const UTF8: u8 = 1;
    pub const INTEGER: u8 = 3;
    pub const FLOAT: u8 = 4;
    pub const LONG: u8 = 5;
    pub const DOUBLE: u8 = 6;
    pub const CLASS: u8 = 7;
    pub const STRING: u8 = 8;
    pub const FIELD: u8 = 9;
    pub const METHOD: u8 = 10;
    pub const INTERFACE_METHOD: u8 = 11;
    pub const NAME_AND_TYPE: u8 = 12;
    pub const METHOD_HANDLE: u8 = 15;
    pub const METHOD_TYPE: u8 = 16;
    pub const DYNAMIC: u8 = 17;
    pub const INVOKE_DYNAMIC: u8 = 18;
    pub const MODULE: u8 = 19;
    pub const PACKAGE: u8 = 20;
}

const WRONG_KIND: Error = Error::Malformed("a constant is missing or of the wrong kind");

/// A field or method as an instruction names it. The member may be inherited by `class`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemberRef<'a> {
    /// The class in which the search for the member starts.
    pub class: Text<'a>,
    /// The member's name.
    pub name: Text<'a>,
    /// Its field or method descriptor.
    pub descriptor: Text<'a>,
}

/// A call site or constant that a bootstrap method computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DynamicRef<'a> {
    /// An index into [`ClassFile::bootstrap_methods`](crate::ClassFile::bootstrap_methods).
    pub bootstrap: u16,
    /// The name passed to the bootstrap method.
    pub name: Text<'a>,
    /// The call site's method descriptor, or the constant's field descriptor.
    pub descriptor: Text<'a>,
}

/// A constant that `ldc` can load or a bootstrap method can be given.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Constant<'a> {
    Integer(i32),
    Float(f32),
    Long(i64),
    Double(f64),
    Class(Text<'a>),
    String(Text<'a>),
    MethodType(Text<'a>),
    /// A handle with its reference kind (§5.4.3.5).
    MethodHandle(u8, MemberRef<'a>),
    Dynamic(DynamicRef<'a>),
}

/// The constants of a class, each decoded when it is asked for.
#[derive(Clone, Debug)]
pub struct ConstantPool<'a> {
    pub(crate) bytes: &'a [u8],
    /// Where each entry starts; past the end for the indices that hold none.
    offsets: Vec<u32>,
}

impl<'a> ConstantPool<'a> {
    /// Reads the entries that `bytes` starts with. `count` is one more than the last index, as in
    /// a class file and as JVMTI's `GetConstantPool` gives it.
    pub fn parse(bytes: &'a [u8], count: u16) -> Result<Self> {
        let mut offsets = vec![u32::MAX; count.into()];
        let mut input = Reader(bytes);
        let mut index = 1;
        while let Some(offset) = offsets.get_mut(index) {
            // 65,534 entries of at most 65,538 bytes stay below `u32::MAX`.
            *offset = (bytes.len() - input.0.len()) as u32;
            let length = match input.u8()? {
                tag::UTF8 => input.u16()?.into(),
                tag::CLASS | tag::STRING | tag::METHOD_TYPE | tag::MODULE | tag::PACKAGE => 2,
                tag::METHOD_HANDLE => 3,
                tag::INTEGER | tag::FLOAT | tag::DYNAMIC | tag::INVOKE_DYNAMIC => 4,
                tag::FIELD | tag::METHOD | tag::INTERFACE_METHOD | tag::NAME_AND_TYPE => 4,
                tag::LONG | tag::DOUBLE => {
                    index += 1;
                    8
                }
                _ => return Err(Error::Malformed("a constant has an unknown tag")),
            };
            input.take(length)?;
            index += 1;
        }
        if index != offsets.len() {
            return Err(Error::Malformed("the constants do not match their count"));
        }
        let bytes = input.since(Reader(bytes));
        Ok(ConstantPool { bytes, offsets })
    }

    /// One more than the last index.
    pub fn count(&self) -> u16 {
        self.offsets.len() as u16
    }

    #[inline]
    fn entry(&self, index: u16) -> Result<(u8, Reader<'a>)> {
        let offset = *self.offsets.get(usize::from(index)).ok_or(WRONG_KIND)?;
        match self.bytes.get(offset as usize..) {
            Some([tag, body @ ..]) => Ok((*tag, Reader(body))),
            _ => Err(WRONG_KIND),
        }
    }

    #[inline]
    fn body(&self, index: u16, tags: &[u8]) -> Result<Reader<'a>> {
        let (tag, body) = self.entry(index)?;
        tags.iter().find(|&&it| it == tag).ok_or(WRONG_KIND)?;
        Ok(body)
    }

    /// The `Utf8` entry at `index`.
    #[inline]
    pub fn text(&self, index: u16) -> Result<Text<'a>> {
        self.body(index, &[tag::UTF8])?.table(1).map(Text)
    }

    /// The name in the `Class` entry at `index`.
    #[inline]
    pub fn class(&self, index: u16) -> Result<Text<'a>> {
        self.text(self.body(index, &[tag::CLASS])?.u16()?)
    }

    fn name_and_type(&self, index: u16) -> Result<(Text<'a>, Text<'a>)> {
        let mut body = self.body(index, &[tag::NAME_AND_TYPE])?;
        Ok((self.text(body.u16()?)?, self.text(body.u16()?)?))
    }

    /// The `Fieldref`, `Methodref` or `InterfaceMethodref` at `index`.
    pub fn member(&self, index: u16) -> Result<MemberRef<'a>> {
        let mut body = self.body(index, &[tag::FIELD, tag::METHOD, tag::INTERFACE_METHOD])?;
        let class = self.class(body.u16()?)?;
        let (name, descriptor) = self.name_and_type(body.u16()?)?;
        Ok(MemberRef {
            class,
            name,
            descriptor,
        })
    }

    /// The `InvokeDynamic` or `Dynamic` entry at `index`.
    pub fn dynamic(&self, index: u16) -> Result<DynamicRef<'a>> {
        let mut body = self.body(index, &[tag::INVOKE_DYNAMIC, tag::DYNAMIC])?;
        let bootstrap = body.u16()?;
        let (name, descriptor) = self.name_and_type(body.u16()?)?;
        Ok(DynamicRef {
            bootstrap,
            name,
            descriptor,
        })
    }

    /// The loadable constant at `index`.
    pub fn constant(&self, index: u16) -> Result<Constant<'a>> {
        let (tag, mut body) = self.entry(index)?;
        Ok(match tag {
            tag::INTEGER => Constant::Integer(body.i32()?),
            tag::FLOAT => Constant::Float(f32::from_be_bytes(body.array()?)),
            tag::LONG => Constant::Long(i64::from_be_bytes(body.array()?)),
            tag::DOUBLE => Constant::Double(f64::from_be_bytes(body.array()?)),
            tag::CLASS => Constant::Class(self.text(body.u16()?)?),
            tag::STRING => Constant::String(self.text(body.u16()?)?),
            tag::METHOD_TYPE => Constant::MethodType(self.text(body.u16()?)?),
            tag::METHOD_HANDLE => Constant::MethodHandle(body.u8()?, self.member(body.u16()?)?),
            tag::DYNAMIC => Constant::Dynamic(self.dynamic(index)?),
            _ => return Err(WRONG_KIND),
        })
    }

    /// The indices of the methods that the class refers to, for [`member`](Self::member).
    pub fn method_indices(&self) -> impl Iterator<Item = u16> {
        let is_method = |&index: &u16| {
            self.body(index, &[tag::METHOD, tag::INTERFACE_METHOD])
                .is_ok()
        };
        (1..self.count()).filter(is_method)
    }
}
