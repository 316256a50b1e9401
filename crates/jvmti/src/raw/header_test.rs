//! Holds the declarations against the header of each installed JDK.
