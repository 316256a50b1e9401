//! What the rules say about an access.

use std::fmt;

use metadata::Fact;

use crate::Exclusion;

/// What an access amounts to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Judgement {
    /// An image needs these; there is at least one.
    Facts(Vec<Fact>),
    /// It is left out on purpose.
    Dropped(Reason),
    /// An image would need something that metadata cannot say, so the user should be told.
    Inexpressible(Warning),
}

impl Judgement {
    /// The facts, if it gave any.
    pub fn facts(&self) -> &[Fact] {
        match self {
            Self::Facts(facts) => facts,
            Self::Dropped(_) | Self::Inexpressible(_) => &[],
        }
    }
}

/// The rule that dropped an access.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The caller filter does not include the caller.
    CallerFilter(Exclusion),
    /// The access filter does not include this class.
    AccessFilter(String, Exclusion),
    /// A proxy class looked up its own methods.
    ProxyInternals,
    /// A class of the JDK looked up a field of its own.
    JdkInternals,
    /// The `java` launcher looked for the main method.
    Launcher,
    /// The JVM itself asked, with no Java code on the stack.
    Jvm,
    /// The JVM was starting or had died.
    NotLive,
    /// The JVM made this name up, and would make up another in the next run.
    GeneratedName(String),
    /// Nothing can have this name.
    InvalidName(String),
    /// The call failed before it could need anything.
    Failed,
    /// The image builder provides for this by itself.
    Provided,
}

impl Reason {
    /// Whether the same access could be kept if another class made it, or at another time. If so,
    /// the access must not be remembered as seen.
    pub fn depends_on_caller(&self) -> bool {
        self.excludes_caller()
            || matches!(
                self,
                Self::JdkInternals | Self::Launcher | Self::Jvm | Self::NotLive
            )
    }

    /// Whether every access by this caller will be dropped, among those to which
    /// [the caller matters](crate::Access::caller_matters).
    pub fn excludes_caller(&self) -> bool {
        matches!(self, Self::CallerFilter(_) | Self::ProxyInternals)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CallerFilter(rule) => write!(f, "the caller filter excludes the caller ({rule})"),
            Self::AccessFilter(class, rule) => {
                write!(f, "the access filter excludes {class} ({rule})")
            }
            Self::ProxyInternals => f.write_str("a proxy class looked up its own methods"),
            Self::JdkInternals => f.write_str("a class of the JDK looked up its own field"),
            Self::Launcher => f.write_str("the java launcher made the access"),
            Self::Jvm => f.write_str("the JVM itself made the access"),
            Self::NotLive => f.write_str("the JVM was starting or shutting down"),
            Self::GeneratedName(name) => write!(f, "the name {name} holds for one run only"),
            Self::InvalidName(name) => write!(f, "{name:?} is not a valid name"),
            Self::Failed => f.write_str("the call failed before it needed metadata"),
            Self::Provided => f.write_str("the image builder needs no metadata for it"),
        }
    }
}

/// Something that a program does and no metadata can provide for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Warning {
    /// JNI `DefineClass`.
    JniDefineClass,
    /// Reflection on a hidden class that is not a lambda's.
    HiddenClass,
    /// A foreign call with a layout in a foreign byte order.
    Layout,
    /// An upcall with a parameter that is an address with a target layout.
    SizedPointer,
    /// Reflection on a lambda, or on a proxy of several interfaces, in the legacy format.
    NamelessInLegacyFormat,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::JniDefineClass => "a native image cannot define classes through JNI",
            Self::HiddenClass => "metadata cannot name a hidden class",
            Self::Layout => "metadata cannot describe a layout in another byte order",
            Self::SizedPointer => {
                "metadata cannot hold the target layout of an upcall's parameter, so an image \
                 passes it as an empty segment: use a plain ADDRESS and reinterpret"
            }
            Self::NamelessInLegacyFormat => {
                "the legacy format cannot name a lambda or a proxy of several interfaces"
            }
        })
    }
}

impl From<Reason> for Judgement {
    fn from(reason: Reason) -> Self {
        Self::Dropped(reason)
    }
}

impl From<Warning> for Judgement {
    fn from(warning: Warning) -> Self {
        Self::Inexpressible(warning)
    }
}
