//! Finds and marks the call sites of dynamic APIs.
