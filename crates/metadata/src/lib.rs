//! Reachability metadata.

mod fact;
mod glob;

pub use fact::{
    Bundle, BundlePart, Condition, DecodeError, Descriptor, Fact, Flag, ForeignCall, ForeignTarget,
    Kind, Lambda, LinkerOptions, Method, Name, Part, TypeRef, source_name,
};
pub use glob::Glob;
