//! The recording, from a JVM's writer to the file that users keep.

mod damage;
mod files;
mod jdk_tools;
mod merging;
mod samples;
