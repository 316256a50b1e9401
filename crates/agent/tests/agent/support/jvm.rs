//! A JVM that runs while the test goes on.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use testkit::{Finished, Run};

use super::await_that;

/// What has come through a pipe so far.
struct Stream {
    text: Arc<Mutex<String>>,
    reader: JoinHandle<io::Result<()>>,
}

impl Stream {
    fn of(pipe: impl Read + Send + 'static) -> Stream {
        let text = Arc::new(Mutex::new(String::new()));
        let shared = Arc::clone(&text);
        let reader = thread::spawn(move || {
            for line in BufReader::new(pipe).split(b'\n') {
                let line = String::from_utf8_lossy(&line?).into_owned() + "\n";
                shared.lock().unwrap().push_str(&line);
            }
            Ok(())
        });
        Stream { text, reader }
    }

    fn text(&self) -> String {
        self.text.lock().unwrap().clone()
    }
}

/// A running JVM, which is killed when dropped.
pub struct Jvm {
    process: Child,
    stdout: Stream,
    stderr: Stream,
}

pub trait Start {
    fn start(&mut self) -> Jvm;
}

impl Start for Command {
    fn start(&mut self) -> Jvm {
        self.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = self.stderr(Stdio::piped()).spawn().unwrap();
        Jvm {
            stdout: Stream::of(process.stdout.take().unwrap()),
            stderr: Stream::of(process.stderr.take().unwrap()),
            process,
        }
    }
}

impl Jvm {
    /// Waits for a line of standard output that starts with `prefix`, and returns its rest.
    #[track_caller]
    pub fn await_line(&self, prefix: &str) -> String {
        let find = || {
            let text = self.stdout.text();
            let rest = text.lines().find_map(|line| line.strip_prefix(prefix));
            rest.map(str::to_owned)
        };
        await_that(prefix, || find().is_some() || self.has_ended());
        find().unwrap_or_else(|| panic!("no {prefix:?}: {}{}", self.stdout.text(), self.stderr()))
    }

    #[track_caller]
    pub fn ready(self) -> Jvm {
        self.await_line("ready");
        self
    }

    pub fn stderr(&self) -> String {
        self.stderr.text()
    }

    fn has_ended(&self) -> bool {
        self.stdout.reader.is_finished() && self.stderr.reader.is_finished()
    }

    /// Has `faults.Lifetime` look for one more class.
    pub fn miss(&mut self, name: &str) {
        writeln!(self.process.stdin.as_mut().unwrap(), "{name}").unwrap();
    }

    /// Closes standard input, which lets a waiting program go on, and waits for the end.
    #[track_caller]
    pub fn finish(mut self) -> Finished {
        self.process.stdin = None;
        self.wait()
    }

    /// Sends a signal, such as `TERM`, and waits for the end.
    #[track_caller]
    pub fn signal(self, name: &str) -> Finished {
        let line = format!("kill -{name} {}", self.process.id());
        Command::new("sh").args(["-c", &line]).succeed();
        self.wait()
    }

    #[track_caller]
    pub fn kill(mut self) {
        self.process.kill().unwrap();
        let end = self.wait();
        assert_eq!(end.code, None, "the JVM had ended by itself: {end:?}");
    }

    #[track_caller]
    fn wait(mut self) -> Finished {
        await_that("the JVM ends", || self.has_ended());
        Finished {
            code: self.process.wait().unwrap().code(),
            stdout: self.stdout.text(),
            stderr: self.stderr(),
        }
    }

    /// Lets the program end, and requires that it does so well, with just this output.
    #[track_caller]
    pub fn expect(self, stdout: &str) -> Finished {
        let end = self.finish();
        assert_eq!(
            (end.code, &*end.stdout),
            (Some(0), stdout),
            "{}",
            end.stderr
        );
        end
    }
}

impl Drop for Jvm {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
