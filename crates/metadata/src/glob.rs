//! Resource globs, by the image builder's rules.
//!
//! `*` stays within one level of a path and a level `**` spans any number. A backslash takes the
//! meaning from a following `* ? [ ] { }` and is an ordinary character anywhere else, even before
//! another backslash. The builder ignores one leading and one trailing slash.

use std::borrow::Cow;
use std::fmt;

use crate::{Name, resource_pattern};

const ESCAPED: [char; 6] = ['*', '?', '[', ']', '{', '}'];

/// A pattern for resource names.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Glob(Name);

impl Glob {
    /// The glob with exactly this text.
    pub fn new(text: impl Into<Name>) -> Glob {
        Glob(text.into())
    }

    /// The glob that matches one resource, in the canonical form under which an image looks it
    /// up. `None` for the root, as a glob may not be empty.
    pub fn literal(name: &str) -> Option<Glob> {
        let absolute = name.starts_with('/');
        let mut levels = Vec::new();
        for level in name.split('/') {
            match level {
                "" | "." => {}
                ".." if levels.last().is_some_and(|last| *last != "..") => drop(levels.pop()),
                ".." if absolute => {}
                level => levels.push(level),
            }
        }
        let root = if absolute && !levels.is_empty() {
            "/"
        } else {
            ""
        };
        Glob::escape(&(root.to_owned() + &levels.join("/")))
    }

    /// The glob that matches `name` as it is spelled, if a valid glob can.
    pub(crate) fn escape(name: &str) -> Option<Glob> {
        let mut text = String::with_capacity(name.len());
        for character in name.chars() {
            if ESCAPED.contains(&character) {
                text.push('\\');
            }
            text.push(character);
        }
        (!text.is_empty() && !text.contains("//")).then(|| Glob::new(text))
    }

    /// Whether no glob of another spelling is needed to tell what this one includes.
    pub(crate) fn is_plain(&self) -> bool {
        !self.0.contains('*') && !self.0.ends_with('/')
    }

    /// A Java regular expression for the same names.
    pub(crate) fn to_regex(&self) -> String {
        if let Some(name) = self.literal_name() {
            return resource_pattern::quote(&name);
        }
        let levels = self.levels();
        let mut out = String::new();
        for (index, level) in levels.iter().enumerate() {
            let is_last = index + 1 == levels.len();
            let Level::Tokens(tokens) = level else {
                out.push_str(if is_last { ".*" } else { "(.*/)?" });
                continue;
            };
            for (index, run) in tokens.split(|token| *token == Token::Star).enumerate() {
                if index > 0 {
                    out.push_str("[^/]*");
                }
                if !run.is_empty() {
                    let text: String = run.iter().filter_map(|t| t.character()).collect();
                    out.push_str(&resource_pattern::quote(&text));
                }
            }
            if !is_last {
                out.push('/');
            }
        }
        out
    }

    /// The text as it stands in a file.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The one name that this glob matches, unless it has a wildcard.
    pub fn literal_name(&self) -> Option<Cow<'_, str>> {
        if !self.0.contains(['*', '\\']) {
            return Some(self.as_str().into());
        }
        let characters = tokens(&self.0).map(Token::character);
        characters.collect::<Option<String>>().map(Cow::from)
    }

    /// Whether the resource `name` matches.
    pub fn matches(&self, name: &str) -> bool {
        let literal = |level: &str| level.chars().map(Token::Character).collect();
        self.spans(levels(name).map(literal).map(Level::Tokens).collect())
    }

    /// Whether every name that `other` matches is matched by this glob too.
    pub fn includes(&self, other: &Glob) -> bool {
        // Most globs differ early, and this spares taking them apart.
        let ours = self.0.trim_matches('/');
        let prefix = &ours[..ours.find(['*', '\\']).unwrap_or(ours.len())];
        other.0.trim_start_matches('/').starts_with(prefix) && self.spans(other.levels())
    }

    fn spans(&self, subject: Vec<Level>) -> bool {
        let mut pattern = self.levels();
        // At the end, `**` means what is inside a directory and not the directory itself.
        if pattern.last() == Some(&Level::Any) {
            if subject.last() == Some(&Level::Any) && subject.len() >= pattern.len() {
                return wildcard_match(&pattern, &subject, &Level::Any, Level::includes);
            }
            pattern.push(Level::Tokens(vec![Token::Star]));
        }
        wildcard_match(&pattern, &subject, &Level::Any, Level::includes)
    }

    fn levels(&self) -> Vec<Level> {
        let parse = |level| match level {
            "**" => Level::Any,
            level => Level::Tokens(tokens(level).collect()),
        };
        levels(&self.0).map(parse).collect()
    }
}

impl fmt::Display for Glob {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(PartialEq)]
enum Level {
    Any,
    Tokens(Vec<Token>),
}

impl Level {
    fn includes(&self, other: &Level) -> bool {
        matches!((self, other), (Level::Tokens(pattern), Level::Tokens(subject))
            if wildcard_match(pattern, subject, &Token::Star, Token::eq))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Star,
    Character(char),
}

impl Token {
    fn character(self) -> Option<char> {
        match self {
            Token::Character(character) => Some(character),
            Token::Star => None,
        }
    }
}

fn levels(path: &str) -> impl Iterator<Item = &str> {
    let path = path.strip_prefix('/').unwrap_or(path);
    path.strip_suffix('/').unwrap_or(path).split('/')
}

fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let mut characters = text.chars().peekable();
    std::iter::from_fn(move || {
        Some(match characters.next()? {
            '*' => Token::Star,
            '\\' => Token::Character(characters.next_if(|c| ESCAPED.contains(c)).unwrap_or('\\')),
            other => Token::Character(other),
        })
    })
}

/// Matches with `star` standing for any run of items. Only the latest star is ever revisited, so
/// no pattern takes more than quadratic time.
fn wildcard_match<T: PartialEq>(
    pattern: &[T],
    subject: &[T],
    star: &T,
    accepts: impl Fn(&T, &T) -> bool,
) -> bool {
    let (mut p, mut s, mut resume) = (0, 0, None);
    while s < subject.len() {
        match (pattern.get(p), resume) {
            (Some(item), _) if item == star => {
                p += 1;
                resume = Some((p, s));
            }
            (Some(item), _) if accepts(item, &subject[s]) => (p, s) = (p + 1, s + 1),
            (_, Some((after_star, taken))) => {
                (p, s) = (after_star, taken + 1);
                resume = Some((p, s));
            }
            (_, None) => return false,
        }
    }
    pattern[p..].iter().all(|item| item == star)
}
