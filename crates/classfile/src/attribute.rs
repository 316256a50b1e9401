//! Lists of attributes (§4.7).

use crate::bytes::{Put, Reader};
use crate::{ConstantPool, Result};

pub(crate) const CODE: &str = "Code";
pub(crate) const LINE_NUMBERS: &str = "LineNumberTable";
pub(crate) const STACK_MAP: &str = "StackMapTable";
pub(crate) const VISIBLE_ANNOTATIONS: &str = "RuntimeVisibleAnnotations";

/// A list whose lengths are known to add up. Yields each name's index and the contents.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Attributes<'a>(&'a [u8]);

impl<'a> Attributes<'a> {
    pub fn parse(input: &mut Reader<'a>) -> Result<Self> {
        let count = input.u16()?;
        let start = *input;
        for _ in 0..count {
            input.u16()?;
            input.block()?;
        }
        Ok(Attributes(input.since(start)))
    }

    /// The contents of the attributes called `name`.
    pub fn named(self, name: &str, pool: &ConstantPool) -> impl Iterator<Item = &'a [u8]> {
        self.filter(move |&(index, _)| pool.text(index).is_ok_and(|text| text == name))
            .map(|(_, contents)| contents)
    }
}

impl<'a> Iterator for Attributes<'a> {
    type Item = (u16, &'a [u8]);

    fn next(&mut self) -> Option<Self::Item> {
        let mut input = Reader(self.0);
        let attribute = (input.u16().ok()?, input.block().ok()?);
        self.0 = input.0;
        Some(attribute)
    }
}

/// Writes a counted list of attributes.
pub(crate) fn put_attributes(out: &mut Vec<u8>, list: &[(u16, impl AsRef<[u8]>)]) -> Result<()> {
    out.put_count(list.len(), "a list of attributes")?;
    list.iter().try_for_each(|(name, contents)| {
        out.put_u16(*name);
        out.put_block(contents.as_ref())
    })
}
