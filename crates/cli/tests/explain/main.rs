//! `why`, `natives` and `report`.

mod natives;
mod real_program;
mod report;
mod scene;
mod why;
