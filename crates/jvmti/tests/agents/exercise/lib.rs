//! An agent that uses every part of the framework, driven by `demo.Exercise`.
#![forbid(unsafe_code)]

mod calls;
mod checks;

use std::sync::Mutex;

use jvmti::Capability::*;
use jvmti::{
    Agent, Array, ClassFile, Env, Event, Field, Global, Handles, JavaString, Jni, JniCall, Jvmti,
    MethodId, Object, Peek, Result, Weak,
};

#[derive(Default)]
struct Exercise {
    verbose: bool,
    intercept: bool,
    cached: Handles<Cached>,
    kept: Mutex<Option<Global<Object<'static>>>>,
    watched: Mutex<Option<Weak<Object<'static>>>>,
}

struct Cached {
    count: Field,
    verbose: bool,
}

impl Drop for Cached {
    fn drop(&mut self) {
        if self.verbose {
            eprintln!("handles released");
        }
    }
}

impl Agent for Exercise {
    const NAME: &str = "exercise";

    fn load(jvmti: Jvmti, options: &str) -> Result<Option<Self>> {
        let peers = jvmti.system_property("peers")?.unwrap_or_default();
        if jvmti::offer_to_peer("exercise_join", std::env::split_paths(&peers), options)? {
            return Ok(None);
        }
        jvmti.add_capabilities(&[
            GetBytecodes,
            GetConstantPool,
            GetLineNumbers,
            GetSourceFileName,
            RetransformClasses,
            TagObjects,
            GenerateNativeMethodBindEvents,
        ])?;
        let (verbose, intercept) = (options == "verbose", options == "intercept");
        if intercept {
            jvmti.enable(Event::NativeMethodBind)?;
        }
        Ok(Some(Exercise {
            verbose,
            intercept,
            ..Exercise::default()
        }))
    }

    fn load_again(&self, _: Jvmti, options: &str) -> Result<()> {
        if options == "bad" {
            return Err("refused bad".into());
        }
        eprintln!("again with {options}");
        Ok(())
    }

    fn vm_start(&self, env: Env<'_>) -> Result<()> {
        if self.intercept {
            env.jvmti.intercept_jni::<Self>()
        } else {
            Ok(())
        }
    }

    fn vm_init(&'static self, env: Env<'_>) -> Result<()> {
        let count = env.field(env.find_class("demo/Exercise")?, "count", "I")?;
        self.cached.set(Cached {
            count,
            verbose: self.verbose,
        })?;
        env.jvmti.enable(Event::ClassFileLoad)
    }

    fn unload(&self) -> Result<()> {
        if self.verbose {
            eprintln!("unloaded");
        }
        Ok(())
    }

    fn class_file_load(&self, _: Env<'_>, file: ClassFile<'_>) -> Result<Option<Vec<u8>>> {
        if file.name != Some(b"demo/Exercise") || file.redefined.is_none() {
            return Ok(None);
        }
        assert!(file.loader.is_some() && file.protection_domain.is_some());
        let mut bytes = file.bytes.to_vec();
        let at = bytes
            .windows(10)
            .position(|text| text == b"before the")
            .unwrap();
        bytes[at..at + 6].copy_from_slice(b"behind");
        Ok(Some(bytes))
    }

    fn native_method_bind(
        &self,
        env: Option<Env<'_>>,
        method: MethodId,
        address: usize,
    ) -> Result<()> {
        assert_ne!(address, 0);
        if let Some(env) = env
            && env.class_name(env.method_class(method)?)? == "demo.Exercise"
        {
            eprintln!("bound {}", env.method_name(method)?.name);
        }
        Ok(())
    }

    fn wants_jni_call(&self, _: Peek<'_>, call: &JniCall<'_>) -> bool {
        !matches!(
            call,
            JniCall::FindClass {
                name: b"java/lang/Error",
                ..
            }
        )
    }

    fn jni_call<'l>(&self, env: Env<'l>, call: &JniCall<'l>) -> Result<()> {
        if self.cached.get(env).is_some()
            && let Some(caller) = env.frame(0)?
            && env.method_name(caller.method)?.name == "lookUp"
        {
            // Neither this lookup nor its exception may show.
            assert!(env.find_class("demo/Unseen").is_err());
            eprintln!("{}", calls::describe(env, call)?);
        }
        Ok(())
    }
}

impl Exercise {
    fn echo<'l>(
        &self,
        env: Env<'l>,
        text: Option<JavaString<'_>>,
        number: i64,
        loud: bool,
    ) -> Result<Option<JavaString<'l>>> {
        let text = env.string(text.ok_or("no text")?);
        let text = if loud { text.to_uppercase() } else { text };
        env.new_string(&format!("{text} {number}")).map(Some)
    }

    fn misdeclared(&self, _: Env<'_>, _: Option<Object<'_>>) -> Result<i32> {
        Ok(1)
    }
}

fn reverse<'l>(jni: Jni<'l>, numbers: Option<Array<'_, i32>>) -> Result<Option<Array<'l, i32>>> {
    let mut numbers = jni.array(numbers.ok_or("no numbers")?);
    numbers.reverse();
    jni.new_array(&numbers).map(Some)
}

jvmti::export_agent!(Exercise, peer = exercise_join);

jvmti::export_natives! {
    for Exercise;
    Java_demo_Exercise_check => checks::run, (what: String, subject: Object) -> int;
    Java_demo_Exercise_echo => Exercise::echo, (text: String, number: long, loud: boolean) -> String;
    Java_demo_Exercise_misdeclared => Exercise::misdeclared, (number: Object) -> int;
}

jvmti::export_natives! {
    Java_demo_Exercise_reverse => reverse, (numbers: IntArray) -> IntArray;
}
