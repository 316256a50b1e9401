//! The functions that a host looks up.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::slice;

use crate::abi::{EventCallback, PrintCallback};
use crate::host::Host;
use crate::listing::list;

/// Lists the code from `start` to `end`, whose bytes are in `buffer`, and returns the address reached.
///
/// # Safety
///
/// `buffer` must be readable for `length` bytes and `options` must be null or a C string. Each
/// callback must take its stream; the stream of a null callback must be null or an open `FILE*`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn decode_instructions_virtual(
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
) -> *mut c_void {
    let length = length.min(end.saturating_sub(start));
    // SAFETY: the caller's promises, with null standing for empty.
    let (code, options, mut host) = unsafe {
        (
            if buffer.is_null() {
                &[]
            } else {
                slice::from_raw_parts(buffer, length)
            },
            if options.is_null() {
                c""
            } else {
                CStr::from_ptr(options)
            },
            Host::new(
                (event_callback, event_stream),
                (print_callback, print_stream),
            ),
        )
    };
    // Other threads may patch live code while it is read, so the decoders get a copy.
    let work = || {
        list(
            &mut host,
            &Vec::from(code),
            start as u64,
            &options.to_string_lossy(),
            newline != 0,
        )
    };
    catch_unwind(AssertUnwindSafe(work)).unwrap_or(start as u64) as *mut c_void
}

/// The entry point of JDK 7 and before: lists code where it lies, one instruction to a line.
///
/// # Safety
///
/// As for [`decode_instructions_virtual`], with the memory from `start` to `end` as the buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn decode_instructions(
    start: *const u8,
    end: *const u8,
    event_callback: Option<EventCallback>,
    event_stream: *mut c_void,
    print_callback: Option<PrintCallback>,
    print_stream: *mut c_void,
    options: *const c_char,
) -> *mut c_void {
    // SAFETY: the caller's promises; the length is cut to the range.
    unsafe {
        decode_instructions_virtual(
            start.addr(),
            end.addr(),
            start,
            usize::MAX,
            event_callback,
            event_stream,
            print_callback,
            print_stream,
            options,
            1,
        )
    }
}
