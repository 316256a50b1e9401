//! `reachtrace run`.

use std::path::PathBuf;
use std::process::{ExitCode, ExitStatus};

use anyhow::Result;
use metadata::{Format, Loader, Metadata};
use recording::Earlier;

use super::destination::Destination;
use super::harvest::{Harvest, Traced};
use super::launch::{Launch, NotStarted};
use super::settings::{Settings, java_name};
use super::summary;
use crate::configure::{format_parser, report_losses, warn_of_idle_widening};
use crate::explain::DEFAULT_RECORDING;
use crate::terminal::{self, counted, note, warn};

#[derive(clap::Args)]
#[command(override_usage = "reachtrace run [OPTIONS] -- <COMMAND>...")]
pub struct Run {
    /// The metadata directory; new facts join what it holds
    #[arg(short, long, value_name = "DIR", default_value = "reachtrace-out")]
    output: PathBuf,

    /// Drop the earlier metadata and origins, once the command has succeeded
    #[arg(long)]
    replace: bool,

    /// The builder to write for [default: that of DIR's files, or graalvm-25]
    #[arg(long, value_parser = format_parser())]
    format: Option<Format>,

    /// Leave out what a directory or jar already ships
    #[arg(long, value_name = "PATH")]
    omit: Vec<PathBuf>,

    /// Register all declared members of the traced types in a package
    #[arg(long, value_name = "PACKAGE", value_parser = java_name)]
    widen: Vec<String>,

    /// List each fact under the class of this package that needs it
    #[arg(long, value_name = "PACKAGE", value_parser = java_name)]
    conditional: Vec<String>,

    /// Where to keep the origins of facts
    #[arg(long, value_name = "FILE", default_value = DEFAULT_RECORDING)]
    recording: PathBuf,

    /// Keep no origins
    #[arg(long, conflicts_with_all = ["recording", "coverage", "trace_init", "trace_new"])]
    no_recording: bool,

    /// Record which reflective call sites ran, for `reachtrace coverage`
    #[arg(long)]
    coverage: bool,

    /// Record who initialises a class, for `reachtrace why`; com.example.* names a package
    #[arg(long, value_name = "CLASS", value_parser = java_name)]
    trace_init: Vec<String>,

    /// Record who instantiates a class
    #[arg(long, value_name = "CLASS", value_parser = java_name)]
    trace_new: Vec<String>,

    /// Let the JVMs find the disassembler, for -XX:+PrintAssembly
    #[arg(long)]
    hsdis: bool,

    #[command(flatten)]
    settings: Settings,
}

impl Run {
    pub fn run(self) -> Result<ExitCode> {
        match self.trace() {
            // Nothing is left to drop here, so the command's signal may end this process too.
            Ok(status) => Ok(platform::exit_like(status)),
            Err(error) => {
                let error = error.downcast::<NotStarted>()?;
                terminal::error(&error);
                Ok(error.exit_code().into())
            }
        }
    }

    fn trace(&self) -> Result<ExitStatus> {
        let omitted = Loader::new().trees(&self.omit)?.finish();
        let recording = (!self.no_recording).then_some(self.recording.as_path());
        let mut destination = Destination::open(&self.output, self.format, recording)?;
        let (settings, format) = (&self.settings, destination.format);
        let options = settings.agent_options(format, self.agent_options())?;
        let mut launch = Launch::prepare(&settings.command, &options)?;
        if self.hsdis {
            launch.offer_hsdis()?;
        }

        let mut harvest = Harvest::new(launch.spool(), settings.sieve());
        let mut run = Traced::default();
        let (mut is_behind, mut has_warned) = (false, false);
        let status = launch.supervise(|| {
            // What cannot be read now is tried again, and reported at the end.
            is_behind |= harvest.poll(|jvm| run.absorb(jvm)).unwrap_or(true);
            if !is_behind {
                return;
            }
            let mut so_far = run.clone();
            harvest.so_far().for_each(|jvm| so_far.absorb(jvm));
            self.shape(&mut so_far, &omitted);
            let written = publish(&so_far, &mut destination, Earlier::Keep);
            is_behind = written.is_err();
            if let (Err(error), false) = (written, has_warned) {
                warn(format_args!("{error:#}; trying again"));
                has_warned = true;
            }
        })?;

        let harvested = harvest.finish(|jvm| run.absorb(jvm));
        let incomplete = harvested.as_ref().copied().unwrap_or_default();
        let whole = harvested.and_then(|_| summary::ensure_whole(&run.recording, incomplete));
        let doubt = match status.success() && whole.is_ok() {
            true => summary::doubt(&run.recording, incomplete),
            false => Some("the run failed"),
        };
        let earlier = match self.replace && doubt.is_none() {
            true => Earlier::Discard,
            false => Earlier::Keep,
        };
        let noise = summary::noise(&run.recording);
        warn_of_idle_widening(&run.facts, &self.widen);
        let shipped = self.shape(&mut run, &omitted);
        let written = launch.conclude(|| publish(&run, &mut destination, earlier));

        summary::print_warnings(&run.recording, incomplete);
        if written.is_ok() && summary::traced_jvms(&run.recording) > 0 {
            report_losses(format, &destination.losses);
            note(summary::headline(&run.recording, &run.facts));
            summary::print_noise(noise);
            if shipped > 0 {
                note(format_args!(
                    "omitted {} already shipped",
                    counted(shipped, "fact")
                ));
            }
            self.print_destination(&run.facts, &destination.before, earlier);
            if let Some(doubt) = doubt.filter(|_| self.replace) {
                note(format_args!(
                    "{doubt}, so the facts were merged and --replace dropped nothing"
                ));
            }
        }
        match written.and(whole) {
            Err(error) if status.success() => return Err(error),
            Err(error) => terminal::error(format_args!("{error:#}")),
            Ok(()) => {}
        }
        Ok(status)
    }

    fn agent_options(&self) -> Vec<String> {
        let lists = [
            ("conditional", &self.conditional),
            ("trace-init", &self.trace_init),
            ("trace-new", &self.trace_new),
        ];
        let named = lists
            .into_iter()
            .flat_map(|(key, names)| names.iter().map(move |name| format!("{key}={name}")));
        let switches = [
            (self.coverage, "coverage"),
            (self.no_recording, "origins=false"),
        ];
        let switches = switches.into_iter().filter(|(on, _)| *on);
        named
            .chain(switches.map(|(_, item)| item.to_owned()))
            .collect()
    }

    /// Applies `--widen` and `--omit`, and returns how many facts were omitted.
    fn shape(&self, run: &mut Traced, omitted: &Metadata) -> usize {
        for package in &self.widen {
            run.facts.widen(package);
        }
        if omitted.is_empty() {
            return 0;
        }
        let before = run.facts.len();
        run.facts.subtract(omitted);
        run.recording.drop_facts(false, |origin| {
            let is_shipped = omitted.covers(&origin.fact, |_| false);
            is_shipped.then_some("a path given to --omit ships it")
        });
        before - run.facts.len()
    }

    fn print_destination(&self, facts: &Metadata, before: &Metadata, earlier: Earlier) {
        let absent_from = |set: &Metadata, other: &Metadata| {
            let facts = set.iter();
            facts
                .filter(|(when, fact)| !other.provides(when, fact))
                .count()
        };
        let mut line = format!("{} new", absent_from(facts, before));
        if earlier == Earlier::Discard {
            line += &format!(" and {} dropped", absent_from(before, facts));
        }
        line += &format!(" in {}", self.output.display());
        if !self.no_recording {
            line += &format!("; origins in {}", self.recording.display());
        }
        note(line);
    }
}

/// A command that has shown no traced JVM leaves all files as they are.
fn publish(run: &Traced, destination: &mut Destination, earlier: Earlier) -> Result<()> {
    match summary::traced_jvms(&run.recording) {
        0 => Ok(()),
        _ => destination.write(run, earlier),
    }
}
