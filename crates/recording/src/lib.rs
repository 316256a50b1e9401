//! What reachtrace keeps in a JFR recording.
