//! The current thread's stack. Depth 0 is the innermost frame: in a native method, that method.

use std::fmt;
use std::ptr::null_mut;

use crate::error::unless;
use crate::raw::{jvmtiFrameInfo, output};
use crate::{Env, ErrorCode, MethodId, Result};

/// A place in a method. It is cheap to get, compare and keep; [`Env::source_frame`] names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    /// The running method.
    pub method: MethodId,
    /// The running instruction; none in a native method.
    pub bytecode_index: Option<u32>,
}

impl Frame {
    pub(crate) fn from_raw(raw: jvmtiFrameInfo) -> Option<Frame> {
        Some(Frame {
            method: MethodId::from_raw(raw.method)?,
            bytecode_index: raw.location.try_into().ok(),
        })
    }
}

/// A frame in the terms of the source. It prints as in a Java stack trace.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SourceFrame {
    /// The class, as `Class.getName` spells it.
    pub class: String,
    /// The method's name.
    pub method: String,
    /// The method's descriptor.
    pub descriptor: String,
    /// The source file, given the capability `GetSourceFileName`.
    pub file: Option<String>,
    /// The line, given the capability `GetLineNumbers`.
    pub line: Option<u32>,
    /// Whether the method is native.
    pub is_native: bool,
}

impl fmt::Display for SourceFrame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.class, self.method)?;
        match (&self.file, self.line) {
            _ if self.is_native => write!(f, "(Native Method)"),
            (Some(file), Some(line)) => write!(f, "({file}:{line})"),
            (Some(file), None) => write!(f, "({file})"),
            (None, _) => write!(f, "(Unknown Source)"),
        }
    }
}

/// Walks outwards in batches that grow, so that stopping early is cheap. See [`Env::frames`].
#[derive(Debug)]
pub struct Frames<'l> {
    env: Env<'l>,
    batch: std::vec::IntoIter<Frame>,
    /// The depth and size of the next batch; none after the outermost frame.
    next: Option<(usize, usize)>,
}

impl Iterator for Frames<'_> {
    type Item = Result<Frame>;

    fn next(&mut self) -> Option<Result<Frame>> {
        if let Some(frame) = self.batch.next() {
            return Some(Ok(frame));
        }
        let (depth, size) = self.next.take()?;
        match self.env.stack_slice(depth, size) {
            Ok(batch) => {
                self.next = (batch.len() == size).then_some((depth + size, size * 4));
                self.batch = batch.into_iter();
                self.batch.next().map(Ok)
            }
            Err(error) => Some(Err(error)),
        }
    }
}

impl<'l> Env<'l> {
    /// The one frame at `depth`, if the stack is that deep.
    pub fn frame(self, depth: usize) -> Result<Option<Frame>> {
        Ok(self.stack_slice(depth, 1)?.pop())
    }

    /// The frames from `depth` outwards, fetched as they are needed.
    pub fn frames(self, depth: usize) -> Frames<'l> {
        Frames {
            env: self,
            batch: Vec::new().into_iter(),
            next: Some((depth, 4)),
        }
    }

    /// All frames from `depth` outwards.
    pub fn stack(self, depth: usize) -> Result<Vec<Frame>> {
        Frames {
            next: Some((depth, 256)),
            ..self.frames(depth)
        }
        .collect()
    }

    /// At most `limit` frames from `depth` outwards.
    pub fn stack_slice(self, depth: usize, limit: usize) -> Result<Vec<Frame>> {
        let clamp = |number: usize| i32::try_from(number).unwrap_or(i32::MAX);
        // A generous limit must not cost its size in memory.
        let limit = if limit > 4096 {
            limit.min(self.stack_depth()?)
        } else {
            limit
        };
        let mut frames = Vec::with_capacity(limit);
        // SAFETY: the buffer has room for `limit` frames, and the JVM says how many it wrote.
        unsafe {
            let count = output(|count| {
                self.tool().GetStackTrace(
                    null_mut(),
                    clamp(depth),
                    clamp(limit),
                    frames.as_mut_ptr(),
                    count,
                )
            });
            // This is the answer to a depth beyond the outermost frame.
            frames.set_len(unless(count, &[ErrorCode::ILLEGAL_ARGUMENT])?.unwrap_or(0) as usize);
        }
        Ok(frames.into_iter().filter_map(Frame::from_raw).collect())
    }

    /// The number of frames.
    pub fn stack_depth(self) -> Result<usize> {
        // SAFETY: a null thread is the current one; the function writes its result.
        unsafe { output(|count| self.tool().GetFrameCount(null_mut(), count)) }
            .map(|count| count as usize)
    }

    /// Looks up a frame's names, file and line.
    pub fn source_frame(self, frame: Frame) -> Result<SourceFrame> {
        self.with_frame(|env| {
            let class = env.method_class(frame.method)?;
            let member = env.method_name(frame.method)?;
            let lines = env.line_table(frame.method)?;
            Ok(SourceFrame {
                class: env.class_name(class)?,
                method: member.name,
                descriptor: member.descriptor,
                file: env.source_file(class)?,
                line: frame.bytecode_index.and_then(|index| lines.line(index)),
                is_native: frame.bytecode_index.is_none(),
            })
        })
    }
}
