use std::collections::HashSet;

/// The classes to trace, by binary name.
#[derive(Debug, Default)]
pub struct Options {
    pub initialized: HashSet<String>,
    pub instantiated: HashSet<String>,
}

impl Options {
    pub fn parse(text: &str) -> Result<Options, String> {
        const USAGE: &str = "use c=CLASS to trace a class's initialisation and o=CLASS to trace its instantiation, separated by commas";
        if text.is_empty() {
            return Err(format!("no options; {USAGE}"));
        }
        let mut options = Options::default();
        for item in text.split_terminator(',') {
            let pair = item
                .split_once('=')
                .filter(|(_, class)| !class.is_empty() && !class.contains('='));
            match pair {
                Some(("c", class)) => options.initialized.insert(class.to_owned()),
                Some(("o", class)) => options.instantiated.insert(class.to_owned()),
                _ => return Err(format!("bad option {item:?}; {USAGE}")),
            };
        }
        Ok(options)
    }
}
