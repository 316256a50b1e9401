//! References that outlive a callback.

use std::marker::PhantomData;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use jni_sys::{JNI_OK, JNI_VERSION_1_6, JNIEnv, JavaVM, jobject};

use super::{Handle, Jni, Reference};
use crate::Result;

/// The process's one JVM, known once a reference has been made.
static VM: AtomicPtr<JavaVM> = AtomicPtr::new(null_mut());

#[derive(Clone, Copy, Debug)]
struct Lasting {
    raw: jobject,
    is_weak: bool,
}

// SAFETY: global and weak references are valid on every thread.
unsafe impl Send for Lasting {}
// SAFETY: as for `Send`.
unsafe impl Sync for Lasting {}

/// References dropped on threads that the JVM does not know. The next to be made frees them.
fn orphans() -> MutexGuard<'static, Vec<Lasting>> {
    static ORPHANS: Mutex<Vec<Lasting>> = Mutex::new(Vec::new());
    ORPHANS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Lasting {
    fn new(jni: Jni<'_>, object: jobject, is_weak: bool) -> Result<Lasting> {
        let orphans = std::mem::take(&mut *orphans());
        // SAFETY: orphans have no owner left, and the other functions take any object.
        let raw = unsafe {
            orphans.into_iter().for_each(|orphan| orphan.delete(jni));
            if VM.load(Ordering::Acquire).is_null() {
                let mut vm = null_mut();
                jni!(jni, GetJavaVM, &mut vm);
                VM.store(vm, Ordering::Release);
            }
            if is_weak {
                jni!(jni, NewWeakGlobalRef, object)
            } else {
                jni!(jni, NewGlobalRef, object)
            }
        };
        if raw.is_null() {
            // SAFETY: may be called at any time.
            unsafe { jni!(jni, ExceptionClear) };
            return Err("the JVM has no memory for another reference".into());
        }
        Ok(Lasting { raw, is_weak })
    }

    /// # Safety
    /// The reference is not used again.
    unsafe fn delete(self, jni: Jni<'_>) {
        // SAFETY: the caller's promise; the function matches the sort of reference.
        unsafe {
            if self.is_weak {
                jni!(jni, DeleteWeakGlobalRef, self.raw)
            } else {
                jni!(jni, DeleteGlobalRef, self.raw)
            }
        }
    }
}

#[derive(Debug)]
struct Owned(Lasting);

impl Drop for Owned {
    fn drop(&mut self) {
        let vm = VM.load(Ordering::Acquire);
        let mut env = null_mut();
        // SAFETY: the JVM was stored when the reference was made. `GetEnv` works on any thread,
        // also after the JVM's end, and deleting is allowed with an exception pending.
        unsafe {
            match ((**vm).v1_2.GetEnv)(vm, &mut env, JNI_VERSION_1_6) {
                JNI_OK => Jni::from_raw(env.cast::<JNIEnv>(), |jni| self.0.delete(jni)),
                _ => orphans().push(self.0),
            }
        }
    }
}

/// Keeps an object alive until it is dropped, on any thread. Written `Global<Class<'static>>`.
#[derive(Debug)]
pub struct Global<T>(Owned, PhantomData<fn() -> T>);

/// Refers to an object without keeping it alive. Written `Weak<Class<'static>>`.
#[derive(Debug)]
pub struct Weak<T>(Owned, PhantomData<fn() -> T>);

impl Jni<'_> {
    /// Makes a reference that may be kept and shared between threads.
    pub fn global<T: Reference>(self, object: T) -> Result<Global<T::In<'static>>> {
        Ok(Global(
            Owned(Lasting::new(self, object.raw(), false)?),
            PhantomData,
        ))
    }

    /// Makes a reference that may be kept and shared, and lets the object be collected.
    pub fn weak<T: Reference>(self, object: T) -> Result<Weak<T::In<'static>>> {
        Ok(Weak(
            Owned(Lasting::new(self, object.raw(), true)?),
            PhantomData,
        ))
    }

    /// Whether `weak` refers to `object`.
    #[inline]
    pub fn refers_to<T>(self, weak: &Weak<T>, object: impl Reference) -> bool {
        // SAFETY: takes references of any sort.
        unsafe { jni!(self, IsSameObject, weak.0.0.raw, object.raw()) }
    }
}

impl<T: Reference> Global<T> {
    /// The object.
    #[inline]
    pub fn get(&self) -> T::In<'_> {
        // SAFETY: the reference is a `T`'s, is not null, and lives as long as `self`.
        unsafe { Handle::from_raw(self.0.0.raw).unwrap_unchecked() }
    }
}

impl<T: Reference> Weak<T> {
    /// The object, unless it has been collected.
    pub fn upgrade<'l>(&self, jni: Jni<'l>) -> Option<T::In<'l>> {
        // SAFETY: gives a local reference to the same `T`, or null.
        unsafe { jni.local(jni!(jni, NewLocalRef, self.0.0.raw)) }
    }

    /// Whether the object has been collected.
    pub fn is_collected(&self, jni: Jni<'_>) -> bool {
        // SAFETY: takes references of any sort.
        unsafe { jni!(jni, IsSameObject, self.0.0.raw, null_mut()) }
    }
}
