//! `hsdis`, the disassembler plugin that HotSpot and its Serviceability Agent load.
//!
//! A host calls one of the two functions in `plugin` with some code and two callbacks, which `host`
//! wraps: one takes text, the other takes events. The events bracket each instruction, so that the
//! host can put its address before it and comments after it, and they offer each address within it,
//! so that the host can print a name instead. The decoding itself is the `disassembler` crate's.
//!
//! `binding` is the other side of the same interface: the native half of the Java class
//! `reachtrace.hsdis.Disassembler`, which hosts this plugin or any other.

#![allow(unsafe_code)]

mod abi;
mod binding;
mod host;
mod listing;
mod options;
mod plugin;
