//! A directory with a made-up recording, and the commands run in it.

use std::process::Command;
use std::sync::Arc;

use metadata::Fact;
use recording::{Class, Event, Frame, Method, Origin, Outcome, Stack, Thread, Writer};
use testkit::{Finished, Run, TempDir, tempdir};

pub struct Scene {
    pub directory: TempDir,
}

impl Scene {
    pub fn new(events: impl IntoIterator<Item = impl Into<Event>>) -> Scene {
        let directory = tempdir().unwrap();
        let mut writer = Writer::new(directory.path().join("reachtrace.jfr"));
        events.into_iter().for_each(|event| writer.push(event));
        writer.finish().unwrap();
        Scene { directory }
    }

    pub fn run(&self, arguments: &[&str]) -> Finished {
        self.command(arguments).finish()
    }

    pub fn stdout(&self, arguments: &[&str]) -> String {
        self.command(arguments).succeed().stdout
    }

    pub fn json(&self, arguments: &[&str]) -> serde_json::Value {
        serde_json::from_str(&self.command(arguments).arg("--json").succeed().stdout).unwrap()
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_reachtrace"));
        command
            .current_dir(&self.directory)
            .env_remove("CLICOLOR_FORCE")
            .env_remove("JAVA_TOOL_OPTIONS")
            .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"))
            .args(arguments);
        command
    }
}

/// `method` is `a.B.c`, and `place` a path, or else a module of the run-time image.
pub fn frame(method: &str, line: u16, place: &str) -> Frame {
    let (class, name) = method.rsplit_once('.').unwrap();
    let is_path = place.starts_with('/');
    let class = Class {
        name: class.into(),
        source_file: Some(format!("{}.java", class.rsplit('.').next().unwrap()).into()),
        module: (!is_path).then(|| place.into()),
        location: is_path.then(|| place.into()),
    };
    let method = Method {
        class: Arc::new(class),
        name: name.into(),
        descriptor: "()V".into(),
    };
    Frame {
        method: Arc::new(method),
        line: Some(line),
        bytecode_index: Some(0),
    }
}

/// The program has a library do some reflection.
pub fn usual_frames() -> Vec<Frame> {
    vec![
        frame("java.lang.Class.forName", 1, "java.base"),
        frame("org.mapper.Mapper.read", 2, "/lib/mapper.jar"),
        frame("com.shop.Main.main", 3, "/shop/target/classes"),
    ]
}

pub fn origin(fact: Fact, frames: Vec<Frame>) -> Origin {
    Origin {
        fact,
        api: "Class.forName".into(),
        outcome: Outcome::Found,
        caller: frames.get(1).cloned(),
        thread: Some(Thread {
            name: "main".into(),
            id: 1,
        }),
        stack: Stack::new(frames),
    }
}
