//! Prints the arguments and the stack of each call to a method.
//!
//! `java -agentpath:libbreakpoint.so=com.example.Shop.order Main`
#![forbid(unsafe_code)]

use jvmti::Capability::{AccessLocalVariables, GenerateBreakpointEvents};
use jvmti::Capability::{GetLineNumbers, GetSourceFileName};
use jvmti::{Agent, Class, Env, Event, Frame, Jvmti, Result, Value};

struct Breakpoint {
    class: String,
    method: String,
}

impl Agent for Breakpoint {
    const NAME: &str = "breakpoint";

    fn load(jvmti: Jvmti, options: &str) -> Result<Option<Self>> {
        let (class, method) = options.rsplit_once('.').ok_or("name a CLASS.METHOD")?;
        jvmti.add_capabilities(&[GenerateBreakpointEvents, AccessLocalVariables])?;
        jvmti.add_capabilities(&[GetSourceFileName, GetLineNumbers])?;
        jvmti.enable(Event::ClassPrepare)?;
        jvmti.enable(Event::Breakpoint)?;
        let (class, method) = (class.to_owned(), method.to_owned());
        Ok(Some(Breakpoint { class, method }))
    }

    fn class_prepare(&self, env: Env<'_>, class: Class<'_>) -> Result<()> {
        if env.class_name(class)? == self.class {
            for method in env.methods(class)? {
                if env.method_name(method)?.name == self.method {
                    env.set_breakpoint(method, 0)?;
                }
            }
        }
        Ok(())
    }

    fn breakpoint(&self, env: Env<'_>, _: Frame) -> Result<()> {
        let show = |argument| match argument {
            Value::Object(None) => Ok("null".to_owned()),
            Value::Object(Some(object)) => match env.cast(object) {
                Some(string) => Ok(format!("{:?}", env.string(string))),
                None => env.class_name(env.class_of(object)),
            },
            primitive => Ok(format!("{primitive:?}")),
        };
        let arguments: Result<Vec<_>> = env.arguments(0)?.into_iter().map(show).collect();
        eprintln!("{}({})", self.method, arguments?.join(", "));
        for frame in env.frames(0) {
            eprintln!("\tat {}", env.source_frame(frame?)?);
        }
        Ok(())
    }
}

jvmti::export_agent!(Breakpoint);
