//! A safe framework for JVMTI agents.
