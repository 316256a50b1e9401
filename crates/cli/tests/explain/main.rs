//! `why`, `natives` and `report`.

mod natives;
mod report;
mod scene;
mod why;
