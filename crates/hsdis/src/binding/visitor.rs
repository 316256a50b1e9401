//! Passes a plugin's events and text to a Java visitor.
//!
//! The interface has no way to stop a plugin. Once the visitor has thrown, it hears nothing more,
//! and the exception stays pending until the native method returns.

use std::error::Error;
use std::ffi::{CStr, c_char, c_void};
use std::ptr;

use jni_sys::{jlong, jmethodID, jobject};
use platform::MemoryStream;

use super::jni::Argument::{Long, Text};
use super::jni::Env;

pub struct Visitor {
    env: Env,
    object: jobject,
    /// What the plugin has printed since its last event.
    pub text: MemoryStream,
    print: jmethodID,
    print_address: jmethodID,
    begin_instruction: jmethodID,
    end_instruction: jmethodID,
    architecture: jmethodID,
    other_event: jmethodID,
}

impl Visitor {
    /// # Safety
    ///
    /// `object` must refer to a `Disassembler.Visitor` for as long as the result lives.
    pub unsafe fn new(env: Env, object: jobject) -> Result<Self, Box<dyn Error>> {
        // SAFETY: the caller's promise; the first failure ends the lookups.
        let method =
            |name, signature| unsafe { env.method(object, name, signature).ok_or("not a visitor") };
        Ok(Self {
            env,
            object,
            text: MemoryStream::open()?,
            print: method(c"print", c"(Ljava/lang/String;)V")?,
            print_address: method(c"printAddress", c"(J)V")?,
            begin_instruction: method(c"beginInstruction", c"(J)V")?,
            end_instruction: method(c"endInstruction", c"(J)V")?,
            architecture: method(c"architecture", c"(Ljava/lang/String;)V")?,
            other_event: method(c"otherEvent", c"(Ljava/lang/String;J)V")?,
        })
    }

    pub fn pass_on_text(&self) {
        let text = self.text.take();
        if !text.is_empty() {
            // SAFETY: the argument matches the signature that the method was looked up by.
            unsafe {
                self.env.call(
                    self.object,
                    self.print,
                    [Text(&String::from_utf8_lossy(&text))],
                )
            };
        }
    }
}

/// The event callback, whose stream is a [`Visitor`].
pub unsafe extern "C" fn on_event(
    stream: *mut c_void,
    event: *const c_char,
    argument: *mut c_void,
) -> *mut c_void {
    // SAFETY: a plugin passes back the stream that it was given, and a C string.
    let (visitor, event) = unsafe {
        (
            &*stream.cast::<Visitor>(),
            CStr::from_ptr(event).to_string_lossy(),
        )
    };
    visitor.pass_on_text();
    let (env, object, number) = (visitor.env, visitor.object, Long(argument as jlong));
    let mut delimiters = event.match_indices([' ', '/', '=']).map(|(index, _)| index);
    let tag = &event[..delimiters.find(|&index| index > 0).unwrap_or(event.len())];
    // SAFETY: the arguments match the signatures that the methods were looked up by. The argument
    // of `mach` is a C string.
    unsafe {
        match tag {
            "insn" => env.call(object, visitor.begin_instruction, [number]),
            "/insn" => env.call(object, visitor.end_instruction, [number]),
            // Returning a null address would ask the plugin to print it once more.
            "addr" if argument.is_null() => {}
            "addr" => {
                env.call(object, visitor.print_address, [number]);
                return argument;
            }
            "mach" if !argument.is_null() => {
                let name = CStr::from_ptr(argument.cast()).to_string_lossy();
                env.call(object, visitor.architecture, [Text(&name)]);
            }
            _ => env.call(object, visitor.other_event, [Text(tag), number]),
        }
    }
    ptr::null_mut()
}
