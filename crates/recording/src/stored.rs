//! How the type of each field lies in a chunk.
//!
//! A `String` is written in place, and an `Arc<str>` once for each chunk, as a constant.

use std::borrow::Cow;
use std::sync::Arc;

use jfr::{Encoder, Field, Meaning, Object, Result, Value};
use metadata::Fact;

use crate::constants::{Sink, Source};
use crate::{Address, CallSite};

pub(crate) const UNEXPECTED: jfr::Error = jfr::Error::Damaged("a field holds an unexpected value");

/// A type that a field can have. A missing field reads as [`Value::Null`].
pub(crate) trait Stored: Sized {
    fn field(name: &'static str) -> Field;
    fn put<'a>(&'a self, out: &mut Encoder, sink: &mut Sink<'a>);
    fn get(value: Value<'_>, source: &mut Source<'_>) -> Result<Self>;
}

/// What `structure!` declares.
pub(crate) trait Structure: Sized {
    fn fields() -> Vec<Field>;
    fn put_fields<'a>(&'a self, out: &mut Encoder, sink: &mut Sink<'a>);
    fn from_fields(fields: Object<'_>, source: &mut Source<'_>) -> Result<Self>;
}

/// Implements [`Stored`] for types that are written in place and need no constants.
macro_rules! in_place {
    ($($type:ty: $field:expr, $put:expr, $pattern:pat => $get:expr;)*) => {$(
        impl Stored for $type {
            fn field(name: &'static str) -> Field {
                ($field)(name)
            }

            fn put(&self, out: &mut Encoder, _: &mut Sink<'_>) {
                let put: for<'e> fn(&Self, &'e mut Encoder) -> &'e mut Encoder = $put;
                put(self, out);
            }

            fn get(value: Value<'_>, _: &mut Source<'_>) -> Result<Self> {
                match value {
                    $pattern => Ok($get),
                    Value::Null => Ok(Self::default()),
                    _ => Err(UNEXPECTED),
                }
            }
        }
    )*};
}

in_place! {
    bool: |name| Field::new(name, jfr::BOOLEAN),
        |flag, out| out.boolean(*flag),
        Value::Boolean(flag) => flag;
    u32: u64::field,
        |number, out| out.integer((*number).into()),
        Value::Integer(number) => number as u32;
    u64: |name| Field::new(name, jfr::LONG),
        |number, out| out.integer(*number),
        Value::Integer(number) => number.cast_unsigned();
    Address: |name| u64::field(name).meaning(Meaning::Address),
        |address, out| out.integer(address.0),
        Value::Integer(number) => Address(number.cast_unsigned());
    String: |name| Field::new(name, jfr::STRING),
        |text, out| out.text(text),
        Value::Text(text) => text.into_owned();
}

impl Stored for Fact {
    fn field(name: &'static str) -> Field {
        String::field(name)
    }

    fn put(&self, out: &mut Encoder, _: &mut Sink<'_>) {
        out.text(&self.encode());
    }

    fn get(value: Value<'_>, _: &mut Source<'_>) -> Result<Self> {
        match value {
            Value::Text(text) => Fact::from_text(&text).ok_or(UNEXPECTED),
            _ => Err(UNEXPECTED),
        }
    }
}

/// Only for strings and constants, which have a null.
impl<T: Stored> Stored for Option<T> {
    fn field(name: &'static str) -> Field {
        T::field(name)
    }

    fn put<'a>(&'a self, out: &mut Encoder, sink: &mut Sink<'a>) {
        match self {
            Some(value) => value.put(out, sink),
            None => _ = out.null(),
        }
    }

    fn get(value: Value<'_>, source: &mut Source<'_>) -> Result<Self> {
        match value {
            Value::Null => Ok(None),
            Value::Constant(key) if !source.chunk.contains(key) => Ok(None),
            value => T::get(value, source).map(Some),
        }
    }
}

/// What a list can hold.
trait Item: Sized {
    fn to_text(&self) -> Cow<'_, str>;
    fn from_text(text: &str) -> Option<Self>;
}

/// A list is one string, because `jfr print` throws on every array but a stack's frames.
impl<T: Item> Stored for Vec<T> {
    fn field(name: &'static str) -> Field {
        String::field(name)
    }

    fn put(&self, out: &mut Encoder, _: &mut Sink<'_>) {
        let escaped = |item: &T| item.to_text().replace('%', "%25").replace(',', "%2C");
        match self.as_slice() {
            [] => out.null(),
            items => out.text(&Vec::from_iter(items.iter().map(escaped)).join(", ")),
        };
    }

    fn get(value: Value<'_>, _: &mut Source<'_>) -> Result<Self> {
        let item = |text: &str| T::from_text(&text.replace("%2C", ",").replace("%25", "%"));
        match value {
            Value::Text(list) => list
                .split(", ")
                .map(item)
                .collect::<Option<_>>()
                .ok_or(UNEXPECTED),
            Value::Null => Ok(Vec::new()),
            _ => Err(UNEXPECTED),
        }
    }
}

macro_rules! items {
    ($($type:ty: |$item:ident| $to_text:expr, |$text:ident| $from_text:expr;)*) => {$(
        impl Item for $type {
            fn to_text(&self) -> Cow<'_, str> {
                let $item = self;
                $to_text.into()
            }

            fn from_text($text: &str) -> Option<Self> {
                $from_text
            }
        }
    )*};
}

items! {
    String: |text| text, |text| Some(text.into());
    Arc<str>: |text| text.as_ref(), |text| Some(text.into());
    Fact: |fact| fact.encode(), |text| Fact::decode(text).ok();
    CallSite: |site| format!("{}@{}", site.method, site.bytecode_index), |text| {
        let (method, index) = text.rsplit_once('@')?;
        Some(CallSite { method: method.into(), bytecode_index: index.parse().ok()? })
    };
}
