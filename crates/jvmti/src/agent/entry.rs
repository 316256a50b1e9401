//! `Agent_OnLoad` and `Agent_OnUnload`.

use std::ffi::c_char;
use std::ptr::{NonNull, null_mut};
use std::sync::OnceLock;

use jni_sys::{JNI_ERR, JNI_OK, JavaVM};

use super::boundary::{close, contain};
use super::{Agent, complain, events, handles};
use crate::raw::RawEnv;
use crate::{Jvmti, Result, mutf8};

/// Exports the entry points through which a JVM loads an [`Agent`]. Use it once, in a `cdylib`.
///
/// `export_agent!(MyAgent, peer = my_agent_join)` also exports the function `my_agent_join`,
/// through which other copies of the library can [hand over their options](crate::offer_to_peer).
#[macro_export]
macro_rules! export_agent {
    ($agent:ty $(, peer = $peer:ident)? $(,)?) => {
        const _: () = {
            use ::std::ffi::{c_char, c_void};
            use $crate::__private as private;

            impl private::Exported for $agent {
                #[inline]
                fn slot() -> &'static private::Slot<Self> {
                    static SLOT: private::Slot<$agent> = private::Slot::new();
                    &SLOT
                }
            }

            #[unsafe(no_mangle)]
            unsafe extern "system" fn Agent_OnLoad(vm: *mut private::JavaVM, options: *const c_char, _: *mut c_void) -> i32 {
                // SAFETY: the arguments are the JVM's.
                unsafe { private::on_load::<$agent>(vm, options) }
            }

            #[unsafe(no_mangle)]
            extern "system" fn Agent_OnUnload(_: *mut private::JavaVM) {
                private::on_unload::<$agent>()
            }

            $(
                #[unsafe(no_mangle)]
                unsafe extern "C" fn $peer(options: *const c_char, reply: private::Reply, context: *mut c_void) -> bool {
                    // SAFETY: the arguments are those of `offer_to_peer`.
                    unsafe { private::on_offer::<$agent>(options, reply, context) }
                }
            )?
        };
    };
}

/// An agent that has been loaded.
pub struct Loaded<A> {
    pub(super) agent: A,
    pub(super) jvmti: Jvmti,
}

/// Where a library keeps its agent.
pub type Slot<A> = OnceLock<Loaded<A>>;

/// An agent named in [`export_agent!`].
pub trait Exported: Agent {
    /// A static cannot be generic, so the macro declares it.
    fn slot() -> &'static Slot<Self>;
}

/// # Safety
/// The arguments are those that the JVM passed to `Agent_OnLoad`.
pub unsafe fn on_load<A: Exported>(vm: *mut JavaVM, options: *const c_char) -> i32 {
    // SAFETY: the caller's promise.
    match contain(|| unsafe { load::<A>(vm, options_text(options)?) }) {
        Ok(()) => JNI_OK,
        Err(error) => {
            complain::<A>(error);
            JNI_ERR
        }
    }
}

/// # Safety
/// `options` is null, or a C string that lives for `'a`.
pub(super) unsafe fn options_text<'a>(options: *const c_char) -> Result<&'a str> {
    // SAFETY: the caller's promise.
    str::from_utf8(unsafe { mutf8::bytes(options) }).map_err(|_| "the options are not UTF-8".into())
}

/// # Safety
/// `vm` is the JVM that is loading its agents.
unsafe fn load<A: Exported>(vm: *mut JavaVM, options: &str) -> Result<()> {
    if let Some(loaded) = A::slot().get() {
        return loaded.agent.load_again(loaded.jvmti, options);
    }
    // SAFETY: the caller's promise.
    let jvmti = unsafe { new_environment::<A>(vm) }?;
    if let Some(agent) = A::load(jvmti, options)? {
        let loaded = A::slot().get_or_init(|| Loaded { agent, jvmti });
        events::connect::<A>(jvmti)?;
        if loaded.agent.wants_original_class_files() {
            // SAFETY: the caller's promise.
            events::connect_originals::<A>(unsafe { new_environment::<A>(vm) }?)?;
        }
    }
    Ok(())
}

/// # Safety
/// `vm` is the JVM that is loading its agents.
unsafe fn new_environment<A: Agent>(vm: *mut JavaVM) -> Result<Jvmti> {
    let mut raw = null_mut();
    // SAFETY: the caller's promise.
    let status = unsafe { ((**vm).v1_2.GetEnv)(vm, &mut raw, A::VERSION.to_raw()) };
    let (JNI_OK, Some(raw)) = (status, NonNull::new(raw)) else {
        let (major, minor) = (A::VERSION.major, A::VERSION.minor);
        return Err(format!("this JVM does not offer JVMTI {major}.{minor}").into());
    };
    Ok(Jvmti(RawEnv(raw.cast())))
}

/// The JVM calls this once for each time that it loaded the library.
pub fn on_unload<A: Exported>() {
    static UNLOADED: std::sync::Once = std::sync::Once::new();
    let Some(loaded) = A::slot().get() else {
        return;
    };
    UNLOADED.call_once(|| {
        let idle = close();
        loaded.guard("unload", || loaded.agent.unload());
        if idle {
            loaded.guard("unload", || {
                // SAFETY: `close` found no callback running, and lets none begin.
                unsafe { handles::release_all() };
                Ok(())
            });
        }
    });
}
