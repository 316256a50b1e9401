pub mod files;
pub mod loader;
pub mod memory_stream;
pub mod process;
