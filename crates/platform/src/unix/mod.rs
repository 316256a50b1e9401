pub mod files;
pub mod loader;
pub mod memory_stream;
pub mod process;
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
pub mod unloading;

#[cfg_attr(target_vendor = "apple", path = "mach_o.rs")]
#[cfg_attr(not(target_vendor = "apple"), path = "elf.rs")]
mod objects;

// Rust's own choice of unwinder is libgcc_s, which a slim container lacks and a JDK does not need.
// With the static one, our libraries need nothing but libc.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle")]
unsafe extern "C" {}
