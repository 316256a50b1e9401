//! A drop-in for Native Image's diagnostics agent, which runs inside the image builder.
//!
//! The builder names classes in the agent's options. The agent puts a breakpoint at the start of
//! their static initialisers or constructors, and at each hit hands the stack to the builder, which
//! prints it in its error messages.
//!
//! It uses breakpoints where the tracing agent weaves, because the builder compiles the bytecode
//! that it finds in its own JVM: a woven probe would end up in the image.
#![forbid(unsafe_code)]

mod builder;
mod options;

use std::cell::Cell;

use classfile::Editor;
use jvmti::{
    Agent, Capability, Class, ClassFile, Env, Error, ErrorCode, Event, Frame, Handles, Jvmti,
    MethodId, Result,
};

// Links the unwinder statically, so that the library needs nothing but libc.
use platform as _;

use builder::Builder;
use options::Options;

const INITIALIZER: &str = "<clinit>";
const CONSTRUCTOR: &str = "<init>";

struct Diagnostics {
    options: Options,
    builder: Handles<Builder>,
}

jvmti::export_agent!(Diagnostics);

thread_local! {
    /// Reporting makes objects, which may be of a traced class.
    static REPORTING: Cell<bool> = const { Cell::new(false) };
}

impl Agent for Diagnostics {
    const NAME: &str = "[native-image-diagnostics-agent]";

    fn load(jvmti: Jvmti, options: &str) -> Result<Option<Self>> {
        let options = Options::parse(options)?;
        jvmti.add_capabilities(&[Capability::GenerateBreakpointEvents])?;
        if !options.instantiated.is_empty() {
            // This one turns escape analysis off, so it is taken only when `this` is needed.
            jvmti.add_capabilities(&[Capability::AccessLocalVariables])?;
        }
        for optional in [Capability::GetLineNumbers, Capability::GetSourceFileName] {
            let _ = jvmti.add_capabilities(&[optional]);
        }
        Ok(Some(Diagnostics {
            options,
            builder: Handles::default(),
        }))
    }

    fn vm_init(&'static self, env: Env<'_>) -> Result<()> {
        match Builder::find(env) {
            Ok(builder) => self.builder.set(builder)?,
            Err(error) => {
                self.report("cannot reach the image builder", &error);
                std::process::exit(1);
            }
        }
        if !self.options.initialized.is_empty() {
            env.jvmti.enable(Event::ClassFileLoad)?;
        }
        env.jvmti.enable(Event::Breakpoint)?;
        env.jvmti.enable(Event::ClassPrepare)?;
        for class in env.loaded_classes()? {
            if env.class_status(class)?.is_prepared() {
                self.class_prepare(env, class)?;
            }
        }
        Ok(())
    }

    fn class_file_load(&self, env: Env<'_>, file: ClassFile<'_>) -> Result<Option<Vec<u8>>> {
        let name = file
            .name
            .or_else(|| Some(classfile::ClassFile::parse(file.bytes).ok()?.name().0));
        let name = jvmti::mutf8::decode(name.unwrap_or_default()).replace('/', ".");
        if !self.options.initialized.contains(&name) {
            return Ok(None);
        }
        // A redefinition must keep the methods that the class has, and cannot add one.
        if let Some(class) = file.redefined
            && env.class_status(class)?.is_prepared()
            && methods_named(env, class, INITIALIZER)?.is_empty()
        {
            return Ok(None);
        }
        with_initializer(file.bytes)
            .map_err(|error| format!("cannot give {name} a static initialiser: {error}").into())
    }

    fn class_prepare(&'static self, env: Env<'_>, class: Class<'_>) -> Result<()> {
        let name = env.class_name(class)?;
        let untraced = |why: &str| self.report(&format!("cannot trace {name}"), &Error::other(why));
        if self.options.initialized.contains(&name) {
            if env.class_status(class)?.is_initialized() {
                untraced("it was initialised while the JVM started");
            } else if !set_breakpoints(env, class, INITIALIZER)? {
                untraced("it has no static initialiser");
            }
        }
        if self.options.instantiated.contains(&name) && !set_breakpoints(env, class, CONSTRUCTOR)? {
            untraced("it has no constructor");
        }
        Ok(())
    }

    fn breakpoint(&self, env: Env<'_>, frame: Frame) -> Result<()> {
        let Some(builder) = self.builder.get(env) else {
            return Ok(());
        };
        let is_initializer = env.method_name(frame.method)?.name == INITIALIZER;
        let was_reporting = REPORTING.replace(true);
        let reported = match (is_initializer, was_reporting) {
            (true, _) => env
                .method_class(frame.method)
                .and_then(|class| builder.class_initialized(env, class)),
            (false, false) => env
                .receiver(0)
                .map_or(Ok(()), |object| builder.object_instantiated(env, object)),
            (false, true) => Ok(()),
        };
        REPORTING.set(was_reporting);
        reported
    }
}

/// The class with an empty static initialiser to stop in, unless it has one.
fn with_initializer(bytes: &[u8]) -> classfile::Result<Option<Vec<u8>>> {
    let class = classfile::ClassFile::parse(bytes)?;
    if class.method(INITIALIZER, "()V").is_some() {
        return Ok(None);
    }
    let mut editor = Editor::new(&class);
    editor.static_initializer()?.apply()?;
    Ok(Some(editor.finish()))
}

fn methods_named(env: Env<'_>, class: Class<'_>, name: &str) -> Result<Vec<MethodId>> {
    let mut named = Vec::new();
    for method in env.methods(class)? {
        if env.method_name(method)?.name == name {
            named.push(method);
        }
    }
    Ok(named)
}

/// Returns whether the class has a method of that name.
fn set_breakpoints(env: Env<'_>, class: Class<'_>, name: &str) -> Result<bool> {
    let methods = methods_named(env, class, name)?;
    for &method in &methods {
        match env.set_breakpoint(method, 0) {
            // A class that is prepared during `vm_init` is met twice.
            Err(error) if error.code() == Some(ErrorCode::DUPLICATE) => {}
            other => other?,
        }
    }
    Ok(!methods.is_empty())
}
