//! `generate-filters`: builds a filter file from rules and other files, in the order given.

use std::io::{self, Write};
use std::path::PathBuf;

use access::{Action, Filter};
use clap::{ArgMatches, FromArgMatches};

use super::usage;

#[derive(clap::Args)]
struct Options {
    /// Includes a class, a package (a.b.*) or a package and those below it (a.b.**)
    #[arg(long, value_name = "PATTERN")]
    include_classes: Vec<String>,
    /// Excludes them
    #[arg(long, value_name = "PATTERN")]
    exclude_classes: Vec<String>,
    /// Adds the rules of a filter file
    #[arg(long, value_name = "FILE")]
    input_file: Vec<PathBuf>,
    /// Where to write the filter [default: standard output]
    #[arg(long, value_name = "FILE", overrides_with = "output_file")]
    output_file: Option<PathBuf>,
    #[arg(long, hide = true, aliases = ["exclude-packages-from-modules", "exclude-unexported-packages-from-modules"])]
    include_packages_from_modules: Vec<String>,
    // It only ever affected the rules for modules.
    #[arg(long, hide = true, num_args = 0..=1, require_equals = true)]
    reduce: Vec<String>,
}

enum Step {
    Rule(Action, String),
    File(PathBuf),
}

pub struct Args {
    steps: Vec<Step>,
    output_file: Option<PathBuf>,
    names_modules: bool,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        if self.names_modules {
            let problem = "rules cannot be made from modules; \
                           name their packages with --include-classes or --exclude-classes";
            return Err(usage(problem));
        }
        let mut filter = Filter::default();
        for step in &self.steps {
            match step {
                Step::Rule(action, pattern) => filter.add(*action, pattern).map_err(usage)?,
                Step::File(path) => filter.add_file(path)?,
            }
        }
        let json = filter.to_json();
        match &self.output_file {
            Some(path) => Ok(metadata::write_file(path, &json, None)?),
            None => Ok(io::stdout().write_all(json.as_bytes())?),
        }
    }
}

// Clap keeps the values of each option apart, but here their order across options matters.
impl FromArgMatches for Args {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let options = Options::from_arg_matches(matches)?;
        let places = |id| matches.indices_of(id).into_iter().flatten();
        let rules = |action, patterns: Vec<String>| {
            patterns.into_iter().map(move |p| Step::Rule(action, p))
        };
        let includes = rules(Action::Include, options.include_classes);
        let excludes = rules(Action::Exclude, options.exclude_classes);
        let files = options.input_file.into_iter().map(Step::File);
        let mut steps: Vec<_> = (places("include_classes").zip(includes))
            .chain(places("exclude_classes").zip(excludes))
            .chain(places("input_file").zip(files))
            .collect();
        steps.sort_by_key(|&(place, _)| place);
        Ok(Self {
            steps: steps.into_iter().map(|(_, step)| step).collect(),
            output_file: options.output_file,
            names_modules: !options.include_packages_from_modules.is_empty(),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}

impl clap::Args for Args {
    fn augment_args(command: clap::Command) -> clap::Command {
        Options::augment_args(command)
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Options::augment_args_for_update(command)
    }
}
