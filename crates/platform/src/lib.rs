//! The little that differs between operating systems.
