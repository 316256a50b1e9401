//! Breakpoints and local variables. Their capabilities slow the whole JVM down.

use std::ptr::null_mut;

use crate::jni::{Kind, Signature};
use crate::raw::output;
use crate::{Env, MethodId, Object, Result, Value};

impl<'l> Env<'l> {
    /// Sets a breakpoint on an instruction; 0 is the first. Needs `GenerateBreakpointEvents`.
    ///
    /// The JVM only checks that the index is within the method, so this checks that an instruction
    /// starts there: the index must be 0 or the start of a line in the method's line table.
    pub fn set_breakpoint(self, method: MethodId, bytecode_index: u32) -> Result<()> {
        if bytecode_index != 0
            && !self
                .line_table(method)?
                .starts()
                .any(|(start, _)| start == bytecode_index)
        {
            return Err(format!("no line starts at bytecode index {bytecode_index}").into());
        }
        // SAFETY: the JVM validates the id, and an instruction starts at the index.
        unsafe {
            self.tool()
                .SetBreakpoint(method.raw(), bytecode_index.into())
        }
    }

    /// Removes a breakpoint.
    pub fn clear_breakpoint(self, method: MethodId, bytecode_index: u32) -> Result<()> {
        // SAFETY: the JVM validates the id, and looks the breakpoint up.
        unsafe {
            self.tool()
                .ClearBreakpoint(method.raw(), bytecode_index.into())
        }
    }

    /// The `this` of the frame at `depth`. Needs `AccessLocalVariables`.
    pub fn receiver(self, depth: u16) -> Result<Object<'l>> {
        // SAFETY: the JVM checks the frame, and writes a local reference.
        unsafe {
            self.reference(|this| self.tool().GetLocalInstance(null_mut(), depth.into(), this))
        }
    }

    /// The variable in `slot` of the frame at `depth`, whose type has the given descriptor.
    /// Needs `AccessLocalVariables`.
    pub fn local_variable(self, depth: u16, slot: u16, descriptor: &str) -> Result<Value<'l>> {
        let (tool, thread, depth, slot) = (self.tool(), null_mut(), depth.into(), slot.into());
        // SAFETY: the JVM checks frame, slot and type, and writes its result.
        unsafe {
            let int = || output(|value| tool.GetLocalInt(thread, depth, slot, value));
            Ok(match Kind::of(descriptor) {
                Kind::Boolean => Value::Boolean(int()? != 0),
                Kind::Byte => Value::Byte(int()? as i8),
                Kind::Char => Value::Char(int()? as u16),
                Kind::Short => Value::Short(int()? as i16),
                Kind::Int => Value::Int(int()?),
                Kind::Long => Value::Long(output(|value| {
                    tool.GetLocalLong(thread, depth, slot, value)
                })?),
                Kind::Float => Value::Float(output(|value| {
                    tool.GetLocalFloat(thread, depth, slot, value)
                })?),
                Kind::Double => Value::Double(output(|value| {
                    tool.GetLocalDouble(thread, depth, slot, value)
                })?),
                _ => Value::Object(
                    self.nullable(|value| tool.GetLocalObject(thread, depth, slot, value))?,
                ),
            })
        }
    }

    /// The parameters of the frame at `depth`, without `this`. Needs `AccessLocalVariables`.
    pub fn arguments(self, depth: u16) -> Result<Vec<Value<'l>>> {
        let method = self
            .frame(depth.into())?
            .ok_or("the stack is not that deep")?
            .method;
        let descriptor = self.method_name(method)?.descriptor;
        let mut slot = u16::from(!self.method_modifiers(method)?.is_static());
        let read = |parameter| {
            let value = self.local_variable(depth, slot, parameter);
            slot += if matches!(parameter, "J" | "D") { 2 } else { 1 };
            value
        };
        Signature::parse(&descriptor)?
            .parameters
            .into_iter()
            .map(read)
            .collect()
    }
}
