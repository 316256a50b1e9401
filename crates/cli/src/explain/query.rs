//! What a name given to `why` refers to.

use metadata::{Fact, Flag, ForeignTarget, Glob, Method, Part, source_name};
use recording::Dropped;

/// How well something answers a query. Only the best answers are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// Its name has the query in it: good for a suggestion.
    Similar,
    /// It provides for what was asked without naming it, as `allDeclaredFields` does for a field.
    Covering,
    /// The query is its name without the package or directory.
    Short,
    /// The query is its name, or a pattern that its name matches.
    Exact,
}

pub struct Query {
    given: String,
    spelling: String,
    pattern: Option<Glob>,
}

/// One spelling for the many ways to write a name: `a/B$C#d(int, long)` as `a.B.C.d(int,long)`.
fn spelling(name: &str) -> String {
    let name = name.trim_start_matches('/').replace("::", ".");
    let separated = name
        .chars()
        .map(|c| if matches!(c, '/' | '$' | '#') { '.' } else { c });
    separated.filter(|&c| c != ' ').collect()
}

impl Query {
    pub fn new(name: &str) -> Query {
        let given = source_name(name.trim()).into_owned();
        let spelling = spelling(&given);
        // `spelling` leaves no slashes, so a star crosses directories as it crosses packages.
        let starred = spelling.replace("**.", "*").replace("**", "*");
        let pattern = starred.contains('*').then(|| Glob::new(starred));
        Query {
            given,
            spelling,
            pattern,
        }
    }

    pub fn fit_of_name(&self, name: &str) -> Option<Fit> {
        let name = spelling(name);
        let mut endings = name.match_indices('.').map(|(at, _)| &name[at + 1..]);
        let matches = |name: &str| {
            name == self.spelling || self.pattern.as_ref().is_some_and(|glob| glob.matches(name))
        };
        if matches(&name) {
            Some(Fit::Exact)
        } else if endings.any(matches) {
            Some(Fit::Short)
        } else {
            name.to_lowercase()
                .contains(&self.spelling.to_lowercase())
                .then_some(Fit::Similar)
        }
    }

    pub fn fit_of_fact(&self, fact: &Fact) -> Option<Fit> {
        let in_words = fact.to_string();
        if in_words == self.given {
            return Some(Fit::Exact);
        }
        let named = names(fact)
            .iter()
            .filter_map(|name| self.fit_of_name(name))
            .max();
        let similar = self.fit_of_name(&in_words).map(|_| Fit::Similar);
        named
            .max(similar)
            .max(self.is_covered_by(fact).then_some(Fit::Covering))
    }

    pub fn fit_of_dropped(&self, dropped: &Dropped) -> Option<Fit> {
        let subject = dropped.subject.as_str();
        let member = subject.split('(').next().unwrap_or(subject);
        let class = member
            .rsplit_once(['.', '#'])
            .filter(|(_, last)| !member.contains('/') && !last.starts_with(char::is_uppercase));
        let names = [subject, member]
            .into_iter()
            .chain(class.map(|(class, _)| class));
        let facts = dropped.facts.iter().map(|fact| self.fit_of_fact(fact));
        names
            .map(|name| self.fit_of_name(name))
            .chain(facts)
            .max()
            .flatten()
    }

    fn is_covered_by(&self, fact: &Fact) -> bool {
        match fact {
            Fact::Resource { glob, .. } => glob.matches(&self.given),
            Fact::Reflection(subject, Part::Flag(flag)) => {
                let name = self.spelling.split('(').next().unwrap_or_default();
                let (Some((class, member)), Some(subject)) =
                    (name.rsplit_once('.'), subject.name())
                else {
                    return false;
                };
                let is_constructor = member == Method::CONSTRUCTOR;
                let of_its_kind = match flag {
                    Flag::AllDeclaredConstructors | Flag::AllPublicConstructors => is_constructor,
                    Flag::AllDeclaredMethods | Flag::AllPublicMethods => !is_constructor,
                    Flag::AllDeclaredFields | Flag::AllPublicFields => {
                        !is_constructor && name == self.spelling
                    }
                    _ => false,
                };
                of_its_kind && format!(".{}", spelling(subject)).ends_with(&format!(".{class}"))
            }
            _ => false,
        }
    }
}

/// The names under which a fact can be asked for.
fn names(fact: &Fact) -> Vec<String> {
    let mut names: Vec<String> = fact.classes().into_iter().map(str::to_owned).collect();
    match fact {
        Fact::Reflection(subject, part) | Fact::Jni(subject, part) => {
            names.push(subject.to_string());
            match part {
                Part::Field(name) | Part::WritableField(name) => {
                    names.push(format!("{subject}.{name}"));
                }
                Part::Method(method) | Part::QueriedMethod(method) => {
                    names.push(format!("{subject}.{}", method.name));
                    names.push(format!("{subject}.{method}"));
                }
                Part::Type | Part::Name | Part::Flag(_) => {}
            }
        }
        Fact::Serializable(subject) => names.push(subject.to_string()),
        Fact::Resource { module, glob } => {
            let name = glob.literal_name().unwrap_or(glob.as_str().into());
            names.extend(module.iter().map(|module| format!("{module}:{name}")));
            names.extend([name.into_owned(), glob.to_string()]);
        }
        Fact::ResourceRegex(regex) | Fact::ExcludedResources(regex) => {
            names.extend([
                regex.to_string(),
                regex.replace("\\Q", "").replace("\\E", ""),
            ]);
        }
        Fact::Bundle(bundle) => names.push(bundle.name.to_string()),
        Fact::Foreign(call) => match &call.target {
            ForeignTarget::Downcall => names.push("downcall".to_owned()),
            ForeignTarget::Upcall => names.push("upcall".to_owned()),
            ForeignTarget::DirectUpcall { class, method } => {
                names.extend(["upcall".to_owned(), format!("{class}.{method}")]);
            }
        },
        Fact::PredefinedClass { hash, name } => {
            names.extend([hash].into_iter().chain(name).map(|name| name.to_string()));
        }
        Fact::LambdaCapturing(_) | Fact::CustomConstructor { .. } => {}
    }
    names
}
