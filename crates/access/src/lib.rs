//! Dynamic accesses.
