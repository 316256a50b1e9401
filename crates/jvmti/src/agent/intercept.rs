//! Shows an agent the JNI calls by which native code finds classes and members.

use std::ffi::c_char;
use std::ptr::null_mut;
use std::sync::atomic::Ordering;

use jni_sys::{
    JNIEnv, JNINativeInterface_, JNINativeMethod, jbyte, jclass, jfieldID, jint, jmethodID, jobject,
};

use super::boundary::is_closed;
use super::entry::Exported;
use crate::jni::{Handle, UNINTERCEPTED};
use crate::mutf8::bytes;
use crate::raw::output;
use crate::{Class, FieldId, Jni, Jvmti, MethodId, Object, ObjectArray, Reference, Result, Weak};

/// A JNI call that has finished, with its arguments and result. A missing result is a failure.
/// Text is [modified UTF-8](crate::mutf8) as the caller passed it, and empty for a null pointer.
#[derive(Clone, Copy, Debug)]
#[allow(
    missing_docs,
    reason = "variants and fields are named as in the JNI specification"
)]
pub enum JniCall<'l> {
    FindClass {
        name: &'l [u8],
        result: Option<Class<'l>>,
    },
    DefineClass {
        name: &'l [u8],
        loader: Option<Object<'l>>,
        bytes: &'l [u8],
        result: Option<Class<'l>>,
    },
    /// Also `GetStaticMethodID`.
    GetMethodId {
        lookup: Lookup<'l>,
        result: Option<MethodId>,
    },
    /// Also `GetStaticFieldID`.
    GetFieldId {
        lookup: Lookup<'l>,
        result: Option<FieldId<'l>>,
    },
    /// HotSpot reports success even when it has thrown another exception instead.
    ThrowNew { class: Class<'l>, succeeded: bool },
    AllocObject {
        class: Class<'l>,
        result: Option<Object<'l>>,
    },
    NewObjectArray {
        element: Class<'l>,
        result: Option<ObjectArray<'l>>,
    },
    FromReflectedMethod {
        method: Object<'l>,
        result: Option<MethodId>,
    },
    /// [`Jni::reflected_field`] gives the id, whose [key](FieldId::key) is the result.
    FromReflectedField {
        field: Object<'l>,
        result: Option<usize>,
    },
    ToReflectedMethod {
        method: MethodId,
        result: Option<Object<'l>>,
    },
    ToReflectedField {
        field: FieldId<'l>,
        result: Option<Object<'l>>,
    },
    /// One for each method of the call, which `succeeded` or failed as a whole.
    RegisterNative {
        class: Class<'l>,
        name: &'l [u8],
        descriptor: &'l [u8],
        address: usize,
        succeeded: bool,
    },
}

/// The search for a method or field.
#[derive(Clone, Copy, Debug)]
pub struct Lookup<'l> {
    /// The class that was asked, which may only inherit the member.
    pub class: Class<'l>,
    /// The member's name.
    pub name: &'l [u8],
    /// The member's descriptor.
    pub descriptor: &'l [u8],
    /// Whether a static member was asked for.
    pub is_static: bool,
}

/// The little of JNI that works while an exception may be pending.
#[derive(Clone, Copy, Debug)]
pub struct Peek<'l>(Jni<'l>);

impl Peek<'_> {
    /// As [`Jni::is_same_object`].
    #[inline]
    pub fn is_same_object(self, one: impl Reference, other: impl Reference) -> bool {
        self.0.is_same_object(one, other)
    }

    /// As [`Jni::refers_to`].
    #[inline]
    pub fn refers_to<T>(self, weak: &Weak<T>, object: impl Reference) -> bool {
        self.0.refers_to(weak, object)
    }
}

impl Jvmti {
    /// From now on, shows the agent `A` each [`JniCall`] of other native code, through
    /// [`wants_jni_call`](crate::Agent::wants_jni_call) and [`jni_call`](crate::Agent::jni_call).
    /// Call it in `vm_start` or later. Other agents' interceptions stay in place.
    pub fn intercept_jni<A: Exported>(self) -> Result<()> {
        // SAFETY: both tables are copies made by the JVM, so they have its length, which may exceed
        // the one known here. The first is never freed, and is published before a wrapper can run.
        unsafe {
            let original = output(|table| self.0.GetJNIFunctionTable(table))?;
            if UNINTERCEPTED
                .compare_exchange(null_mut(), original, Ordering::AcqRel, Ordering::Acquire)
                .is_err()
            {
                return self.0.Deallocate(original.cast());
            }
            let table = output(|table| self.0.GetJNIFunctionTable(table))?;
            (*table).v1_2.FindClass = find_class::<A>;
            (*table).v1_2.DefineClass = define_class::<A>;
            (*table).v1_2.GetMethodID = get_method_id::<A, false>;
            (*table).v1_2.GetStaticMethodID = get_method_id::<A, true>;
            (*table).v1_2.GetFieldID = get_field_id::<A, false>;
            (*table).v1_2.GetStaticFieldID = get_field_id::<A, true>;
            (*table).v1_2.ThrowNew = throw_new::<A>;
            (*table).v1_2.AllocObject = alloc_object::<A>;
            (*table).v1_2.NewObjectArray = new_object_array::<A>;
            (*table).v1_2.FromReflectedMethod = from_reflected_method::<A>;
            (*table).v1_2.FromReflectedField = from_reflected_field::<A>;
            (*table).v1_2.ToReflectedMethod = to_reflected_method::<A>;
            (*table).v1_2.ToReflectedField = to_reflected_field::<A>;
            (*table).v1_2.RegisterNatives = register_natives::<A>;
            // A JVM may use the table in place, so it is not freed either.
            self.0.SetJNIFunctionTable(table)
        }
    }
}

/// Each wrapper gets a copy of its own for its `call`, in which the agent's `match` folds away.
///
/// # Safety
/// `env` is the current thread's environment.
#[inline]
unsafe fn show<'l, A: Exported>(env: *mut JNIEnv, call: impl Fn() -> Option<JniCall<'l>>) {
    let (Some(loaded), false) = (A::slot().get(), is_closed()) else {
        return;
    };
    // SAFETY: the caller's promise; a `Peek` allows for a pending exception.
    unsafe {
        let wants = || {
            Ok(Jni::from_raw(env, |jni| {
                call().is_some_and(|call| loaded.agent.wants_jni_call(Peek(jni), &call))
            }))
        };
        if loaded.guard("wants_jni_call", wants) == Some(true)
            && let Some(call) = call()
        {
            deliver(loaded, env, &call);
        }
    }
}

/// # Safety
/// `env` is the current thread's environment.
#[cold]
unsafe fn deliver<A: Exported>(
    loaded: &'static super::entry::Loaded<A>,
    env: *mut JNIEnv,
    call: &JniCall<'_>,
) {
    // SAFETY: the caller's promise.
    unsafe {
        Jni::with_exception_set_aside(env, |jni| {
            loaded.enter("jni_call", jni, |agent, env| agent.jni_call(env, call))
        });
    }
}

#[inline]
fn original() -> *const JNINativeInterface_ {
    UNINTERCEPTED.load(Ordering::Acquire)
}

/// Declares functions that call the original, show the call to the agent and return the result.
macro_rules! wrappers {
    ($(
        fn $name:ident $(<$is_static:ident>)? ($($argument:ident: $type:ty),*) -> $result:ident: $returns:ty
            = $function:ident $(| $static_function:ident)? => $call:expr;
    )*) => {$(
        unsafe extern "system" fn $name<A: Exported $(, const $is_static: bool)?>(env: *mut JNIEnv, $($argument: $type),*) -> $returns {
            // SAFETY: the arguments are a JNI caller's, who answers for them as to the original.
            unsafe {
                let function = (*original()).v1_2.$function;
                $(let function = if $is_static { (*original()).v1_2.$static_function } else { function };)?
                let $result = function(env, $($argument),*);
                show::<A>(env, || $call);
                $result
            }
        }
    )*};
}

wrappers! {
    fn find_class(name: *const c_char) -> result: jclass = FindClass
        => Some(JniCall::FindClass { name: bytes(name), result: Class::from_raw(result) });

    fn define_class(name: *const c_char, loader: jobject, data: *const jbyte, length: jint) -> result: jclass
        = DefineClass
        => Some(JniCall::DefineClass {
            name: bytes(name),
            loader: Object::from_raw(loader),
            bytes: slice(data.cast(), length),
            result: Class::from_raw(result),
        });

    fn get_method_id<STATIC>(class: jclass, name: *const c_char, descriptor: *const c_char) -> result: jmethodID
        = GetMethodID | GetStaticMethodID
        => lookup(class, name, descriptor, STATIC)
            .map(|lookup| JniCall::GetMethodId { lookup, result: MethodId::from_raw(result) });

    fn get_field_id<STATIC>(class: jclass, name: *const c_char, descriptor: *const c_char) -> result: jfieldID
        = GetFieldID | GetStaticFieldID
        => lookup(class, name, descriptor, STATIC)
            .map(|lookup| JniCall::GetFieldId { lookup, result: FieldId::from_raw(lookup.class, result) });

    fn throw_new(class: jclass, message: *const c_char) -> result: jint = ThrowNew
        => Class::from_raw(class)
            .map(|class| JniCall::ThrowNew { class, succeeded: result == 0 });

    fn alloc_object(class: jclass) -> result: jobject = AllocObject
        => Class::from_raw(class).map(|class| JniCall::AllocObject { class, result: Object::from_raw(result) });

    fn new_object_array(length: jint, element: jclass, initial: jobject) -> result: jobject = NewObjectArray
        => Class::from_raw(element)
            .map(|element| JniCall::NewObjectArray { element, result: ObjectArray::from_raw(result) });

    fn from_reflected_method(method: jobject) -> result: jmethodID = FromReflectedMethod
        => Object::from_raw(method)
            .map(|method| JniCall::FromReflectedMethod { method, result: MethodId::from_raw(result) });

    fn from_reflected_field(field: jobject) -> result: jfieldID = FromReflectedField
        => Object::from_raw(field)
            .map(|field| JniCall::FromReflectedField { field, result: (!result.is_null()).then(|| result.addr()) });

    fn to_reflected_method(class: jclass, method: jmethodID, is_static: bool) -> result: jobject = ToReflectedMethod
        => MethodId::from_raw(method)
            .map(|method| JniCall::ToReflectedMethod { method, result: Object::from_raw(result) });

    fn to_reflected_field(class: jclass, field: jfieldID, is_static: bool) -> result: jobject = ToReflectedField
        => Class::from_raw(class)
            .and_then(|class| FieldId::from_raw(class, field))
            .map(|field| JniCall::ToReflectedField { field, result: Object::from_raw(result) });
}

unsafe extern "system" fn register_natives<A: Exported>(
    env: *mut JNIEnv,
    class: jclass,
    methods: *const JNINativeMethod,
    count: jint,
) -> jint {
    // SAFETY: the arguments are a JNI caller's, who answers for them as to the original.
    unsafe {
        let result = ((*original()).v1_2.RegisterNatives)(env, class, methods, count);
        for method in slice(methods, count) {
            let call = Class::from_raw(class).map(|class| JniCall::RegisterNative {
                class,
                name: bytes(method.name),
                descriptor: bytes(method.signature),
                address: method.fnPtr.addr(),
                succeeded: result == 0,
            });
            show::<A>(env, || call);
        }
        result
    }
}

/// # Safety
/// The arguments are null, or valid for `'l`.
#[inline]
unsafe fn lookup<'l>(
    class: jclass,
    name: *const c_char,
    descriptor: *const c_char,
    is_static: bool,
) -> Option<Lookup<'l>> {
    // SAFETY: the caller's promise.
    unsafe {
        Some(Lookup {
            class: Class::from_raw(class)?,
            name: bytes(name),
            descriptor: bytes(descriptor),
            is_static,
        })
    }
}

/// # Safety
/// `items` is null, or points to `count` items that live for `'l`.
unsafe fn slice<'l, T>(items: *const T, count: jint) -> &'l [T] {
    match usize::try_from(count) {
        // SAFETY: the caller's promise.
        Ok(count) if !items.is_null() => unsafe { std::slice::from_raw_parts(items, count) },
        _ => &[],
    }
}
