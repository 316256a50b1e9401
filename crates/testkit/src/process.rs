use std::process::Command;

/// What a command left when it ended.
#[derive(Debug)]
pub struct Finished {
    /// The exit code, or `None` after a signal.
    pub code: Option<i32>,
    /// Standard output.
    pub stdout: String,
    /// Standard error.
    pub stderr: String,
}

/// Runs a command to its end.
pub trait Run {
    /// Runs the command, whatever its outcome.
    fn finish(&mut self) -> Finished;

    /// Runs the command and panics, showing its output, unless it exits with 0.
    fn succeed(&mut self) -> Finished;
}

impl Run for Command {
    fn finish(&mut self) -> Finished {
        let output = self
            .output()
            .unwrap_or_else(|error| panic!("cannot start {self:?}: {error}"));
        Finished {
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    #[track_caller]
    fn succeed(&mut self) -> Finished {
        let finished = self.finish();
        assert!(
            finished.code == Some(0),
            "{self:?} ended with {:?}\n--- stdout\n{}\n--- stderr\n{}",
            finished.code,
            finished.stdout,
            finished.stderr
        );
        finished
    }
}
