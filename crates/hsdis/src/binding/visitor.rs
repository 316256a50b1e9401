//! Passes a plugin's events and text to a Java visitor.
//!
//! The interface has no way to stop a plugin. Once the visitor has thrown, it hears nothing more,
//! and the exception is kept until the plugin returns.

use std::cell::OnceCell;
use std::ffi::{CStr, c_char, c_void};
use std::ptr;

use jvmti::{Error, Jni, Method, Object, Result};
use platform::MemoryStream;

pub struct Visitor<'l> {
    jni: Jni<'l>,
    object: Object<'l>,
    /// What the plugin has printed since its last event.
    pub text: MemoryStream,
    failure: OnceCell<Error>,
    print: Method,
    print_address: Method,
    begin_instruction: Method,
    end_instruction: Method,
    architecture: Method,
    other_event: Method,
}

impl<'l> Visitor<'l> {
    pub fn new(jni: Jni<'l>, object: Object<'l>) -> Result<Self> {
        let class = jni.class_of(object);
        Ok(Self {
            jni,
            object,
            text: MemoryStream::open()?,
            failure: OnceCell::new(),
            print: jni.method(class, "print", "(Ljava/lang/String;)V")?,
            print_address: jni.method(class, "printAddress", "(J)V")?,
            begin_instruction: jni.method(class, "beginInstruction", "(J)V")?,
            end_instruction: jni.method(class, "endInstruction", "(J)V")?,
            architecture: jni.method(class, "architecture", "(Ljava/lang/String;)V")?,
            other_event: jni.method(class, "otherEvent", "(Ljava/lang/String;J)V")?,
        })
    }

    /// Passes on the last of the text, and fails with what the visitor threw.
    pub fn finish(self) -> Result<()> {
        self.pass_on_text();
        self.failure.into_inner().map_or(Ok(()), Err)
    }

    fn pass_on_text(&self) {
        let text = self.text.take();
        if !text.is_empty() {
            self.call(&self.print, Some(&String::from_utf8_lossy(&text)), None);
        }
    }

    fn call(&self, method: &Method, text: Option<&str>, number: Option<i64>) {
        if self.failure.get().is_some() {
            return;
        }
        let outcome = self.jni.with_frame(|jni| {
            let text = text.map(|text| jni.new_string(text)).transpose()?;
            let arguments: Vec<_> = text
                .map(Into::into)
                .into_iter()
                .chain(number.map(Into::into))
                .collect();
            method.call::<()>(jni, self.object, &arguments)
        });
        if let Err(error) = outcome {
            self.failure.get_or_init(|| error);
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
    let number = Some(argument as i64);
    let mut delimiters = event.match_indices([' ', '/', '=']).map(|(index, _)| index);
    match &event[..delimiters.find(|&index| index > 0).unwrap_or(event.len())] {
        "insn" => visitor.call(&visitor.begin_instruction, None, number),
        "/insn" => visitor.call(&visitor.end_instruction, None, number),
        // An answer of null says that the address was not printed, so 0 is left to the plugin.
        "addr" if argument.is_null() => {}
        "addr" => {
            visitor.call(&visitor.print_address, None, number);
            return argument;
        }
        "mach" if !argument.is_null() => {
            // SAFETY: the argument of this event is a C string.
            let name = unsafe { CStr::from_ptr(argument.cast()) }.to_string_lossy();
            visitor.call(&visitor.architecture, Some(&name), None);
        }
        tag => visitor.call(&visitor.other_event, Some(tag), number),
    }
    ptr::null_mut()
}
