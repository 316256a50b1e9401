//! Typed, non-null references to Java objects. Java's `null` is `None`.

use std::marker::PhantomData;
use std::ptr::{NonNull, null_mut};
use std::sync::OnceLock;

use jni_sys::{_jobject, jobject};

use super::{Global, Jni, Kind, Primitive};
use crate::{Error, Result};

/// The part of [`Reference`] that only this crate can implement or use.
pub trait Handle: Copy {
    /// The Java type that every such reference has.
    const KIND: Kind;

    /// # Safety
    /// `raw` is null, or refers to an object of this type for the result's lifetime.
    unsafe fn from_raw(raw: jobject) -> Option<Self>;
}

/// A reference to a Java object, valid on this thread for its lifetime.
pub trait Reference: Handle {
    /// The same type with another lifetime.
    type In<'a>: Reference + 'a;

    /// The `jobject`, for functions that this crate does not wrap.
    fn raw(self) -> jobject;
}

/// Any object.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Object<'l>(NonNull<_jobject>, PhantomData<&'l ()>);

impl Handle for Object<'_> {
    const KIND: Kind = Kind::Object;

    #[inline]
    unsafe fn from_raw(raw: jobject) -> Option<Self> {
        NonNull::new(raw).map(|raw| Object(raw, PhantomData))
    }
}

impl Reference for Object<'_> {
    type In<'a> = Object<'a>;

    #[inline]
    fn raw(self) -> jobject {
        self.0.as_ptr()
    }
}

macro_rules! subtypes {
    ($($(#[$doc:meta])* $name:ident $(<$element:ident>)? = $kind:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        #[repr(transparent)]
        pub struct $name<'l $(, $element)?>(Object<'l>, PhantomData<($($element,)?)>);

        impl<$($element: Primitive)?> Handle for $name<'_ $(, $element)?> {
            const KIND: Kind = $kind;

            #[inline]
            unsafe fn from_raw(raw: jobject) -> Option<Self> {
                // SAFETY: the caller's promise.
                unsafe { Object::from_raw(raw) }.map(|object| $name(object, PhantomData))
            }
        }

        impl<$($element: Primitive)?> Reference for $name<'_ $(, $element)?> {
            type In<'a> = $name<'a $(, $element)?>;

            #[inline]
            fn raw(self) -> jobject {
                self.0.raw()
            }
        }

        impl<'l $(, $element)?> From<$name<'l $(, $element)?>> for Object<'l> {
            fn from(reference: $name<'l $(, $element)?>) -> Object<'l> {
                reference.0
            }
        }
    )*};
}

subtypes! {
    /// A `java.lang.Class`.
    Class = Kind::Class;
    /// A `java.lang.String`.
    JavaString = Kind::String;
    /// A `java.lang.Throwable`.
    Throwable = Kind::Throwable;
    /// An array of references.
    ObjectArray = Kind::ObjectArray;
    /// An array of a primitive type: `Array<i8>` is `byte[]`.
    Array<T> = T::ARRAY;
}

pub(crate) fn raw_or_null(reference: Option<impl Reference>) -> jobject {
    reference.map_or(null_mut(), Reference::raw)
}

impl<'l> Jni<'l> {
    /// Narrows a reference, if the object is a `T`.
    pub fn cast<T: Reference<In<'l> = T> + 'l>(self, object: Object<'l>) -> Option<T> {
        let class = self.known_class(T::KIND).ok()?;
        self.is_instance_of(object, class).then_some(())?;
        // SAFETY: the object is a `T`, and the lifetime stays.
        unsafe { T::from_raw(object.raw()) }
    }

    pub(crate) fn require(self, object: Object<'_>, kind: Kind) -> Result<()> {
        if self.is_instance_of(object, self.known_class(kind)?) {
            return Ok(());
        }
        Err(Error::Mismatch(format!("expected a {}", kind.class_name())))
    }

    /// JNI crashes on `int.class` and its like wherever it expects a class with members.
    pub(crate) fn require_reference_type(self, class: Class<'_>) -> Result<()> {
        if self.is_subtype_of(class, self.known_class(Kind::Object)?) {
            return Ok(());
        }
        Err(Error::Mismatch(
            "expected a class, not a primitive type".into(),
        ))
    }

    pub(crate) fn known_class(self, kind: Kind) -> Result<Class<'static>> {
        static CLASSES: [OnceLock<Global<Class<'static>>>; Kind::CLASSES.len()] =
            [const { OnceLock::new() }; Kind::CLASSES.len()];
        let known = &CLASSES[kind as usize];
        if let Some(class) = known.get() {
            return Ok(class.get());
        }
        // Not `get_or_init`: finding a class runs Java code, which may come back here.
        // SAFETY: the environment is this thread's, and the local reference ends at once.
        let class = unsafe {
            Jni::from_raw(self.raw, |jni| {
                jni.global(jni.find_class(kind.class_name())?)
            })
        }?;
        Ok(known.get_or_init(|| class).get())
    }

    /// Looks up the classes that type checks need, so that no check ever has to ask one of the
    /// program's class loaders.
    pub(crate) fn find_known_classes(self) -> Result<()> {
        Kind::CLASSES
            .iter()
            .try_for_each(|&(kind, _)| self.known_class(kind).map(drop))
    }
}
