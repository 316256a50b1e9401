//! Reachability metadata.
