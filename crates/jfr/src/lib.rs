//! Writes and reads JDK Flight Recorder files.
