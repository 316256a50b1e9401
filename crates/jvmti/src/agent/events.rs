//! The C functions that receive events and pass them on, typed, to the agent.

use std::cell::Cell;
use std::ffi::{c_char, c_void};

use jni_sys::{JNIEnv, jint, jlong, jmethodID};

use super::boundary::{close, is_closed};
use super::entry::Exported;
use crate::raw::{RawEnv, jvmtiEventCallbacks, jvmtiFrameInfo, output};
use crate::{Class, ClassFile, Env, Event, Frame, Jni, Jvmti, MethodId, Object, Result, mutf8};

pub fn connect<A: Exported>(jvmti: Jvmti) -> Result<()> {
    let mut callbacks = jvmtiEventCallbacks::default();
    callbacks.set(Event::VmStart, vm_start::<A> as *const ());
    callbacks.set(Event::VmInit, vm_init::<A> as *const ());
    callbacks.set(Event::VmDeath, vm_death::<A> as *const ());
    callbacks.set(Event::ThreadStart, thread_start::<A> as *const ());
    callbacks.set(Event::ThreadEnd, thread_end::<A> as *const ());
    callbacks.set(
        Event::ClassFileLoad,
        class_file_load::<A, false> as *const (),
    );
    callbacks.set(Event::ClassLoad, class_load::<A> as *const ());
    callbacks.set(Event::ClassPrepare, class_prepare::<A> as *const ());
    callbacks.set(Event::Breakpoint, breakpoint::<A> as *const ());
    callbacks.set(
        Event::NativeMethodBind,
        native_method_bind::<A> as *const (),
    );
    // SAFETY: each function has the parameters of its event.
    unsafe { install(jvmti, &callbacks) }?;
    [Event::VmStart, Event::VmInit, Event::VmDeath]
        .into_iter()
        .try_for_each(|event| jvmti.enable(event))
}

/// Connects a second environment, which cannot retransform and so sees class files early.
pub fn connect_originals<A: Exported>(jvmti: Jvmti) -> Result<()> {
    // Enabled any sooner, the hook would switch class data sharing off.
    extern "system" fn enable<A: Exported>(tool: RawEnv, jni: EventJni, _thread: Option<Object>) {
        jni.deliver("vm_init", |_: &A, _| {
            Jvmti(tool).enable(Event::ClassFileLoad)
        });
    }
    let mut callbacks = jvmtiEventCallbacks::default();
    callbacks.set(Event::VmInit, enable::<A> as *const ());
    callbacks.set(
        Event::ClassFileLoad,
        class_file_load::<A, true> as *const (),
    );
    // SAFETY: each function has the parameters of its event.
    unsafe { install(jvmti, &callbacks) }?;
    jvmti.enable(Event::VmInit)
}

/// # Safety
/// Each function in `callbacks` has the parameters of its event.
unsafe fn install(jvmti: Jvmti, callbacks: &jvmtiEventCallbacks) -> Result<()> {
    let size = size_of_val(callbacks) as jint;
    // SAFETY: the caller's promise; the JVM copies the table.
    unsafe { jvmti.0.SetEventCallbacks(callbacks, size) }
}

/// The `JNIEnv *` of an event, which is null before `vm_start`. Only the JVM makes one.
#[repr(transparent)]
struct EventJni(*mut JNIEnv);

impl EventJni {
    fn deliver<A: Exported>(
        self,
        callback: &str,
        body: impl FnOnce(&'static A, Env<'_>) -> Result<()>,
    ) {
        let Some(loaded) = A::slot().get().filter(|_| !self.0.is_null()) else {
            return;
        };
        let covered = Cell::new(false);
        // SAFETY: the JVM gives each event a frame of its own, with no exception pending.
        let jni = unsafe { Jni::new(self.0, &covered) };
        loaded.enter(callback, jni, |agent, env| {
            env.reserve(0);
            body(agent, env)
        });
    }
}

extern "system" fn vm_start<A: Exported>(_: RawEnv, jni: EventJni) {
    jni.deliver("vm_start", A::vm_start);
}

extern "system" fn vm_init<A: Exported>(_: RawEnv, jni: EventJni, _thread: Option<Object>) {
    jni.deliver("vm_init", |agent: &A, env| {
        env.find_known_classes()?;
        agent.vm_init(env)
    });
}

extern "system" fn vm_death<A: Exported>(_: RawEnv, jni: EventJni) {
    jni.deliver("vm_death", A::vm_death);
    close();
}

extern "system" fn thread_start<A: Exported>(_: RawEnv, jni: EventJni, thread: Option<Object>) {
    if let Some(thread) = thread {
        jni.deliver("thread_start", |agent: &A, env| {
            agent.thread_start(env, thread)
        });
    }
}

extern "system" fn thread_end<A: Exported>(_: RawEnv, jni: EventJni, thread: Option<Object>) {
    if let Some(thread) = thread {
        jni.deliver("thread_end", |agent: &A, env| agent.thread_end(env, thread));
    }
}

extern "system" fn class_load<A: Exported>(
    _: RawEnv,
    jni: EventJni,
    _thread: Option<Object>,
    class: Class,
) {
    jni.deliver("class_load", |agent: &A, env| agent.class_load(env, class));
}

extern "system" fn class_prepare<A: Exported>(
    _: RawEnv,
    jni: EventJni,
    _thread: Option<Object>,
    class: Class,
) {
    jni.deliver("class_prepare", |agent: &A, env| {
        agent.class_prepare(env, class)
    });
}

extern "system" fn breakpoint<A: Exported>(
    _: RawEnv,
    jni: EventJni,
    _thread: Option<Object>,
    method: jmethodID,
    location: jlong,
) {
    if let Some(frame) = Frame::from_raw(jvmtiFrameInfo { method, location }) {
        jni.deliver("breakpoint", |agent: &A, env| agent.breakpoint(env, frame));
    }
}

extern "system" fn native_method_bind<A: Exported>(
    _: RawEnv,
    jni: EventJni,
    _thread: Option<Object>,
    method: MethodId,
    address: *mut c_void,
    _new_address: *mut *mut c_void,
) {
    const CALLBACK: &str = "native_method_bind";
    if !jni.0.is_null() {
        jni.deliver(CALLBACK, |agent: &A, env| {
            agent.native_method_bind(Some(env), method, address.addr())
        });
    } else if let Some(loaded) = A::slot().get().filter(|_| !is_closed()) {
        loaded.guard(CALLBACK, || {
            loaded
                .agent
                .native_method_bind(None, method, address.addr())
        });
    }
}

unsafe extern "system" fn class_file_load<A: Exported, const ORIGINAL: bool>(
    tool: RawEnv,
    jni: EventJni,
    redefined: Option<Class>,
    loader: Option<Object>,
    name: *const c_char,
    protection_domain: Option<Object>,
    length: jint,
    bytes: *const u8,
    new_length: *mut jint,
    new_bytes: *mut *mut u8,
) {
    if length <= 0 {
        return;
    }
    // SAFETY: the JVM keeps the name and the bytes for the length of the callback.
    let (name, bytes) = unsafe {
        (
            (!name.is_null()).then(|| mutf8::bytes(name)),
            std::slice::from_raw_parts(bytes, length as usize),
        )
    };
    let file = ClassFile {
        name,
        loader,
        protection_domain,
        redefined,
        bytes,
    };
    if ORIGINAL {
        return jni.deliver("original_class_file", |agent: &A, _| {
            agent.original_class_file(file)
        });
    }
    jni.deliver("class_file_load", |agent: &A, env| {
        let Some(replacement) = agent.class_file_load(env, file)? else {
            return Ok(());
        };
        let length = jint::try_from(replacement.len())
            .ok()
            .filter(|&length| length > 0);
        let length = length.ok_or("the new class file is empty or too large")?;
        // SAFETY: the JVM takes over memory from `Allocate`, through its two result pointers.
        unsafe {
            let memory = output(|memory| tool.Allocate(length.into(), memory))?;
            memory.copy_from_nonoverlapping(replacement.as_ptr(), replacement.len());
            new_length.write(length);
            new_bytes.write(memory);
        }
        Ok(())
    });
}
