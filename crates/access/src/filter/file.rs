//! Filter files.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use metadata::JavaRegex;
use metadata::json::{self, Reader, Value};

use super::{Action, Filter, PatternError, RegexRule};

/// A filter file cannot be used. `Display` names it, and the place in it.
#[derive(Debug)]
pub struct FilterError(String);

impl fmt::Display for FilterError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for FilterError {}

impl Filter {
    /// Appends the rules of a filter file. After an error the filter holds a part of them.
    pub fn add_file(&mut self, path: &Path) -> Result<(), FilterError> {
        let name = path.display();
        let file = File::open(path)
            .map_err(|cause| FilterError(format!("cannot read the filter file {name}: {cause}")))?;
        self.read(file, &path.into())
            .map_err(|cause| FilterError(format!("{name}: {cause}")))
    }

    /// This filter followed by the rules of each file in turn.
    pub fn with_files(
        mut self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, FilterError> {
        for path in paths {
            self.add_file(path.as_ref())?;
        }
        Ok(self)
    }

    /// The class-name filter of conditional mode: these files, or everything if there are none.
    pub fn class_names(paths: &[impl AsRef<Path>]) -> Result<Self, FilterError> {
        match paths {
            [] => Ok(Self::everything()),
            _ => Self::default().with_files(paths),
        }
    }

    fn read(&mut self, source: impl Read, file: &Arc<Path>) -> json::Result<()> {
        let mut reader = Reader::new(source);
        reader.begin_object()?;
        while let Some(key) = reader.next_key()? {
            let are_regexes = key == "regexRules";
            if key != "rules" && !are_regexes {
                reader.skip_value()?;
                continue;
            }
            reader.begin_array()?;
            while reader.next_element()? {
                reader.peek()?;
                let position = reader.position();
                let rule = reader.value()?;
                let (action, text) = parse_rule(&rule).ok_or_else(|| {
                    let problem = "a rule is an object with one string, \
                                   under includeClasses or excludeClasses";
                    json::Error::new(position, problem)
                })?;
                let file = Some(file.clone());
                let added = if are_regexes {
                    JavaRegex::new(text).map_err(PatternError).map(|regex| {
                        self.regexes.push(RegexRule {
                            action,
                            regex,
                            file,
                        });
                    })
                } else {
                    self.add_from(action, text, file)
                };
                added.map_err(|problem| json::Error::new(position, problem))?;
            }
        }
        reader.finish()
    }

    /// The filter as a file, with [the fewest rules](Filter::rules).
    pub fn to_json(&self) -> String {
        let mut regexes: Vec<_> = (self.regexes.iter())
            .map(|rule| (rule.action, rule.regex.source().to_owned()))
            .collect();
        regexes.sort();
        regexes.dedup();
        format!(
            "{{\n  \"rules\": [{}\n  ],\n\n  \"regexRules\": [{}\n  ]\n}}\n",
            lines(self.rules()),
            lines(regexes)
        )
    }
}

fn parse_rule<'a>(rule: &'a Value) -> Option<(Action, &'a str)> {
    let stated = |action: Action| Some((action, rule.get(action.key())?));
    let (action, text) = stated(Action::Include).xor(stated(Action::Exclude))?;
    Some((action, text.as_str()?))
}

fn lines(rules: Vec<(Action, String)>) -> String {
    let line = |(action, text): (Action, String)| {
        format!("\n    {{\"{}\":{}}}", action.key(), Value::from(text))
    };
    rules.into_iter().map(line).collect::<Vec<_>>().join(",")
}
