//! JNI: objects, classes, calls and exceptions. None of it needs an agent.

/// Calls a JNI function, past this crate's own interception.
macro_rules! jni {
    ($jni:expr, $function:ident $(, $argument:expr)*) => {
        ((*$jni.table()).v1_6.$function)($jni.raw() $(, $argument)*)
    };
}

mod array;
mod exception;
mod field;
mod global;
mod method;
mod reference;
mod reflection;
mod value;

use std::cell::Cell;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};

use jni_sys::{JNIEnv, JNINativeInterface_, jobject};

pub use array::Primitive;
pub use field::{Field, StaticField};
pub use global::{Global, Weak};
pub use method::{Constructor, Method, StaticMethod};
pub use reference::{Array, Class, JavaString, Object, ObjectArray, Reference, Throwable};
pub(crate) use reference::{Handle, raw_or_null};
pub use reflection::{FieldId, MethodId};
pub use value::{JavaType, Value};
pub(crate) use value::{Kind, Signature};

use crate::{Error, Result, mutf8};

/// The function table as it was before this crate intercepted it; null until then.
pub(crate) static UNINTERCEPTED: AtomicPtr<JNINativeInterface_> = AtomicPtr::new(null_mut());

/// The local references that a frame announces. HotSpot allocates them only on demand.
const FRAME_CAPACITY: i32 = 16_384;
/// What every JVM grants, whatever `-XX:MaxJNILocalCapacity` says.
const GRANTED_CAPACITY: i32 = 16;

/// The current thread's JNI environment, within one frame of local references.
///
/// References that it returns live for `'l`: until the callback or [frame](Jni::with_frame) ends.
/// No exception is ever left pending: one that is thrown comes back as [`Error::Exception`].
#[derive(Clone, Copy, Debug)]
pub struct Jni<'l> {
    raw: *mut JNIEnv,
    /// Set while an inner frame is open, whose end would free what this one hands out.
    covered: &'l Cell<bool>,
}

impl<'l> Jni<'l> {
    /// Runs `body` with the environment `raw`, in the current frame of local references.
    ///
    /// # Safety
    /// `raw` is the current thread's environment, and no exception is pending.
    #[inline]
    pub unsafe fn from_raw<R>(raw: *mut JNIEnv, body: impl FnOnce(Jni<'_>) -> R) -> R {
        body(Jni {
            raw,
            covered: &Cell::new(false),
        })
    }

    /// # Safety
    /// As for [`Jni::from_raw`], and the current frame lasts for `'l`.
    pub(crate) unsafe fn new(raw: *mut JNIEnv, covered: &'l Cell<bool>) -> Jni<'l> {
        Jni { raw, covered }
    }

    /// The `JNIEnv *`, for functions that this crate does not wrap.
    #[inline]
    pub fn raw(self) -> *mut JNIEnv {
        self.raw
    }

    #[inline]
    fn table(self) -> *const JNINativeInterface_ {
        match UNINTERCEPTED.load(Ordering::Acquire) {
            // SAFETY: an environment points to its table.
            table if table.is_null() => unsafe { *self.raw },
            table => table,
        }
    }

    /// Gives a new local reference its type and lifetime.
    ///
    /// # Safety
    /// `raw` is null or a reference of the current frame to a `T`.
    #[inline]
    pub(crate) unsafe fn local<T: Handle + 'l>(self, raw: jobject) -> Option<T> {
        assert!(
            !self.covered.get(),
            "inside `with_frame`, use the environment that it passes"
        );
        // SAFETY: the caller's promise; the current frame is this environment's.
        unsafe { T::from_raw(raw) }
    }

    /// As [`Jni::local`], for the result of a function that returns null only when it fails.
    ///
    /// # Safety
    /// As for [`Jni::local`].
    unsafe fn created<T: Handle + 'l>(self, raw: jobject) -> Result<T> {
        // SAFETY: the caller's promise.
        unsafe { self.local(raw) }.ok_or_else(|| self.failure())
    }

    /// Announces `extra` more local references than usual, which keeps `-Xcheck:jni` quiet.
    pub(crate) fn reserve(self, extra: usize) {
        // SAFETY: takes any number. A refusal is harmless, as frames grow by themselves.
        unsafe {
            if jni!(
                self,
                EnsureLocalCapacity,
                FRAME_CAPACITY.saturating_add(extra as i32)
            ) != 0
            {
                jni!(self, ExceptionClear);
            }
        }
    }

    /// Runs `body` in a new frame, and frees the local references made there. Use it in long loops.
    ///
    /// # Panics
    /// If `body` makes a local reference through an outer environment instead of its own.
    pub fn with_frame<R>(self, body: impl FnOnce(Jni<'_>) -> Result<R>) -> Result<R> {
        struct Pop<'l>(Jni<'l>, bool);
        impl Drop for Pop<'_> {
            fn drop(&mut self) {
                // SAFETY: pops the frame pushed below, whose references have all ended.
                unsafe { jni!(self.0, PopLocalFrame, null_mut()) };
                self.0.covered.set(self.1);
            }
        }
        assert!(
            !self.covered.get(),
            "inside `with_frame`, use the environment that it passes"
        );
        // SAFETY: may be called at any time.
        if unsafe { jni!(self, PushLocalFrame, GRANTED_CAPACITY) } != 0 {
            return Err(self.failure());
        }
        self.reserve(0);
        let _pop = Pop(self, self.covered.replace(true));
        body(Jni {
            raw: self.raw,
            covered: &Cell::new(false),
        })
    }

    /// Loads and initialises a class by its internal name, such as `java/lang/String` or `[I`,
    /// through the loader of the running native method or else the system class loader.
    pub fn find_class(self, name: &str) -> Result<Class<'l>> {
        let name = mutf8::encode(name);
        // SAFETY: takes a C string and returns a class.
        unsafe { self.created(jni!(self, FindClass, name.as_ptr())) }
    }

    /// Defines a class, given its internal name, in `loader` or else the boot loader.
    pub fn define_class(
        self,
        name: &str,
        loader: Option<Object<'_>>,
        bytes: &[u8],
    ) -> Result<Class<'l>> {
        if let Some(loader) = loader {
            self.require(loader, Kind::ClassLoader)?;
        }
        let (name, loader, length) = (
            mutf8::encode(name),
            raw_or_null(loader),
            length(bytes.len())?,
        );
        // SAFETY: the loader is one, and the length is that of the bytes.
        unsafe {
            self.created(jni!(
                self,
                DefineClass,
                name.as_ptr(),
                loader,
                bytes.as_ptr().cast(),
                length
            ))
        }
    }

    /// The class of an object.
    #[inline]
    pub fn class_of(self, object: impl Reference) -> Class<'l> {
        // SAFETY: takes any object and returns a class.
        unsafe { self.local(jni!(self, GetObjectClass, object.raw())) }
            .expect("every object has a class")
    }

    /// The superclass; none for `Object`, interfaces and primitive types.
    pub fn superclass(self, class: Class<'_>) -> Option<Class<'l>> {
        // SAFETY: takes any class and returns a class or null.
        unsafe { self.local(jni!(self, GetSuperclass, class.raw())) }
    }

    /// The `Module` that a class belongs to. Needs JDK 9.
    pub fn module_of(self, class: Class<'_>) -> Result<Object<'l>> {
        // SAFETY: the table has the function from that version on; it takes any class.
        unsafe {
            if jni!(self, GetVersion) < jni_sys::JNI_VERSION_9 {
                return Err("this JVM has no modules".into());
            }
            self.created(((*self.table()).v9.GetModule)(self.raw, class.raw()))
        }
    }

    /// Java's `==`.
    #[inline]
    pub fn is_same_object(self, one: impl Reference, other: impl Reference) -> bool {
        // SAFETY: takes any references.
        unsafe { jni!(self, IsSameObject, one.raw(), other.raw()) }
    }

    /// Java's `instanceof`.
    #[inline]
    pub fn is_instance_of(self, object: impl Reference, class: Class<'_>) -> bool {
        // SAFETY: takes any object and class.
        unsafe { jni!(self, IsInstanceOf, object.raw(), class.raw()) }
    }

    /// Whether `class` is `supertype`, extends it or implements it.
    pub fn is_subtype_of(self, class: Class<'_>, supertype: Class<'_>) -> bool {
        // SAFETY: takes any classes.
        unsafe { jni!(self, IsAssignableFrom, class.raw(), supertype.raw()) }
    }

    /// Makes a Java string.
    pub fn new_string(self, text: &str) -> Result<JavaString<'l>> {
        let text = mutf8::encode(text);
        // SAFETY: takes modified UTF-8 and returns a string.
        unsafe { self.created(jni!(self, NewStringUTF, text.as_ptr())) }
    }

    /// The text of a Java string. A lone surrogate becomes U+FFFD.
    pub fn string(self, string: JavaString<'_>) -> String {
        String::from_utf16_lossy(&self.string_utf16(string))
    }

    /// The exact content of a Java string.
    pub fn string_utf16(self, string: JavaString<'_>) -> Vec<u16> {
        // SAFETY: the region is the whole string, and the buffer has room for it.
        unsafe {
            let length = jni!(self, GetStringLength, string.raw());
            let mut units = vec![0; length as usize];
            jni!(
                self,
                GetStringRegion,
                string.raw(),
                0,
                length,
                units.as_mut_ptr()
            );
            units
        }
    }
}

fn length(length: usize) -> Result<i32> {
    i32::try_from(length).map_err(|_| Error::Mismatch(format!("{length} is too large for an int")))
}
