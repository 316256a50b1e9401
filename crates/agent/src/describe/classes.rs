//! Classes and members, as accesses name them.

use access::names;
use jvmti::{Class, Env, Object, ObjectArray, Result};
use metadata::TypeRef;

use crate::java::{CLASS, CLASSES, Field, STRING};

pub const CONSTRUCTOR: &str = metadata::Method::CONSTRUCTOR;

pub fn class(env: Env<'_>, class: Class<'_>) -> Result<access::Class> {
    let name = env.class_name(class)?;
    if name.starts_with('[') {
        return Ok(named(name));
    }
    let is_proxy = || {
        env.superclass(class)
            .and_then(|parent| env.class_name(parent).ok())
            .is_some_and(|parent| parent == "java.lang.reflect.Proxy")
    };
    let interfaces = || {
        env.interfaces(class)?
            .into_iter()
            .map(|interface| env.class_name(interface))
            .collect::<Result<Vec<_>>>()
    };
    Ok(match names::lambda_host(&name) {
        Some(host) if names::is_hidden(&name) => TypeRef::lambda(host, None, interfaces()?).into(),
        _ if names::is_numbered_proxy(&name) && is_proxy() => TypeRef::proxy(interfaces()?).into(),
        _ => named(name),
    })
}

/// The class that `Class.getName` calls `name`, which is not itself a proxy or a lambda.
pub fn named(name: String) -> access::Class {
    if names::is_hidden(&name) {
        access::Class::Hidden(name)
    } else {
        TypeRef::named(&name).into()
    }
}

/// The name of the array class of `component`, unless there can be none.
pub fn array_name(env: Env<'_>, component: Class<'_>) -> Result<Option<String>> {
    let descriptor = env.class_signature(component)?;
    Ok((descriptor != "V").then(|| name_of(&format!("[{descriptor}"))))
}

/// What `Class.getName` gives for the class with this descriptor.
pub fn name_of(descriptor: &str) -> String {
    if descriptor.len() == 1 {
        return metadata::primitive_name(descriptor)
            .unwrap_or("void")
            .to_owned();
    }
    let name = descriptor
        .strip_prefix('L')
        .and_then(|rest| rest.strip_suffix(';'))
        .unwrap_or(descriptor);
    let swap = |character| match character {
        '/' => '.',
        '.' => '/',
        other => other,
    };
    name.chars().map(swap).collect()
}

/// The classes in an array, unless one is null. No array is like an empty one.
pub fn elements<'l>(env: Env<'l>, array: Option<ObjectArray<'l>>) -> Option<Vec<Class<'l>>> {
    let elements = array.into_iter().flat_map(|array| env.elements(array));
    elements.map(|element| env.cast(element?)).collect()
}

pub fn names(env: Env<'_>, classes: &[Class<'_>]) -> Result<Vec<String>> {
    classes.iter().map(|&class| env.class_name(class)).collect()
}

/// The parameter part of a method descriptor, such as `(IJ)`.
pub fn parameter_descriptor(env: Env<'_>, parameters: &[Class<'_>]) -> Result<String> {
    let descriptors = parameters.iter().map(|&class| env.class_signature(class));
    Ok(format!("({})", descriptors.collect::<Result<String>>()?))
}

/// What a `Field`, `Method` or `Constructor` stands for. JNI has functions for this, but they
/// initialise the declaring class.
pub struct Reflected<'l> {
    pub class: Class<'l>,
    pub name: String,
    /// Absent for a field.
    pub parameters: Option<Vec<Class<'l>>>,
}

impl<'l> Reflected<'l> {
    pub fn read(env: Env<'l>, member: Object<'l>) -> Result<Reflected<'l>> {
        const FIELD: &str = "java/lang/reflect/Field";
        const METHOD: &str = "java/lang/reflect/Method";
        const NEW: &str = "java/lang/reflect/Constructor";
        static OF_FIELD: [Field; 2] = [
            Field::new(FIELD, "clazz", CLASS),
            Field::new(FIELD, "name", STRING),
        ];
        static OF_METHOD: [Field; 3] = [
            Field::new(METHOD, "clazz", CLASS),
            Field::new(METHOD, "name", STRING),
            Field::new(METHOD, "parameterTypes", CLASSES),
        ];
        static OF_NEW: [Field; 2] = [
            Field::new(NEW, "clazz", CLASS),
            Field::new(NEW, "parameterTypes", CLASSES),
        ];
        let (class, name, parameters) = match env.class_signature(env.class_of(member))?.as_str() {
            "Ljava/lang/reflect/Field;" => (&OF_FIELD[0], Some(&OF_FIELD[1]), None),
            "Ljava/lang/reflect/Method;" => {
                (&OF_METHOD[0], Some(&OF_METHOD[1]), Some(&OF_METHOD[2]))
            }
            _ => (&OF_NEW[0], None, Some(&OF_NEW[1])),
        };
        Ok(Reflected {
            class: class.required(env, member)?,
            name: match name {
                Some(name) => env.string(name.required(env, member)?),
                None => CONSTRUCTOR.to_owned(),
            },
            parameters: match parameters {
                Some(parameters) => elements(env, parameters.get(env, member)?),
                None => None,
            },
        })
    }
}

/// The first of `class` and its supertypes, superclasses first, that `declares` something. A class
/// that cannot be asked, such as an array class, declares nothing.
pub fn declaring<'l>(
    env: Env<'l>,
    class: Class<'l>,
    declares: impl Fn(Class<'l>) -> Result<bool>,
) -> Option<Class<'l>> {
    let mut candidates: Vec<_> =
        std::iter::successors(Some(class), |&class| env.superclass(class)).collect();
    let mut next = 0;
    while let Some(&candidate) = candidates.get(next) {
        if declares(candidate).unwrap_or(false) {
            return Some(candidate);
        }
        candidates.extend(env.interfaces(candidate).unwrap_or_default());
        next += 1;
    }
    None
}
