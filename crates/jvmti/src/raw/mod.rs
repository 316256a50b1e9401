//! The part of `jvmti.h` that the safe layer uses, under the header's own names.
#![allow(non_camel_case_types, non_snake_case)]

#[cfg(test)]
mod header_test;

use std::ffi::{c_char, c_uchar, c_void};
use std::ptr::NonNull;

use jni_sys::{
    JNINativeInterface_ as jniNativeInterface, jboolean, jclass, jdouble, jfieldID, jfloat, jint,
    jlong, jmethodID, jobject,
};

use crate::{Capability, Error, ErrorCode, Event, Result};

type jvmtiEventMode = u32;
type jvmtiEvent = u32;
type jvmtiPhase = u32;

/// Declares C structures, and lists their layout for the test against the header.
macro_rules! structures {
    ($($name:ident { $($field:ident: $type:ty),* })*) => {
        $(#[repr(C)] #[derive(Clone, Copy)] pub struct $name { $(pub $field: $type),* })*

        #[cfg(test)]
        const STRUCTURES: &[(&str, usize, &[(&str, usize)])] = &[$((
            stringify!($name),
            size_of::<$name>(),
            &[$((stringify!($field), std::mem::offset_of!($name, $field))),*],
        )),*];
    };
}

structures! {
    jvmtiFrameInfo { method: jmethodID, location: jlong }
    jvmtiLineNumberEntry { start_location: jlong, line_number: jint }
    jvmtiThreadInfo {
        name: *mut c_char, priority: jint, is_daemon: jboolean, thread_group: jobject,
        context_class_loader: jobject
    }
}

/// A C bit field, one bit for each capability.
#[repr(C)]
pub struct jvmtiCapabilities(pub [u32; 4]);

impl jvmtiCapabilities {
    pub fn of(capabilities: &[Capability]) -> Self {
        let mut words = [0; 4];
        for &capability in capabilities {
            let (word, bit) = (capability as usize / 32, capability as usize % 32);
            words[word] |= 1
                << if cfg!(target_endian = "big") {
                    31 - bit
                } else {
                    bit
                };
        }
        jvmtiCapabilities(words)
    }
}

/// One function for each event, in the order of the events' numbers. A JVM takes a prefix.
#[repr(C)]
#[derive(Default)]
pub struct jvmtiEventCallbacks([Option<NonNull<()>>; 18]);

impl jvmtiEventCallbacks {
    pub fn index(event: Event) -> usize {
        event as usize - Event::VmInit as usize
    }

    pub fn set(&mut self, event: Event, callback: *const ()) {
        self.0[Self::index(event)] = NonNull::new(callback.cast_mut());
    }
}

/// A `jvmtiEnv *`, which points to the pointer to the function table.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct RawEnv(pub NonNull<*const *const c_void>);

/// Declares functions by their position in the table, counted from 1 as in the specification.
macro_rules! functions {
    ($($position:literal $name:ident($($argument:ident: $type:ty),* $(; $variadic:tt)?);)*) => {
        impl RawEnv {$(
            #[inline]
            pub unsafe fn $name(self, $($argument: $type),*) -> Result<()> {
                type Function = unsafe extern "C" fn(RawEnv, $($type),* $(, $variadic)?) -> u32;
                // SAFETY: the table has this type at this position, or null in an older JVM.
                // The caller answers for the arguments.
                let code = unsafe {
                    match self.0.read().add($position - 1).cast::<Option<Function>>().read() {
                        Some(function) => function(self, $($argument),*),
                        None => ErrorCode::NOT_AVAILABLE.0,
                    }
                };
                match code {
                    0 => Ok(()),
                    _ => Err(Error::Jvmti { function: stringify!($name), code: ErrorCode(code) }),
                }
            }
        )*}

        #[cfg(test)]
        const FUNCTIONS: &[(&str, usize, &[&str])] = &[$((
            stringify!($name),
            $position,
            &[$(stringify!($type)),* $(, stringify!($variadic))?],
        )),*];
    };
}

functions! {
    2 SetEventNotificationMode(mode: jvmtiEventMode, event: jvmtiEvent, thread: jobject; ...);
    3 GetAllModules(count: *mut jint, modules: *mut *mut jobject);
    9 GetThreadInfo(thread: jobject, info: *mut jvmtiThreadInfo);
    16 GetFrameCount(thread: jobject, count: *mut jint);
    18 GetCurrentThread(thread: *mut jobject);
    21 GetLocalObject(thread: jobject, depth: jint, slot: jint, value: *mut jobject);
    22 GetLocalInt(thread: jobject, depth: jint, slot: jint, value: *mut jint);
    23 GetLocalLong(thread: jobject, depth: jint, slot: jint, value: *mut jlong);
    24 GetLocalFloat(thread: jobject, depth: jint, slot: jint, value: *mut jfloat);
    25 GetLocalDouble(thread: jobject, depth: jint, slot: jint, value: *mut jdouble);
    38 SetBreakpoint(method: jmethodID, location: jlong);
    39 ClearBreakpoint(method: jmethodID, location: jlong);
    45 IsModifiableClass(class: jclass, modifiable: *mut jboolean);
    46 Allocate(size: jlong, memory: *mut *mut c_uchar);
    47 Deallocate(memory: *mut c_uchar);
    48 GetClassSignature(class: jclass, signature: *mut *mut c_char, generic: *mut *mut c_char);
    49 GetClassStatus(class: jclass, status: *mut jint);
    50 GetSourceFileName(class: jclass, name: *mut *mut c_char);
    51 GetClassModifiers(class: jclass, modifiers: *mut jint);
    52 GetClassMethods(class: jclass, count: *mut jint, methods: *mut *mut jmethodID);
    53 GetClassFields(class: jclass, count: *mut jint, fields: *mut *mut jfieldID);
    54 GetImplementedInterfaces(class: jclass, count: *mut jint, interfaces: *mut *mut jclass);
    57 GetClassLoader(class: jclass, loader: *mut jobject);
    60 GetFieldName(
        class: jclass, field: jfieldID, name: *mut *mut c_char, descriptor: *mut *mut c_char,
        generic: *mut *mut c_char
    );
    61 GetFieldDeclaringClass(class: jclass, field: jfieldID, declaring: *mut jclass);
    62 GetFieldModifiers(class: jclass, field: jfieldID, modifiers: *mut jint);
    64 GetMethodName(
        method: jmethodID, name: *mut *mut c_char, descriptor: *mut *mut c_char,
        generic: *mut *mut c_char
    );
    65 GetMethodDeclaringClass(method: jmethodID, declaring: *mut jclass);
    66 GetMethodModifiers(method: jmethodID, modifiers: *mut jint);
    70 GetLineNumberTable(method: jmethodID, count: *mut jint, table: *mut *mut jvmtiLineNumberEntry);
    75 GetBytecodes(method: jmethodID, count: *mut jint, bytes: *mut *mut c_uchar);
    78 GetLoadedClasses(count: *mut jint, classes: *mut *mut jclass);
    88 GetVersionNumber(version: *mut jint);
    94 AddModuleReads(module: jobject, to: jobject);
    95 AddModuleExports(module: jobject, package: *const c_char, to: jobject);
    96 AddModuleOpens(module: jobject, package: *const c_char, to: jobject);
    104 GetStackTrace(
        thread: jobject, start: jint, limit: jint, frames: *mut jvmtiFrameInfo, count: *mut jint
    );
    106 GetTag(object: jobject, tag: *mut jlong);
    107 SetTag(object: jobject, tag: jlong);
    120 SetJNIFunctionTable(table: *const jniNativeInterface);
    121 GetJNIFunctionTable(table: *mut *mut jniNativeInterface);
    122 SetEventCallbacks(callbacks: *const jvmtiEventCallbacks, size: jint);
    131 GetSystemProperty(name: *const c_char, value: *mut *mut c_char);
    133 GetPhase(phase: *mut jvmtiPhase);
    142 AddCapabilities(capabilities: *const jvmtiCapabilities);
    146 GetConstantPool(class: jclass, count: *mut jint, size: *mut jint, bytes: *mut *mut c_uchar);
    152 RetransformClasses(count: jint, classes: *const jclass);
    155 GetLocalInstance(thread: jobject, depth: jint, value: *mut jobject);
}

/// Calls a function that has one result, and returns that.
///
/// # Safety
/// If `call` succeeds, it has written a valid `T`.
#[inline]
pub unsafe fn output<T>(call: impl FnOnce(*mut T) -> Result<()>) -> Result<T> {
    let mut value = std::mem::MaybeUninit::uninit();
    call(value.as_mut_ptr())?;
    // SAFETY: the caller's promise.
    Ok(unsafe { value.assume_init() })
}

impl RawEnv {
    /// Calls a function that allocates a list, copies the list and frees it.
    ///
    /// # Safety
    /// If `call` succeeds, it has written a length and a list that this environment allocated.
    pub unsafe fn list<T: Copy>(
        self,
        call: impl FnOnce(*mut jint, *mut *mut T) -> Result<()>,
    ) -> Result<Vec<T>> {
        let mut count = 0;
        // SAFETY: the caller's promise. An empty list may be null, which `Deallocate` ignores.
        unsafe {
            let items = output(|items| call(&mut count, items))?;
            let copy = match count {
                0 => Vec::new(),
                _ => std::slice::from_raw_parts(items, count as usize).to_vec(),
            };
            self.Deallocate(items.cast())?;
            Ok(copy)
        }
    }

    /// Calls a function that allocates a string, decodes the string and frees it.
    ///
    /// # Safety
    /// If `call` succeeds, it has written null or a C string that this environment allocated.
    pub unsafe fn text(self, call: impl FnOnce(*mut *mut c_char) -> Result<()>) -> Result<String> {
        // SAFETY: the caller's promise.
        unsafe { self.take_text(output(call)?) }
    }

    /// Decodes a string and frees it.
    ///
    /// # Safety
    /// `text` is null or a C string that this environment allocated, and is not used again.
    pub unsafe fn take_text(self, text: *mut c_char) -> Result<String> {
        // SAFETY: the caller's promise.
        unsafe {
            let decoded = crate::mutf8::decode(crate::mutf8::bytes(text)).into_owned();
            self.Deallocate(text.cast())?;
            Ok(decoded)
        }
    }
}
