//! The few JNI calls that the binding makes.

use std::error::Error;
use std::ffi::CStr;
use std::panic::{AssertUnwindSafe, catch_unwind};

use jni_sys::{
    JNIEnv, JNINativeInterface__1_2, jbyteArray, jlong, jmethodID, jobject, jstring, jvalue,
};

/// An argument of a Java method.
#[derive(Clone, Copy)]
pub enum Argument<'a> {
    Long(jlong),
    Text(&'a str),
}

#[derive(Clone, Copy)]
pub struct Env(*mut JNIEnv);

impl Env {
    /// # Safety
    ///
    /// `env` must be this thread's, and the result must not outlive the native call.
    pub unsafe fn new(env: *mut JNIEnv) -> Self {
        Self(env)
    }

    fn functions(&self) -> &JNINativeInterface__1_2 {
        // SAFETY: the environment is valid, and every JVM has these functions.
        unsafe { &(**self.0).v1_2 }
    }

    pub fn has_exception(self) -> bool {
        // SAFETY: the environment is valid.
        unsafe { (self.functions().ExceptionCheck)(self.0) }
    }

    /// Runs `work`, and turns its error or panic into an exception of `class`, unless one is pending.
    pub fn throwing<T: Default>(
        self,
        class: &CStr,
        work: impl FnOnce() -> Result<T, Box<dyn Error>>,
    ) -> T {
        let outcome =
            catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err("internal error".into()));
        outcome.unwrap_or_else(|error| {
            if !self.has_exception() {
                self.throw(class, &error.to_string());
            }
            T::default()
        })
    }

    fn throw(self, class: &CStr, message: &str) -> Option<()> {
        let jni = self.functions();
        // SAFETY: each step runs only if the one before left no exception, and the one argument
        // matches the constructor's signature.
        unsafe {
            let class = present((jni.FindClass)(self.0, class.as_ptr()))?;
            let signature = c"(Ljava/lang/String;)V".as_ptr();
            let constructor = present((jni.GetMethodID)(
                self.0,
                class,
                c"<init>".as_ptr(),
                signature,
            ))?;
            let message = jvalue {
                l: self.string(message)?,
            };
            (jni.Throw)(
                self.0,
                present((jni.NewObjectA)(self.0, class, constructor, &message))?,
            );
        }
        Some(())
    }

    fn string(self, text: &str) -> Option<jstring> {
        let units: Vec<u16> = text.encode_utf16().collect();
        // SAFETY: the length is at most that of the buffer.
        present(unsafe {
            (self.functions().NewString)(self.0, units.as_ptr(), units.len().try_into().ok()?)
        })
    }

    /// # Safety
    ///
    /// `string` must refer to a `String`.
    pub unsafe fn text(self, string: jstring) -> String {
        // SAFETY: the buffer has room for the whole string.
        unsafe {
            let length = (self.functions().GetStringLength)(self.0, string);
            let mut units = vec![0; length as usize];
            (self.functions().GetStringRegion)(self.0, string, 0, length, units.as_mut_ptr());
            String::from_utf16_lossy(&units)
        }
    }

    /// # Safety
    ///
    /// `array` must refer to a `byte[]`.
    pub unsafe fn bytes(self, array: jbyteArray) -> Vec<u8> {
        // SAFETY: the buffer has room for the whole array.
        unsafe {
            let length = (self.functions().GetArrayLength)(self.0, array);
            let mut bytes = vec![0u8; length as usize];
            (self.functions().GetByteArrayRegion)(
                self.0,
                array,
                0,
                length,
                bytes.as_mut_ptr().cast(),
            );
            bytes
        }
    }

    /// # Safety
    ///
    /// `object` must refer to an object, and no exception may be pending.
    pub unsafe fn method(
        self,
        object: jobject,
        name: &CStr,
        signature: &CStr,
    ) -> Option<jmethodID> {
        let jni = self.functions();
        // SAFETY: the caller's promises.
        unsafe {
            let class = (jni.GetObjectClass)(self.0, object);
            present((jni.GetMethodID)(
                self.0,
                class,
                name.as_ptr(),
                signature.as_ptr(),
            ))
        }
    }

    /// Calls a `void` method, unless an exception is pending.
    ///
    /// # Safety
    ///
    /// `method` must be one of `object`'s, and `arguments` must match its signature.
    pub unsafe fn call<const N: usize>(
        self,
        object: jobject,
        method: jmethodID,
        arguments: [Argument; N],
    ) {
        let jni = self.functions();
        // SAFETY: the caller's promises. The frame frees the strings, of which one call may make millions.
        unsafe {
            if self.has_exception() || (jni.PushLocalFrame)(self.0, N as i32) != 0 {
                return;
            }
            let values = arguments.map(|argument| match argument {
                Argument::Long(number) => jvalue { j: number },
                Argument::Text(text) => jvalue {
                    l: self.string(text).unwrap_or_default(),
                },
            });
            if !self.has_exception() {
                (jni.CallVoidMethodA)(self.0, object, method, values.as_ptr());
            }
            (jni.PopLocalFrame)(self.0, jobject::default());
        }
    }
}

fn present<T>(pointer: *mut T) -> Option<*mut T> {
    (!pointer.is_null()).then_some(pointer)
}
