pub mod files;
pub mod loader;
pub mod process;
