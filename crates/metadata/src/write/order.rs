//! The order in which GraalVM lists things.

use std::cmp::Ordering;

use super::entries::Item;
use crate::fact::{binary_name, descriptor};
use crate::{Condition, Fact, Format, Method, Name, TypeRef};

/// As Java's `String.compareTo`.
pub fn text(a: &str, b: &str) -> Ordering {
    match a.is_ascii() || b.is_ascii() {
        true => a.cmp(b),
        false => a.encode_utf16().cmp(b.encode_utf16()),
    }
}

fn list(a: &[Name], b: &[Name], order: impl Fn(&str, &str) -> Ordering) -> Ordering {
    let difference = a
        .iter()
        .zip(b)
        .map(|(a, b)| order(a, b))
        .find(|o| o.is_ne());
    difference.unwrap_or(a.len().cmp(&b.len()))
}

fn optional<T>(a: &Option<T>, b: &Option<T>, order: impl Fn(&T, &T) -> Ordering) -> Ordering {
    match (a, b) {
        (Some(a), Some(b)) => order(a, b),
        _ => a.is_some().cmp(&b.is_some()),
    }
}

pub fn condition(a: &Condition, b: &Condition) -> Ordering {
    let [a, b] = [a, b].map(|c| c.type_name().unwrap_or(Condition::ALWAYS_REACHED));
    text(a, b)
}

pub fn method(a: &Method, b: &Method) -> Ordering {
    let parameter = |a: &str, b: &str| text(&descriptor(a), &descriptor(b));
    text(&a.name, &b.name)
        .then_with(|| optional(&a.parameters, &b.parameters, |a, b| list(a, b, parameter)))
}

pub fn subject(a: &TypeRef, b: &TypeRef) -> Ordering {
    match (a, b) {
        (TypeRef::Named(a), TypeRef::Named(b)) => text(a, b),
        (TypeRef::Proxy(a), TypeRef::Proxy(b)) => list(a, b, text),
        (TypeRef::Lambda(a), TypeRef::Lambda(b)) => text(&a.declaring_class, &b.declaring_class)
            .then_with(|| optional(&a.declaring_method, &b.declaring_method, method))
            .then_with(|| list(&a.interfaces, &b.interfaces, text)),
        _ => a.cmp(b),
    }
}

/// The order of type entries, which legacy files sort by the names that they spell.
pub fn type_entry(format: Format, a: &TypeRef, b: &TypeRef) -> Ordering {
    match (format, a.name(), b.name()) {
        (Format::Legacy, Some(a), Some(b)) => text(&binary_name(a), &binary_name(b)),
        _ => subject(a, b),
    }
}

/// The order of all other entries. Facts of one bundle are adjacent under each condition.
pub fn entry(a: &Item, b: &Item) -> Ordering {
    let module = |a, b| optional(a, b, |a: &Name, b| text(a, b));
    let by_subject = match (&a.stated, &b.stated) {
        (Fact::Resource { module: m, glob: a }, Fact::Resource { module: n, glob: b }) => {
            module(m, n).then_with(|| text(a.as_str(), b.as_str()))
        }
        (Fact::Bundle(a), Fact::Bundle(b)) => {
            text(&a.name, &b.name).then_with(|| module(&a.module, &b.module))
        }
        (Fact::Serializable(a), Fact::Serializable(b)) => subject(a, b),
        (Fact::LambdaCapturing(a), Fact::LambdaCapturing(b))
        | (Fact::ResourceRegex(a), Fact::ResourceRegex(b))
        | (Fact::ExcludedResources(a), Fact::ExcludedResources(b)) => text(a, b),
        (a, b) => a.cmp(b),
    };
    by_subject
        .then_with(|| condition(a.condition, b.condition))
        .then_with(|| a.original.cmp(b.original))
}
