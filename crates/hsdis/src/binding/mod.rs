//! The native methods of `reachtrace.hsdis.Disassembler`.

mod jni;
mod visitor;

use std::error::Error;
use std::ffi::{CString, c_char, c_int};
use std::mem;

use jni_sys::{JNIEnv, jbyteArray, jclass, jlong, jobject, jstring};
use libloading::Library;

use crate::abi::{Decode, PrintCallback};
use crate::plugin::decode_instructions_virtual;
use jni::Env;
use visitor::Visitor;

/// `static native long load(String path)`: the entry point of the plugin at `path`, or ours for null.
///
/// # Safety
///
/// Only the JVM may call it.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn Java_reachtrace_hsdis_Disassembler_load(
    env: *mut JNIEnv,
    _: jclass,
    path: jstring,
) -> jlong {
    // SAFETY: the JVM passes this thread's environment.
    let env = unsafe { Env::new(env) };
    env.throwing(c"java/lang/UnsatisfiedLinkError", || {
        if path.is_null() {
            return Ok(decode_instructions_virtual as Decode as usize as jlong);
        }
        // SAFETY: the argument is a string. Whoever names a library vouches for it, as with
        // `System.load`, and hence for the type of its entry point.
        let (entry, library) = unsafe {
            let library = Library::new(env.text(path))?;
            (
                *library.get::<Decode>(b"decode_instructions_virtual\0")?,
                library,
            )
        };
        // Java keeps the entry point for as long as it likes.
        mem::forget(library);
        Ok(entry as usize as jlong)
    })
}

/// `static native void decode(long entry, byte[] code, long address, String options, Visitor visitor)`
///
/// # Safety
///
/// Only the JVM may call it, with an entry point from `load` and no null argument.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn Java_reachtrace_hsdis_Disassembler_decode(
    env: *mut JNIEnv,
    _: jclass,
    entry: jlong,
    code: jbyteArray,
    address: jlong,
    options: jstring,
    visitor: jobject,
) {
    // SAFETY: the caller's promises.
    let (env, decode) = unsafe {
        (
            Env::new(env),
            mem::transmute::<usize, Decode>(entry as usize),
        )
    };
    env.throwing(
        c"java/lang/IllegalArgumentException",
        || -> Result<(), Box<dyn Error>> {
            // SAFETY: the arguments have the types that the Java method declares.
            let (code, options, visitor) = unsafe {
                (
                    env.bytes(code),
                    env.text(options),
                    Visitor::new(env, visitor)?,
                )
            };
            let options = CString::new(options)?;
            let start = address as usize;
            let end = start
                .checked_add(code.len())
                .ok_or("the code runs past the end of the address space")?;
            // SAFETY: the buffer, the options and both streams outlive the call, and each stream is the
            // one that its callback takes.
            unsafe {
                decode(
                    start,
                    end,
                    code.as_ptr(),
                    code.len(),
                    Some(visitor::on_event),
                    (&raw const visitor).cast_mut().cast(),
                    Some(fprintf()),
                    visitor.text.as_ptr(),
                    options.as_ptr(),
                    0,
                );
            }
            visitor.pass_on_text();
            Ok(())
        },
    );
}

/// Stable Rust cannot define a variadic function, so the C library's formats a plugin's text.
fn fprintf() -> PrintCallback {
    type Fprintf = unsafe extern "C" fn(*mut libc::FILE, *const c_char, ...) -> c_int;
    // SAFETY: the two types differ only in what the first pointer points to.
    unsafe { mem::transmute::<Fprintf, PrintCallback>(libc::fprintf) }
}
