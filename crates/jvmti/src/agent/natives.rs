//! Java's `native` methods, implemented in Rust.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};

use jni_sys::JNIEnv;

use super::boundary::contain;
use super::entry::Exported;
use crate::jni::{Kind, Signature};
use crate::{Env, Error, Jni, Phase, Result};

/// Exports `static native` methods from an agent's library, where the JVM finds them by name.
///
/// Each line gives the JNI symbol, the Rust function, and the method's Java types: a primitive
/// type, `void`, `Object`, `String`, `Class`, `Throwable`, `ObjectArray`, `ByteArray`, `IntArray` or
/// `LongArray`. References arrive as `Option`s. The first call checks these types against the Java
/// declaration, which must not be overloaded.
///
/// Nothing is ever thrown into Java. After an error, a panic or the VM's death, the method returns
/// zero, false or null.
///
/// ```
/// use jvmti::{Agent, Env, JavaString, Jvmti, Result};
///
/// struct Ruler;
///
/// impl Agent for Ruler {
///     const NAME: &str = "ruler";
///
///     fn load(_: Jvmti, _: &str) -> Result<Option<Self>> {
///         Ok(Some(Ruler))
///     }
/// }
///
/// impl Ruler {
///     fn measure(&self, env: Env<'_>, text: Option<JavaString<'_>>, extra: i32) -> Result<i32> {
///         Ok(text.map_or(0, |text| env.string(text).len() as i32) + extra)
///     }
/// }
///
/// jvmti::export_agent!(Ruler);
/// jvmti::export_natives! {
///     for Ruler;
///     Java_demo_Ruler_measure => Ruler::measure, (text: String, extra: int) -> int;
/// }
/// ```
///
/// Without the line `for Agent;` the methods belong to a plain JNI library. The functions then take
/// a [`Jni`] in place of the agent and its [`Env`], and their errors and panics are thrown as
/// exceptions. With no JVMTI to ask, the types go unchecked: as in C, they must be the declared ones.
#[macro_export]
macro_rules! export_natives {
    (for $agent:ty; $($symbol:ident => $function:path, ($($name:ident: $type:ident),* $(,)?) -> $result:ident;)*) => {$(
        const _: () = {
            use $crate::__private::{self as private, types};

            #[unsafe(no_mangle)]
            unsafe extern "system" fn $symbol<'l>(
                jni: *mut private::JNIEnv,
                _: $crate::Object<'l>,
                $($name: types::$type<'l>),*
            ) -> types::$result<'l> {
                static DECLARED: private::Declared = private::Declared::new(
                    stringify!($symbol),
                    &[$(types::descriptor::$type),*],
                    types::descriptor::$result,
                );
                // SAFETY: the JVM calls this as a native method.
                unsafe {
                    private::agent_native::<$agent, _>(jni, &DECLARED, |agent, env| {
                        let result: types::$result<'_> = $function(agent, env, $($name),*)?;
                        Ok(types::Returned::outlive(result))
                    })
                }
            }
        };
    )*};
    ($($symbol:ident => $function:path, ($($name:ident: $type:ident),* $(,)?) -> $result:ident;)*) => {$(
        const _: () = {
            use $crate::__private::{self as private, types};

            #[unsafe(no_mangle)]
            unsafe extern "system" fn $symbol<'l>(
                jni: *mut private::JNIEnv,
                _: $crate::Object<'l>,
                $($name: types::$type<'l>),*
            ) -> types::$result<'l> {
                // SAFETY: the JVM calls this as a native method.
                unsafe {
                    private::library_native(jni, |jni| {
                        let result: types::$result<'_> = $function(jni, $($name),*)?;
                        Ok(types::Returned::outlive(result))
                    })
                }
            }
        };
    )*};
}

/// Java's types by the names that [`export_natives!`] takes.
#[allow(non_camel_case_types, non_upper_case_globals, missing_docs)]
pub mod types {
    use crate::{Array, JavaString, Reference};

    macro_rules! types {
        ($($name:ident<$l:lifetime> = $type:ty, $descriptor:literal;)*) => {
            $(pub type $name<$l> = $type;)*

            pub mod descriptor {
                $(pub const $name: &str = $descriptor;)*
            }
        };
    }

    types! {
        void<'l> = (), "V";
        boolean<'l> = bool, "Z";
        byte<'l> = i8, "B";
        char<'l> = u16, "C";
        short<'l> = i16, "S";
        int<'l> = i32, "I";
        long<'l> = i64, "J";
        float<'l> = f32, "F";
        double<'l> = f64, "D";
        Object<'l> = Option<crate::Object<'l>>, "Ljava/lang/Object;";
        String<'l> = Option<JavaString<'l>>, "Ljava/lang/String;";
        Class<'l> = Option<crate::Class<'l>>, "Ljava/lang/Class;";
        Throwable<'l> = Option<crate::Throwable<'l>>, "Ljava/lang/Throwable;";
        ObjectArray<'l> = Option<crate::ObjectArray<'l>>, "[Ljava/lang/Object;";
        ByteArray<'l> = Option<Array<'l, i8>>, "[B";
        IntArray<'l> = Option<Array<'l, i32>>, "[I";
        LongArray<'l> = Option<Array<'l, i64>>, "[J";
    }

    /// A native method's result, on its way from the environment's lifetime to the JVM.
    pub trait Returned {
        type Outliving;

        /// # Safety
        /// The result is only returned to the JVM.
        unsafe fn outlive(self) -> Self::Outliving;
    }

    impl<T: Reference> Returned for Option<T> {
        type Outliving = Option<T::In<'static>>;

        unsafe fn outlive(self) -> Self::Outliving {
            // SAFETY: the native method's frame lasts until the JVM has taken the result.
            unsafe { crate::jni::Handle::from_raw(crate::jni::raw_or_null(self)) }
        }
    }

    macro_rules! plain {
        ($($type:ty),*) => {$(
            impl Returned for $type {
                type Outliving = $type;

                unsafe fn outlive(self) -> $type {
                    self
                }
            }
        )*};
    }

    plain!((), bool, i8, u16, i16, i32, i64, f32, f64);
}

/// The types with which a native method was exported.
pub struct Declared {
    symbol: &'static str,
    parameters: &'static [&'static str],
    result: &'static str,
    verified: AtomicBool,
}

impl Declared {
    /// Takes field descriptors.
    pub const fn new(
        symbol: &'static str,
        parameters: &'static [&'static str],
        result: &'static str,
    ) -> Declared {
        Declared {
            symbol,
            parameters,
            result,
            verified: AtomicBool::new(false),
        }
    }

    #[cold]
    fn verify(&self, env: Env<'_>) -> Result<()> {
        if env.jvmti.phase() == Phase::Start {
            return Err("a native method cannot be checked before `vm_init`".into());
        }
        let method = env.frame(0)?.ok_or("a native method has no frame")?.method;
        let descriptor = env.method_name(method)?.descriptor;
        let java = Signature::parse(&descriptor)?;
        let fits = |(java, rust): (&&str, &&str)| Kind::of(java).fits(Kind::of(rust));
        if java.result != self.result
            || java.parameters.len() != self.parameters.len()
            || !java.parameters.iter().zip(self.parameters).all(fits)
        {
            let exported = format!("({}){}", self.parameters.concat(), self.result);
            return Err(Error::Mismatch(format!(
                "declared as {descriptor} but exported as {exported}"
            )));
        }
        self.verified.store(true, Ordering::Relaxed);
        Ok(())
    }
}

/// # Safety
/// The JVM has just called a native method with the environment `raw`.
#[inline]
pub unsafe fn agent_native<A: Exported, R: Default>(
    raw: *mut JNIEnv,
    declared: &Declared,
    body: impl FnOnce(&'static A, Env<'_>) -> Result<R>,
) -> R {
    let covered = Cell::new(false);
    // SAFETY: a native method starts in a frame of its own, with no exception pending.
    let jni = unsafe { Jni::new(raw, &covered) };
    let result = A::slot().get().and_then(|loaded| {
        loaded.enter(declared.symbol, jni, |agent, env| {
            if !declared.verified.load(Ordering::Relaxed) {
                declared.verify(env)?;
            }
            env.reserve(0);
            body(agent, env)
        })
    });
    result.unwrap_or_default()
}

/// # Safety
/// The JVM has just called a native method with the environment `raw`.
pub unsafe fn library_native<R: Default>(
    raw: *mut JNIEnv,
    body: impl FnOnce(Jni<'_>) -> Result<R>,
) -> R {
    // SAFETY: a native method starts with no exception pending, and ends right after the throw.
    unsafe {
        Jni::from_raw(raw, |jni| {
            jni.reserve(0);
            contain(|| body(jni)).unwrap_or_else(|error| {
                jni.throw(&error);
                R::default()
            })
        })
    }
}
