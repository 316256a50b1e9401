//! One call of a dynamic API, as a value.

use std::fmt;

use metadata::{LinkerOptions, TypeRef};

use crate::api::{
    ApiNames, ClassApi, DescriptorApi, FieldApi, MethodApi, NameApi, ProxyApi, ResourceApi,
};
use crate::foreign::{ForeignSignature, UpcallTarget};

/// One call of an API that a native image can only serve with metadata.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// The API and its arguments.
    pub call: Call,
    /// How the call ended.
    pub outcome: Outcome,
}

/// How a call ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The call was reported at its entry, or by a trace that does not say.
    Unknown,
    /// It found or made what was asked for.
    Found,
    /// It threw, or found nothing.
    Failed,
}

/// A class that a program holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    /// A class that metadata can name: an ordinary class, an array, a proxy or a lambda.
    Type(TypeRef),
    /// Any other hidden class, or an array of one, under its name for this run.
    Hidden(String),
}

/// An API and its arguments.
///
/// Class names in strings are spelled as `Class.getName()` does (`[La.B;`), and as JNI does
/// (`a/B`) for the JNI functions that take a name. In a member access, `class` is the class that
/// was asked, and `declaring` the one that declares the member, if it was found. For an API that is
/// handed the member itself, both are the declaring class.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the variants explain their fields")]
pub enum Call {
    /// A class asked for by name. For `arrayType` it is the name of the array class.
    Name { api: NameApi, name: String },
    /// A class as a whole: the array class for a new array, the capturing class for a lambda that
    /// is read back.
    Class { api: ClassApi, class: Class },
    /// A field.
    Field {
        api: FieldApi,
        class: Class,
        declaring: Option<Class>,
        name: String,
    },
    /// A method, or a constructor under the name `<init>`.
    Method {
        api: MethodApi,
        class: Class,
        declaring: Option<Class>,
        name: String,
        parameters: Vec<String>,
    },
    /// A member with its descriptor, such as `(I)V` or `J`. For `getEnclosing…` it is the result.
    Member {
        api: DescriptorApi,
        class: Class,
        declaring: Option<Class>,
        name: String,
        descriptor: String,
    },
    /// A proxy class for these interfaces, in order.
    Proxy {
        api: ProxyApi,
        interfaces: Vec<String>,
    },
    /// `MethodType.fromMethodDescriptorString`: the return type, then the parameter types.
    MethodType { types: Vec<String> },
    /// A resource by its absolute name; `module` is absent for an unnamed module.
    Resource {
        api: ResourceApi,
        module: Option<String>,
        name: String,
    },
    /// A resource bundle; `locale` is a language tag. Only the legacy format needs `found`: the
    /// bundle that was returned, then its parents.
    Bundle {
        name: String,
        locale: String,
        found: Vec<FoundBundle>,
    },
    /// `ReflectionFactory.newConstructorForSerialization` in either form, whether or not `class`
    /// is serializable. `constructor_class` declares the constructor that was passed.
    SerializationConstructor {
        class: Class,
        constructor_class: Option<String>,
    },
    /// A class defined by one of the program's own loaders, under its internal name (`a/B`).
    DefineClass {
        name: Option<String>,
        bytes: Vec<u8>,
    },
    /// `Linker.downcallHandle`.
    Downcall {
        signature: ForeignSignature,
        options: LinkerOptions,
    },
    /// `Linker.upcallStub`; `target` is there if the handle leads straight to a static method.
    Upcall {
        signature: ForeignSignature,
        target: Option<UpcallTarget>,
    },
}

/// A bundle that a lookup returned.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum FoundBundle {
    /// A properties file, by the language tag of its locale.
    Locale(String),
    /// A bundle class, by name.
    Class(String),
}

impl Access {
    /// What the API is called.
    pub fn api(&self) -> ApiNames {
        let names = |label, tracer, function| ApiNames {
            label,
            tracer,
            function,
        };
        match &self.call {
            Call::Name { api, .. } => api.names(),
            Call::Class { api, .. } => api.names(),
            Call::Field { api, .. } => api.names(),
            Call::Method { api, .. } => api.names(),
            Call::Member { api, .. } => api.names(),
            Call::Proxy { api, .. } => api.names(),
            Call::Resource { api, .. } => api.names(),
            Call::MethodType { .. } => names(
                "MethodType.fromMethodDescriptorString",
                "reflect",
                "methodTypeDescriptor",
            ),
            Call::Bundle { .. } => names("ResourceBundle.getBundle", "reflect", "getBundleImpl"),
            Call::SerializationConstructor { .. } => ApiNames {
                label: "ReflectionFactory.newConstructorForSerialization",
                ..ClassApi::Serialize.names()
            },
            Call::DefineClass { .. } => names(
                "ClassLoader.defineClass",
                "classloading",
                "onClassFileLoadHook",
            ),
            Call::Downcall { .. } => names("Linker.downcallHandle", "foreign", "downcallHandle0"),
            Call::Upcall { .. } => names("Linker.upcallStub", "foreign", "upcallStub"),
        }
    }

    /// Whether native code made the call.
    pub fn is_jni(&self) -> bool {
        self.api().tracer == "jni"
    }

    /// Whether the caller has a say in the judgement. Resources, bundles, serialization, foreign
    /// calls and defined classes are needed whoever asks.
    pub fn caller_matters(&self) -> bool {
        match self.call {
            Call::Resource { .. } | Call::Bundle { .. } => false,
            Call::Member { .. } => self.is_jni(),
            _ => matches!(self.api().tracer, "reflect" | "jni"),
        }
    }

    /// Whether an image needs metadata to fail in the same way. Most lookups do: without it they
    /// fail with a missing registration, not with the exception that the program expects.
    pub(crate) fn counts_when_failed(&self) -> bool {
        !matches!(
            self.call,
            Call::Proxy { .. }
                | Call::MethodType { .. }
                | Call::Downcall { .. }
                | Call::Upcall { .. }
                | Call::Field {
                    api: FieldApi::ObjectFieldOffsetByName,
                    ..
                }
        )
    }

    /// Whether this tells no more than how a call ended that was reported at its entry.
    pub(crate) fn repeats_entry(&self) -> bool {
        let is_reported_twice = |api| matches!(api, NameApi::ForName | NameApi::LoadClass);
        self.outcome != Outcome::Unknown
            && matches!(self.call, Call::Name { api, .. } if is_reported_twice(api))
    }

    /// What was accessed, for messages: `a.B`, `a.B.field`, `a.B.method(int)`, `a/b.txt`.
    pub fn subject(&self) -> String {
        match &self.call {
            Call::Name { name, .. } if self.is_jni() => name.replace('/', "."),
            Call::Name { name, .. } | Call::Bundle { name, .. } => name.clone(),
            Call::Class { class, .. } | Call::SerializationConstructor { class, .. } => {
                class.to_string()
            }
            Call::Field { class, name, .. } => format!("{class}.{name}"),
            Call::Method {
                class,
                name,
                parameters,
                ..
            } => format!("{class}.{name}({})", parameters.join(", ")),
            Call::Member {
                class,
                name,
                descriptor,
                ..
            } if descriptor.starts_with('(') => format!("{class}.{name}{descriptor}"),
            Call::Member { class, name, .. } => format!("{class}.{name}"),
            Call::Proxy { interfaces, .. } => format!("proxy({})", interfaces.join(", ")),
            Call::MethodType { types } => types.join(", "),
            Call::Resource {
                module: Some(module),
                name,
                ..
            } => format!("{module}:{name}"),
            Call::Resource { name, .. } => name.clone(),
            Call::DefineClass { name, .. } => name
                .as_ref()
                .map_or_else(|| "an unnamed class".into(), |name| name.replace('/', ".")),
            Call::Upcall {
                target: Some(target),
                ..
            } => format!("{}.{}", target.class, target.method),
            Call::Downcall { signature, .. } | Call::Upcall { signature, .. } => {
                signature.to_string()
            }
        }
    }
}

impl fmt::Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}", self.api().label, self.subject())
    }
}

impl From<TypeRef> for Class {
    fn from(type_ref: TypeRef) -> Self {
        Self::Type(type_ref)
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Type(type_ref) => type_ref.fmt(f),
            Self::Hidden(name) => f.write_str(name),
        }
    }
}
