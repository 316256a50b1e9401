//! Prints the life of a JVM and of its threads.
//!
//! `java -agentpath:libthreads.so Main` shows them all. With `=panic-at=NAME` the agent panics when
//! the thread of that name starts, to show that the JVM lives on.
#![forbid(unsafe_code)]

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use jvmti::{Agent, Env, Event, Jvmti, Object, Result};

struct Threads {
    panic_at: Option<String>,
    started: AtomicUsize,
}

impl Agent for Threads {
    const NAME: &str = "threads";

    fn load(jvmti: Jvmti, options: &str) -> Result<Option<Self>> {
        let panic_at = options.strip_prefix("panic-at=").map(String::from);
        if panic_at.is_none() && !options.is_empty() {
            return Err(format!("unknown option {options}").into());
        }
        jvmti.enable(Event::ThreadEnd)?;
        let started = AtomicUsize::new(0);
        Ok(Some(Threads { panic_at, started }))
    }

    fn vm_init(&self, env: Env<'_>) -> Result<()> {
        eprintln!("the JVM is ready");
        env.jvmti.enable(Event::ThreadStart)
    }

    fn thread_start(&self, env: Env<'_>, thread: Object<'_>) -> Result<()> {
        let name = env.thread_info(thread)?.name;
        assert!(self.panic_at.as_ref() != Some(&name), "{name} has started");
        self.started.fetch_add(1, Relaxed);
        eprintln!("started {name}");
        Ok(())
    }

    fn thread_end(&self, env: Env<'_>, thread: Object<'_>) -> Result<()> {
        eprintln!("ended {}", env.thread_info(thread)?.name);
        Ok(())
    }

    fn vm_death(&self, _: Env<'_>) -> Result<()> {
        eprintln!("the JVM ends after {} threads", self.started.load(Relaxed));
        Ok(())
    }
}

jvmti::export_agent!(Threads);
