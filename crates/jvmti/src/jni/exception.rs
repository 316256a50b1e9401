//! Keeps the promise that safe code never runs with an exception pending.

use std::ffi::CStr;

use jni_sys::{JNIEnv, jobject};

use super::{Class, Handle, JavaString, Jni, Reference, Throwable};
use crate::{Error, Exception, Result, mutf8};

impl Jni<'_> {
    /// As [`Jni::from_raw`], in a frame of its own and on a thread that may have an exception
    /// pending: that is set aside for `body` and thrown again afterwards. Returns `None`, without
    /// running `body`, if the JVM has no room for a frame.
    ///
    /// # Safety
    /// `raw` is the current thread's environment.
    pub unsafe fn with_exception_set_aside<R>(
        raw: *mut JNIEnv,
        body: impl FnOnce(Jni<'_>) -> R,
    ) -> Option<R> {
        struct Restore<'l>(Jni<'l>, jobject);
        impl Drop for Restore<'_> {
            fn drop(&mut self) {
                // SAFETY: the reference is the exception's, in the frame that is popped after it.
                unsafe {
                    if !self.1.is_null() {
                        jni!(self.0, Throw, self.1);
                    }
                    jni!(self.0, PopLocalFrame, std::ptr::null_mut());
                }
            }
        }
        // SAFETY: until the exception is cleared, only functions that allow for one are called.
        unsafe {
            Jni::from_raw(raw, |jni| {
                if jni!(jni, PushLocalFrame, super::GRANTED_CAPACITY) != 0 {
                    return None;
                }
                let _restore = Restore(jni, jni.take_pending());
                jni.reserve(0);
                Some(body(jni))
            })
        }
    }

    fn take_pending(self) -> jobject {
        // SAFETY: both may be called at any time.
        unsafe {
            let pending = jni!(self, ExceptionOccurred);
            if !pending.is_null() {
                jni!(self, ExceptionClear);
            }
            pending
        }
    }

    /// Passes on the result of a function that may have thrown.
    #[inline]
    pub(super) fn checked<T>(self, result: T) -> Result<T> {
        // SAFETY: may be called at any time.
        if unsafe { jni!(self, ExceptionCheck) } {
            Err(self.failure())
        } else {
            Ok(result)
        }
    }

    /// Takes the exception with which a function has just failed.
    #[cold]
    pub(super) fn failure(self) -> Error {
        // SAFETY: the reference is a throwable's, and ends with this function.
        let Some(throwable) = (unsafe { Throwable::from_raw(self.take_pending()) }) else {
            return "the JVM is out of memory".into();
        };
        // SAFETY: the environment is this thread's, and the exception has been cleared.
        let description = unsafe { Jni::from_raw(self.raw, |jni| jni.describe(throwable)) };
        Error::Exception(Box::new(Exception {
            description,
            throwable: self.global(throwable).ok(),
        }))
    }

    // The descriptions use JNI directly: a failure here must not be described in its turn.

    /// An exception's class and message, read without running any of its code.
    pub fn describe(self, throwable: Throwable<'_>) -> String {
        let class = self.class_of(throwable);
        let name = self.describe_class(class);
        match self.message(throwable, class) {
            Some(message) => format!("{name}: {message}"),
            None => name,
        }
    }

    fn message(self, throwable: Throwable<'_>, class: Class<'_>) -> Option<String> {
        const STRING: &CStr = c"Ljava/lang/String;";
        // SAFETY: the field is looked up in the object's class, with the type that is read.
        unsafe {
            let field = jni!(
                self,
                GetFieldID,
                class.raw(),
                c"detailMessage".as_ptr(),
                STRING.as_ptr()
            );
            self.take_pending().is_null().then_some(())?;
            JavaString::from_raw(jni!(self, GetObjectField, throwable.raw(), field))
                .map(|text| self.string(text))
        }
    }

    pub(super) fn describe_class(self, class: Class<'_>) -> String {
        const GETTER: &CStr = c"()Ljava/lang/String;";
        // SAFETY: the method is looked up in the object's class, with the type that is read.
        let name = || unsafe {
            let of_classes = jni!(self, GetObjectClass, class.raw());
            let getter = jni!(
                self,
                GetMethodID,
                of_classes,
                c"getName".as_ptr(),
                GETTER.as_ptr()
            );
            self.take_pending().is_null().then_some(())?;
            let name = jni!(self, CallObjectMethodA, class.raw(), getter, [].as_ptr());
            self.take_pending();
            JavaString::from_raw(name).map(|name| self.string(name))
        };
        name().unwrap_or_else(|| "class whose name cannot be read".into())
    }

    /// Leaves `error` pending: its own exception if it is one, or else a `RuntimeException`.
    ///
    /// # Safety
    /// The environment is not used again.
    pub(crate) unsafe fn throw(self, error: &Error) {
        if let Error::Exception(exception) = error
            && let Some(throwable) = &exception.throwable
        {
            // SAFETY: the reference is a throwable's.
            unsafe { jni!(self, Throw, throwable.get().raw()) };
        } else if let Ok(class) = self.find_class("java/lang/RuntimeException") {
            let message = mutf8::encode(&error.to_string());
            // SAFETY: the class is a throwable with a constructor for a message.
            unsafe { jni!(self, ThrowNew, class.raw(), message.as_ptr()) };
        }
    }
}
