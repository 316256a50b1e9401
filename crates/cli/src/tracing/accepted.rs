//! The gaps that `check --ignore` accepts.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use metadata::{Fact, Loader, Metadata};

use crate::explain::{Fit, Query};

pub struct Accepted {
    names: Vec<Query>,
    metadata: Metadata,
}

impl Accepted {
    /// A file that ends in `.json` is metadata. Any other has a name on each line, as `why` takes
    /// it or as `check` prints it, and comments that start with `#`.
    pub fn read(files: &[PathBuf]) -> Result<Accepted> {
        let (mut names, mut loader) = (Vec::new(), Loader::new());
        for file in files {
            if file.extension().is_some_and(|end| end == "json") {
                loader = loader.tree(file)?;
            } else {
                let text = fs::read_to_string(file)
                    .with_context(|| format!("cannot read {}", file.display()))?;
                names.extend(lines(&text).map(Query::new));
            }
        }
        let metadata = loader.finish().modernized();
        Ok(Accepted { names, metadata })
    }

    /// Only a whole name counts: `Order` must not hide a gap in another package's `Order`.
    pub fn includes(&self, fact: &Fact) -> bool {
        let names_it = |name: &Query| name.fit_of_fact(fact) == Some(Fit::Exact);
        self.names.iter().any(names_it) || self.metadata.covers(fact, |_| true)
    }
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.trim_start_matches('\u{feff}').split(['\r', '\n']);
    lines.map(without_comment).filter(|line| !line.is_empty())
}

/// A `#` inside a word is part of a name, as in `a.B#field`.
fn without_comment(line: &str) -> &str {
    let starts_word = |&(at, _): &(usize, _)| !line[..at].ends_with(|c: char| !c.is_whitespace());
    let comment = line.match_indices('#').find(starts_word);
    line[..comment.map_or(line.len(), |(at, _)| at)].trim()
}
