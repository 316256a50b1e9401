use std::ffi::{c_char, c_ulong, c_void};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::loader::text;
use crate::LoadedLibrary;

/// The environment variable that lists directories in which the loader looks for libraries.
pub const LIBRARY_PATH_VARIABLE: &str = "DYLD_LIBRARY_PATH";

unsafe extern "C" {
    safe fn _dyld_image_count() -> u32;
    safe fn _dyld_get_image_header(index: u32) -> *const c_void;
    safe fn _dyld_get_image_name(index: u32) -> *const c_char;
    fn getsegmentdata(header: *const c_void, name: *const c_char, size: *mut c_ulong) -> *mut u8;
}

/// The shared libraries in this process, without the executable. A range spans the code only,
/// since the shared cache keeps a system library's data far from it.
pub fn loaded_libraries() -> Vec<LoadedLibrary> {
    (1.._dyld_image_count()).filter_map(describe).collect()
}

/// A number that changes whenever a library is loaded or unloaded, and is cheap to ask for.
pub fn library_changes() -> u64 {
    let mut hasher = DefaultHasher::new();
    for index in 0.._dyld_image_count() {
        _dyld_get_image_header(index).hash(&mut hasher);
    }
    hasher.finish()
}

fn describe(index: u32) -> Option<LoadedLibrary> {
    let header = _dyld_get_image_header(index);
    if header.is_null() {
        return None;
    }
    let mut size = 0;
    // SAFETY: the header and the name are the loader's, of an image that it lists as loaded.
    let name = unsafe {
        getsegmentdata(header, c"__TEXT".as_ptr(), &mut size);
        text(_dyld_get_image_name(index))?
    };
    let base = header as u64;
    let top = base + size;
    Some(LoadedLibrary { name, base, top })
}
