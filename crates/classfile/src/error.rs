use std::fmt;

/// The outcome of reading or editing a class.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a class could not be read or edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// The input is no valid class file; the text says how.
    Malformed(&'static str),
    /// The edit would take the named part past the limit of the format.
    TooLarge(&'static str),
    /// A branch would no longer reach its target with a 16-bit offset.
    JumpOverflow,
    /// The edit would give code that the JVM rejects; the text says why.
    Refused(&'static str),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Malformed(how) => write!(f, "malformed class file: {how}"),
            Error::TooLarge(part) => write!(f, "{part} would grow too large"),
            Error::JumpOverflow => f.write_str("a branch would no longer reach its target"),
            Error::Refused(why) => write!(f, "cannot make this edit: {why}"),
        }
    }
}

impl std::error::Error for Error {}
