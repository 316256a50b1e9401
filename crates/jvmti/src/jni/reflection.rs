//! The JVM's own identifiers of methods and fields, and the way to them from reflection objects.

use std::ptr::NonNull;

use jni_sys::{_jfieldID, _jmethodID, jfieldID, jmethodID};

use super::{Class, Jni, Kind, Object, Reference};
use crate::Result;

/// Names a method in stack frames and events. It cannot be called, and does not keep its class
/// loaded: once that is gone, questions about it fail with `INVALID_METHODID`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub struct MethodId(NonNull<_jmethodID>);

// SAFETY: a method id means the same on every thread, and JVMTI validates it on each use.
unsafe impl Send for MethodId {}
// SAFETY: as for `Send`.
unsafe impl Sync for MethodId {}

impl MethodId {
    #[inline]
    pub(crate) fn from_raw(raw: jmethodID) -> Option<MethodId> {
        NonNull::new(raw).map(MethodId)
    }

    /// The `jmethodID`, for functions that this crate does not wrap.
    #[inline]
    pub fn raw(self) -> jmethodID {
        self.0.as_ptr()
    }

    /// The id as a number, for use in a key.
    #[inline]
    pub fn key(self) -> usize {
        self.0.addr().get()
    }
}

/// Names a field. A `jfieldID` means nothing without a class that has it, so this holds both.
#[derive(Clone, Copy, Debug)]
pub struct FieldId<'l> {
    class: Class<'l>,
    raw: NonNull<_jfieldID>,
}

impl<'l> FieldId<'l> {
    /// # Safety
    /// `raw` is null, or a field that `class` declares or inherits.
    #[inline]
    pub(crate) unsafe fn from_raw(class: Class<'l>, raw: jfieldID) -> Option<FieldId<'l>> {
        NonNull::new(raw).map(|raw| FieldId { class, raw })
    }

    /// The class in which the field was found; it declares or inherits it.
    pub fn class(self) -> Class<'l> {
        self.class
    }

    /// The `jfieldID`, for functions that this crate does not wrap.
    pub fn raw(self) -> jfieldID {
        self.raw.as_ptr()
    }

    /// The id as a number, for use in a key. Fields of different classes may share one.
    #[inline]
    pub fn key(self) -> usize {
        self.raw.addr().get()
    }
}

impl<'l> Jni<'l> {
    /// The id of a `java.lang.reflect.Method` or `Constructor`. HotSpot initialises its class.
    pub fn reflected_method(self, method: Object<'_>) -> Result<MethodId> {
        self.require(method, Kind::Executable)?;
        // SAFETY: the object is a method or a constructor.
        MethodId::from_raw(unsafe { jni!(self, FromReflectedMethod, method.raw()) })
            .ok_or_else(|| self.failure())
    }

    /// The id of a `java.lang.reflect.Field`. HotSpot initialises its class.
    pub fn reflected_field(self, field: Object<'_>) -> Result<FieldId<'l>> {
        self.require(field, Kind::Field)?;
        let class = self.class_property(field, "getDeclaringClass")?;
        // SAFETY: the object is a field, and the class declares it.
        unsafe { FieldId::from_raw(class, jni!(self, FromReflectedField, field.raw())) }
            .ok_or_else(|| self.failure())
    }

    pub(super) fn class_property(self, object: Object<'_>, getter: &str) -> Result<Class<'l>> {
        let method = self.method(self.class_of(object), getter, "()Ljava/lang/Class;")?;
        method
            .call::<Option<_>>(self, object, &[])?
            .ok_or_else(|| format!("{getter} returned null").into())
    }
}
