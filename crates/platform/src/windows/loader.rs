use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ptr;

use windows_sys::Win32::Foundation::HMODULE;
use windows_sys::Win32::System::LibraryLoader::GetModuleFileNameW;
use windows_sys::Win32::System::ProcessStatus::{
    K32EnumProcessModules, K32GetModuleInformation, MODULEINFO,
};
use windows_sys::Win32::System::Threading::GetCurrentProcess;

use crate::{LoadedLibrary, Symbol};

/// The environment variable that lists directories in which the loader looks for libraries.
pub const LIBRARY_PATH_VARIABLE: &str = "PATH";

/// The shared libraries in this process, without the executable.
pub fn loaded_libraries() -> Vec<LoadedLibrary> {
    modules().into_iter().skip(1).filter_map(describe).collect()
}

/// A number that changes whenever a library is loaded or unloaded, and is cheap to ask for.
pub fn library_changes() -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(modules())
}

/// The library at `address`, or `None` outside every library. The loader names no symbols here.
pub fn symbol_at(address: usize) -> Option<Symbol> {
    let mut libraries = loaded_libraries().into_iter();
    let holder =
        libraries.find(|library| (library.base..library.top).contains(&(address as u64)))?;
    Some(Symbol {
        library: holder.name,
        name: None,
    })
}

fn modules() -> Vec<HMODULE> {
    let mut modules = vec![ptr::null_mut(); 256];
    loop {
        let (size, mut needed) = (size_of_val(&*modules) as u32, 0);
        // SAFETY: the buffer has the size that is passed with it.
        unsafe {
            K32EnumProcessModules(GetCurrentProcess(), modules.as_mut_ptr(), size, &mut needed)
        };
        modules.resize(needed as usize / size_of::<HMODULE>(), ptr::null_mut());
        if needed <= size {
            return modules;
        }
    }
}

fn describe(module: HMODULE) -> Option<LoadedLibrary> {
    let mut info = MODULEINFO::default();
    let mut name = vec![0; 32_768];
    // SAFETY: both buffers have the sizes that are passed with them, and a stale handle only fails.
    let (found, length) = unsafe {
        let size = size_of::<MODULEINFO>() as u32;
        (
            K32GetModuleInformation(GetCurrentProcess(), module, &mut info, size),
            GetModuleFileNameW(module, name.as_mut_ptr(), name.len() as u32),
        )
    };
    let base = info.lpBaseOfDll as u64;
    (found != 0 && length != 0).then(|| LoadedLibrary {
        name: String::from_utf16_lossy(&name[..length as usize]),
        base,
        top: base + u64::from(info.SizeOfImage),
    })
}
