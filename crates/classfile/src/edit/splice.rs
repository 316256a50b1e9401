//! Laying out a method's code with its snippets.

use std::collections::BTreeMap;
use std::ops::Range;

use super::constants::NewConstants;
use super::frames::{self, Change, Frame, Type};
use super::locals::Locals;
use super::snippet::Fragment;
use super::tables;
use crate::attribute::{self, put_attributes};
use crate::bytes::Put;
use crate::instruction::switch_padding;
use crate::opcode::{ATHROW, LOOKUPSWITCH, TABLESWITCH};
use crate::{ClassFile, Code, Error, Instruction, Local, Member, Result, Text};

/// The first version whose verifier reads stack maps.
const JAVA_6: u16 = 50;
const CODE_TOO_LARGE: Error = Error::TooLarge("the method's code");

/// A method's code and the snippets that go into it.
#[derive(Debug)]
pub(super) struct Body<'a> {
    code: Code<'a>,
    frames: Vec<Frame<'a>>,
    pub locals: Locals<'a>,
    pub entry: Fragment,
    pub before: BTreeMap<u16, Fragment>,
    pub exit: Fragment,
    pub handler: Option<Fragment>,
}

/// Where an original instruction ends up.
#[derive(Clone, Copy, Debug)]
pub(super) struct Moved {
    /// The start of the snippets before it, which is where branches lead.
    pub label: u16,
    pub instruction: u16,
}

/// The new place of each original instruction, and of the original's end.
pub(super) struct Layout {
    moved: Vec<Option<Moved>>,
    /// The snippets before returns, in order.
    exits: Vec<Range<u16>>,
}

impl Layout {
    pub fn at(&self, offset: impl Into<usize>) -> Result<Moved> {
        let moved = self.moved.get(offset.into()).copied().flatten();
        moved.ok_or(Error::Malformed("an offset is not that of an instruction"))
    }

    /// For tables that the JVM takes unchecked: an offset within an instruction means the next.
    pub fn at_or_after(&self, offset: impl Into<usize>) -> Result<Moved> {
        let offset = offset.into().min(self.moved.len() - 1);
        let skipped = self.moved[offset..].iter().take_while(|it| it.is_none());
        self.at(offset + skipped.count())
    }

    /// Adds rows to an exception table that cover `range` but for the snippets before returns.
    fn cover(
        &self,
        range: Range<u16>,
        target: u16,
        class: u16,
        rows: &mut Vec<[u16; 4]>,
    ) -> Result<()> {
        let first = self.exits.partition_point(|exit| exit.start < range.start);
        let gaps = self.exits[first..]
            .iter()
            .take_while(|exit| exit.start < range.end);
        let mut start = range.start;
        for gap in gaps.chain([&(range.end..range.end)]) {
            if start < gap.start {
                rows.push([start, gap.start, target, class]);
            }
            start = gap.end;
        }
        if rows.len() > u16::MAX.into() {
            return Err(Error::TooLarge("the exception table"));
        }
        Ok(())
    }
}

fn end_of(bytecode: &[u8]) -> Result<u16> {
    bytecode.len().try_into().map_err(|_| CODE_TOO_LARGE)
}

impl<'a> Body<'a> {
    pub fn new(class: &ClassFile<'a>, method: &Member<'a>, code: Code<'a>) -> Result<Self> {
        let frames = match code
            .attributes
            .named(attribute::STACK_MAP, class.pool())
            .next()
        {
            Some(table) if class.version().major >= JAVA_6 => frames::read(table)?,
            _ => Vec::new(),
        };
        Ok(Body {
            locals: Locals::new(class, method, &code, &frames)?,
            code,
            frames,
            entry: Fragment::default(),
            before: BTreeMap::new(),
            exit: Fragment::default(),
            handler: None,
        })
    }

    fn fragments(&self) -> impl Iterator<Item = &Fragment> {
        let always = [&self.entry, &self.exit].into_iter();
        always.chain(self.before.values()).chain(&self.handler)
    }

    pub fn is_edited(&self) -> bool {
        self.fragments().any(|fragment| !fragment.bytes.is_empty())
    }

    /// The contents of the new `Code` attribute.
    pub fn write(mut self, class: &ClassFile, constants: &mut NewConstants) -> Result<Vec<u8>> {
        for (argument, slot) in self.locals.copies() {
            self.entry.load(argument);
            self.entry.store(Local { slot, ..argument });
        }
        let (mut bytecode, layout) = self.lay_out()?;
        self.relocate_frames(&layout)?;

        let mut handlers = Vec::new();
        let mut handler_rows = Vec::new();
        for old in self.code.handlers() {
            handler_rows.push(handlers.len() as u16);
            let range = layout.at(old.start)?.label..layout.at(old.end)?.label;
            layout.cover(
                range,
                layout.at(old.target)?.label,
                old.class,
                &mut handlers,
            )?;
        }
        if let Some(handler) = &self.handler {
            let start = end_of(&bytecode)?;
            self.cover_all(&layout, start, &mut handlers);
            bytecode.extend(&handler.bytes);
            bytecode.push(ATHROW);
            self.frames.push(Frame {
                offset: start,
                locals: Change::Full(self.locals.of_handler()),
                stack: vec![Type::Named(Text(b"java/lang/Throwable"))],
            });
        }
        end_of(&bytecode)?;

        let mut attributes = tables::relocate(&self.code, class.pool(), &layout, &handler_rows)?;
        if !self.frames.is_empty() && class.version().major >= JAVA_6 {
            let name = constants.str(attribute::STACK_MAP)?;
            attributes.push((name, frames::write(&self.frames, constants)?));
        }
        let mut out = Vec::new();
        out.put_count(self.max_stack(), "the operand stack")?;
        out.put_u16(self.locals.slots);
        out.put_block(&bytecode)?;
        out.put_rows(&handlers, "the exception table")?;
        put_attributes(&mut out, &attributes)?;
        Ok(out)
    }

    /// Adds the rows of the catch-all handler at `target`. They leave out the returns themselves
    /// too, so that only one of the exits' snippets can run.
    fn cover_all(&self, layout: &Layout, target: u16, rows: &mut Vec<[u16; 4]>) {
        let mut start = self.entry.bytes.len() as u16;
        for gap in layout.exits.iter().chain([&(target..target)]) {
            if start < gap.start {
                rows.push([start, gap.start, target, 0]);
            }
            start = gap.end.saturating_add(1);
        }
    }

    fn max_stack(&self) -> usize {
        let within = self
            .before
            .values()
            .map(|it| it.peak)
            .fold(self.exit.peak, i32::max);
        let handler = self.handler.as_ref().map_or(0, |it| 1 + it.peak);
        let own = i32::from(self.code.max_stack) + within;
        own.max(self.entry.peak).max(handler) as usize
    }

    /// The new code without the catch-all handler.
    fn lay_out(&self) -> Result<(Vec<u8>, Layout)> {
        let old_length = self.code.bytecode.len();
        let mut out = Vec::with_capacity(2 * old_length + self.entry.bytes.len());
        out.extend(&self.entry.bytes);
        let mut layout = Layout {
            moved: vec![None; old_length + 1],
            exits: Vec::new(),
        };
        let mut branches = Vec::new();
        let mut before = self.before.iter().peekable();
        for instruction in self.code.instructions() {
            let instruction = instruction?;
            let label = end_of(&out)?;
            if let Some((_, fragment)) = before.next_if(|it| *it.0 == instruction.offset) {
                out.extend(&fragment.bytes);
            }
            if instruction.is_return() && !self.exit.bytes.is_empty() {
                let start = end_of(&out)?;
                out.extend(&self.exit.bytes);
                layout.exits.push(start..end_of(&out)?);
            }
            layout.moved[usize::from(instruction.offset)] = Some(Moved {
                label,
                instruction: end_of(&out)?,
            });
            copy(&instruction, &mut out);
            if instruction.jumps().next().is_some() {
                branches.push((instruction, out.len()));
            }
        }
        if before.next().is_some() {
            return Err(Error::Refused("no instruction starts at the offset"));
        }
        let end = end_of(&out)?;
        layout.moved[old_length] = Some(Moved {
            label: end,
            instruction: end,
        });
        for (branch, end) in branches {
            retarget(&branch, &mut out[..end], &layout)?;
        }
        Ok((out, layout))
    }

    fn relocate_frames(&mut self, layout: &Layout) -> Result<()> {
        self.locals.extend_frames(&mut self.frames)?;
        for frame in &mut self.frames {
            frame.offset = layout.at(frame.offset)?.label;
            for item in frame.types_mut() {
                if let Type::Uninitialized(new) = item {
                    *new = layout.at(*new)?.instruction;
                }
            }
        }
        Ok(())
    }
}

/// Appends an instruction, aligning a switch anew.
fn copy(instruction: &Instruction, out: &mut Vec<u8>) {
    let mut operands = instruction.operands();
    let position = out.len();
    out.push(instruction.opcode);
    if matches!(instruction.opcode, TABLESWITCH | LOOKUPSWITCH) {
        operands = &operands[switch_padding(instruction.offset.into())..];
        out.resize(out.len() + switch_padding(position), 0);
    }
    out.extend(operands);
}

/// Corrects the distances in the copy of `branch` that `code` ends with.
fn retarget(branch: &Instruction, code: &mut [u8], layout: &Layout) -> Result<()> {
    let origin = i32::from(layout.at(branch.offset)?.instruction);
    for ((place, width), target) in branch.jumps().zip(branch.targets()) {
        let distance = i32::from(layout.at(target?)?.label) - origin;
        if width == 2 && i16::try_from(distance).is_err() {
            return Err(Error::JumpOverflow);
        }
        // Counted from the end, as a switch's padding may have changed.
        let place = code.len() - (branch.operands().len() - place);
        code[place..place + width].copy_from_slice(&distance.to_be_bytes()[4 - width..]);
    }
    Ok(())
}
