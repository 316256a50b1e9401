//! Reads class files and splices code into their methods.
