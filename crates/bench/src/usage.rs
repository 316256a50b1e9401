//! What a process and its children cost.

use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

use crate::table::figure;

/// The exit code of `timeout` when it had to kill its command.
const KILLED: i32 = 137;

/// Seconds and mebibytes, or their ratios to another run's.
#[derive(Clone, Copy)]
pub struct Usage {
    pub wall: f64,
    pub cpu: f64,
    pub memory: f64,
    /// The run was ended early, so these are lower bounds.
    pub cut_short: bool,
}

impl Usage {
    /// Runs a command that has a working directory of its own. Also returns its standard output.
    pub fn of(mut command: Command) -> Result<(Usage, Vec<u8>)> {
        let directory = command.get_current_dir().context("no working directory")?;
        let (stdout, stderr) = (directory.join("stdout"), directory.join("stderr"));
        command.stdin(Stdio::null());
        command.stdout(File::create(&stdout)?);
        command.stderr(File::create(&stderr)?);

        let start = Instant::now();
        let child = command.spawn();
        let end = child
            .with_context(|| format!("cannot run {command:?}"))?
            .wait4()?;
        let wall = start.elapsed().as_secs_f64();

        let cut_short = command.get_program() == "timeout" && end.status.code() == Some(KILLED);
        ensure!(
            end.status.success() || cut_short,
            "{command:?} ended with {}\n{}",
            end.status,
            String::from_utf8_lossy(&fs::read(stderr)?)
        );
        let usage = Usage {
            wall,
            cpu: (end.rusage.utime + end.rusage.stime).as_secs_f64(),
            memory: end.rusage.maxrss as f64 / f64::from(1 << 20),
            cut_short,
        };
        Ok((usage, fs::read(stdout)?))
    }

    fn summary(runs: &[Usage], of: fn(Vec<f64>) -> f64) -> Usage {
        let column = |pick: fn(&Usage) -> f64| of(runs.iter().map(pick).collect());
        Usage {
            wall: column(|run| run.wall),
            cpu: column(|run| run.cpu),
            memory: column(|run| run.memory),
            cut_short: runs.iter().any(|run| run.cut_short),
        }
    }

    pub fn median(runs: &[Usage]) -> Usage {
        Usage::summary(runs, |mut values| {
            values.sort_by(f64::total_cmp);
            values[values.len() / 2].midpoint(values[(values.len() - 1) / 2])
        })
    }

    pub fn geometric_mean(runs: &[Usage]) -> Usage {
        Usage::summary(runs, |values| {
            (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
        })
    }

    pub fn relative_to(self, base: Usage) -> Usage {
        Usage {
            wall: self.wall / base.wall,
            cpu: self.cpu / base.cpu,
            memory: self.memory / base.memory,
            cut_short: self.cut_short,
        }
    }

    pub fn amounts(self) -> String {
        let (wall, cpu) = (self.wall * 1000.0, self.cpu * 1000.0);
        format!("{wall:.0} ms ({cpu:.0} ms, {:.0} MiB)", self.memory)
    }

    pub fn ratios(self) -> String {
        let bound = if self.cut_short { ">" } else { "" };
        let [wall, cpu, memory] = [self.wall, self.cpu, self.memory].map(figure);
        format!("{bound}{wall}× ({cpu}, {memory})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn summaries_keep_the_mark_of_a_lower_bound() {
        let runs = [1.0, 16.0, 2.0, 8.0].map(|wall| Usage {
            wall,
            cpu: wall * 10.0,
            memory: 1.0,
            cut_short: wall == 16.0,
        });
        assert_eq!(Usage::median(&runs).ratios(), ">5.00× (50.0, 1.00)");
        assert_eq!(Usage::geometric_mean(&runs).ratios(), ">4.00× (40.0, 1.00)");
        assert_eq!(Usage::median(&runs[2..3]).ratios(), "2.00× (20.0, 1.00)");
    }
}
