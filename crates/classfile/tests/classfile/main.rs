//! The reader and the editor, with the JVM and `javap` as judges.

mod behaviour;
mod exercise;
mod handmade;
mod java_base;
mod mutation;
mod reading;
mod support;
