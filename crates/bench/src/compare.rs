//! Tables of whole programs, with one column for each mode.

use anyhow::{Result, ensure};

use crate::mode::{Mode, Program};
use crate::usage::Usage;
use crate::{Bench, table};

/// A short program is run again until its bare runs add up to this.
const LEAST_SECONDS: f64 = 0.6;

/// A table that is being printed.
pub struct Comparison<'a> {
    bench: &'a Bench,
    modes: Vec<Mode>,
    /// For each mode, the ratios of the rows so far.
    ratios: Vec<Vec<Usage>>,
}

impl<'a> Comparison<'a> {
    pub fn start(bench: &'a Bench, title: &str, modes: &[Mode]) -> Self {
        let modes = [vec![Mode::Bare], bench.modes(modes)].concat();
        let labels: Vec<String> = modes.iter().map(|mode| mode.label().into()).collect();
        let caption = "Wall time (CPU time, peak memory), as medians and relative to the bare JVM.";
        table::start(title, caption, &labels);
        let ratios = vec![Vec::new(); modes.len()];
        Comparison {
            bench,
            modes,
            ratios,
        }
    }

    pub fn add(&mut self, program: &Program) -> Result<()> {
        let medians = self.measure(program)?;
        let mut cells = vec![medians[0].amounts()];
        for (usage, ratios) in medians.iter().zip(&mut self.ratios).skip(1) {
            let ratio = usage.relative_to(medians[0]);
            cells.push(ratio.ratios());
            ratios.push(ratio);
        }
        table::row(&program.name, &cells);
        Ok(())
    }

    pub fn add_geometric_mean(&self) {
        let cell = |ratios: &Vec<Usage>| match &ratios[..] {
            [] => String::new(),
            ratios => Usage::geometric_mean(ratios).ratios(),
        };
        let cells: Vec<String> = self.ratios.iter().map(cell).collect();
        table::row("**geometric mean**", &cells);
    }

    fn measure(&self, program: &Program) -> Result<Vec<Usage>> {
        let mut runs = vec![Vec::<Usage>::new(); self.modes.len()];
        let mut bare_output = None;
        let mut round = 0;
        while round < self.bench.options.rounds.into()
            || runs[0].iter().map(|run| run.wall).sum::<f64>() < LEAST_SECONDS
        {
            // No mode always goes first.
            for index in (0..runs.len()).map(|turn| (turn + round) % self.modes.len()) {
                let mode = self.modes[index];
                // Once is enough to know a mode that is slower by an order of magnitude.
                let (first, bare) = (runs[index].first(), runs[0].first());
                if first
                    .zip(bare)
                    .is_some_and(|(run, bare)| run.wall > 10.0 * bare.wall)
                {
                    continue;
                }
                let directory = self.bench.directory("run")?;
                let (usage, output) = Usage::of(mode.command(self.bench, program, &directory)?)?;
                ensure!(
                    usage.cut_short || *bare_output.get_or_insert_with(|| output.clone()) == output,
                    "{} printed something else in the mode {}",
                    program.name,
                    mode.label()
                );
                runs[index].push(usage);
            }
            round += 1;
        }
        Ok(runs.iter().map(|runs| Usage::median(runs)).collect())
    }
}
