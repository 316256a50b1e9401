//! Java's types as descriptors name them, and values of those types.

use jni_sys::{jfieldID, jmethodID, jobject, jvalue};

use super::{
    Array, Class, JavaString, Jni, Object, ObjectArray, Primitive, Reference, Throwable,
    raw_or_null,
};
use crate::{Error, Result};

/// A Java type, as finely as this crate tells them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Object,
    String,
    Class,
    Throwable,
    ClassLoader,
    Executable,
    Field,
    ObjectArray,
    BooleanArray,
    ByteArray,
    CharArray,
    ShortArray,
    IntArray,
    LongArray,
    FloatArray,
    DoubleArray,
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
    Void,
}

impl Kind {
    /// The reference types, in the order of their declaration.
    pub(crate) const CLASSES: [(Kind, &str); 16] = [
        (Kind::Object, "java/lang/Object"),
        (Kind::String, "java/lang/String"),
        (Kind::Class, "java/lang/Class"),
        (Kind::Throwable, "java/lang/Throwable"),
        (Kind::ClassLoader, "java/lang/ClassLoader"),
        (Kind::Executable, "java/lang/reflect/Executable"),
        (Kind::Field, "java/lang/reflect/Field"),
        (Kind::ObjectArray, "[Ljava/lang/Object;"),
        (Kind::BooleanArray, "[Z"),
        (Kind::ByteArray, "[B"),
        (Kind::CharArray, "[C"),
        (Kind::ShortArray, "[S"),
        (Kind::IntArray, "[I"),
        (Kind::LongArray, "[J"),
        (Kind::FloatArray, "[F"),
        (Kind::DoubleArray, "[D"),
    ];

    pub(crate) fn class_name(self) -> &'static str {
        Kind::CLASSES[self as usize].1
    }

    /// The kind of one field descriptor. Names suffice, as only the JDK defines classes in `java.`.
    pub(crate) fn of(descriptor: &str) -> Kind {
        let name = descriptor
            .strip_prefix('L')
            .and_then(|name| name.strip_suffix(';'));
        let known = Kind::CLASSES
            .iter()
            .find(|(_, known)| *known == name.unwrap_or(descriptor));
        match (known, descriptor) {
            (Some(&(kind, _)), _) => kind,
            (_, "Z") => Kind::Boolean,
            (_, "B") => Kind::Byte,
            (_, "C") => Kind::Char,
            (_, "S") => Kind::Short,
            (_, "I") => Kind::Int,
            (_, "J") => Kind::Long,
            (_, "F") => Kind::Float,
            (_, "D") => Kind::Double,
            (_, "V") => Kind::Void,
            _ if descriptor.starts_with('[') => Kind::ObjectArray,
            _ => Kind::Object,
        }
    }

    #[inline]
    pub(crate) fn is_reference(self) -> bool {
        (self as usize) < Kind::CLASSES.len()
    }

    /// Whether a value of this type may be treated as a `wanted`.
    #[inline]
    pub(crate) fn fits(self, wanted: Kind) -> bool {
        self == wanted || wanted == Kind::Object && self.is_reference()
    }

    #[inline]
    pub(crate) fn require(self, wanted: Kind) -> Result<()> {
        if self.fits(wanted) {
            Ok(())
        } else {
            Err(self.mismatch(wanted))
        }
    }

    #[cold]
    fn mismatch(self, wanted: Kind) -> Error {
        Error::Mismatch(format!("expected {wanted:?}, found {self:?}"))
    }
}

/// A method descriptor, taken apart into field descriptors.
pub(crate) struct Signature<'a> {
    pub parameters: Vec<&'a str>,
    pub result: &'a str,
}

impl Signature<'_> {
    pub fn parse(descriptor: &str) -> Result<Signature<'_>> {
        let malformed = || Error::Mismatch(format!("{descriptor} is no method descriptor"));
        let mut rest = descriptor.strip_prefix('(').ok_or_else(malformed)?;
        let mut parameters = Vec::new();
        loop {
            if let Some(result) = rest.strip_prefix(')') {
                return Ok(Signature { parameters, result });
            }
            let element = rest.trim_start_matches('[');
            let last = if element.starts_with('L') {
                element.find(';')
            } else {
                Some(0)
            };
            let end = rest.len() - element.len() + last.ok_or_else(malformed)? + 1;
            let (parameter, after) = rest.split_at_checked(end).ok_or_else(malformed)?;
            parameters.push(parameter);
            rest = after;
        }
    }
}

/// An argument, or the value of a variable. Made with `.into()` from any primitive or reference.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the variants are Java's types")]
pub enum Value<'l> {
    Boolean(bool),
    Byte(i8),
    Char(u16),
    Short(i16),
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Object(Option<Object<'l>>),
}

impl Value<'_> {
    /// Java's `null`.
    pub const NULL: Value<'static> = Value::Object(None);

    pub(crate) fn to_raw(self) -> (Kind, jvalue) {
        match self {
            Value::Boolean(z) => (Kind::Boolean, jvalue { z }),
            Value::Byte(b) => (Kind::Byte, jvalue { b }),
            Value::Char(c) => (Kind::Char, jvalue { c }),
            Value::Short(s) => (Kind::Short, jvalue { s }),
            Value::Int(i) => (Kind::Int, jvalue { i }),
            Value::Long(j) => (Kind::Long, jvalue { j }),
            Value::Float(f) => (Kind::Float, jvalue { f }),
            Value::Double(d) => (Kind::Double, jvalue { d }),
            Value::Object(object) => (
                Kind::Object,
                jvalue {
                    l: raw_or_null(object),
                },
            ),
        }
    }
}

impl<'l, T: Reference + Into<Object<'l>>> From<T> for Value<'l> {
    fn from(reference: T) -> Value<'l> {
        Value::Object(Some(reference.into()))
    }
}

impl<'l, T: Reference + Into<Object<'l>>> From<Option<T>> for Value<'l> {
    fn from(reference: Option<T>) -> Value<'l> {
        Value::Object(reference.map(Into::into))
    }
}

/// Where a value comes from. The holder is an object, or for a static member its class.
#[derive(Clone, Copy)]
pub enum Source {
    Field(jobject, jfieldID),
    StaticField(jobject, jfieldID),
    Method(jobject, jmethodID, *const jvalue),
    StaticMethod(jobject, jmethodID, *const jvalue),
}

/// The part of [`JavaType`] that only this crate can implement or use.
pub trait Fetch<'l>: Sized {
    const KIND: Kind;

    /// # Safety
    /// The source's holder, member and arguments belong together, and yield this type.
    unsafe fn fetch(jni: Jni<'l>, source: Source) -> Self;
}

/// What a method can return or a field can hold: `()`, `bool`, `i8`, `u16`, `i16`, `i32`, `i64`,
/// `f32`, `f64`, or an `Option` of a [`Reference`]. It must agree with the member's descriptor,
/// and `Option<Object>` agrees with every reference type.
pub trait JavaType<'l>: Fetch<'l> {}

impl<'l, T: Fetch<'l>> JavaType<'l> for T {}

macro_rules! fetch {
    ($jni:ident, $source:ident, $field:ident $static_field:ident $call:ident $static_call:ident) => {
        match $source {
            Source::Field(holder, id) => jni!($jni, $field, holder, id),
            Source::StaticField(holder, id) => jni!($jni, $static_field, holder, id),
            Source::Method(holder, id, arguments) => jni!($jni, $call, holder, id, arguments),
            Source::StaticMethod(holder, id, arguments) => {
                jni!($jni, $static_call, holder, id, arguments)
            }
        }
    };
}

macro_rules! primitives {
    ($($type:ty, $kind:ident: $($function:ident)*;)*) => {$(
        impl<'l> Fetch<'l> for $type {
            const KIND: Kind = Kind::$kind;

            #[inline]
            unsafe fn fetch(jni: Jni<'l>, source: Source) -> Self {
                // SAFETY: the caller's promise.
                unsafe { fetch!(jni, source, $($function)*) }
            }
        }

        impl From<$type> for Value<'_> {
            fn from(value: $type) -> Self {
                Value::$kind(value)
            }
        }
    )*};
}

primitives! {
    bool, Boolean: GetBooleanField GetStaticBooleanField CallBooleanMethodA CallStaticBooleanMethodA;
    i8, Byte: GetByteField GetStaticByteField CallByteMethodA CallStaticByteMethodA;
    u16, Char: GetCharField GetStaticCharField CallCharMethodA CallStaticCharMethodA;
    i16, Short: GetShortField GetStaticShortField CallShortMethodA CallStaticShortMethodA;
    i32, Int: GetIntField GetStaticIntField CallIntMethodA CallStaticIntMethodA;
    i64, Long: GetLongField GetStaticLongField CallLongMethodA CallStaticLongMethodA;
    f32, Float: GetFloatField GetStaticFloatField CallFloatMethodA CallStaticFloatMethodA;
    f64, Double: GetDoubleField GetStaticDoubleField CallDoubleMethodA CallStaticDoubleMethodA;
}

macro_rules! references {
    ($($name:ident $(<$element:ident>)?),*) => {$(
        impl<'l $(, $element: Primitive)?> Fetch<'l> for Option<$name<'l $(, $element)?>> {
            const KIND: Kind = <$name<'l $(, $element)?> as super::Handle>::KIND;

            #[inline]
            unsafe fn fetch(jni: Jni<'l>, source: Source) -> Self {
                // SAFETY: the caller's promise.
                unsafe {
                    jni.local(fetch!(
                        jni, source,
                        GetObjectField GetStaticObjectField CallObjectMethodA CallStaticObjectMethodA
                    ))
                }
            }
        }
    )*};
}

references!(Object, Class, JavaString, Throwable, ObjectArray, Array<T>);

impl<'l> Fetch<'l> for () {
    const KIND: Kind = Kind::Void;

    unsafe fn fetch(jni: Jni<'l>, source: Source) {
        // SAFETY: the caller's promise.
        unsafe {
            match source {
                Source::Method(holder, id, arguments) => {
                    jni!(jni, CallVoidMethodA, holder, id, arguments)
                }
                Source::StaticMethod(holder, id, arguments) => {
                    jni!(jni, CallStaticVoidMethodA, holder, id, arguments)
                }
                Source::Field(..) | Source::StaticField(..) => unreachable!("no field is void"),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classes_are_listed_in_the_order_of_their_kinds() {
        for (index, (kind, _)) in Kind::CLASSES.into_iter().enumerate() {
            assert_eq!(kind as usize, index);
        }
    }

    #[test]
    fn descriptors_are_split_into_kinds() {
        let signature = Signature::parse("(I[[J[BLa)b;Ljava/lang/String;LI;)V").unwrap();
        let kinds: Vec<_> = signature.parameters.into_iter().map(Kind::of).collect();
        use Kind::*;
        assert_eq!(kinds, [Int, ObjectArray, ByteArray, Object, String, Object]);
        assert_eq!(Kind::of(signature.result), Void);
    }

    #[test]
    fn malformed_descriptors_are_refused() {
        for descriptor in ["", "I", "(", "(I", "([", "(La)V", "(é)V"] {
            assert!(Signature::parse(descriptor).is_err(), "{descriptor}");
        }
    }
}
