use std::ffi::{CStr, c_char, c_void};
use std::mem::MaybeUninit;

pub use super::objects::{LIBRARY_PATH_VARIABLE, library_changes, loaded_libraries};
use crate::Symbol;

/// The library and the exported symbol at `address`, or `None` outside every library.
pub fn symbol_at(address: usize) -> Option<Symbol> {
    let mut info = MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: `dladdr` only compares the address, and fills `info` when it succeeds. The strings
    // in it are the loader's own, and are copied at once.
    unsafe {
        if libc::dladdr(address as *const c_void, info.as_mut_ptr()) == 0 {
            return None;
        }
        let info = info.assume_init();
        // Some loaders answer with the nearest symbol below, which is another function.
        let exact = info.dli_saddr as usize == address;
        Some(Symbol {
            library: text(info.dli_fname)?,
            name: text(info.dli_sname).filter(|_| exact),
        })
    }
}

/// Copies a string of the loader's, unless it is null or empty.
///
/// # Safety
/// `pointer` is null or points to a C string.
pub(super) unsafe fn text(pointer: *const c_char) -> Option<String> {
    // SAFETY: the caller's promise.
    let text = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) })?;
    (!text.is_empty()).then(|| text.to_string_lossy().into_owned())
}
