//! Java's regular expressions, translated for an engine whose syntax differs in small ways.

use std::iter::Peekable;
use std::str::Chars;

use fancy_regex::Regex;

/// The classes that Java names after POSIX or after methods of `Character`.
const NAMED_CLASSES: [(&str, &str); 21] = [
    ("Lower", "a-z"),
    ("Upper", "A-Z"),
    ("ASCII", r"\x00-\x7F"),
    ("Alpha", "a-zA-Z"),
    ("Digit", "0-9"),
    ("Alnum", "a-zA-Z0-9"),
    ("Punct", r"\x21-\x2F\x3A-\x40\x5B-\x60\x7B-\x7E"),
    ("Graph", r"\x21-\x7E"),
    ("Print", r"\x20-\x7E"),
    ("Blank", r"\x20\t"),
    ("Cntrl", r"\x00-\x1F\x7F"),
    ("XDigit", "0-9a-fA-F"),
    ("Space", SPACE),
    ("javaLowerCase", r"\p{Lowercase}"),
    ("javaUpperCase", r"\p{Uppercase}"),
    ("javaDigit", r"\p{Nd}"),
    ("javaLetter", r"\p{L}"),
    ("javaLetterOrDigit", r"\p{L}\p{Nd}"),
    ("javaWhitespace", r"\p{White_Space}"),
    ("javaJavaIdentifierStart", r"\p{L}\p{Nl}\p{Sc}\p{Pc}"),
    (
        "javaJavaIdentifierPart",
        r"\p{L}\p{Nl}\p{Sc}\p{Pc}\p{Nd}\p{Mc}\p{Mn}\p{Cf}",
    ),
];
const SPACE: &str = r"\x20\x09-\x0D";

/// An expression that is matched against whole names.
#[derive(Clone, Debug)]
pub struct JavaRegex {
    source: String,
    compiled: Regex,
}

impl JavaRegex {
    /// Compiles an expression, or says what is wrong with it.
    pub fn new(source: &str) -> Result<Self, String> {
        let invalid = |error| format!("{source:?} is not a valid regular expression: {error}");
        let translated = translate(source);
        // On its own first, or the group around it could pair up stray parentheses.
        fancy_regex::Expr::parse_tree(&translated).map_err(invalid)?;
        Ok(Self {
            source: source.into(),
            compiled: Regex::new(&format!(r"\A(?:{translated})\z")).map_err(invalid)?,
        })
    }

    /// The expression as it was given.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// `None` if the expression backtracks beyond reason.
    pub fn matches(&self, name: &str) -> Option<bool> {
        self.compiled.is_match(name).ok()
    }
}

fn translate(source: &str) -> String {
    let mut out = String::with_capacity(source.len());
    let mut rest = source.chars().peekable();
    while let Some(character) = rest.next() {
        if character != '\\' {
            out.push(character);
            continue;
        }
        match rest.next() {
            Some('Q') => {
                while let Some(quoted) = rest.next() {
                    if quoted == '\\' && rest.next_if_eq(&'E').is_some() {
                        break;
                    }
                    out.push_str(&literal(quoted));
                }
            }
            Some(letter @ ('d' | 'D')) => out.push_str(&class(letter, "0-9")),
            Some(letter @ ('w' | 'W')) => out.push_str(&class(letter, "a-zA-Z0-9_")),
            Some(letter @ ('s' | 'S')) => out.push_str(&class(letter, SPACE)),
            Some(letter @ ('h' | 'H')) => out.push_str(&class(letter, r"\t\p{Zs}")),
            Some(letter @ ('p' | 'P')) => out.push_str(&class(letter, &property(&mut rest))),
            Some(letter) if letter.is_ascii_alphanumeric() => out.extend(['\\', letter]),
            // Any other character stands for itself, even `<`, which the engine takes for an anchor.
            Some(other) => out.push_str(&literal(other)),
            None => out.push('\\'),
        }
    }
    out
}

fn literal(character: char) -> String {
    format!(r"\x{{{:X}}}", u32::from(character))
}

/// A class in brackets, negated if its escape letter is a capital.
fn class(letter: char, members: &str) -> String {
    let negation = if letter.is_ascii_uppercase() { "^" } else { "" };
    format!("[{negation}{members}]")
}

/// The members of the class whose name follows `\p`.
fn property(rest: &mut Peekable<Chars>) -> String {
    let name: String = match rest.next() {
        Some('{') => rest.take_while(|&c| c != '}').collect(),
        letter => letter.into_iter().collect(),
    };
    match NAMED_CLASSES.iter().find(|(known, _)| *known == name) {
        Some((_, members)) => (*members).into(),
        None => format!(r"\p{{{name}}}"),
    }
}
