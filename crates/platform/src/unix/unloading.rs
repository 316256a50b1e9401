//! Shows a library before native code unloads it, by standing in for `dlclose` in the global offset
//! table of the library that makes the call. Unlike `dlopen` and `dlsym`, it does not care who calls.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ops::{ControlFlow, Range};
use std::slice;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};

use libc::{Elf64_Phdr, Elf64_Rela, Elf64_Sym, dl_phdr_info};

use super::loader::text;
use super::objects::each_object;

const DT_PLTRELSZ: u64 = 2;
const DT_STRTAB: u64 = 5;
const DT_SYMTAB: u64 = 6;
const DT_RELA: u64 = 7;
const DT_RELASZ: u64 = 8;
const DT_PLTREL: u64 = 20;
const DT_JMPREL: u64 = 23;
const DT_RELACOUNT: u64 = 0x6FFF_FFF9;

static OBSERVER: OnceLock<fn()> = OnceLock::new();

/// From now on, calls `observer` whenever the loaded library named `library` is about to unload
/// another. There is one observer, the first given, and it must not panic.
///
/// This works on 64-bit Linux, and does nothing elsewhere.
pub fn watch_unloading_by(library: &str, observer: fn()) {
    OBSERVER.get_or_init(|| observer);
    let Ok(name) = CString::new(library) else {
        return;
    };
    // SAFETY: nothing is loaded. Opening waits until the loader has relocated and protected the
    // library, and keeps it mapped while it is patched.
    unsafe {
        let handle = libc::dlopen(name.as_ptr(), libc::RTLD_NOLOAD | libc::RTLD_LAZY);
        if handle.is_null() {
            return;
        }
        each_object(&mut |object| {
            if text(object.dlpi_name).as_deref() != Some(library) {
                return ControlFlow::Continue(());
            }
            Image::new(object).patch();
            ControlFlow::Break(())
        });
        libc::dlclose(handle);
    }
}

unsafe extern "C" fn observed_dlclose(handle: *mut c_void) -> c_int {
    if let Some(observer) = OBSERVER.get() {
        observer();
    }
    // SAFETY: the handle is the caller's, who answers for it as to the original.
    unsafe { libc::dlclose(handle) }
}

/// A library that is relocated and stays mapped.
struct Image<'a> {
    base: usize,
    headers: &'a [Elf64_Phdr],
}

impl Image<'_> {
    /// # Safety
    /// The object is relocated, and stays mapped while the result is used.
    unsafe fn new(object: &dl_phdr_info) -> Image<'_> {
        // SAFETY: the caller's promise.
        let headers = unsafe { slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into()) };
        Image {
            base: object.dlpi_addr as usize,
            headers,
        }
    }

    fn range(&self, header: &Elf64_Phdr) -> Range<usize> {
        let start = self.base.wrapping_add(header.p_vaddr as usize);
        start..start + header.p_memsz as usize
    }

    fn segment_at(&self, address: usize) -> Option<&Elf64_Phdr> {
        let mut segments = self
            .headers
            .iter()
            .filter(|header| header.p_type == libc::PT_LOAD);
        segments.find(|header| self.range(header).contains(&address))
    }

    fn dynamic(&self, tag: u64) -> Option<usize> {
        let section = self.range(
            self.headers
                .iter()
                .find(|header| header.p_type == libc::PT_DYNAMIC)?,
        );
        // SAFETY: the dynamic section is mapped, and consists of pairs of a tag and a value.
        let entries =
            unsafe { slice::from_raw_parts(section.start as *const [u64; 2], section.len() / 16) };
        let mut entries = entries.iter().take_while(|entry| entry[0] != 0);
        entries
            .find(|entry| entry[0] == tag)
            .map(|entry| entry[1] as usize)
    }

    /// glibc makes the addresses in the dynamic section absolute, and musl does not.
    fn table(&self, tag: u64) -> Option<usize> {
        let value = self.dynamic(tag)?;
        [value, self.base.wrapping_add(value)]
            .into_iter()
            .find(|&address| self.segment_at(address).is_some())
    }

    fn relocations(&self, table: u64, size: u64) -> &[Elf64_Rela] {
        let (Some(start), Some(size)) = (self.table(table), self.dynamic(size)) else {
            return &[];
        };
        // SAFETY: the loader has just read the same table.
        unsafe { slice::from_raw_parts(start as *const Elf64_Rela, size / size_of::<Elf64_Rela>()) }
    }

    fn imports_dlclose(&self, relocation: &Elf64_Rela, symbols: usize, names: usize) -> bool {
        // SAFETY: the loader follows the same indices.
        unsafe {
            let symbol = &*(symbols as *const Elf64_Sym).add((relocation.r_info >> 32) as usize);
            let name = CStr::from_ptr((names as *const c_char).add(symbol.st_name as usize));
            symbol.st_shndx == 0 && name == c"dlclose"
        }
    }

    fn patch(&self) {
        let is_ours = self
            .segment_at(observed_dlclose as *const () as usize)
            .is_some();
        let (Some(symbols), Some(names), false) =
            (self.table(DT_SYMTAB), self.table(DT_STRTAB), is_ours)
        else {
            return;
        };
        // The relocations that name no symbol, which are nearly all, come first.
        let data = self
            .relocations(DT_RELA, DT_RELASZ)
            .iter()
            .skip(self.dynamic(DT_RELACOUNT).unwrap_or(0));
        let has_addends = self.dynamic(DT_PLTREL) == Some(DT_RELA as usize);
        let calls = self
            .relocations(DT_JMPREL, DT_PLTRELSZ)
            .iter()
            .filter(|_| has_addends);
        for relocation in data
            .chain(calls)
            .filter(|relocation| self.imports_dlclose(relocation, symbols, names))
        {
            self.redirect(self.base.wrapping_add(relocation.r_offset as usize));
        }
    }

    fn redirect(&self, address: usize) {
        static UNPROTECTING: Mutex<()> = Mutex::new(());
        let is_data = self
            .segment_at(address)
            .is_some_and(|segment| segment.p_flags & libc::PF_W != 0);
        if !is_data || !address.is_multiple_of(size_of::<usize>()) {
            return;
        }
        let _one_at_a_time = UNPROTECTING.lock();
        // SAFETY: the slot is an aligned word of a data segment, made writable if the loader has
        // protected its page, and the stand-in has the type of the function that it replaces.
        unsafe {
            let slot = AtomicUsize::from_ptr(address as *mut usize);
            let target = slot.load(Ordering::Relaxed);
            // A lazy slot points into its own library. Any other target is someone else's stand-in.
            if target != libc::dlclose as *const () as usize && self.segment_at(target).is_none() {
                return;
            }
            let page_size = libc::sysconf(libc::_SC_PAGESIZE) as usize;
            let page_of = |address: usize| address - address % page_size;
            let protected = self
                .headers
                .iter()
                .filter(|header| header.p_type == libc::PT_GNU_RELRO);
            let is_protected = protected
                .map(|header| self.range(header))
                .any(|range| (page_of(range.start)..page_of(range.end)).contains(&address));
            let protect = |access| {
                !is_protected
                    || libc::mprotect(page_of(address) as *mut c_void, page_size, access) == 0
            };
            if protect(libc::PROT_READ | libc::PROT_WRITE) {
                slot.store(observed_dlclose as *const () as usize, Ordering::Release);
                protect(libc::PROT_READ);
            }
        }
    }
}
