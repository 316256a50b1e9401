//! The JVMTI functions that deal in Java objects, and so belong to a thread.

mod class;
mod debug;
mod member;
mod stack;

use std::ops::Deref;

use jni_sys::{jint, jobject};

pub use class::{ClassStatus, ConstantPool, Modifiers};
pub use member::{LineTable, MemberName};
pub use stack::{Frame, Frames, SourceFrame};

use crate::jni::Handle;
use crate::raw::{RawEnv, output};
use crate::{Jni, Jvmti, Object, Reference, Result, mutf8};

/// What a callback works with: JVMTI and, through `Deref`, the current thread's [`Jni`].
///
/// It is `Copy`, and neither it nor a reference from it can leave the callback or the thread.
#[derive(Clone, Copy, Debug)]
pub struct Env<'l> {
    /// The JNI half, for functions that take one.
    pub jni: Jni<'l>,
    /// The half that may be kept.
    pub jvmti: Jvmti,
    /// Only a callback makes an `Env`, so holding one proves that a callback is running.
    _in_callback: std::marker::PhantomData<&'l ()>,
}

impl<'l> Deref for Env<'l> {
    type Target = Jni<'l>;

    fn deref(&self) -> &Jni<'l> {
        &self.jni
    }
}

/// A thread, as [`Env::thread_info`] describes it.
#[derive(Debug)]
#[non_exhaustive]
pub struct ThreadInfo<'l> {
    /// Its name.
    pub name: String,
    /// Its priority, from 1 to 10.
    pub priority: i32,
    /// Whether the JVM may end while it runs.
    pub is_daemon: bool,
    /// Its context class loader.
    pub context_class_loader: Option<Object<'l>>,
}

impl<'l> Env<'l> {
    pub(crate) fn new(jni: Jni<'l>, jvmti: Jvmti) -> Env<'l> {
        Env {
            jni,
            jvmti,
            _in_callback: std::marker::PhantomData,
        }
    }

    fn tool(self) -> RawEnv {
        self.jvmti.0
    }

    /// # Safety
    /// If `call` succeeds, it has written null or a new local reference to a `T`.
    unsafe fn nullable<T: Handle + 'l>(
        self,
        call: impl FnOnce(*mut jobject) -> Result<()>,
    ) -> Result<Option<T>> {
        // SAFETY: the caller's promise.
        unsafe { Ok(self.jni.local(output(call)?)) }
    }

    /// # Safety
    /// As for [`Env::nullable`].
    unsafe fn reference<T: Handle + 'l>(
        self,
        call: impl FnOnce(*mut jobject) -> Result<()>,
    ) -> Result<T> {
        // SAFETY: the caller's promise.
        unsafe { self.nullable(call) }?.ok_or_else(|| "the JVM returned null".into())
    }

    /// # Safety
    /// If `call` succeeds, it has allocated a list of new local references to `T`s.
    unsafe fn references<T: Handle + 'l>(
        self,
        call: impl FnOnce(*mut jint, *mut *mut jobject) -> Result<()>,
    ) -> Result<Vec<T>> {
        // SAFETY: the caller's promise.
        unsafe {
            let list = self.tool().list(call)?;
            self.jni.reserve(list.len());
            Ok(list
                .into_iter()
                .filter_map(|raw| self.jni.local(raw))
                .collect())
        }
    }

    /// As [`Jni::with_frame`].
    pub fn with_frame<R>(self, body: impl FnOnce(Env<'_>) -> Result<R>) -> Result<R> {
        self.jni.with_frame(|jni| body(Env::new(jni, self.jvmti)))
    }

    /// The current `Thread`.
    pub fn current_thread(self) -> Result<Object<'l>> {
        // SAFETY: the function writes a local reference.
        unsafe { self.reference(|thread| self.tool().GetCurrentThread(thread)) }
    }

    /// Describes a `Thread`.
    pub fn thread_info(self, thread: Object<'_>) -> Result<ThreadInfo<'l>> {
        // SAFETY: the JVM checks that the object is a thread, and fills in the whole structure.
        unsafe {
            let info = output(|info| self.tool().GetThreadInfo(thread.raw(), info))?;
            Ok(ThreadInfo {
                name: self.tool().take_text(info.name)?,
                priority: info.priority,
                is_daemon: info.is_daemon,
                context_class_loader: self.jni.local(info.context_class_loader),
            })
        }
    }

    /// Every `Module`, named or not.
    pub fn modules(self) -> Result<Vec<Object<'l>>> {
        // SAFETY: the function allocates a list of local references.
        unsafe { self.references(|count, list| self.tool().GetAllModules(count, list)) }
    }

    /// Makes `module` read the module `to`.
    pub fn add_module_reads(self, module: Object<'_>, to: Object<'_>) -> Result<()> {
        // SAFETY: the JVM checks that both are modules.
        unsafe { self.tool().AddModuleReads(module.raw(), to.raw()) }
    }

    /// Exports a package of `module`, named with dots, to the module `to`.
    pub fn add_module_exports(
        self,
        module: Object<'_>,
        package: &str,
        to: Object<'_>,
    ) -> Result<()> {
        // SAFETY: the JVM checks that both are modules.
        unsafe {
            self.tool()
                .AddModuleExports(module.raw(), mutf8::encode(package).as_ptr(), to.raw())
        }
    }

    /// Opens a package of `module`, named with dots, to the module `to`.
    pub fn add_module_opens(self, module: Object<'_>, package: &str, to: Object<'_>) -> Result<()> {
        // SAFETY: the JVM checks that both are modules.
        unsafe {
            self.tool()
                .AddModuleOpens(module.raw(), mutf8::encode(package).as_ptr(), to.raw())
        }
    }

    /// The number that [`Env::set_tag`] gave an object, or 0. Needs `TagObjects`.
    pub fn tag(self, object: impl Reference) -> Result<i64> {
        // SAFETY: takes any object, and writes its result.
        unsafe { output(|tag| self.tool().GetTag(object.raw(), tag)) }
    }

    /// Attaches a number to an object, without keeping it alive. Needs `TagObjects`.
    pub fn set_tag(self, object: impl Reference, tag: i64) -> Result<()> {
        // SAFETY: takes any object.
        unsafe { self.tool().SetTag(object.raw(), tag) }
    }
}
