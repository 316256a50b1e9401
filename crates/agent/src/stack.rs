//! The current thread's stack, read no further than someone asks.

use std::sync::Arc;

use jvmti::{Class, Env, Object, Result};

use crate::Tracer;
use crate::java::{Field, STRING};
use crate::methods::{Method, Role};

/// Most questions end within the first batch, and the JVM charges for each frame.
const FIRST_BATCH: usize = 4;

#[derive(Clone)]
pub struct Frame {
    pub method: Arc<Method>,
    /// Absent in a native method.
    pub bytecode_index: Option<u32>,
}

/// What the innermost frame is, apart from the agent's own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Top {
    /// The probed method.
    Api,
    /// The method that calls the API.
    Caller,
    /// A native method that calls JNI, if the thread has any frame.
    Native,
}

pub struct Stack<'l> {
    env: Env<'l>,
    tracer: &'static Tracer,
    top: Top,
    frames: Vec<Frame>,
    /// Fetched and not yet looked up, the innermost last.
    fetched: Vec<jvmti::Frame>,
    /// The depth from which to fetch, until the end has been seen.
    next_depth: Option<usize>,
    /// The class that the probe took for the caller.
    presumed_caller: Option<Object<'l>>,
    /// The answer of [`Stack::caller_index`], once it has been asked.
    caller_index: Option<Option<usize>>,
}

impl<'l> Stack<'l> {
    /// The stack from `depth` outwards, without the frames of the probe class.
    pub fn new(env: Env<'l>, tracer: &'static Tracer, depth: usize, top: Top) -> Stack<'l> {
        let (frames, fetched) = Default::default();
        Stack {
            env,
            tracer,
            top,
            frames,
            fetched,
            next_depth: Some(depth),
            presumed_caller: None,
            caller_index: None,
        }
    }

    pub fn presuming(self, presumed_caller: Option<Object<'l>>) -> Stack<'l> {
        Stack {
            presumed_caller,
            ..self
        }
    }

    pub fn env(&self) -> Env<'l> {
        self.env
    }

    fn fetch(&mut self, limit: usize) -> Result<()> {
        let Some(depth) = self.next_depth.take() else {
            return Ok(());
        };
        let mut batch = self.env.stack_slice(depth, limit)?;
        self.next_depth = (batch.len() == limit).then_some(depth + limit);
        batch.reverse();
        batch.append(&mut self.fetched);
        self.fetched = batch;
        Ok(())
    }

    /// The frame at `index`, counted from the innermost.
    pub fn get(&mut self, index: usize) -> Result<Option<&Frame>> {
        while self.frames.len() <= index {
            if self.fetched.is_empty() {
                self.fetch(FIRST_BATCH + 2 * index)?;
            }
            let Some(frame) = self.fetched.pop() else {
                break;
            };
            let method = self
                .tracer
                .methods
                .get(self.env, &self.tracer.jdk, frame.method)?;
            if method.role != Role::Probe {
                self.frames.push(Frame {
                    method,
                    bytecode_index: frame.bytecode_index,
                });
            }
        }
        Ok(self.frames.get(index))
    }

    /// The frame just outside the innermost one, without the cost of looking up its method.
    pub fn second_frame(&mut self) -> Result<Option<jvmti::Frame>> {
        self.get(0)?;
        if let Some(Frame {
            method,
            bytecode_index,
        }) = self.frames.get(1)
        {
            return Ok(Some(jvmti::Frame {
                method: method.id,
                bytecode_index: *bytecode_index,
            }));
        }
        if self.fetched.is_empty() {
            self.fetch(FIRST_BATCH)?;
        }
        Ok(self.fetched.last().copied())
    }

    /// The `limit` innermost frames, or all if there are fewer.
    pub fn innermost(&mut self, limit: usize) -> Result<&[Frame]> {
        const LARGEST_BATCH: usize = 300;
        let lacking = limit.saturating_sub(self.frames.len() + self.fetched.len());
        if lacking > 0 {
            self.fetch(lacking.min(LARGEST_BATCH))?;
        }
        let mut index = self.frames.len();
        while index < limit && self.get(index)?.is_some() {
            index += 1;
        }
        Ok(&self.frames[..limit.min(self.frames.len())])
    }

    /// The index of the frame on whose behalf the access is made, past reflection and handles.
    fn caller_index(&mut self) -> Result<Option<usize>> {
        if self.caller_index.is_none() {
            self.caller_index = Some(self.find_caller()?);
        }
        Ok(self.caller_index.flatten())
    }

    fn find_caller(&mut self) -> Result<Option<usize>> {
        let native_is_boot = match self.top {
            Top::Native => self.get(0)?.map(|native| native.method.is_boot),
            Top::Api | Top::Caller => None,
        };
        let mut index = usize::from(self.top != Top::Caller);
        // What the JDK's native code does, such as throwing for `forName`, is not its caller's doing.
        let is_plumbing = |frame: &Frame| {
            native_is_boot != Some(true)
                && matches!(frame.method.role, Role::Conduit | Role::SeeThrough)
        };
        while self.get(index)?.is_some_and(is_plumbing) {
            index += 1;
        }
        let caller_is_boot = self.get(index)?.map(|frame| frame.method.is_boot);
        // A program's native method acts for itself when the JDK calls it back, as `Thread.run` does.
        let acts_for_itself = native_is_boot == Some(false) && caller_is_boot != Some(false);
        Ok(match caller_is_boot {
            _ if acts_for_itself => Some(0),
            Some(true) => Some(self.handle_initializer(index)?.unwrap_or(index)),
            _ => caller_is_boot.map(|_| index),
        })
    }

    /// The initialiser of the method handle machinery for which the boot class at `caller` is
    /// working, if any. An image builder runs those itself, so what they do is their own affair even
    /// if a user's filter includes a class that they use.
    fn handle_initializer(&mut self, caller: usize) -> Result<Option<usize>> {
        if !self.tracer.may_want(&self.frames[caller].method.class) {
            return Ok(None);
        }
        let mut index = caller;
        while let Some(frame) = self.get(index)?.filter(|frame| frame.method.is_boot) {
            if *frame.method.name == *"<clinit>" {
                let is_machinery = frame.method.class.starts_with("java.lang.invoke.");
                return Ok(is_machinery.then_some(index));
            }
            index += 1;
        }
        Ok(None)
    }

    pub fn caller(&mut self) -> Result<Option<Frame>> {
        Ok(self.caller_index()?.map(|index| self.frames[index].clone()))
    }

    pub fn presumed_caller(&self) -> Option<Class<'l>> {
        self.env.cast(self.presumed_caller?)
    }

    /// Whether the probe can tell this caller from others by itself.
    pub fn probe_knows_caller(&mut self) -> Result<bool> {
        let (Some(presumed), Some(caller)) = (self.presumed_caller, self.caller()?) else {
            return Ok(false);
        };
        let sees_caller = self.top == Top::Caller || self.frames[0].method.role == Role::SeeThrough;
        Ok(sees_caller
            && caller.method.role == Role::Ordinary
            && self
                .env
                .is_same_object(presumed, self.env.method_class(caller.method.id)?))
    }

    pub fn recorded_frame(&self, frame: &Frame) -> Result<recording::Frame> {
        self.tracer.methods.frame(
            self.env,
            &self.tracer.jdk,
            &frame.method,
            frame.bytecode_index,
        )
    }

    /// The frame that a person would call the caller: the first one outside the boot loader's classes.
    pub fn recorded_caller(&mut self) -> Result<Option<recording::Frame>> {
        let mut index = 0;
        while self.get(index)?.is_some_and(|frame| frame.method.is_boot) {
            index += 1;
        }
        let caller = match self.frames.get(index) {
            Some(frame) => Some(frame.clone()),
            None => self.caller()?,
        };
        caller.map(|frame| self.recorded_frame(&frame)).transpose()
    }

    /// What `read` says of each method from the caller outwards.
    pub fn outwards<T>(&mut self, read: fn(&Method) -> T) -> Result<impl Iterator<Item = T>> {
        let start = self.caller_index()?.unwrap_or(self.frames.len());
        Ok((start..).map_while(move |index| Some(read(&self.get(index).ok()??.method))))
    }

    /// How many frames have been looked at.
    pub fn examined(&self) -> usize {
        self.frames.len()
    }

    /// At most `limit` frames, from the one at `start` outwards, as a recording holds them.
    pub fn recorded_from(&mut self, start: usize, limit: usize) -> Result<recording::Stack> {
        // One more than the limit tells whether the stack goes on.
        self.innermost(start + limit + 1)?;
        let (mut shown, mut index) = (Vec::new(), start);
        while shown.len() <= limit && self.get(index)?.is_some() {
            let frame = &self.frames[index];
            if !frame.method.is_lambda_form() {
                shown.push(self.recorded_frame(frame)?);
            }
            index += 1;
        }
        Ok(recording::Stack::limited(shown, limit))
    }

    /// The current thread as a recording holds it.
    pub fn recorded_thread(&self) -> Option<recording::Thread> {
        static NAME: Field = Field::new("java/lang/Thread", "name", STRING);
        static ID: Field = Field::new("java/lang/Thread", "tid", "J");
        let thread = self.env.current_thread().ok()?;
        Some(recording::Thread {
            name: NAME.text(self.env, thread).ok()??.into(),
            id: ID.get::<i64>(self.env, thread).unwrap_or(0) as u64,
        })
    }
}
