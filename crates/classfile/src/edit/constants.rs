use std::collections::HashMap;

use crate::bytes::Put;
use crate::pool::tag;
use crate::{ConstantPool, Error, Result, Text};

/// The entries appended to a constant pool, each once.
///
/// They may repeat entries of the pool itself. That is legal, and saves indexing it.
#[derive(Debug)]
pub(super) struct NewConstants {
    count: u16,
    bytes: Vec<u8>,
    indices: HashMap<Vec<u8>, u16>,
}

impl NewConstants {
    pub fn after(pool: &ConstantPool) -> Self {
        NewConstants {
            count: pool.count(),
            bytes: Vec::new(),
            indices: HashMap::new(),
        }
    }

    /// The count of the whole pool.
    pub fn count(&self) -> u16 {
        self.count
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn intern(&mut self, entry: &[u8]) -> Result<u16> {
        if let Some(&index) = self.indices.get(entry) {
            return Ok(index);
        }
        let index = self.count;
        self.count = (index.checked_add(1)).ok_or(Error::TooLarge("the constant pool"))?;
        self.bytes.extend(entry);
        self.indices.insert(entry.to_vec(), index);
        Ok(index)
    }

    fn referring(&mut self, tag: u8, indices: &[u16]) -> Result<u16> {
        let mut entry = vec![tag];
        indices.iter().for_each(|&index| entry.put_u16(index));
        self.intern(&entry)
    }

    pub fn text(&mut self, text: Text) -> Result<u16> {
        let mut entry = Vec::with_capacity(3 + text.0.len());
        entry.push(tag::UTF8);
        entry.put_count(text.0.len(), "a string constant")?;
        entry.extend(text.0);
        self.intern(&entry)
    }

    pub fn str(&mut self, text: &str) -> Result<u16> {
        self.text(Text(&simd_cesu8::mutf8::encode(text)))
    }

    pub fn integer(&mut self, value: i32) -> Result<u16> {
        self.referring(tag::INTEGER, &[(value >> 16) as u16, value as u16])
    }

    pub fn string(&mut self, text: &str) -> Result<u16> {
        let text = self.str(text)?;
        self.referring(tag::STRING, &[text])
    }

    pub fn class(&mut self, name: Text) -> Result<u16> {
        let name = self.text(name)?;
        self.referring(tag::CLASS, &[name])
    }

    pub fn class_named(&mut self, name: &str) -> Result<u16> {
        self.class(Text(&simd_cesu8::mutf8::encode(name)))
    }

    pub fn member(&mut self, tag: u8, class: &str, name: &str, descriptor: &str) -> Result<u16> {
        let name_and_type = [self.str(name)?, self.str(descriptor)?];
        let name_and_type = self.referring(tag::NAME_AND_TYPE, &name_and_type)?;
        let class = self.class_named(class)?;
        self.referring(tag, &[class, name_and_type])
    }
}
