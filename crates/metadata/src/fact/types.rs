//! Types and their parts.

use std::borrow::Cow;
use std::sync::Arc;

use super::Name;

/// A type as metadata can name it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum TypeRef {
    /// A class by its binary name (`a.B$C`), a primitive, or an array of either (`a.B[]`).
    Named(Name),
    /// The proxy class for these interfaces, in this order.
    Proxy(Arc<[Name]>),
    /// The classes of some lambdas.
    Lambda(Arc<Lambda>),
}

/// The lambdas in one class that implement certain interfaces.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Lambda {
    /// The class in whose code they stand.
    pub declaring_class: Name,
    /// The method in which they stand; `None` for any.
    pub declaring_method: Option<Method>,
    /// Their interfaces, sorted.
    pub interfaces: Vec<Name>,
}

impl TypeRef {
    /// A named type. Takes `a.B[]` and `[La.B;` alike.
    pub fn named(name: &str) -> TypeRef {
        TypeRef::Named(source_name(name).into())
    }

    /// The proxy class for `interfaces`.
    pub fn proxy(interfaces: impl IntoIterator<Item = impl Into<Name>>) -> TypeRef {
        TypeRef::Proxy(interfaces.into_iter().map(Into::into).collect())
    }

    /// The lambdas in `declaring_class` that implement `interfaces`, given in any order.
    pub fn lambda(
        declaring_class: impl Into<Name>,
        declaring_method: Option<Method>,
        interfaces: impl IntoIterator<Item = impl Into<Name>>,
    ) -> TypeRef {
        let mut interfaces: Vec<Name> = interfaces.into_iter().map(Into::into).collect();
        interfaces.sort_by(|a, b| a.encode_utf16().cmp(b.encode_utf16()));
        TypeRef::Lambda(Arc::new(Lambda {
            declaring_class: declaring_class.into(),
            declaring_method,
            interfaces,
        }))
    }

    /// The name, unless this is a proxy or a lambda.
    pub fn name(&self) -> Option<&str> {
        match self {
            TypeRef::Named(name) => Some(name),
            TypeRef::Proxy(_) | TypeRef::Lambda(_) => None,
        }
    }

    /// Every class that this reference mentions, without `[]`.
    pub fn classes(&self) -> Vec<&str> {
        match self {
            TypeRef::Named(name) => vec![name.trim_end_matches("[]")],
            TypeRef::Proxy(interfaces) => interfaces.iter().map(|name| &**name).collect(),
            TypeRef::Lambda(lambda) => std::iter::once(&lambda.declaring_class)
                .chain(&lambda.interfaces)
                .map(|name| &**name)
                .collect(),
        }
    }
}

/// What is needed of a type.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Part {
    /// The type, with the right to query all its members: a `type` entry.
    Type,
    /// The type's name alone, with no right to query: a legacy `name` entry. Every other part
    /// implies it.
    Name,
    /// A whole group of members, or another property.
    Flag(Flag),
    /// Access to a field.
    Field(Name),
    /// A field with the legacy `allowWrite`.
    WritableField(Name),
    /// Invocation of a method or constructor.
    Method(Method),
    /// The lookup of a method or constructor, as in the legacy `queriedMethods`.
    QueriedMethod(Method),
}

impl Part {
    /// Whether a `type` entry implies it.
    pub fn is_query(&self) -> bool {
        match self {
            Part::Type | Part::Name | Part::QueriedMethod(_) => true,
            Part::Flag(flag) => flag.is_query(),
            Part::Field(_) | Part::WritableField(_) | Part::Method(_) => false,
        }
    }
}

/// A method, or with the name `<init>` a constructor.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Method {
    /// Its name.
    pub name: Name,
    /// Its parameter types, arrays as `a.B[]`; `None` for all overloads.
    pub parameters: Option<Arc<[Name]>>,
}

impl Method {
    /// The name of every constructor.
    pub const CONSTRUCTOR: &str = "<init>";

    /// One overload. Takes `a.B[]` and `[La.B;` alike as parameter types.
    pub fn new(
        name: impl Into<Name>,
        parameters: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Method {
        let parameters = parameters.into_iter();
        Method {
            name: name.into(),
            parameters: Some(parameters.map(|p| source_name(p.as_ref()).into()).collect()),
        }
    }

    /// Whether this is a constructor.
    pub fn is_constructor(&self) -> bool {
        &*self.name == Self::CONSTRUCTOR
    }
}

macro_rules! flags {
    ($($flag:ident $key:literal,)*) => {
        /// A boolean key of a type's entry, in the order in which GraalVM writes them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Flag {
            $(#[doc = concat!("`", $key, "`")] $flag,)*
        }

        impl Flag {
            /// Every flag, in order.
            pub const ALL: &[Flag] = &[$(Flag::$flag,)*];

            /// Its key in JSON.
            pub fn key(self) -> &'static str {
                match self {
                    $(Flag::$flag => $key,)*
                }
            }

            /// The flag with this key in JSON.
            pub fn from_key(key: &str) -> Option<Flag> {
                match key {
                    $($key => Some(Flag::$flag),)*
                    _ => None,
                }
            }
        }
    };
}

flags! {
    AllDeclaredFields "allDeclaredFields",
    AllPublicFields "allPublicFields",
    AllDeclaredMethods "allDeclaredMethods",
    AllPublicMethods "allPublicMethods",
    AllDeclaredConstructors "allDeclaredConstructors",
    AllPublicConstructors "allPublicConstructors",
    AllDeclaredClasses "allDeclaredClasses",
    AllRecordComponents "allRecordComponents",
    AllPermittedSubclasses "allPermittedSubclasses",
    AllNestMembers "allNestMembers",
    AllSigners "allSigners",
    AllPublicClasses "allPublicClasses",
    QueryAllDeclaredMethods "queryAllDeclaredMethods",
    QueryAllPublicMethods "queryAllPublicMethods",
    QueryAllDeclaredConstructors "queryAllDeclaredConstructors",
    QueryAllPublicConstructors "queryAllPublicConstructors",
    UnsafeAllocated "unsafeAllocated",
}

impl Flag {
    /// Whether it grants queries only. Such flags exist in legacy files alone, because a `type`
    /// entry implies them.
    pub fn is_query(self) -> bool {
        (Flag::AllDeclaredClasses..=Flag::QueryAllPublicConstructors).contains(&self)
    }

    /// The flags with which a legacy entry grants all that a `type` entry does. Legacy files
    /// cannot grant the query of fields without access to them.
    pub(crate) fn of_type() -> impl Iterator<Item = Flag> {
        let queries = Flag::ALL.iter().copied().filter(|flag| flag.is_query());
        queries.chain([Flag::AllDeclaredFields, Flag::AllPublicFields])
    }

    /// The flag that grants invocation where this one grants queries.
    pub(crate) fn stronger(self) -> Option<Flag> {
        match self {
            Flag::QueryAllDeclaredMethods => Some(Flag::AllDeclaredMethods),
            Flag::QueryAllPublicMethods => Some(Flag::AllPublicMethods),
            Flag::QueryAllDeclaredConstructors => Some(Flag::AllDeclaredConstructors),
            Flag::QueryAllPublicConstructors => Some(Flag::AllPublicConstructors),
            _ => None,
        }
    }
}

const PRIMITIVES: [(&str, &str); 8] = [
    ("B", "byte"),
    ("C", "char"),
    ("D", "double"),
    ("F", "float"),
    ("I", "int"),
    ("J", "long"),
    ("S", "short"),
    ("Z", "boolean"),
];

/// The primitive type with this descriptor, such as `int` for `I`.
pub fn primitive_name(descriptor: &str) -> Option<&'static str> {
    PRIMITIVES.iter().find(|p| p.0 == descriptor).map(|p| p.1)
}

/// Turns the array names of `Class.getName` (`[La.B;`, `[[I`) into `a.B[]` and `int[][]`. Any
/// other text stays as it is.
pub fn source_name(name: &str) -> Cow<'_, str> {
    let code = name.trim_start_matches('[');
    let dimensions = name.len() - code.len();
    if dimensions == 0 {
        return name.into();
    }
    let class = code.strip_prefix('L').and_then(|c| c.strip_suffix(';'));
    match class.or_else(|| primitive_name(code)) {
        Some(element) => format!("{element}{}", "[]".repeat(dimensions)).into(),
        None => name.into(),
    }
}

/// The inverse of [`source_name`].
pub fn binary_name(name: &str) -> Cow<'_, str> {
    match name.ends_with("[]") {
        true => descriptor(name).into(),
        false => name.into(),
    }
}

/// A type's JVM descriptor, with dots where that has slashes.
pub(crate) fn descriptor(name: &str) -> String {
    let element = name.trim_end_matches("[]");
    let dimensions = "[".repeat((name.len() - element.len()) / 2);
    match PRIMITIVES.iter().find(|primitive| primitive.1 == element) {
        Some((code, _)) => dimensions + code,
        None => format!("{dimensions}L{element};"),
    }
}
