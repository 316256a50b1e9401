//! Finding the calls that the image builder resolves by itself, because it knows their operands.
//!
//! One pass over a method follows constants through the stack, the locals and new arrays. Where
//! paths meet, it forgets all that could differ between them. So it may overlook a constant, but
//! does not invent one.

use std::collections::BTreeSet;

use classfile::opcode::*;
use classfile::{
    ClassFile, Code, Constant, ConstantPool, FieldType, Flags, Instruction, Local, Member,
    MemberRef, MethodDescriptor, Result,
};
use foldhash::HashMap;

use crate::api;

/// Methods besides the dynamic APIs that the builder evaluates for constant operands.
const EVALUATED: &[(&str, &[&str])] = &[
    ("java/lang/Class", &["getName", "getClassLoader"]),
    (
        "java/lang/invoke/MethodHandles",
        &["lookup", "publicLookup", "privateLookupIn"],
    ),
    ("java/lang/invoke/MethodHandles$Lookup", &["in"]),
    (
        "java/lang/invoke/MethodType",
        &["methodType", "genericMethodType"],
    ),
];

/// What is known of one slot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Value {
    #[default]
    Unknown,
    Int(i32),
    Constant,
    /// The array made at this offset.
    Array(u16),
}

/// An array that only this method has seen, and that holds only constants.
struct Array {
    length: i32,
    filled: BTreeSet<i32>,
}

#[derive(Default)]
struct Machine {
    /// The known top of the stack.
    stack: Vec<Value>,
    /// Locals that are written in one place only, and so hold everywhere.
    settled: HashMap<u16, Value>,
    /// Other locals, since paths last met.
    recent: HashMap<u16, Value>,
    arrays: HashMap<u16, Array>,
    /// How many places write each slot; a parameter's caller is one.
    writers: HashMap<u16, u32>,
}

/// The offsets of the method's calls that need no metadata, in order.
pub(crate) fn folded_calls<'a>(class: &ClassFile<'a>, method: &Member<'a>) -> Result<Vec<u16>> {
    let Some(code) = class.code(method)? else {
        return Ok(Vec::new());
    };
    let mut machine = Machine::default();
    let has_this = !method.flags.has(Flags::STATIC);
    let arguments =
        MethodDescriptor::parse(method.descriptor)?.parameter_slots() + u16::from(has_this);
    machine.writers.extend((0..arguments).map(|slot| (slot, 1)));
    let joins = machine.survey(&code)?;

    let mut folded = Vec::new();
    for instruction in code.instructions() {
        let instruction = instruction?;
        if joins.contains(&instruction.offset) {
            machine.forget();
        }
        match instruction.member(class.pool())? {
            Some(callee) if instruction.is_invoke() => {
                if machine.invoke(&callee, instruction.opcode != INVOKESTATIC)? {
                    folded.push(instruction.offset);
                }
            }
            Some(field) => machine.access(&field, instruction.opcode)?,
            None => machine.step(&instruction, class.pool())?,
        }
    }
    Ok(folded)
}

fn slots(local: Local) -> impl Iterator<Item = u16> {
    (0..local.kind.slots()).map(move |part| local.slot.saturating_add(part))
}

impl Machine {
    /// Counts the writers of each slot, and returns the offsets at which paths meet.
    fn survey(&mut self, code: &Code) -> Result<BTreeSet<u16>> {
        let mut joins: BTreeSet<u16> = code.handlers().map(|handler| handler.target).collect();
        for instruction in code.instructions() {
            let instruction = instruction?;
            for target in instruction.targets() {
                joins.insert(target?);
            }
            for slot in instruction.stores().into_iter().flat_map(slots) {
                *self.writers.entry(slot).or_default() += 1;
            }
        }
        Ok(joins)
    }

    fn forget(&mut self) {
        self.stack.clear();
        self.recent = HashMap::default();
        self.arrays = HashMap::default();
    }

    fn pop(&mut self) -> Value {
        self.stack.pop().unwrap_or_default()
    }

    /// Pops operands that go where they cannot be followed, and tells which were constants.
    fn consume(&mut self, count: u16) -> Vec<bool> {
        let mut are_constant = vec![false; count.into()];
        for is_constant in are_constant.iter_mut().rev() {
            *is_constant = match self.pop() {
                Value::Unknown => false,
                Value::Int(_) | Value::Constant => true,
                Value::Array(made_at) => {
                    let array = self.arrays.remove(&made_at);
                    array.is_some_and(|array| array.filled.len() as i32 == array.length)
                }
            };
        }
        are_constant
    }

    fn push(&mut self, value: Value, count: u16) {
        self.stack.extend((0..count).map(|_| value));
    }

    /// Returns whether the call is of a dynamic API and folds.
    fn invoke(&mut self, callee: &MemberRef, has_receiver: bool) -> Result<bool> {
        let descriptor = MethodDescriptor::parse(callee.descriptor)?;
        let operands = self.consume(descriptor.parameter_slots() + u16::from(has_receiver));
        let are_constant = |start, end| operands.iter().take(end).skip(start).all(|&it| it);
        let api = api::find(callee).filter(|api| {
            let needed = api.folded_by.as_ref();
            needed.is_some_and(|needed| are_constant(needed.start, needed.end))
        });
        let is_evaluated = |&(class, names): &(&str, &[&str])| {
            callee.class == class && names.iter().any(|&name| callee.name == name)
        };
        let yields_constant = api.is_some_and(|api| api.yields_constant)
            || are_constant(0, usize::MAX) && EVALUATED.iter().any(is_evaluated);
        let result = if yields_constant {
            Value::Constant
        } else {
            Value::Unknown
        };
        self.push(result, descriptor.result_slots());
        Ok(api.is_some())
    }

    fn access(&mut self, field: &MemberRef, opcode: u8) -> Result<()> {
        let size = FieldType::parse(field.descriptor)?.kind().slots();
        self.consume(match opcode {
            GETSTATIC => 0,
            GETFIELD => 1,
            PUTSTATIC => size,
            _ => size + 1,
        });
        // `int.class` is compiled to `Integer.TYPE`.
        let is_primitive_class = field.name == "TYPE" && field.class.0.starts_with(b"java/lang/");
        match opcode {
            GETSTATIC if is_primitive_class => self.push(Value::Constant, size),
            GETSTATIC | GETFIELD => self.push(Value::Unknown, size),
            _ => {}
        }
        Ok(())
    }

    fn step(&mut self, instruction: &Instruction, pool: &ConstantPool) -> Result<()> {
        if let Some(local) = instruction.loads() {
            let known = self
                .recent
                .get(&local.slot)
                .or(self.settled.get(&local.slot));
            self.push(known.copied().unwrap_or_default(), local.kind.slots());
            return Ok(());
        }
        if let Some(local) = instruction.stores() {
            let adds = matches!(
                (instruction.opcode, instruction.operands()),
                (IINC, _) | (WIDE, [IINC, ..])
            );
            for slot in slots(local) {
                let value = if adds { Value::Unknown } else { self.pop() };
                match self.writers.get(&slot) {
                    Some(1) => self.settled.insert(slot, value),
                    _ => self.recent.insert(slot, value),
                };
            }
            return Ok(());
        }
        let index = instruction.pool_index().unwrap_or_default();
        match (instruction.opcode, instruction.operands()) {
            (NOP | CHECKCAST, _) => {}
            (ACONST_NULL, _) => self.push(Value::Constant, 1),
            (opcode @ ICONST_M1..=ICONST_5, _) => {
                self.push(Value::Int(i32::from(opcode) - i32::from(ICONST_0)), 1)
            }
            (BIPUSH, &[value]) => self.push(Value::Int((value as i8).into()), 1),
            (LDC | LDC_W, _) => match pool.constant(index)? {
                Constant::Dynamic(_) => self.push(Value::Unknown, 1),
                _ => self.push(Value::Constant, 1),
            },
            (DUP, _) => {
                let top = self.pop();
                self.push(top, 2);
            }
            (ANEWARRAY, _) => self.new_array(instruction.offset),
            (AASTORE, _) => self.store_element(),
            (INVOKEDYNAMIC, _) => {
                let descriptor = MethodDescriptor::parse(pool.dynamic(index)?.descriptor)?;
                self.consume(descriptor.parameter_slots());
                self.push(Value::Unknown, descriptor.result_slots());
            }
            (opcode, _) => match stack_effect(opcode) {
                Some((pops, pushes)) => {
                    self.consume(pops);
                    self.push(Value::Unknown, pushes);
                }
                None => self.forget(),
            },
        }
        Ok(())
    }

    fn new_array(&mut self, offset: u16) {
        if let Value::Int(length) = self.pop() {
            let filled = BTreeSet::new();
            self.arrays.insert(offset, Array { length, filled });
        }
        self.push(Value::Array(offset), 1);
    }

    fn store_element(&mut self) {
        let is_constant = self.consume(1)[0];
        let (index, Value::Array(made_at)) = (self.pop(), self.pop()) else {
            return;
        };
        match (index, self.arrays.get_mut(&made_at)) {
            (Value::Int(index), Some(array)) if is_constant => _ = array.filled.insert(index),
            _ => _ = self.arrays.remove(&made_at),
        }
    }
}

/// The slots popped and pushed by the instructions that are common among a call's arguments.
fn stack_effect(opcode: u8) -> Option<(u16, u16)> {
    const IADD: u8 = 96;
    const ISUB: u8 = 100;
    const ARRAYLENGTH: u8 = 190;
    Some(match opcode {
        SIPUSH | NEW => (0, 1),
        LDC2_W => (0, 2),
        POP => (1, 0),
        NEWARRAY | ARRAYLENGTH | INSTANCEOF => (1, 1),
        AALOAD | IADD | ISUB => (2, 1),
        _ => return None,
    })
}
