//! Writing a changed copy of a class.

mod constants;
mod frames;
mod locals;
mod method;
mod snippet;
mod splice;
mod tables;

use std::collections::BTreeMap;

pub use method::MethodEditor;
pub use snippet::Snippet;

use crate::attribute::Attributes;
use crate::bytes::{Put, Reader};
use crate::{ClassFile, Code, Error, Flags, Member, Result, Text, opcode};
use constants::NewConstants;
use method::Original;

/// Collects edits to the methods of one class.
///
/// An edit that fails leaves its method as it was, so the others can still be made.
#[derive(Debug)]
pub struct Editor<'a> {
    class: &'a ClassFile<'a>,
    constants: NewConstants,
    /// Each rewritten `method_info` by its place. A new static initialiser comes last.
    methods: BTreeMap<usize, Vec<u8>>,
}

impl<'a> Editor<'a> {
    /// Starts without edits.
    pub fn new(class: &'a ClassFile<'a>) -> Self {
        Editor {
            class,
            constants: NewConstants::after(class.pool()),
            methods: BTreeMap::new(),
        }
    }

    /// Starts on one of the class's methods. All edits to a method are made in one go.
    pub fn method(&mut self, method: &Member<'a>) -> Result<MethodEditor<'_, 'a>> {
        let own = self.class.methods().get(method.index);
        if !own.is_some_and(|own| std::ptr::eq(own.bytes, method.bytes)) {
            return Err(Error::Refused("the method belongs to another class"));
        }
        let original = Original {
            member: *method,
            header: Reader(method.bytes).array()?,
            code: self.class.code(method)?,
        };
        MethodEditor::new(self, original)
    }

    /// Starts on `<clinit>`, or on an empty one if the class has none.
    ///
    /// Retransformation cannot add a method, and this one changes the default `serialVersionUID`
    /// of a serializable class.
    pub fn static_initializer(&mut self) -> Result<MethodEditor<'_, 'a>> {
        const NAME: Text = Text(b"<clinit>");
        const DESCRIPTOR: Text = Text(b"()V");
        const ONLY_RETURN: &[u8] = &[0, 0, 0, 0, 0, 0, 0, 1, opcode::RETURN, 0, 0, 0, 0];
        let class = self.class;
        let mut methods = class.methods().iter();
        if let Some(method) = methods.find(|it| (it.name, it.descriptor) == (NAME, DESCRIPTOR)) {
            return self.method(method);
        }
        if class.methods().len() == usize::from(u16::MAX) {
            return Err(Error::TooLarge("the list of methods"));
        }
        let mut header = Vec::new();
        header.put_u16(Flags::STATIC.0);
        header.put_u16(self.constants.text(NAME)?);
        header.put_u16(self.constants.text(DESCRIPTOR)?);
        let original = Original {
            member: Member {
                flags: Flags::STATIC,
                name: NAME,
                descriptor: DESCRIPTOR,
                index: class.methods().len(),
                bytes: &[],
                attributes: Attributes::default(),
            },
            header: Reader(&header).array()?,
            code: Some(Code::parse(ONLY_RETURN)?),
        };
        MethodEditor::new(self, original)
    }

    /// Whether any edit has been applied.
    pub fn is_changed(&self) -> bool {
        !self.methods.is_empty()
    }

    /// The new class file.
    pub fn finish(self) -> Vec<u8> {
        let (class, sections) = (self.class, self.class.sections);
        let mut methods: Vec<&[u8]> = class.methods().iter().map(|it| it.bytes).collect();
        for (&index, edited) in &self.methods {
            match methods.get_mut(index) {
                Some(original) => *original = edited,
                None => methods.push(edited),
            }
        }
        let constant_count = self.constants.count().to_be_bytes();
        let method_count = (methods.len() as u16).to_be_bytes();
        let mut parts = vec![
            sections.before_pool,
            &constant_count,
            class.pool().bytes,
            self.constants.bytes(),
            sections.before_methods,
            &method_count,
        ];
        parts.extend(methods);
        parts.push(sections.after_methods);
        parts.concat()
    }
}
