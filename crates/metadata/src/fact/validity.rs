//! The names that schema 1.2.0 allows.

use super::{Fact, ForeignTarget, Method, Name, Part, TypeRef};

impl Fact {
    /// Whether every name in it is well-formed. A program may look up any text, but the builder
    /// accepts only names that a class or member could have.
    pub fn is_valid(&self) -> bool {
        match self {
            Fact::Reflection(subject, part) | Fact::Jni(subject, part) => {
                is_subject(subject) && is_part(part)
            }
            Fact::Serializable(subject) => is_subject(subject),
            Fact::LambdaCapturing(class) => is_class(class),
            Fact::CustomConstructor {
                class,
                constructor_class,
            } => is_type(class) && is_class(constructor_class),
            Fact::Foreign(call) => match &call.target {
                ForeignTarget::DirectUpcall { class, .. } => is_class(class),
                ForeignTarget::Downcall | ForeignTarget::Upcall => call.descriptor.is_some(),
            },
            _ => true,
        }
    }
}

fn is_subject(subject: &TypeRef) -> bool {
    let are_classes = |names: &[Name]| names.iter().all(|name| is_class(name));
    match subject {
        TypeRef::Named(name) => is_type(name),
        TypeRef::Proxy(interfaces) => are_classes(interfaces),
        TypeRef::Lambda(lambda) => {
            is_class(&lambda.declaring_class)
                && lambda.declaring_method.iter().all(is_method)
                && !lambda.interfaces.is_empty()
                && are_classes(&lambda.interfaces)
        }
    }
}

fn is_part(part: &Part) -> bool {
    match part {
        Part::Type | Part::Name | Part::Flag(_) => true,
        Part::Field(name) | Part::WritableField(name) => is_simple(name),
        Part::Method(method) | Part::QueriedMethod(method) => is_method(method),
    }
}

fn is_method(method: &Method) -> bool {
    let mut parameters = method.parameters.iter().flat_map(|list| list.iter());
    is_simple(&method.name) && parameters.all(|name| is_type(name))
}

fn is_type(name: &str) -> bool {
    is_class(name.trim_end_matches("[]"))
}

fn is_class(name: &str) -> bool {
    name.split('.').all(is_simple)
}

fn is_simple(name: &str) -> bool {
    !name.is_empty() && !name.contains(['.', ';', '[', '/'])
}
