//! The flags that `run` and `check` share, and the agent options that they stand for.

use std::ffi::OsString;
use std::path;

use access::Filter;
use anyhow::{Context, Result, bail, ensure};
use metadata::{Format, Glob};
use options::{Options, Product};

use super::sieve::Sieve;
use crate::terminal::warn;

/// The agent's options that the command sets itself, and what to use in their place.
const RESERVED: [(&str, &str); 5] = [
    ("config-output-dir", "run -o DIR --replace"),
    ("config-merge-dir", "run -o DIR"),
    ("format", "--format"),
    ("recording", "run --recording"),
    ("origins", "run --no-recording"),
];

#[derive(clap::Args)]
pub struct Settings {
    /// Keep what only tests and build tools need, for a native test image
    #[arg(long)]
    pub keep_test_facts: bool,

    /// Leave out the resources that match, such as 'fixtures/**'
    #[arg(long, value_name = "GLOB", value_parser = resource_glob)]
    exclude_resource: Vec<Glob>,

    /// Pass an option to the agent, such as caller-filter-file=filter.json
    #[arg(long, value_name = "KEY=VALUE")]
    agent_option: Vec<String>,

    /// Any command that starts JVMs: java, mvn test, ./gradlew test, a script
    #[arg(required = true, trailing_var_arg = true)]
    pub command: Vec<OsString>,
}

impl Settings {
    pub fn sieve(&self) -> Sieve {
        Sieve::new(self.keep_test_facts, self.exclude_resource.clone())
    }

    /// All options for the agent, a subcommand's `own` among them. What an agent would refuse is
    /// refused here, before the command has done half of its work.
    pub fn agent_options(&self, format: Format, own: Vec<String>) -> Result<Vec<String>> {
        let mut items = own;
        items.push(format!("format={format}"));
        items.extend((!self.keep_test_facts).then(|| "drop-test-facts".to_owned()));
        for item in &self.agent_option {
            items.push(passed_on(item).with_context(|| format!("--agent-option {item}"))?);
        }
        if let Some(item) = items.iter().find(|item| item.contains(['\n', '\r'])) {
            bail!("the agent option {item} has a line break in it");
        }
        let options = Options::parse(items.iter().map(String::as_str));
        vet(&options.context("the agent would not start")?)?;
        Ok(items)
    }
}

/// Paths become absolute, since a build starts its JVMs in directories of its own choosing.
fn passed_on(item: &str) -> Result<String> {
    let (key, value) = item.split_once('=').unwrap_or((item, ""));
    if let Some((_, instead)) = RESERVED.iter().find(|(reserved, _)| *reserved == key) {
        bail!("use `{instead}` for that");
    }
    if value.is_empty() || !options::takes_path(key) {
        return Ok(item.to_owned());
    }
    let path = path::absolute(value)?;
    let path = path.to_str().context("the path is not Unicode")?;
    Ok(format!("{key}={path}"))
}

fn vet(options: &Options) -> Result<()> {
    let gives_metadata = matches!(options.product(), Product::Plain | Product::Conditional);
    ensure!(
        gives_metadata && options.outputs.is_empty(),
        "with these options the agent writes no metadata; \
         give them to -agentpath:, with the path that `reachtrace agent-path` prints"
    );
    let filter_files = [
        &options.caller_filter_files,
        &options.access_filter_files,
        &options.user_code_filter_files,
        &options.class_name_filter_files,
    ];
    Filter::everything().with_files(filter_files.into_iter().flatten())?;
    for path in &options.omit {
        metadata::read_path(path)?;
    }
    options.notices.iter().for_each(warn);
    Ok(())
}

/// Resources have no leading slash, though `Class.getResource` is often given one.
fn resource_glob(text: &str) -> Result<Glob> {
    let text = text.trim_start_matches('/');
    ensure!(!text.is_empty(), "it matches no resource");
    Ok(Glob::new(text))
}

/// Accepts the name of a class or package, in which `*` may stand for a part.
pub fn java_name(text: &str) -> Result<String> {
    let is_part = |part: &str| {
        let is_foreign = |c: char| c.is_whitespace() || "/\\;[,:=".contains(c);
        !part.is_empty() && !part.contains(is_foreign)
    };
    ensure!(
        text.split('.').all(is_part),
        "give one name with dots, such as com.example"
    );
    Ok(text.to_owned())
}
