//! Tests through the crate's public interface.

mod calls;
mod filters;
mod rules;
mod traces;
mod trees;
