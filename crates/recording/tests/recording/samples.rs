//! Events for the tests.

use std::sync::Arc;

use metadata::Fact;
use recording::*;

pub fn frame(method: &str, line: u16) -> Frame {
    let class = Class {
        name: "com.example.Main".into(),
        source_file: Some("Main.java".into()),
        module: Some("app".into()),
        location: Some("/app/app.jar".into()),
    };
    let method = Method {
        class: Arc::new(class),
        name: method.into(),
        descriptor: "(I)V".into(),
    };
    Frame {
        method: Arc::new(method),
        line: Some(line),
        bytecode_index: Some(line + 1),
    }
}

pub fn stack(line: u16) -> Stack {
    let native = Frame {
        line: None,
        bytecode_index: None,
        ..frame("inner", 0)
    };
    Stack::new([native, frame("main", line)])
}

pub fn origin(class: &str, line: u16, outcome: Outcome) -> Origin {
    Origin {
        fact: Fact::of_type(class),
        api: "Class.forName".into(),
        outcome,
        caller: Some(frame("main", line)),
        thread: Some(Thread {
            name: "worker é".into(),
            id: 7,
        }),
        stack: stack(line),
    }
}

pub fn dropped(class: &str) -> Dropped {
    Dropped {
        subject: class.into(),
        api: "Class.forName".into(),
        facts: vec![Fact::of_type(class)],
        rule: "accessed by JUnit".into(),
        test_noise: true,
        stack: Stack::limited(stack(3).frames().to_vec(), 1),
    }
}

pub fn library(name: &str) -> NativeLibrary {
    NativeLibrary {
        name: name.into(),
        base_address: Address(0x7f00_0000_1000),
        top_address: Address(0x7f00_0000_9000),
    }
}

pub fn covered(checksum: u64, source: &str, site: u32) -> ClassCoverage {
    ClassCoverage {
        class: "com.example.Main".into(),
        checksum,
        source: Some(source.into()),
        methods: vec!["main(I)V".into()],
        sites: vec![CallSite {
            method: "main(I)V".into(),
            bytecode_index: site,
        }],
    }
}

/// One of each, with every field set. `version-1.jfr` was made from these.
pub fn every_event() -> Vec<Event> {
    let Origin {
        caller,
        thread,
        stack,
        ..
    } = origin("a.A", 5, Outcome::Found);
    let method = frame("open", 1).method;
    let kind = TraceKind::Instantiation;
    vec![
        Event::from(Jvm {
            pid: 4242,
            command: "com.example.Main --now".into(),
            java_version: "25.0.1".into(),
            working_directory: "/app".into(),
            class_path: vec!["a, 100%2C.jar".into(), String::new()],
            module_path: vec!["mods".into()],
            not_traced: Some(NotTraced::BuildTool),
            coverage: true,
        }),
        origin("com.example.Plugin", 12, Outcome::Unknown).into(),
        OutcomeUpdate {
            fact: Fact::of_type("com.example.Plugin"),
            outcome: Outcome::Failed,
        }
        .into(),
        dropped("com.example.MainTest").into(),
        Warning {
            kind: WarningKind::LimitReached,
            text: "too many".into(),
            caller: caller.clone(),
        }
        .into(),
        ReachedTypes {
            names: vec!["a.A".into()],
        }
        .into(),
        library("/app/libdemo.so").into(),
        Event::from(LibraryLoad {
            api: "System.loadLibrary".into(),
            name: "demo".into(),
            path: Some("/app/libdemo.so".into()),
            failure: Some(String::new()),
            caller: caller.clone(),
            thread: thread.clone(),
            stack: stack.clone(),
        }),
        Event::from(NativeBinding {
            method: Some(method.clone()),
            library: Some("/app/libdemo.so".into()),
            symbol: Some("Java_com_example_Main_open".into()),
            caller,
        }),
        RestrictedCall {
            api: "System.load".into(),
            caller: method.class.clone(),
            stack: stack.clone(),
        }
        .into(),
        ClassTrace {
            kind,
            class: "a.A".into(),
            thread,
            stack,
        }
        .into(),
        TracedName {
            kind,
            pattern: "b.*".into(),
            matched: false,
        }
        .into(),
        covered(u64::MAX, "/app/app.jar", 9).into(),
    ]
}

/// The recording of one JVM with these events.
pub fn run(jvm: u64, events: impl IntoIterator<Item = impl Into<Event>>) -> Recording {
    let time = 1_700_000_000_000;
    events
        .into_iter()
        .map(|event| Record {
            jvm: JvmId(jvm),
            time,
            event: event.into(),
        })
        .collect()
}
