//! `run`, `check` and `agent-path` on real JVMs.
#![cfg(unix)]

mod builds;
mod check;
mod flags;
mod natives;
mod process;
mod project;
mod run;
mod unpacking;
