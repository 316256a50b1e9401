//! Tells a test tool's accesses from the application's.
