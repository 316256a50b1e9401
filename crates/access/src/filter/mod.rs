//! Filters on class names, as GraalVM's filter files state them.

mod builtin;
mod file;

use std::borrow::Cow;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

pub use file::FilterError;

use foldhash::HashMap;
use metadata::JavaRegex;

/// What a rule does with the classes that it matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    /// `includeClasses`
    Include,
    /// `excludeClasses`
    Exclude,
}

impl Action {
    /// Its key in a filter file.
    pub fn key(self) -> &'static str {
        match self {
            Self::Include => "includeClasses",
            Self::Exclude => "excludeClasses",
        }
    }
}

/// How far a pattern reaches from its name; also the index of its slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reach {
    Tree,
    Package,
    Class,
}

impl Reach {
    const ALL: [Self; 3] = [Self::Tree, Self::Package, Self::Class];

    fn split(pattern: &str) -> (&str, Self) {
        let (parent, last) = pattern.rsplit_once('.').unwrap_or(("", pattern));
        match last {
            "**" => (parent, Self::Tree),
            "*" => (parent, Self::Package),
            _ => (pattern, Self::Class),
        }
    }

    fn pattern(self, name: &str) -> String {
        let dot = if name.is_empty() { "" } else { "." };
        match self {
            Self::Tree => format!("{name}{dot}**"),
            Self::Package => format!("{name}{dot}*"),
            Self::Class => name.into(),
        }
    }
}

#[derive(Clone, Debug)]
struct Rule {
    /// Its place among all rules: the last that matches wins.
    position: usize,
    action: Action,
    file: Option<Arc<Path>>,
}

#[derive(Clone, Debug)]
struct RegexRule {
    action: Action,
    regex: JavaRegex,
    file: Option<Arc<Path>>,
}

/// A set of class names. The default one is empty.
///
/// A name belongs to it if the last pattern that matches includes it, and the regular expressions
/// pass it too.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// By the name that a pattern starts with, then by [`Reach`].
    rules: HashMap<Cow<'static, str>, [Option<Rule>; 3]>,
    added: usize,
    regexes: Vec<RegexRule>,
}

/// Why a filter does not include a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exclusion {
    /// The pattern or regular expression that excludes it; absent if just none includes it.
    pub pattern: Option<String>,
    /// The file that holds that rule; absent for a built-in one.
    pub file: Option<Arc<Path>>,
}

impl fmt::Display for Exclusion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.pattern, &self.file) {
            (Some(pattern), Some(file)) => write!(f, "the rule {pattern} in {}", file.display()),
            (Some(pattern), None) => write!(f, "the built-in rule {pattern}"),
            (None, _) => f.write_str("no rule includes it"),
        }
    }
}

/// A pattern or regular expression that means nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PatternError(String);

impl fmt::Display for PatternError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for PatternError {}

impl Filter {
    /// The filter that includes every name.
    pub fn everything() -> Self {
        let mut filter = Self::default();
        filter.insert("".into(), Reach::Tree, Action::Include, None);
        filter
    }

    /// Appends a rule for `a.b.C`, `a.b.*` or `a.b.**`.
    pub fn add(&mut self, action: Action, pattern: &str) -> Result<(), PatternError> {
        self.add_from(action, pattern, None)
    }

    fn add_from(
        &mut self,
        action: Action,
        pattern: &str,
        file: Option<Arc<Path>>,
    ) -> Result<(), PatternError> {
        let segments: Vec<_> = pattern.split('.').filter(|s| !s.is_empty()).collect();
        let tidy = segments.join(".");
        let (name, reach) = Reach::split(&tidy);
        if name.contains('*') || tidy.is_empty() {
            return Err(PatternError(format!(
                "{pattern:?} is not a class name, nor a package followed by .* or .**"
            )));
        }
        self.insert(name.to_owned().into(), reach, action, file);
        Ok(())
    }

    fn insert(
        &mut self,
        name: Cow<'static, str>,
        reach: Reach,
        action: Action,
        file: Option<Arc<Path>>,
    ) {
        self.added += 1;
        self.rules.entry(name).or_default()[reach as usize] = Some(Rule {
            position: self.added,
            action,
            file,
        });
    }

    /// Whether the class with this binary name is in the set.
    pub fn includes(&self, name: &str) -> bool {
        let rule = last(self.matching(name, Reach::Class));
        rule.is_some_and(|(.., rule)| rule.action == Action::Include)
            && self.regex_exclusion(name).is_none()
    }

    /// What keeps `name` out of the set, if anything does.
    pub fn exclusion(&self, name: &str) -> Option<Exclusion> {
        match last(self.matching(name, Reach::Class)) {
            Some((.., rule)) if rule.action == Action::Include => self.regex_exclusion(name),
            found => Some(Exclusion {
                pattern: found.map(|(name, reach, _)| reach.pattern(name)),
                file: found.and_then(|(.., rule)| rule.file.clone()),
            }),
        }
    }

    fn regex_exclusion(&self, name: &str) -> Option<Exclusion> {
        let with = |action| self.regexes.iter().filter(move |r| r.action == action);
        // Where the engine gives up, the name stays in the set.
        let admits = |rule: &RegexRule| rule.regex.matches(name) != Some(false);
        let excluding = with(Action::Exclude).find(|rule| rule.regex.matches(name) == Some(true));
        let admitted =
            || with(Action::Include).next().is_none() || with(Action::Include).any(admits);
        (excluding.is_some() || !admitted()).then(|| Exclusion {
            pattern: excluding.map(|rule| rule.regex.source().into()),
            file: excluding.and_then(|rule| rule.file.clone()),
        })
    }

    /// The rules that match all that the pattern (`name`, `reach`) matches, its own included.
    fn matching<'a>(&'a self, name: &'a str, reach: Reach) -> impl Iterator<Item = Match<'a>> {
        let is_class = reach == Reach::Class;
        let package = match name.rsplit_once('.') {
            Some((package, _)) if is_class => package,
            None if is_class => "",
            _ => name,
        };
        let enclosing = package.match_indices('.').map(|(dot, _)| &package[..dot]);
        let trees = enclosing.chain(["", package]).map(|p| (p, Reach::Tree));
        let flat = (reach != Reach::Tree).then_some((package, Reach::Package));
        let exact = is_class.then_some((name, Reach::Class));
        trees.chain(flat).chain(exact).filter_map(|(name, reach)| {
            let rule = self.rules.get(name)?[reach as usize].as_ref()?;
            Some((name, reach, rule))
        })
    }

    /// The fewest rules that state the same set, the general ones first, without the regular
    /// expressions.
    pub fn rules(&self) -> Vec<(Action, String)> {
        let mut names: Vec<&str> = self.rules.keys().map(|name| &**name).collect();
        names.sort_by_cached_key(|name| {
            let units = |segment: &str| segment.encode_utf16().collect::<Vec<_>>();
            name.split('.').map(units).collect::<Vec<_>>()
        });
        let mut reduced = Self::default();
        let mut rules = Vec::new();
        for name in names {
            for reach in Reach::ALL {
                let action_in = |filter: &Self| {
                    last(filter.matching(name, reach)).map_or(Action::Exclude, |m| m.2.action)
                };
                let action = action_in(self);
                if action != action_in(&reduced) {
                    reduced.insert(name.to_owned().into(), reach, action, None);
                    rules.push((action, reach.pattern(name)));
                }
            }
        }
        rules
    }
}

type Match<'a> = (&'a str, Reach, &'a Rule);

fn last<'a>(matches: impl Iterator<Item = Match<'a>>) -> Option<Match<'a>> {
    matches.max_by_key(|(.., rule)| rule.position)
}
