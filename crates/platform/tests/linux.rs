//! The loader's answers against `/proc`, and which directories are trusted.
#![cfg(target_os = "linux")]
#![allow(unsafe_code)]

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

#[test]
fn a_library_is_listed_with_all_its_mappings_while_it_is_loaded() {
    let resolver = || {
        let mut libraries = platform::loaded_libraries().into_iter();
        libraries.find(|library| library.name.ends_with("/libresolv.so.2"))
    };
    assert_eq!(resolver(), None);
    let before = platform::library_changes();
    assert_eq!(platform::library_changes(), before);

    // SAFETY: the names are C strings, and the library is part of libc.
    let (handle, function) = unsafe {
        let handle = libc::dlopen(c"libresolv.so.2".as_ptr(), libc::RTLD_NOW);
        (handle, libc::dlsym(handle, c"ns_initparse".as_ptr()))
    };
    let loaded = platform::library_changes();
    assert_ne!(loaded, before);
    let library = resolver().unwrap();
    let maps = fs::read_to_string("/proc/self/maps").unwrap();
    let mappings: Vec<_> = maps.lines().filter(|l| l.contains("libresolv")).collect();
    assert!(!mappings.is_empty());
    for mapping in mappings {
        for address in mapping.split(['-', ' ']).take(2) {
            let address = u64::from_str_radix(address, 16).unwrap();
            assert!((library.base..=library.top).contains(&address), "{mapping}");
        }
    }
    let symbol = platform::symbol_at(function as usize).unwrap();
    assert_eq!(symbol.library, library.name);
    assert_eq!(symbol.name.as_deref(), Some("ns_initparse"));
    assert_eq!(
        platform::symbol_at(function as usize + 1).unwrap().name,
        None
    );
    assert_eq!(platform::symbol_at(8), None);

    // SAFETY: nothing of the library is in use.
    unsafe { libc::dlclose(handle) };
    assert_ne!(platform::library_changes(), loaded);
    assert_eq!(resolver(), None);
}

#[test]
fn a_directory_that_others_can_write_to_is_not_claimed() {
    let scratch = tempfile::tempdir().unwrap();
    let directory = scratch.path().join("new/cache");
    let link = scratch.path().join("link");
    platform::claim_directory(&directory).unwrap();
    platform::symlink(&directory, &link).unwrap();
    platform::claim_directory(&link).unwrap();

    fs::set_permissions(&directory, Permissions::from_mode(0o777)).unwrap();
    for path in [&directory, &link] {
        let error = platform::claim_directory(path).unwrap_err();
        assert_eq!(error.to_string(), "other users can write to it");
    }
}
