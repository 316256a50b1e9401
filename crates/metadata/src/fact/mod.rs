//! The atoms of metadata.

mod display;
mod encoding;
mod foreign;
mod types;
mod validity;

use std::sync::Arc;

pub use encoding::DecodeError;
pub use foreign::{Descriptor, ForeignCall, ForeignTarget, LinkerOptions};
pub use types::binary_name;
pub(crate) use types::descriptor;
pub use types::{Flag, Lambda, Method, Part, TypeRef, primitive_name, source_name};

use crate::Glob;

/// Shared text, so that facts are cheap to clone. Make one with `.into()`.
pub type Name = Arc<str>;

/// One thing that a native image must provide for.
///
/// `Display` is for people and may change; [`Fact::encode`] is for files and never will.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Fact {
    /// A type, or a part of it, is used through reflection.
    Reflection(TypeRef, Part),
    /// A type, or a part of it, is used through JNI.
    Jni(TypeRef, Part),
    /// A named type or a proxy is serialized.
    Serializable(TypeRef),
    /// The lambdas that this class declares are serialized.
    LambdaCapturing(Name),
    /// A class is deserialized with the constructor of another, which old builders must be told.
    CustomConstructor {
        /// The class that is instantiated.
        class: Name,
        /// The class that declares the constructor.
        constructor_class: Name,
    },
    /// The resources that match a glob are looked up.
    Resource {
        /// The module to look in; `None` for the class path.
        module: Option<Name>,
        /// The names.
        glob: Glob,
    },
    /// The resources that match a Java regular expression are looked up. The text is as in
    /// `resource-config.json`, with `module:` in front if there is one.
    ResourceRegex(Name),
    /// The resources that match a Java regular expression are kept out of the image.
    ExcludedResources(Name),
    /// A resource bundle is looked up.
    Bundle(Bundle),
    /// A call crosses the foreign function API.
    Foreign(Arc<ForeignCall>),
    /// A class is defined from bytes at run time.
    PredefinedClass {
        /// The hash of the bytes, which names their file.
        hash: Name,
        /// The class's internal name (`a/B`), if known.
        name: Option<Name>,
    },
}

/// A resource bundle, or one of its variants.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bundle {
    /// The module that holds it, if named.
    pub module: Option<Name>,
    /// Its base name.
    pub name: Name,
    /// What is needed of it.
    pub part: BundlePart,
}

/// What is needed of a resource bundle.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum BundlePart {
    /// The bundle in every locale that the image includes.
    Whole,
    /// Its properties for one language tag.
    Locale(Name),
    /// One class that implements it.
    Class(Name),
}

/// The headings under which facts are counted, in the order of summaries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Kind {
    Type,
    Method,
    Field,
    Proxy,
    Jni,
    Serialization,
    Resource,
    Bundle,
    Foreign,
    PredefinedClass,
}

impl Kind {
    /// One stable lower-case word, for JSON output.
    pub fn name(self) -> &'static str {
        self.words()[0]
    }

    /// The noun that follows `count` in a sentence: "1 proxy", "2 proxies".
    pub fn noun(self, count: usize) -> &'static str {
        self.words()[if count == 1 { 1 } else { 2 }]
    }

    fn words(self) -> [&'static str; 3] {
        match self {
            Kind::Type => ["type", "type", "types"],
            Kind::Method => ["method", "method", "methods"],
            Kind::Field => ["field", "field", "fields"],
            Kind::Proxy => ["proxy", "proxy", "proxies"],
            Kind::Jni => ["jni", "JNI entry", "JNI entries"],
            Kind::Serialization => ["serialization", "serializable type", "serializable types"],
            Kind::Resource => ["resource", "resource", "resources"],
            Kind::Bundle => ["bundle", "bundle", "bundles"],
            Kind::Foreign => ["foreign", "foreign call", "foreign calls"],
            Kind::PredefinedClass => ["predefined", "predefined class", "predefined classes"],
        }
    }
}

impl Fact {
    /// The named type is used through reflection. Takes `a.B[]` and `[La.B;` alike.
    pub fn of_type(name: &str) -> Fact {
        Fact::Reflection(TypeRef::named(name), Part::Type)
    }

    /// The resource of exactly this name is looked up. `None` if no glob can name it.
    pub fn resource(module: Option<&str>, name: &str) -> Option<Fact> {
        Some(Fact::Resource {
            module: module.map(Name::from),
            glob: Glob::literal(name)?,
        })
    }

    /// A part of the bundle with this base name is looked up.
    pub fn bundle(name: &str, part: BundlePart) -> Fact {
        Fact::Bundle(Bundle {
            module: None,
            name: name.into(),
            part,
        })
    }

    /// The heading under which this fact is counted.
    pub fn kind(&self) -> Kind {
        match self {
            Fact::Reflection(_, Part::Method(_) | Part::QueriedMethod(_)) => Kind::Method,
            Fact::Reflection(_, Part::Field(_) | Part::WritableField(_)) => Kind::Field,
            Fact::Reflection(TypeRef::Proxy(_), _) => Kind::Proxy,
            Fact::Reflection(..) => Kind::Type,
            Fact::Jni(..) => Kind::Jni,
            Fact::Serializable(_) | Fact::LambdaCapturing(_) | Fact::CustomConstructor { .. } => {
                Kind::Serialization
            }
            Fact::Resource { .. } | Fact::ResourceRegex(_) | Fact::ExcludedResources(_) => {
                Kind::Resource
            }
            Fact::Bundle(_) => Kind::Bundle,
            Fact::Foreign(_) => Kind::Foreign,
            Fact::PredefinedClass { .. } => Kind::PredefinedClass,
        }
    }

    /// The classes that this fact is about, without `[]`. Parameter types are not among them.
    pub fn classes(&self) -> Vec<&str> {
        match self {
            Fact::Reflection(subject, _) | Fact::Jni(subject, _) | Fact::Serializable(subject) => {
                subject.classes()
            }
            Fact::LambdaCapturing(class) | Fact::CustomConstructor { class, .. } => vec![class],
            Fact::Foreign(call) => match &call.target {
                ForeignTarget::DirectUpcall { class, .. } => vec![class],
                ForeignTarget::Downcall | ForeignTarget::Upcall => Vec::new(),
            },
            _ => Vec::new(),
        }
    }
}

impl From<ForeignCall> for Fact {
    fn from(call: ForeignCall) -> Fact {
        Fact::Foreign(Arc::new(call))
    }
}

/// When a fact applies: always, or once a type has been reached.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Condition(Option<Name>);

impl Condition {
    /// No condition.
    pub const ALWAYS: Condition = Condition(None);

    /// The type that is always reached, and so stands for no condition.
    pub(crate) const ALWAYS_REACHED: &str = "java.lang.Object";

    /// Once the named type has been reached.
    pub fn reached(type_name: impl Into<Name>) -> Condition {
        Condition(Some(type_name.into()).filter(|name| &**name != Self::ALWAYS_REACHED))
    }

    /// The type that must have been reached, if any.
    pub fn type_name(&self) -> Option<&str> {
        self.0.as_deref()
    }

    /// Whether this is no condition at all.
    pub fn is_always(&self) -> bool {
        self.0.is_none()
    }
}
