//! The options of the tracing agent: all of GraalVM's, and ours.
//!
//! [`Options::parse`] reads a list of `key` or `key=value` items against one table. It touches no
//! file, so that `reachtrace run` can check what it passes on before it starts a command.

mod class_pattern;
#[rustfmt::skip]
mod table;

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use metadata::Format;

pub use crate::class_pattern::ClassPattern;
use crate::table::{Kind, TABLE};

/// Where the agent's result goes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Output {
    /// Metadata, in place of what a finished run left in this directory.
    Replace(PathBuf),
    /// Metadata, united with what this directory holds.
    Merge(PathBuf),
    /// Every access, unfiltered, in this file.
    Trace(PathBuf),
}

/// What an output directory receives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    /// Unconditional metadata.
    Plain,
    /// Conditional metadata, and its origins as text.
    Conditional,
    /// The call tree, for `generate-conditional`.
    Partial,
    /// Only the origins as text.
    Origins,
}

/// The agent's options. docs/agent.md explains each under its key.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs, reason = "the table and the manual name them")]
pub struct Options {
    pub outputs: Vec<Output>,
    pub format: Option<Format>,
    pub omit: Vec<PathBuf>,
    pub omit_from_class_path: bool,
    pub caller_filter_files: Vec<PathBuf>,
    pub access_filter_files: Vec<PathBuf>,
    pub builtin_caller_filter: bool,
    pub heuristics: bool,
    pub track_reflection_metadata: bool,
    pub class_loader_support: bool,
    pub class_define_support: bool,
    pub write_period: Option<Duration>,
    pub write_initial_delay: Option<Duration>,
    pub origins_text: bool,
    pub user_code_filter_files: Vec<PathBuf>,
    pub user_packages: Vec<String>,
    pub class_name_filter_files: Vec<PathBuf>,
    pub partial: bool,
    pub ignored_entries: Option<PathBuf>,
    pub recording: Option<PathBuf>,
    pub record_origins: bool,
    pub drop_test_facts: bool,
    pub coverage: bool,
    pub reached_types: bool,
    pub trace_init: Vec<ClassPattern>,
    pub trace_new: Vec<ClassPattern>,
    /// What the user should be told about options that have no effect.
    pub notices: Vec<String>,
}

/// An option that means nothing, or two that exclude each other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// Whether the value of the option `key` is a path.
pub fn takes_path(key: &str) -> bool {
    TABLE
        .iter()
        .any(|(name, kind)| *name == key && matches!(kind, Kind::Path(_)))
}

impl Options {
    /// Reads the items of `-agentpath:LIBRARY=ITEM,ITEM`. Empty ones are skipped.
    pub fn parse<'a>(items: impl IntoIterator<Item = &'a str>) -> Result<Options, Error> {
        let mut options = Options {
            builtin_caller_filter: true,
            heuristics: true,
            track_reflection_metadata: true,
            class_loader_support: true,
            record_origins: true,
            ..Options::default()
        };
        for item in items.into_iter().filter(|item| !item.is_empty()) {
            let (key, value) = item
                .split_once('=')
                .map_or((item, None), |(key, value)| (key, Some(value)));
            let Some((_, kind)) = TABLE.iter().find(|(name, _)| *name == key) else {
                return Err(Error(format!("unknown option {item:?}")));
            };
            options
                .set(key, kind, value)
                .map_err(|problem| Error(format!("option {key}: {problem}")))?;
        }
        options.reconcile()
    }

    fn set(&mut self, key: &str, kind: &Kind, value: Option<&str>) -> Result<(), String> {
        let required = || {
            value
                .filter(|value| !value.is_empty())
                .ok_or("a value is missing")
        };
        match kind {
            // As in GraalVM's agent, any value but `true` means false.
            Kind::Switch(set) => set(
                self,
                value.is_none_or(|value| value.eq_ignore_ascii_case("true")),
            ),
            Kind::Path(set) => set(self, required()?.into()),
            Kind::Text(set) => set(self, required()?)?,
            Kind::Obsolete => self.notices.push(format!("the option {key} has no effect")),
        }
        Ok(())
    }

    fn reconcile(mut self) -> Result<Options, Error> {
        let refusal = if self.outputs.len() > 1 {
            "give only one of config-output-dir, config-merge-dir and trace-output, and only once"
        } else if self.is_conditional() && self.origins_text {
            "experimental-configuration-with-origins cannot be combined with conditional metadata"
        } else if self.is_conditional() && self.partial {
            "experimental-conditional-config-part cannot be combined with a filter for user code"
        } else {
            if self.origins_text && matches!(self.outputs[..], [Output::Merge(_)]) {
                self.origins_text = false;
                let notice =
                    "experimental-configuration-with-origins has no effect with config-merge-dir";
                self.notices.push(notice.to_owned());
            }
            return Ok(self);
        };
        Err(Error(refusal.to_owned()))
    }

    fn is_conditional(&self) -> bool {
        !self.user_code_filter_files.is_empty() || !self.user_packages.is_empty()
    }

    /// What an output directory receives.
    pub fn product(&self) -> Product {
        if self.is_conditional() {
            Product::Conditional
        } else if self.partial {
            Product::Partial
        } else if self.origins_text {
            Product::Origins
        } else {
            Product::Plain
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Options, String> {
        Options::parse(text.split(',')).map_err(|error| error.to_string())
    }

    #[test]
    fn the_last_switch_wins_and_only_true_is_true() {
        let heuristics = |text| parse(text).unwrap().heuristics;
        assert!(heuristics(""));
        assert!(!heuristics("no-filter"));
        assert!(heuristics("no-filter,builtin-heuristic-filter=TRUE"));
        assert!(!heuristics("builtin-heuristic-filter=yes"));
        assert!(heuristics("no-builtin-heuristic-filter,no-filter=false"));
    }

    #[test]
    fn a_value_is_all_after_the_first_equals_sign() {
        let options = parse("config-merge-dir=a=b,").unwrap();
        assert_eq!(options.outputs, [Output::Merge("a=b".into())]);
    }

    #[test]
    fn a_refusal_names_the_option() {
        for (text, cause) in [
            ("build", "build"),
            ("caller-filter-file", "caller-filter-file"),
            ("config-write-period-secs=0", "config-write-period-secs"),
            (
                "config-write-initial-delay-secs=-1",
                "config-write-initial-delay-secs",
            ),
            ("format=graalvm-7", "graalvm-7"),
            ("trace-output=a,config-output-dir=b", "trace-output"),
            (
                "conditional=a,experimental-conditional-config-part",
                "config-part",
            ),
        ] {
            assert!(parse(text).unwrap_err().contains(cause), "{text}");
        }
    }

    #[test]
    fn origins_give_way_to_merging_and_to_a_partial_run() {
        let product = |rest| {
            parse(&format!("experimental-configuration-with-origins,{rest}"))
                .unwrap()
                .product()
        };
        assert_eq!(product("config-output-dir=a"), Product::Origins);
        assert_eq!(product("config-merge-dir=a"), Product::Plain);
        assert_eq!(
            product("experimental-conditional-config-part"),
            Product::Partial
        );
    }

    #[test]
    fn the_manual_names_every_option() {
        let manual = include_str!("../../../docs/agent.md");
        for (key, _) in TABLE {
            assert!(manual.contains(&format!("`{key}")), "{key}");
        }
    }
}
