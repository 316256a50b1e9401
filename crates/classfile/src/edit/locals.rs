//! Keeping a method's arguments within reach of the snippets at its exits.

use super::frames::{Change, Frame, Type};
use crate::{ClassFile, Code, Error, Flags, Kind, Local, Member, MethodDescriptor, Result};

/// Frames times locals. Real methods stay a hundred times below it.
const MAX_FRAME_SLOTS: usize = 1 << 24;

/// `this` or a parameter.
#[derive(Debug)]
struct Argument<'a> {
    local: Local,
    /// Its type, once any constructor has run.
    declared: Type<'a>,
    /// Whether its slot holds it, with that type, throughout the method.
    is_stable: bool,
    /// The slot that it is copied to on entry, if a snippet needs that.
    copy: Option<u16>,
    is_read_by_handler: bool,
}

/// The slots of a method's arguments, and those that snippets add after the method's own.
#[derive(Debug)]
pub(super) struct Locals<'a> {
    arguments: Vec<Argument<'a>>,
    pub has_this: bool,
    pub is_constructor: bool,
    /// The method's own `max_locals`.
    own_slots: u16,
    /// `max_locals` with what was added.
    pub slots: u16,
}

impl<'a> Locals<'a> {
    pub fn new(
        class: &ClassFile<'a>,
        method: &Member<'a>,
        code: &Code,
        frames: &[Frame<'a>],
    ) -> Result<Self> {
        // Before Java 7, a static initialiser did not have to be flagged as static (§2.9.2).
        let has_this = !method.flags.has(Flags::STATIC) && method.name != "<clinit>";
        let this = has_this.then_some((Kind::Reference, Type::Named(class.name())));
        let parameters = MethodDescriptor::parse(method.descriptor)?.parameters();
        let parameters = parameters.map(|it| (it.kind(), Type::of(it)));
        let mut arguments = Vec::new();
        let mut slot = 0;
        for (kind, declared) in this.into_iter().chain(parameters) {
            arguments.push(Argument {
                local: Local { slot, kind },
                declared,
                is_stable: true,
                copy: None,
                is_read_by_handler: false,
            });
            slot += kind.slots();
        }
        if slot > code.max_locals {
            return Err(Error::Malformed("a method has no room for its arguments"));
        }
        if frames.len() * usize::from(code.max_locals) > MAX_FRAME_SLOTS {
            return Err(Error::TooLarge("the stack map"));
        }
        let mut locals = Locals {
            arguments,
            has_this,
            is_constructor: has_this && method.name == "<init>",
            own_slots: code.max_locals,
            slots: code.max_locals,
        };
        locals.note_stores(code, slot)?;
        locals.note_frames(class, frames)?;
        Ok(locals)
    }

    fn note_stores(&mut self, code: &Code, argument_slots: u16) -> Result<()> {
        for instruction in code.instructions() {
            let Some(stored) = instruction?.stores().filter(|it| it.slot < argument_slots) else {
                continue;
            };
            for argument in &mut self.arguments {
                let Local { slot, kind } = argument.local;
                argument.is_stable &=
                    slot + kind.slots() <= stored.slot || stored.slot + stored.kind.slots() <= slot;
            }
        }
        Ok(())
    }

    /// Optimisers drop dead arguments from frames; the verifier then refuses to load them.
    fn note_frames(&mut self, class: &ClassFile<'a>, frames: &[Frame<'a>]) -> Result<()> {
        let mut locals = self.on_entry();
        for frame in frames
            .iter()
            .filter(|it| !matches!(it.locals, Change::Same))
        {
            self.advance(&mut locals, frame)?;
            let mut types = locals.iter();
            let mut slot = 0;
            for argument in &mut self.arguments {
                while slot < argument.local.slot.into() {
                    slot += types.next().map_or(1, |it| it.slots());
                }
                let found = types
                    .clone()
                    .next()
                    .filter(|_| slot == argument.local.slot.into());
                argument.is_stable &= match found {
                    Some(Type::UninitializedThis) => slot == 0,
                    Some(found) => found.resolved(class.pool())? == argument.declared,
                    None => false,
                };
            }
        }
        Ok(())
    }

    /// The locals of the implicit first frame.
    fn on_entry(&self) -> Vec<Type<'a>> {
        let mut locals: Vec<Type> = self.arguments.iter().map(|it| it.declared).collect();
        if self.is_constructor {
            locals[0] = Type::UninitializedThis;
        }
        locals
    }

    fn advance(&self, locals: &mut Vec<Type<'a>>, frame: &Frame<'a>) -> Result<()> {
        frame.locals.apply(locals)?;
        if locals.len() > self.own_slots.into() {
            return Err(Error::Malformed("a stack map frame has too many locals"));
        }
        Ok(())
    }

    /// A slot that the method itself does not use.
    pub fn allocate(&mut self, kind: Kind) -> Result<Local> {
        let slot = self.slots;
        let slots = slot.checked_add(kind.slots());
        self.slots = slots.ok_or(Error::TooLarge("the local variables"))?;
        Ok(Local { slot, kind })
    }

    /// Where an argument is on entry. `this` counts as the first.
    pub fn passed(&self, index: usize) -> Result<Local> {
        let argument = self.arguments.get(index).map(|it| it.local);
        argument.ok_or(Error::Refused("the method has no such argument"))
    }

    /// Where an argument's first value is anywhere in the method.
    pub fn preserved(&mut self, index: usize, for_handler: bool) -> Result<Local> {
        let Local { slot, kind } = self.passed(index)?;
        if !self.arguments[index].is_stable && self.arguments[index].copy.is_none() {
            self.arguments[index].copy = Some(self.allocate(kind)?.slot);
        }
        let argument = &mut self.arguments[index];
        argument.is_read_by_handler |= for_handler;
        let slot = argument.copy.unwrap_or(slot);
        Ok(Local { slot, kind })
    }

    /// The arguments to be copied on entry, each with the slot of its copy.
    pub fn copies(&self) -> impl Iterator<Item = (Local, u16)> {
        (self.arguments.iter()).filter_map(|it| Some((it.local, it.copy?)))
    }

    /// Adds the copies to every frame.
    pub fn extend_frames(&self, frames: &mut [Frame<'a>]) -> Result<()> {
        let copied = self.arguments.iter().filter(|it| it.copy.is_some());
        let copied = in_slot_order(copied);
        if copied.is_empty() {
            return Ok(());
        }
        let mut locals = self.on_entry();
        for (place, frame) in frames.iter_mut().enumerate() {
            if place > 0 && matches!(frame.locals, Change::Same) {
                continue;
            }
            self.advance(&mut locals, frame)?;
            // The call of the super constructor initialises all copies of `this` at once.
            let is_early = locals.contains(&Type::UninitializedThis);
            let copies = copied
                .iter()
                .map(|&(slot, argument)| match argument.local.slot {
                    0 if is_early => (slot, Type::UninitializedThis),
                    _ => (slot, argument.declared),
                });
            frame.locals = Change::Full(followed_by(locals.clone(), copies));
        }
        Ok(())
    }

    /// The locals of the catch-all handler: only what it reads, as that is valid everywhere.
    pub fn of_handler(&self) -> Vec<Type<'a>> {
        let read = in_slot_order(self.arguments.iter().filter(|it| it.is_read_by_handler));
        followed_by(
            Vec::new(),
            read.iter().map(|&(slot, it)| (slot, it.declared)),
        )
    }
}

fn in_slot_order<'r, 'a>(
    arguments: impl Iterator<Item = &'r Argument<'a>>,
) -> Vec<(u16, &'r Argument<'a>)> {
    let mut placed: Vec<_> = (arguments.map(|it| (it.copy.unwrap_or(it.local.slot), it))).collect();
    placed.sort_by_key(|&(slot, _)| slot);
    placed
}

/// Appends types at ascending slots, filling the gaps.
fn followed_by<'a>(
    mut locals: Vec<Type<'a>>,
    more: impl Iterator<Item = (u16, Type<'a>)>,
) -> Vec<Type<'a>> {
    let mut used: usize = locals.iter().map(|it| it.slots()).sum();
    for (slot, added) in more {
        let gap = usize::from(slot).saturating_sub(used);
        locals.extend(std::iter::repeat_n(Type::Top, gap));
        locals.push(added);
        used += gap + added.slots();
    }
    locals
}
