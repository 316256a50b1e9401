//! Messages for people, and the escaping that keeps a traced program's text from driving the terminal.

use std::fmt::{self, Display, Write};
use std::io;

/// Shows text with control and direction-changing characters as escapes.
pub struct Plain<T>(pub T);

impl<T: Display> Display for Plain<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown = String::new();
        for character in self.0.to_string().chars() {
            let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            if character.is_control() || reorders {
                write!(shown, "{}", character.escape_default())?;
            } else {
                shown.push(character);
            }
        }
        f.pad(&shown)
    }
}

/// One line on stderr, which leaves stdout to results and to the traced command.
pub fn note(message: impl Display) {
    // One write, which the command's own output cannot split. The terminal may have gone.
    let line = format!("reachtrace: {}\n", Plain(message));
    _ = io::Write::write_all(&mut io::stderr(), line.as_bytes());
}

/// A [`note`] about why the work is not done.
pub fn error(message: impl Display) {
    note(format_args!("error: {message}"));
}

/// A [`note`] about something that the user should act on.
pub fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
}
