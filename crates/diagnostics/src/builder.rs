//! The image builder's side: its two callbacks, and the stack traces that they take.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jvmti::{
    Class, Constructor, Env, Frame, Global, JavaString, Object, ObjectArray, Result, StaticMethod,
};

const MODULE: &str = "org.graalvm.nativeimage";
const PACKAGE: &str = "org.graalvm.nativeimage.impl.clinit";
const TRACKING: &str = "org/graalvm/nativeimage/impl/clinit/ClassInitializationTracking";

type Elements = HashMap<Frame, Arc<Global<Object<'static>>>>;

pub struct Builder {
    class_initialized: StaticMethod,
    object_instantiated: StaticMethod,
    element_class: Global<Class<'static>>,
    new_element: Constructor,
    /// The builder keeps a trace for every object, so all traces share one element for each frame.
    elements: Mutex<Elements>,
}

impl Builder {
    pub fn find(env: Env<'_>) -> Result<Builder> {
        open_package(env)?;
        let tracking = env.find_class(TRACKING)?;
        let callback = |name, subject| {
            env.static_method(
                tracking,
                name,
                &format!("(Ljava/lang/{subject};[Ljava/lang/StackTraceElement;)V"),
            )
        };
        let element_class = env.find_class("java/lang/StackTraceElement")?;
        Ok(Builder {
            class_initialized: callback("reportClassInitialized", "Class")?,
            object_instantiated: callback("reportObjectInstantiated", "Object")?,
            element_class: env.global(element_class)?,
            new_element: env.constructor(
                element_class,
                "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;I)V",
            )?,
            elements: Mutex::default(),
        })
    }

    pub fn class_initialized(&self, env: Env<'_>, class: Class<'_>) -> Result<()> {
        self.class_initialized
            .call(env.jni, &[class.into(), self.stack_trace(env)?.into()])
    }

    pub fn object_instantiated(&self, env: Env<'_>, object: Object<'_>) -> Result<()> {
        self.object_instantiated
            .call(env.jni, &[object.into(), self.stack_trace(env)?.into()])
    }

    fn stack_trace<'l>(&self, env: Env<'l>) -> Result<ObjectArray<'l>> {
        let stack = env.stack(0)?;
        let trace = env.new_object_array(self.element_class.get(), stack.len())?;
        for (index, frame) in stack.into_iter().enumerate() {
            // Making an element runs Java code, which may hit a breakpoint: hold no lock meanwhile.
            let known = self.elements().get(&frame).cloned();
            let element = match known {
                Some(element) => element,
                None => {
                    let made =
                        Arc::new(env.with_frame(|env| env.global(self.element(env, frame)?))?);
                    self.elements().entry(frame).or_insert(made.clone());
                    made
                }
            };
            env.set_element(trace, index, Some(element.get()))?;
        }
        Ok(trace)
    }

    fn elements(&self) -> MutexGuard<'_, Elements> {
        self.elements.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn element<'l>(&self, env: Env<'l>, frame: Frame) -> Result<Object<'l>> {
        let frame = env.source_frame(frame)?;
        let file = frame.file.filter(|_| !frame.is_native);
        let arguments = [
            env.new_string(&frame.class)?.into(),
            env.new_string(&frame.method)?.into(),
            file.map(|file| env.new_string(&file)).transpose()?.into(),
            frame.line.map_or(-1, u32::cast_signed).into(),
        ];
        self.new_element.call(env.jni, &arguments)
    }
}

/// Opens the package of the callbacks to every module, as the builder's own agent does.
fn open_package(env: Env<'_>) -> Result<()> {
    let get_name = env.method(
        env.find_class("java/lang/Module")?,
        "getName",
        "()Ljava/lang/String;",
    )?;
    let modules = env.modules()?;
    for &module in &modules {
        let name: Option<JavaString> = get_name.call(env.jni, module, &[])?;
        if name.is_some_and(|name| env.string(name) == MODULE) {
            return modules
                .iter()
                .try_for_each(|&other| env.add_module_opens(module, PACKAGE, other));
        }
    }
    Err(format!(
        "this JVM has no module {MODULE}; on any other JVM, use `reachtrace run --trace-init`"
    )
    .into())
}
