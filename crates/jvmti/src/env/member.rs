//! Questions about methods and fields.

use std::ffi::c_char;
use std::ptr::null_mut;

use crate::error::unless;
use crate::raw::output;
use crate::{Class, Env, ErrorCode, FieldId, MethodId, Modifiers, Reference, Result};

/// What tells a method or field from the others of its class.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MemberName {
    /// Such as `substring` or `<init>`.
    pub name: String,
    /// Such as `(II)Ljava/lang/String;`.
    pub descriptor: String,
}

/// Maps a method's bytecode indices to source lines.
#[derive(Clone, Debug, Default)]
pub struct LineTable(Vec<(u32, u32)>);

impl LineTable {
    /// Each bytecode index at which a line starts, with that line.
    pub fn starts(&self) -> impl Iterator<Item = (u32, u32)> {
        self.0.iter().copied()
    }

    /// The line of the instruction at `bytecode_index`. The table need not be in order.
    pub fn line(&self, bytecode_index: u32) -> Option<u32> {
        let started = self.0.iter().filter(|(start, _)| *start <= bytecode_index);
        started
            .max_by_key(|(start, _)| start)
            .map(|&(_, line)| line)
    }
}

impl<'l> Env<'l> {
    /// # Safety
    /// If `call` succeeds, it has allocated two strings.
    unsafe fn member_name(
        self,
        call: impl FnOnce(*mut *mut c_char, *mut *mut c_char) -> Result<()>,
    ) -> Result<MemberName> {
        let mut descriptor = null_mut();
        // SAFETY: the caller's promise.
        unsafe {
            let name = self.tool().text(|name| call(name, &mut descriptor))?;
            Ok(MemberName {
                name,
                descriptor: self.tool().take_text(descriptor)?,
            })
        }
    }

    /// A method's name and descriptor.
    pub fn method_name(self, method: MethodId) -> Result<MemberName> {
        // SAFETY: the JVM validates the id; the generic signature is optional.
        unsafe {
            self.member_name(|name, descriptor| {
                self.tool()
                    .GetMethodName(method.raw(), name, descriptor, null_mut())
            })
        }
    }

    /// The class that declares a method.
    pub fn method_class(self, method: MethodId) -> Result<Class<'l>> {
        // SAFETY: the JVM validates the id, and writes a local reference to a class.
        unsafe { self.reference(|class| self.tool().GetMethodDeclaringClass(method.raw(), class)) }
    }

    /// A method's access flags.
    pub fn method_modifiers(self, method: MethodId) -> Result<Modifiers> {
        // SAFETY: the JVM validates the id, and writes its result.
        unsafe { output(|flags| self.tool().GetMethodModifiers(method.raw(), flags)) }
            .map(Modifiers)
    }

    /// A method's line table; empty if it has none or the agent lacks `GetLineNumbers`.
    pub fn line_table(self, method: MethodId) -> Result<LineTable> {
        // SAFETY: the JVM validates the id, and allocates a list.
        let entries = unsafe {
            self.tool()
                .list(|count, list| self.tool().GetLineNumberTable(method.raw(), count, list))
        };
        let absent = [
            ErrorCode::ABSENT_INFORMATION,
            ErrorCode::NATIVE_METHOD,
            ErrorCode::MUST_POSSESS_CAPABILITY,
        ];
        let entries = unless(entries, &absent)?.into_iter().flatten();
        Ok(LineTable(
            entries
                .map(|entry| (entry.start_location as u32, entry.line_number as u32))
                .collect(),
        ))
    }

    /// A method's code. Needs `GetBytecodes`.
    pub fn bytecodes(self, method: MethodId) -> Result<Vec<u8>> {
        // SAFETY: the JVM validates the id, and allocates a list.
        unsafe {
            self.tool()
                .list(|count, list| self.tool().GetBytecodes(method.raw(), count, list))
        }
    }

    /// A field's name and descriptor.
    pub fn field_name(self, field: FieldId<'_>) -> Result<MemberName> {
        let (class, id) = (field.class().raw(), field.raw());
        // SAFETY: the class has the field; the generic signature is optional.
        unsafe {
            self.member_name(|name, descriptor| {
                self.tool()
                    .GetFieldName(class, id, name, descriptor, null_mut())
            })
        }
    }

    /// The class that declares a field.
    pub fn field_class(self, field: FieldId<'_>) -> Result<Class<'l>> {
        // SAFETY: the class has the field; the function writes a local reference to a class.
        unsafe {
            self.reference(|class| {
                self.tool()
                    .GetFieldDeclaringClass(field.class().raw(), field.raw(), class)
            })
        }
    }

    /// A field's access flags.
    pub fn field_modifiers(self, field: FieldId<'_>) -> Result<Modifiers> {
        // SAFETY: the class has the field; the function writes its result.
        unsafe {
            output(|flags| {
                self.tool()
                    .GetFieldModifiers(field.class().raw(), field.raw(), flags)
            })
        }
        .map(Modifiers)
    }
}
