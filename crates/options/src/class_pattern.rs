/// A class name, `package.*` for a package's classes, or `package.**` for its subpackages' too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClassPattern {
    /// As the user wrote it.
    pub text: String,
    /// What comes before the wildcard, as a class file spells it.
    start: String,
    reach: Reach,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reach {
    Class,
    Package,
    Subpackages,
}

impl ClassPattern {
    /// Reads what the user wrote.
    pub fn parse(text: &str) -> Result<ClassPattern, String> {
        let (start, reach) = match (text.strip_suffix("**"), text.strip_suffix('*')) {
            (Some(start), _) => (start, Reach::Subpackages),
            (None, Some(start)) => (start, Reach::Package),
            (None, None) => (text, Reach::Class),
        };
        let names = if reach == Reach::Class {
            Some(start)
        } else {
            start.strip_suffix('.')
        };
        let is_name = |name: &str| !name.is_empty() && !name.contains(['*', '/', ';', '[']);
        if !names.map_or(start.is_empty(), |names| names.split('.').all(is_name)) {
            return Err(format!(
                "`{text}` is neither a class name, `package.*` nor `package.**`"
            ));
        }
        let start = start.replace('.', "/");
        Ok(ClassPattern {
            text: text.to_owned(),
            start,
            reach,
        })
    }

    /// Takes a name as a class file spells it, such as `java/util/List`.
    pub fn matches(&self, class: &str) -> bool {
        class
            .strip_prefix(&*self.start)
            .is_some_and(|rest| match self.reach {
                Reach::Class => rest.is_empty(),
                Reach::Package => !rest.contains('/'),
                Reach::Subpackages => true,
            })
    }

    /// Whether there is no wildcard.
    pub fn is_one_class(&self) -> bool {
        self.reach == Reach::Class
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wildcards_reach_a_package_or_all_below_it() {
        let classes = ["A", "a/B", "a/B$C", "a/Bc", "a/b/C", "ab/C"];
        for (text, expected) in [
            ("a.B", &["a/B"][..]),
            ("a.*", &["a/B", "a/B$C", "a/Bc"]),
            ("a.**", &["a/B", "a/B$C", "a/Bc", "a/b/C"]),
            ("*", &["A"]),
        ] {
            let pattern = ClassPattern::parse(text).unwrap();
            let matched: Vec<_> = classes
                .into_iter()
                .filter(|class| pattern.matches(class))
                .collect();
            assert_eq!(matched, expected, "{text}");
        }
    }

    #[test]
    fn other_uses_of_a_star_are_refused() {
        for text in ["", "a.", ".*", "a.B*", "a.*.B", "a.***", "a/B", "a..B"] {
            assert!(ClassPattern::parse(text).is_err(), "{text}");
        }
    }
}
