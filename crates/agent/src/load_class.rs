//! Tells the program's calls of `ClassLoader.loadClass` from those by which the JVM resolves
//! names, and from a loader passing either on. Only the first kind needs metadata.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use access::MethodApi;
use classfile::opcode::INVOKESTATIC;
use classfile::{ConstantPool, Instruction};
use foldhash::{HashMap, HashSet};
use jvmti::{Class, Env, MethodId, Result};
use memchr::memmem::Finder;
use parking_lot::RwLock;

use crate::java;
use crate::stack::Stack;

const LOAD_CLASS: &str = "loadClass";
const BY_NAME: &str = "(Ljava/lang/String;)Ljava/lang/Class;";
/// How many loads a thread remembers. Each class that is defined starts one for each supertype.
const REMEMBERED_LOADS: usize = 16;
/// How far out a loader's frame may be from the place where it delegates.
const DELEGATION_DEPTH: usize = 24;

thread_local! {
    static RECENT_LOADS: RefCell<VecDeque<String>> = const { RefCell::new(VecDeque::new()) };
}

#[derive(Default)]
pub struct LoadClassCalls {
    /// The classes outside the boot loader whose code may name the method, as descriptors.
    possible_callers: RwLock<HashSet<String>>,
    known_places: RwLock<HashMap<(MethodId, u32), bool>>,
    is_invoked_reflectively: AtomicBool,
    is_reflected_on: AtomicBool,
}

impl LoadClassCalls {
    /// Takes note of a class that is being defined, or whose `bytes` are unknown.
    pub fn note_class(&self, name: &str, bytes: Option<&[u8]>) {
        static NAME: LazyLock<Finder> = LazyLock::new(|| Finder::new(LOAD_CLASS));
        if bytes.is_none_or(|bytes| NAME.find(bytes).is_some()) {
            self.possible_callers.write().insert(format!("L{name};"));
        }
    }

    /// Takes note of a method that is looked up, invoked or made into a handle.
    pub fn note_method(&self, api: MethodApi, method: &str) {
        if method == LOAD_CLASS {
            self.is_reflected_on.store(true, Relaxed);
            let is_invoked = api == MethodApi::Invoke;
            self.is_invoked_reflectively.fetch_or(is_invoked, Relaxed);
        }
    }

    /// Whether the program itself wants the class `name` from the `loadClass` on top of `stack`.
    /// `by_jni` says whether its native code can call that method.
    pub fn is_explicit(&self, name: &str, by_jni: bool, stack: &mut Stack<'_>) -> Result<bool> {
        let is_under_way = begin_load(name);
        if !by_jni && self.rules_out(stack.env(), stack.presumed_caller())? {
            return Ok(false);
        }
        Ok(match stack.second_frame()? {
            Some(frame) => {
                self.is_called_from(stack.env(), frame, by_jni)?
                    && !(is_under_way && is_within_load(stack)?)
            }
            None => by_jni,
        })
    }

    /// Whether the probe's caller shows that the JVM is loading, which spares reading the stack.
    fn rules_out(&self, env: Env<'_>, caller: Option<Class<'_>>) -> Result<bool> {
        match caller {
            // The probe looks through reflection and method handles.
            Some(caller) if !self.is_reflected_on.load(Relaxed) => self.never_calls(env, caller),
            _ => Ok(false),
        }
    }

    /// Reading a constant pool is slow, and nearly every class makes the JVM load others.
    fn never_calls(&self, env: Env<'_>, class: Class<'_>) -> Result<bool> {
        let descriptor = env.class_signature(class)?;
        let is_hidden = descriptor.contains('.');
        Ok(descriptor == java::CLASS
            || !is_hidden
                && !self.possible_callers.read().contains(&descriptor)
                && env.class_loader(class)?.is_some())
    }

    /// Whether `frame` is calling `loadClass`, and not just waiting for the JVM to.
    fn is_called_from(&self, env: Env<'_>, frame: jvmti::Frame, by_jni: bool) -> Result<bool> {
        let Some(index) = frame.bytecode_index else {
            // Until JDK 18, `Method.invoke` goes through `invoke0`, which also links classes.
            return Ok(self.is_invoked_reflectively.load(Relaxed)
                && env.method_name(frame.method)?.name == "invoke0"
                || by_jni && env.class_loader(env.method_class(frame.method)?)?.is_some());
        };
        if let Some(&known) = self.known_places.read().get(&(frame.method, index)) {
            return Ok(known);
        }
        let class = env.method_class(frame.method)?;
        if self.never_calls(env, class)? {
            return Ok(false);
        }
        let code = env.bytecodes(frame.method)?;
        let instruction = Instruction::at(&code, index as u16).map_err(jvmti::Error::other)?;
        let calls = instruction.is_invoke() && {
            let constants = env.constant_pool(class)?;
            let calls = ConstantPool::parse(&constants.bytes, constants.count).and_then(|pool| {
                Ok(instruction.member(&pool)?.is_some_and(|called| {
                    // A method handle ends in `linkToVirtual` or `linkToSpecial`.
                    match instruction.opcode {
                        INVOKESTATIC => called.name.0.starts_with(b"linkTo"),
                        _ => called.name == LOAD_CLASS && called.descriptor == BY_NAME,
                    }
                }))
            });
            calls.map_err(jvmti::Error::other)?
        };
        let mut places = self.known_places.write();
        if places.len() > u16::MAX.into() {
            places.clear();
        }
        places.insert((frame.method, index), calls);
        Ok(calls)
    }
}

/// Remembers that this thread has begun to load `name`, and says whether it had before.
fn begin_load(name: &str) -> bool {
    RECENT_LOADS.with_borrow_mut(|loads| {
        let is_repeated = loads.iter().any(|load| load == name);
        if !is_repeated {
            loads.truncate(REMEMBERED_LOADS - 1);
            loads.push_front(name.to_owned());
        }
        is_repeated
    })
}

/// Whether another call of `loadClass` is under way further out.
fn is_within_load(stack: &mut Stack<'_>) -> Result<bool> {
    let is_loading = |method: &crate::methods::Method| {
        *method.name == *LOAD_CLASS
            && [BY_NAME, "(Ljava/lang/String;Z)Ljava/lang/Class;"].contains(&&*method.descriptor)
    };
    for index in 1..DELEGATION_DEPTH {
        match stack.get(index)? {
            Some(frame) if is_loading(&frame.method) => return Ok(true),
            Some(_) => {}
            None => break,
        }
    }
    Ok(false)
}
