//! The native methods of `reachtrace.hsdis.Disassembler`.

mod visitor;

use std::ffi::{CString, c_char, c_int};
use std::mem;

use jvmti::{Array, Error, JavaString, Jni, Object, Result};
use libloading::Library;

use crate::abi::{Decode, PrintCallback};
use crate::plugin::decode_instructions_virtual;
use visitor::Visitor;

jvmti::export_natives! {
    Java_reachtrace_hsdis_Disassembler_load => load, (path: String) -> long;
    Java_reachtrace_hsdis_Disassembler_run => run,
        (entry: long, code: ByteArray, address: long, options: String, visitor: Object) -> void;
}

/// The error itself only names the function that failed.
fn loader_error(error: libloading::Error) -> Error {
    let cause = std::error::Error::source(&error);
    cause.unwrap_or(&error).to_string().into()
}

/// The entry point of the plugin at `path`, or ours for null.
fn load(jni: Jni, path: Option<JavaString>) -> Result<i64> {
    let Some(path) = path else {
        return Ok(decode_instructions_virtual as Decode as usize as i64);
    };
    // SAFETY: whoever names a library vouches for it, as with `System.load`.
    let library = unsafe { Library::new(jni.string(path)) }.map_err(loader_error)?;
    // SAFETY: the interface fixes the type of this name.
    let entry = *unsafe { library.get::<Decode>(b"decode_instructions_virtual\0") }
        .map_err(loader_error)?;
    // Java keeps the entry point for as long as it likes.
    mem::forget(library);
    Ok(entry as usize as i64)
}

fn run<'l>(
    jni: Jni<'l>,
    entry: i64,
    code: Option<Array<'l, i8>>,
    address: i64,
    options: Option<JavaString<'l>>,
    visitor: Option<Object<'l>>,
) -> Result<()> {
    let ((code, options), visitor) = code
        .zip(options)
        .zip(visitor)
        .ok_or("an argument is null")?;
    let (code, visitor) = (jni.bytes(code), Visitor::new(jni, visitor)?);
    let options = CString::new(jni.string(options)).map_err(Error::other)?;
    let start = address as usize;
    let end = start
        .checked_add(code.len())
        .ok_or("the code runs past the highest address")?;
    // SAFETY: the Java class passes only what `load` returned. The buffer, the options and both
    // streams outlive the call, and each stream is the one that its callback takes.
    unsafe {
        mem::transmute::<usize, Decode>(entry as usize)(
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
    visitor.finish()
}

/// Stable Rust cannot define a variadic function, so the C library's formats a plugin's text.
fn fprintf() -> PrintCallback {
    type Fprintf = unsafe extern "C" fn(*mut libc::FILE, *const c_char, ...) -> c_int;
    // SAFETY: the two types differ only in what the first pointer points to.
    unsafe { mem::transmute::<Fprintf, PrintCallback>(libc::fprintf) }
}
