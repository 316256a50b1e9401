//! The Java regular expressions with which legacy files name resources.

use crate::{Fact, Glob, Name};

/// The module name that stands for the class path.
pub(crate) const CLASS_PATH: &str = "ALL-UNNAMED";

/// Separates `module:` from a pattern or a bundle's name.
pub(crate) fn split_module(text: &str) -> (Option<&str>, &str) {
    let is_module = |name: &str| {
        !name.is_empty()
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || "._$+-".contains(c))
    };
    match text.split_once(':') {
        Some((module, rest)) if is_module(module) => (Some(module), rest),
        _ => (None, text),
    }
}

/// The fact for an entry of `includes`: a glob if the pattern is one quoted name.
pub(crate) fn included(pattern: Name) -> Fact {
    let (module, regex) = split_module(&pattern);
    let quoted = regex
        .strip_prefix("\\Q")
        .and_then(|rest| rest.strip_suffix("\\E"));
    let name = quoted.filter(|name| !name.contains("\\E"));
    match name.and_then(Glob::escape) {
        Some(glob) => Fact::Resource {
            module: module.filter(|name| *name != CLASS_PATH).map(Name::from),
            glob,
        },
        None => Fact::ResourceRegex(pattern),
    }
}

/// The entry of `includes` for a glob.
pub(crate) fn of_glob(module: Option<&str>, glob: &Glob) -> String {
    let regex = glob.to_regex();
    // The builder takes all before the first colon for a module.
    match module.or(regex.contains(':').then_some(CLASS_PATH)) {
        Some(module) => format!("{module}:{regex}"),
        None => regex,
    }
}

/// As `Pattern.quote`.
pub(crate) fn quote(text: &str) -> String {
    format!("\\Q{}\\E", text.replace("\\E", "\\E\\\\E\\Q"))
}
