use std::{fmt, io};

use crate::{Global, Throwable};

/// The result of nearly everything in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call or a callback failed.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A JVMTI function returned an error.
    Jvmti {
        /// The function's name in the specification.
        function: &'static str,
        /// What it returned.
        code: ErrorCode,
    },
    /// Java code or a JNI function threw. The exception is no longer pending.
    Exception(Box<Exception>),
    /// A value did not have the type that its use demands, so the JVM was not called.
    Mismatch(String),
    /// A callback panicked with this message.
    Panic(String),
    /// A failure of the agent's own.
    Other(Box<dyn std::error::Error + Send + Sync>),
}

/// An exception that was caught on its way out of the JVM.
#[derive(Debug)]
pub struct Exception {
    /// Its class and message, read without running any of its code.
    pub description: String,
    /// The exception itself, unless the JVM had no memory left for a reference.
    pub throwable: Option<Global<Throwable<'static>>>,
}

impl Error {
    /// Wraps a message or an error of the agent's own.
    pub fn other(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
        Error::Other(error.into())
    }

    /// The JVMTI error code, if that is what this is.
    pub fn code(&self) -> Option<ErrorCode> {
        match self {
            Error::Jvmti { code, .. } => Some(*code),
            _ => None,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Jvmti { function, code } => write!(f, "{function} failed with {code}"),
            Error::Exception(exception) => f.write_str(&exception.description),
            Error::Mismatch(message) => write!(f, "type mismatch: {message}"),
            Error::Panic(message) => write!(f, "panic: {message}"),
            Error::Other(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

impl From<String> for Error {
    fn from(message: String) -> Error {
        Error::other(message)
    }
}

impl From<&str> for Error {
    fn from(message: &str) -> Error {
        Error::other(message)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        Error::other(error)
    }
}

/// Turns the error codes that only say "there is none" into `None`.
pub(crate) fn unless<T>(result: Result<T>, absent: &[ErrorCode]) -> Result<Option<T>> {
    match result {
        Err(Error::Jvmti { code, .. }) if absent.contains(&code) => Ok(None),
        other => other.map(Some),
    }
}

/// A `jvmtiError`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ErrorCode(pub u32);

macro_rules! error_codes {
    ($($name:ident = $code:literal),* $(,)?) => {
        impl ErrorCode {
            $(
                #[doc = concat!("`JVMTI_ERROR_", stringify!($name), "`")]
                pub const $name: ErrorCode = ErrorCode($code);
            )*
            pub(crate) const NAMES: &[(&str, u32)] = &[$((stringify!($name), $code)),*];
        }
    };
}

error_codes! {
    INVALID_THREAD = 10,
    THREAD_NOT_ALIVE = 15,
    INVALID_OBJECT = 20,
    INVALID_CLASS = 21,
    CLASS_NOT_PREPARED = 22,
    INVALID_METHODID = 23,
    INVALID_LOCATION = 24,
    INVALID_FIELDID = 25,
    INVALID_MODULE = 26,
    NO_MORE_FRAMES = 31,
    OPAQUE_FRAME = 32,
    TYPE_MISMATCH = 34,
    INVALID_SLOT = 35,
    DUPLICATE = 40,
    NOT_FOUND = 41,
    INVALID_CLASS_FORMAT = 60,
    CIRCULAR_CLASS_DEFINITION = 61,
    FAILS_VERIFICATION = 62,
    UNSUPPORTED_REDEFINITION_METHOD_ADDED = 63,
    UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED = 64,
    UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED = 66,
    UNSUPPORTED_REDEFINITION_METHOD_DELETED = 67,
    UNSUPPORTED_VERSION = 68,
    NAMES_DONT_MATCH = 69,
    UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED = 70,
    UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED = 71,
    UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED = 72,
    UNSUPPORTED_OPERATION = 73,
    UNMODIFIABLE_CLASS = 79,
    UNMODIFIABLE_MODULE = 80,
    NOT_AVAILABLE = 98,
    MUST_POSSESS_CAPABILITY = 99,
    NULL_POINTER = 100,
    ABSENT_INFORMATION = 101,
    ILLEGAL_ARGUMENT = 103,
    NATIVE_METHOD = 104,
    OUT_OF_MEMORY = 110,
    ACCESS_DENIED = 111,
    WRONG_PHASE = 112,
    INTERNAL = 113,
    UNATTACHED_THREAD = 115,
    INVALID_ENVIRONMENT = 116,
}

impl fmt::Display for ErrorCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match ErrorCode::NAMES.iter().find(|(_, code)| *code == self.0) {
            Some((name, _)) => write!(f, "JVMTI_ERROR_{name}"),
            None => write!(f, "JVMTI error {}", self.0),
        }
    }
}
