//! Results and messages, and the escaping that keeps a traced program's text from driving the terminal.

use std::fmt::{self, Display, Write as _};
use std::io::{self, Write as _};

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
    _ = io::stderr().write_all(line.as_bytes());
}

/// A [`note`] about why the work is not done.
pub fn error(message: impl Display) {
    note(format_args!("error: {message}"));
}

/// A [`note`] about something that the user should act on.
pub fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
}

/// Prints styled text, without the styles unless stdout is a terminal.
pub fn print(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> io::Result<()> {
    let mut text = Vec::new();
    write(&mut text)?;
    unless_closed(anstream::stdout().write_all(&text))
}

pub fn print_json(value: &impl serde::Serialize) -> io::Result<()> {
    let text = serde_json::to_string_pretty(value)?;
    unless_closed(writeln!(io::stdout(), "{text}"))
}

/// A reader that has seen enough, as `head` does, is no failure.
pub fn unless_closed(printed: io::Result<()>) -> io::Result<()> {
    match printed {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        printed => printed,
    }
}

/// "1 frame", "2 frames".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
