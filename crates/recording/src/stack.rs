//! Java threads and stacks, shared by `Arc` so that a frame costs no allocation of its own.

use std::sync::Arc;

/// A stack keeps at most this many of its innermost frames.
pub const MAX_FRAMES: usize = 256;

/// A class as it was loaded.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Class {
    /// As `Class.getName` gives it, with dots.
    pub name: Arc<str>,
    /// The `SourceFile` attribute, such as `Main.java`.
    pub source_file: Option<Arc<str>>,
    /// The name of its module, or `None` for an unnamed one.
    pub module: Option<Arc<str>>,
    /// The path of its jar or directory, or `None` for the run-time image and generated classes.
    pub location: Option<Arc<str>>,
}

impl Class {
    /// Whether the class is the JDK's, or one that the JDK generated in a module of its own.
    pub fn is_jdk(&self) -> bool {
        let in_image = self
            .location
            .as_ref()
            .is_none_or(|place| place.starts_with("jrt:"));
        let is_jdk_module = |name: &Arc<str>| name.starts_with("java.") || name.starts_with("jdk.");
        in_image && self.module.as_ref().is_some_and(is_jdk_module)
    }

    /// The file name of its jar, else its directory, else its module.
    pub fn container(&self) -> Option<&str> {
        let Some(location) = self
            .location
            .as_deref()
            .filter(|place| !place.starts_with("jrt:"))
        else {
            return self.module.as_deref();
        };
        // What follows a `!` lies in a jar, as Spring Boot's `app.jar/!BOOT-INF/classes/!/` does.
        let inner = location.trim_end_matches(['/', '!']);
        let outer = inner.split_once('!').filter(|_| !inner.ends_with(".jar"));
        let file_name = outer
            .map_or(inner, |(jar, _)| jar)
            .trim_end_matches('/')
            .rsplit(['/', '\\'])
            .next();
        file_name
            .filter(|name| name.ends_with(".jar"))
            .or(Some(location))
    }
}

/// A method. Make one for each `jmethodID` and clone its `Arc`: a writer knows it by its address.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Method {
    /// The class that declares it.
    pub class: Arc<Class>,
    /// Its name, such as `main` or `<clinit>`.
    pub name: Arc<str>,
    /// Its descriptor, such as `(I)V`.
    pub descriptor: Arc<str>,
}

/// A place in a method.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Frame {
    /// The method.
    pub method: Arc<Method>,
    /// The source line, if the class has them.
    pub line: Option<u16>,
    /// The index of the instruction, or `None` in a native method.
    pub bytecode_index: Option<u16>,
}

/// Frames from the innermost outwards. Cloning is cheap; the default is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stack {
    pub(crate) frames: Arc<[Frame]>,
    pub(crate) truncated: bool,
}

impl Stack {
    /// A stack of the first [`MAX_FRAMES`] frames.
    pub fn new(frames: impl IntoIterator<Item = Frame>) -> Stack {
        Stack::limited(frames, MAX_FRAMES)
    }

    /// A stack of the first `limit` frames. One more is drawn, to learn whether there are more.
    pub fn limited(frames: impl IntoIterator<Item = Frame>, limit: usize) -> Stack {
        let mut rest = frames.into_iter();
        let frames = rest.by_ref().take(limit.min(MAX_FRAMES)).collect();
        Stack {
            frames,
            truncated: rest.next().is_some(),
        }
    }

    /// The frames, innermost first.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// Whether outer frames were left off.
    pub fn is_truncated(&self) -> bool {
        self.truncated
    }

    /// The innermost frame that is not the JDK's.
    pub fn first_outside_jdk(&self) -> Option<&Frame> {
        self.frames
            .iter()
            .find(|frame| !frame.method.class.is_jdk())
    }
}

/// A Java thread.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Thread {
    /// Its name at the time.
    pub name: Arc<str>,
    /// As `Thread.getId` gives it, or 0 if that is not known.
    pub id: u64,
}
