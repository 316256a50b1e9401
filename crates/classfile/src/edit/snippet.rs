//! A small assembler for code without branches.

use super::constants::NewConstants;
use super::locals::Locals;
use crate::bytes::Put;
use crate::opcode::*;
use crate::pool::tag;
use crate::{Error, FieldType, Kind, Local, MethodDescriptor, Result, Text, Version};

/// Where a snippet goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Entry,
    Instruction,
    /// With the kind of the result, if there is one.
    Return(Option<Kind>),
    Throw,
}

impl Place {
    fn outcome(self) -> Option<Kind> {
        match self {
            Place::Entry | Place::Instruction => None,
            Place::Return(result) => result,
            Place::Throw => Some(Kind::Reference),
        }
    }
}

/// Assembled code, and how far it raises the stack.
#[derive(Debug, Default)]
pub(super) struct Fragment {
    pub bytes: Vec<u8>,
    pub peak: i32,
}

impl Fragment {
    pub fn append(&mut self, other: Fragment) {
        self.bytes.extend(other.bytes);
        self.peak = self.peak.max(other.peak);
    }

    pub fn load(&mut self, local: Local) {
        self.access(ILOAD, ILOAD_0, local);
    }

    pub fn store(&mut self, local: Local) {
        self.access(ISTORE, ISTORE_0, local);
    }

    fn access(&mut self, with_operand: u8, without_operand: u8, Local { slot, kind }: Local) {
        let opcode = with_operand + kind as u8;
        match slot.to_be_bytes() {
            [0, slot @ 0..4] => self.bytes.push(without_operand + 4 * kind as u8 + slot),
            [0, slot] => self.bytes.extend([opcode, slot]),
            [high, low] => self.bytes.extend([WIDE, opcode, high, low]),
        }
        self.peak = self.peak.max(kind.slots().into());
    }
}

/// Code to be spliced into a method. It must leave the stack as deep as it found it.
///
/// Depths are checked, types are not. Calls chain; the first mistake is reported by the
/// [`MethodEditor`](super::MethodEditor) method that lent the snippet.
#[derive(Debug)]
pub struct Snippet<'s, 'a> {
    constants: &'s mut NewConstants,
    locals: &'s mut Locals<'a>,
    version: Version,
    place: Place,
    code: Fragment,
    /// The stack's depth, counted from where the snippet starts.
    depth: i32,
    /// Where the outcome is kept for uses that find it buried in the stack.
    saved_outcome: Option<Local>,
    error: Option<Error>,
}

impl<'s, 'a> Snippet<'s, 'a> {
    pub(super) fn new(
        constants: &'s mut NewConstants,
        locals: &'s mut Locals<'a>,
        version: Version,
        place: Place,
    ) -> Self {
        Snippet {
            constants,
            locals,
            version,
            place,
            code: Fragment::default(),
            depth: 0,
            saved_outcome: None,
            error: None,
        }
    }

    pub(super) fn finish(self) -> Result<Fragment> {
        self.error.map_or(Ok(()), Err)?;
        if self.depth != 0 {
            return Err(Error::Refused("a snippet changes the depth of the stack"));
        }
        let mut whole = Fragment::default();
        if let Some(saved) = self.saved_outcome {
            whole.bytes.push(duplicate(saved.kind));
            whole.store(saved);
        }
        whole.append(self.code);
        Ok(whole)
    }

    /// Runs `write`, which appends an instruction and returns the slots that it pops and pushes.
    fn emit(&mut self, write: impl FnOnce(&mut Self) -> Result<(u16, u16)>) -> &mut Self {
        let floor = match self.place {
            Place::Instruction => u16::MAX,
            place => place.outcome().map_or(0, Kind::slots),
        };
        match write(self) {
            Ok((pops, pushes)) if self.depth - i32::from(pops) >= -i32::from(floor) => {
                self.depth += i32::from(pushes) - i32::from(pops);
                self.code.peak = self.code.peak.max(self.depth);
            }
            failure => {
                let underflow = Error::Refused("a snippet takes more than the stack holds");
                self.error.get_or_insert(failure.err().unwrap_or(underflow));
            }
        }
        self
    }

    fn plain(&mut self, bytes: &[u8], pops: u16, pushes: u16) -> &mut Self {
        self.code.bytes.extend(bytes);
        self.emit(|_| Ok((pops, pushes)))
    }

    fn put(&mut self, opcode: u8, index: u16) {
        self.code.bytes.push(opcode);
        self.code.bytes.put_u16(index);
    }

    fn constant(&mut self, intern: impl FnOnce(&mut NewConstants) -> Result<u16>) -> &mut Self {
        self.emit(|it| {
            match intern(it.constants)?.to_be_bytes() {
                [0, index] => it.code.bytes.extend([LDC, index]),
                [high, low] => it.code.bytes.extend([LDC_W, high, low]),
            }
            Ok((0, 1))
        })
    }

    fn load_argument(&mut self, index: usize) -> Result<(u16, u16)> {
        let local = match self.place {
            Place::Entry => self.locals.passed(index)?,
            place => self.locals.preserved(index, place == Place::Throw)?,
        };
        self.code.load(local);
        Ok((0, local.kind.slots()))
    }

    /// Pushes `this`. In a constructor that is possible only before a return.
    pub fn this(&mut self) -> &mut Self {
        self.emit(|it| {
            if !it.locals.has_this {
                return Err(Error::Refused("a static method has no `this`"));
            }
            if it.locals.is_constructor && !matches!(it.place, Place::Return(_)) {
                return Err(Error::Refused("`this` may not be initialised yet"));
            }
            it.load_argument(0)
        })
    }

    /// Pushes the value that was passed for a parameter, whatever the method has stored there
    /// since. The first parameter is 0; `this` does not count.
    pub fn argument(&mut self, index: usize) -> &mut Self {
        self.emit(|it| it.load_argument(index.saturating_add(it.locals.has_this.into())))
    }

    /// Pushes a copy of the result before a return, or of the exception before it is rethrown.
    pub fn outcome(&mut self) -> &mut Self {
        self.emit(|it| {
            let missing = Error::Refused("there is neither a result nor an exception here");
            let kind = it.place.outcome().ok_or(missing)?;
            if it.code.bytes.is_empty() {
                it.code.bytes.push(duplicate(kind));
            } else {
                let saved = (it.saved_outcome).map_or_else(|| it.locals.allocate(kind), Ok)?;
                it.saved_outcome = Some(saved);
                it.code.load(saved);
            }
            Ok((0, kind.slots()))
        })
    }

    /// Pushes `null`.
    pub fn null(&mut self) -> &mut Self {
        self.plain(&[ACONST_NULL], 0, 1)
    }

    /// Pushes an `int`, which also serves as a `boolean`, `byte`, `char` or `short`.
    pub fn int(&mut self, value: i32) -> &mut Self {
        let [_, _, high, low] = value.to_be_bytes();
        match value {
            -1..=5 => self.plain(&[ICONST_0.wrapping_add(low)], 0, 1),
            _ if i8::try_from(value).is_ok() => self.plain(&[BIPUSH, low], 0, 1),
            _ if i16::try_from(value).is_ok() => self.plain(&[SIPUSH, high, low], 0, 1),
            _ => self.constant(|constants| constants.integer(value)),
        }
    }

    /// Pushes a `String`.
    pub fn string(&mut self, text: &str) -> &mut Self {
        self.constant(|constants| constants.string(text))
    }

    /// Pushes a `Class`, which class files from before Java 5 cannot.
    pub fn class(&mut self, name: &str) -> &mut Self {
        const JAVA_5: u16 = 49;
        if self.version.major < JAVA_5 {
            return self.emit(|_| Err(Error::Refused("the class is too old for class constants")));
        }
        self.constant(|constants| constants.class_named(name))
    }

    /// Repeats the top slot.
    pub fn dup(&mut self) -> &mut Self {
        self.plain(&[DUP], 1, 2)
    }

    /// Exchanges the top two slots.
    pub fn swap(&mut self) -> &mut Self {
        self.plain(&[SWAP], 2, 2)
    }

    /// Drops the top slot.
    pub fn pop(&mut self) -> &mut Self {
        self.plain(&[POP], 1, 0)
    }

    /// Drops the top two slots.
    pub fn pop2(&mut self) -> &mut Self {
        self.plain(&[POP2], 2, 0)
    }

    fn typed(&mut self, opcode: u8, class: &str) -> &mut Self {
        self.emit(|it| {
            let index = it.constants.class_named(class)?;
            it.put(opcode, index);
            Ok((1, 1))
        })
    }

    /// Casts the top reference.
    pub fn check_cast(&mut self, class: &str) -> &mut Self {
        self.typed(CHECKCAST, class)
    }

    /// Replaces a length with a new array of references.
    pub fn new_array(&mut self, element_class: &str) -> &mut Self {
        self.typed(ANEWARRAY, element_class)
    }

    /// Takes an array, an index and a value, and stores it. `element` is a field descriptor.
    pub fn array_store(&mut self, element: &str) -> &mut Self {
        self.emit(|it| {
            let kind = FieldType::parse(Text(element.as_bytes()))?.kind();
            it.code.bytes.push(match element {
                "B" | "Z" => BASTORE,
                "C" => CASTORE,
                "S" => SASTORE,
                _ => IASTORE + kind as u8,
            });
            Ok((2 + kind.slots(), 0))
        })
    }

    fn field(&mut self, opcode: u8, class: &str, name: &str, descriptor: &str) -> &mut Self {
        self.emit(|it| {
            let kind = FieldType::parse(Text(descriptor.as_bytes()))?.kind();
            let index = it.constants.member(tag::FIELD, class, name, descriptor)?;
            it.put(opcode, index);
            Ok(((opcode == GETFIELD).into(), kind.slots()))
        })
    }

    /// Replaces an object with the value of its field.
    pub fn get_field(&mut self, class: &str, name: &str, descriptor: &str) -> &mut Self {
        self.field(GETFIELD, class, name, descriptor)
    }

    /// Pushes the value of a static field.
    pub fn get_static(&mut self, class: &str, name: &str, descriptor: &str) -> &mut Self {
        self.field(GETSTATIC, class, name, descriptor)
    }

    fn invoke(&mut self, opcode: u8, class: &str, name: &str, descriptor: &str) -> &mut Self {
        self.emit(|it| {
            let method = MethodDescriptor::parse(Text(descriptor.as_bytes()))?;
            let pops = method.parameter_slots() + u16::from(opcode != INVOKESTATIC);
            let (tag, suffix): (u8, &[u8]) = match opcode {
                INVOKEINTERFACE => (tag::INTERFACE_METHOD, &[pops as u8, 0]),
                _ => (tag::METHOD, &[]),
            };
            let index = it.constants.member(tag, class, name, descriptor)?;
            it.put(opcode, index);
            it.code.bytes.extend(suffix);
            Ok((pops, method.result_slots()))
        })
    }

    /// Calls a static method of a class.
    pub fn invoke_static(&mut self, class: &str, name: &str, descriptor: &str) -> &mut Self {
        self.invoke(INVOKESTATIC, class, name, descriptor)
    }

    /// Calls an instance method of a class.
    pub fn invoke_virtual(&mut self, class: &str, name: &str, descriptor: &str) -> &mut Self {
        self.invoke(INVOKEVIRTUAL, class, name, descriptor)
    }

    /// Calls an instance method of an interface.
    pub fn invoke_interface(&mut self, class: &str, name: &str, descriptor: &str) -> &mut Self {
        self.invoke(INVOKEINTERFACE, class, name, descriptor)
    }
}

fn duplicate(kind: Kind) -> u8 {
    if kind.slots() == 2 { DUP2 } else { DUP }
}
