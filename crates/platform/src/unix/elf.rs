use std::ffi::{c_int, c_void};
use std::ops::ControlFlow;
use std::slice;

use libc::dl_phdr_info;

use super::loader::text;
use crate::LoadedLibrary;

/// The environment variable that lists directories in which the loader looks for libraries.
pub const LIBRARY_PATH_VARIABLE: &str = "LD_LIBRARY_PATH";

/// The shared libraries in this process, without the executable. As in HotSpot's own recordings,
/// a range spans the loadable segments, each rounded outwards to its alignment.
pub fn loaded_libraries() -> Vec<LoadedLibrary> {
    let mut libraries = Vec::new();
    each_object(&mut |object| {
        libraries.extend(describe(object));
        ControlFlow::Continue(())
    });
    libraries
}

/// A number that changes whenever a library is loaded or unloaded, and is cheap to ask for.
pub fn library_changes() -> u64 {
    let mut changes = 0;
    each_object(&mut |object| {
        changes = object.dlpi_adds + object.dlpi_subs;
        ControlFlow::Break(())
    });
    changes
}

fn describe(object: &dl_phdr_info) -> Option<LoadedLibrary> {
    // SAFETY: the loader holds its lock during the walk, so the name and the headers stay.
    let (name, headers) = unsafe {
        let name = text(object.dlpi_name)?;
        let count = object.dlpi_phnum.into();
        (name, slice::from_raw_parts(object.dlpi_phdr, count))
    };
    let segments = headers
        .iter()
        .filter(|header| header.p_type == libc::PT_LOAD);
    let ranges = segments.map(|segment| {
        let start = object.dlpi_addr.wrapping_add(segment.p_vaddr);
        let alignment = segment.p_align.max(1);
        let end = (start + segment.p_memsz).next_multiple_of(alignment);
        (start - start % alignment, end)
    });
    let (base, top) = ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    Some(LoadedLibrary { name, base, top })
}

type Visitor<'a> = &'a mut dyn FnMut(&dl_phdr_info) -> ControlFlow<()>;

pub(super) fn each_object(mut visitor: Visitor<'_>) {
    unsafe extern "C" fn visit(object: *mut dl_phdr_info, _: usize, data: *mut c_void) -> c_int {
        // SAFETY: `data` is the visitor passed below, and `object` is valid during this call.
        let flow = unsafe { (*data.cast::<Visitor<'_>>())(&*object) };
        flow.is_break().into()
    }
    // SAFETY: the visitor outlives the walk.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut visitor).cast()) };
}
