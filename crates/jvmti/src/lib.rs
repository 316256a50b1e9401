//! A safe framework for JVMTI agents: tools that a JVM loads with `-agentpath:` and tells what it
//! is doing.
//!
//! # The model
//!
//! An agent is a type that implements [`Agent`], in a `cdylib` that names it in [`export_agent!`].
//! The JVM makes one, and then calls it from its own threads:
//!
//! ```text
//! load ──► vm_start ──► vm_init ──► the events that it enabled ──► vm_death ──► unload
//! ```
//!
//! It talks back through three handles, all `Copy`:
//!
//! | Handle | Speaks of | Lasts |
//! |---|---|---|
//! | [`Jvmti`] | the JVM as a whole: [capabilities](Capability), [events](Event), properties | for ever, on any thread |
//! | [`Jni`] | objects: calls, fields, strings, arrays | for one callback, on its thread |
//! | [`Env`] | both of these, and classes, methods, stacks, breakpoints | for one callback, on its thread |
//!
//! ```
//! use jvmti::{Agent, Class, Env, Event, Jvmti, Result};
//!
//! struct Loads;
//!
//! impl Agent for Loads {
//!     const NAME: &str = "loads";
//!
//!     fn load(jvmti: Jvmti, _options: &str) -> Result<Option<Self>> {
//!         jvmti.enable(Event::ClassLoad)?;
//!         Ok(Some(Loads))
//!     }
//!
//!     fn class_load(&self, env: Env<'_>, class: Class<'_>) -> Result<()> {
//!         eprintln!("{}", env.class_name(class)?);
//!         Ok(())
//!     }
//! }
//!
//! jvmti::export_agent!(Loads);
//! ```
//!
//! The `examples` directory has two more: `threads` and `breakpoint`. An agent can also implement
//! [native methods](export_natives) and [watch the JNI calls](Jvmti::intercept_jni) of others.
//!
//! # What the types promise
//!
//! **A local reference cannot outlive its callback.** To keep an object, make a [`Global`] or a
//! [`Weak`]; to keep what you look up once, use [`Handles`].
//!
//! ```compile_fail,E0521
//! # use jvmti::{Class, Env};
//! fn class_load(env: Env<'_>, kept: &mut Vec<Class<'static>>) {
//!     kept.extend(env.find_class("java/lang/String"));
//! }
//! ```
//!
//! ```
//! # use jvmti::{Class, Env, Global};
//! fn class_load(env: Env<'_>, kept: &mut Vec<Global<Class<'static>>>) {
//!     kept.extend(env.find_class("java/lang/String").and_then(|class| env.global(class)));
//! }
//! ```
//!
//! Nor can it outlive a [frame](Jni::with_frame):
//!
//! ```compile_fail
//! # fn callback(env: jvmti::Env<'_>) {
//! let text = env.with_frame(|env| env.new_string("gone"));
//! # }
//! ```
//!
//! ```
//! # fn callback(env: jvmti::Env<'_>) {
//! let text = env.with_frame(|env| env.global(env.new_string("kept")?));
//! # }
//! ```
//!
//! **An environment cannot cross threads**, and neither can a local reference.
//!
//! ```compile_fail,E0277
//! # fn callback(env: jvmti::Env<'_>) {
//! std::thread::scope(|scope| drop(scope.spawn(move || env.stack_depth())));
//! # }
//! ```
//!
//! ```compile_fail,E0277
//! # fn callback(class: jvmti::Class<'_>) {
//! std::thread::scope(|scope| drop(scope.spawn(move || format!("{class:?}"))));
//! # }
//! ```
//!
//! ```
//! # fn callback(env: jvmti::Env<'_>) {
//! let jvmti = env.jvmti;
//! std::thread::scope(|scope| drop(scope.spawn(move || jvmti.phase())));
//! # }
//! ```
//!
//! **A call cannot break Java's types.** A [`Method`] or [`Field`] knows its signature, and answers
//! a wrong receiver, argument or result type with [`Error::Mismatch`]. A Java exception comes back
//! as [`Error::Exception`], and none is ever left pending.
//!
//! **A panic does not reach the JVM.** It ends the callback and goes to [`Agent::report`], like an
//! error. This needs the default `panic = "unwind"`.
//!
//! **The JVM may die at any time.** Daemon threads that are then inside a callback get errors from
//! JVMTI, and nothing that they use is freed.
//!
//! What no type can check is the Java side: an agent may write a private field of the JDK or give
//! the boot loader bad bytecode, just as Java code may misuse `Unsafe`.
#![allow(unsafe_code, reason = "this crate is the binding")]

mod agent;
mod capability;
mod env;
mod error;
mod jni;
pub mod mutf8;
mod raw;
mod vm;

pub use agent::{Agent, ClassFile, Handles, JniCall, Lookup, Peek, offer_to_peer};
pub use capability::{Capability, Event, Version};
pub use env::{
    ClassStatus, ConstantPool, Env, Frame, Frames, LineTable, MemberName, Modifiers, SourceFrame,
    ThreadInfo,
};
pub use error::{Error, ErrorCode, Exception, Result};
pub use jni::{
    Array, Class, Constructor, Field, FieldId, Global, JavaString, JavaType, Jni, Method, MethodId,
    Object, ObjectArray, Primitive, Reference, StaticField, StaticMethod, Throwable, Value, Weak,
};
pub use vm::{Jvmti, Phase};

/// What the macros expand to.
#[doc(hidden)]
pub mod __private {
    pub use crate::agent::entry::{Exported, Slot, on_load, on_unload};
    pub use crate::agent::natives::{Declared, agent_native, library_native, types};
    pub use crate::agent::peer::{Reply, on_offer};
    pub use jni_sys::{JNIEnv, JavaVM};
}
