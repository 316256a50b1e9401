//! The C interface between a host and a plugin.

use std::ffi::{c_char, c_int, c_void};

/// Takes the event stream, a tag and an argument whose meaning depends on the tag.
pub type EventCallback =
    unsafe extern "C" fn(*mut c_void, *const c_char, *mut c_void) -> *mut c_void;

/// Takes the print stream and what `fprintf` takes.
pub type PrintCallback = unsafe extern "C" fn(*mut c_void, *const c_char, ...) -> c_int;

/// The type of `decode_instructions_virtual`.
pub type Decode = unsafe extern "C" fn(
    start: usize,
    end: usize,
    buffer: *const u8,
    length: usize,
    event_callback: Option<EventCallback>,
    event_stream: *mut c_void,
    print_callback: Option<PrintCallback>,
    print_stream: *mut c_void,
    options: *const c_char,
    newline: c_int,
) -> *mut c_void;
