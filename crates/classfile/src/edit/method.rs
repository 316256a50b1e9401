use std::borrow::Cow;

use super::Editor;
use super::snippet::{Fragment, Place, Snippet};
use super::splice::Body;
use crate::attribute::{self, put_attributes};
use crate::bytes::{Put, Reader};
use crate::{Code, Error, FieldType, Member, MethodDescriptor, Result};

/// A method before its edit.
#[derive(Debug)]
pub(super) struct Original<'a> {
    pub member: Member<'a>,
    /// Flags, name and descriptor, as written.
    pub header: [u8; 6],
    pub code: Option<Code<'a>>,
}

/// Collects the edits to one method, until [`apply`](Self::apply) makes them all.
///
/// Snippets for the same place run in the order in which they were given. Every original
/// instruction keeps its source line, and a snippet has the line of the instruction after it.
#[derive(Debug)]
#[must_use = "edits take effect only with `apply`"]
pub struct MethodEditor<'e, 'a> {
    editor: &'e mut Editor<'a>,
    original: Original<'a>,
    body: Option<Body<'a>>,
    /// The pool indices of the new annotations' types.
    annotations: Vec<u16>,
}

impl<'e, 'a> MethodEditor<'e, 'a> {
    pub(super) fn new(editor: &'e mut Editor<'a>, original: Original<'a>) -> Result<Self> {
        if editor.methods.contains_key(&original.member.index) {
            return Err(Error::Refused("the method has been edited already"));
        }
        let body = (original.code).map(|code| Body::new(editor.class, &original.member, code));
        Ok(MethodEditor {
            body: body.transpose()?,
            editor,
            original,
            annotations: Vec::new(),
        })
    }

    fn add(
        &mut self,
        place: Place,
        write: impl FnOnce(&mut Snippet),
        fragment: impl for<'b> FnOnce(&'b mut Body<'a>) -> &'b mut Fragment,
    ) -> Result<()> {
        let body = (self.body.as_mut()).ok_or(Error::Refused("the method has no code"))?;
        let Editor {
            class, constants, ..
        } = self.editor;
        let mut snippet = Snippet::new(constants, &mut body.locals, class.version(), place);
        write(&mut snippet);
        let assembled = snippet.finish()?;
        fragment(body).append(assembled);
        Ok(())
    }

    /// Adds code that runs once per call, before all else and outside the method's handlers.
    pub fn at_entry(&mut self, write: impl FnOnce(&mut Snippet)) -> Result<()> {
        self.add(Place::Entry, write, |body| &mut body.entry)
    }

    /// Adds code before each instruction that returns, outside the method's handlers. It finds any
    /// result on top of the stack.
    pub fn before_return(&mut self, write: impl FnOnce(&mut Snippet)) -> Result<()> {
        let result = MethodDescriptor::parse(self.original.member.descriptor)?.result();
        let place = Place::Return(result.map(FieldType::kind));
        self.add(place, write, |body| &mut body.exit)
    }

    /// Adds code that runs when an exception leaves the method, unless a snippet at the entry or
    /// before a return threw it. The code finds the exception on the stack, which is then rethrown.
    ///
    /// Constructors are refused: no handler may cover their call of another constructor.
    pub fn on_throw(&mut self, write: impl FnOnce(&mut Snippet)) -> Result<()> {
        if self.original.member.name == "<init>" {
            return Err(Error::Refused("no handler may cover a whole constructor"));
        }
        self.add(Place::Throw, write, |body| {
            body.handler.get_or_insert_default()
        })
    }

    /// Adds code before the instruction that the original has at `offset`. Branches to that
    /// instruction lead to the code, and the handlers that cover it cover the code.
    pub fn before(&mut self, offset: u16, write: impl FnOnce(&mut Snippet)) -> Result<()> {
        self.add(Place::Instruction, write, |body| {
            body.before.entry(offset).or_default()
        })
    }

    /// Adds a run-time annotation without elements, such as `Lmy/Marker;`, unless it is there.
    pub fn annotate(&mut self, descriptor: &str) -> Result<()> {
        if !(self.editor.class).is_annotated(&self.original.member, descriptor)? {
            let index = self.editor.constants.str(descriptor)?;
            if !self.annotations.contains(&index) {
                self.annotations.push(index);
            }
        }
        Ok(())
    }

    /// Rewrites the method. After an error it stays as it was.
    pub fn apply(mut self) -> Result<()> {
        let member = self.original.member;
        let mut attributes = member
            .attributes
            .map(|(name, it)| (name, it.into()))
            .collect();
        let is_new = member.bytes.is_empty();
        if let Some(body) = self.body.take().filter(|body| is_new || body.is_edited()) {
            let code = body.write(self.editor.class, &mut self.editor.constants)?;
            *self.attribute(&mut attributes, attribute::CODE, &[])? = code.into();
        }
        if !self.annotations.is_empty() {
            let old = self.attribute(&mut attributes, attribute::VISIBLE_ANNOTATIONS, &[0, 0])?;
            *old = with_markers(old, &self.annotations)?.into();
        }
        let mut out = self.original.header.to_vec();
        put_attributes(&mut out, &attributes)?;
        self.editor.methods.insert(member.index, out);
        Ok(())
    }

    /// The contents of the attribute called `name`, which is added as `empty` if it is missing.
    fn attribute<'l>(
        &mut self,
        list: &'l mut Vec<(u16, Cow<'a, [u8]>)>,
        name: &str,
        empty: &'static [u8],
    ) -> Result<&'l mut Cow<'a, [u8]>> {
        let pool = self.editor.class.pool();
        let is_wanted = |index| pool.text(index).is_ok_and(|text| text == name);
        let place = list.iter().position(|&(index, _)| is_wanted(index));
        let place = place.unwrap_or(list.len());
        if place == list.len() {
            list.push((self.editor.constants.str(name)?, empty.into()));
        }
        Ok(&mut list[place].1)
    }
}

fn with_markers(annotations: &[u8], markers: &[u16]) -> Result<Vec<u8>> {
    let mut input = Reader(annotations);
    let mut out = Vec::new();
    out.put_count(usize::from(input.u16()?) + markers.len(), "the annotations")?;
    out.extend(input.0);
    for &descriptor in markers {
        out.put_u16(descriptor);
        out.put_u16(0);
    }
    Ok(out)
}
