//! The lexical level: a window on the input, white space, strings and bare words.

use std::io::{ErrorKind, Read};

use super::{Error, MAX_STRING_BYTES, Position, Result};

const CHUNK: usize = 32 << 10;
const MAX_WORD_BYTES: usize = 1000;

pub(super) struct Scanner<'a> {
    source: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    /// The unread input is `buffer[next..end]`.
    next: usize,
    end: usize,
    /// How many bytes of the input lie before the buffer.
    discarded: u64,
    /// The offset in the input from which nothing may be discarded.
    mark: Option<u64>,
    line: u64,
    /// The offset of the line's start, moved on by the extra bytes of its long characters.
    line_start: u64,
    unescaped: String,
}

impl<'a> Scanner<'a> {
    pub fn new(source: impl Read + 'a) -> Self {
        Scanner {
            source: Box::new(crate::text(source)),
            buffer: Vec::new(),
            next: 0,
            end: 0,
            discarded: 0,
            mark: None,
            line: 1,
            line_start: 0,
            unescaped: String::new(),
        }
    }

    fn offset(&self) -> u64 {
        self.discarded + self.next as u64
    }

    pub fn position(&self) -> Position {
        Position {
            line: self.line,
            column: self.offset() - self.line_start + 1,
        }
    }

    #[cold]
    pub fn truncation(&self) -> Error {
        let mut error = Error::new(self.position(), "the text ends too early");
        error.0.truncated = true;
        error
    }

    pub fn set_mark(&mut self) {
        self.mark = Some(self.offset());
    }

    /// The input since the mark, which is cleared.
    pub fn take_marked(&mut self) -> &[u8] {
        let start = self.mark.take().unwrap_or(self.offset()) - self.discarded;
        &self.buffer[start as usize..self.next]
    }

    /// Reads on, and says whether there was more.
    #[cold]
    fn refill(&mut self) -> Result<bool> {
        let done = (self.mark.unwrap_or(self.offset()) - self.discarded) as usize;
        if done > 0 {
            self.buffer.copy_within(done..self.end, 0);
            self.discarded += done as u64;
            self.next -= done;
            self.end -= done;
        }
        if self.buffer.len() < self.end + CHUNK {
            self.buffer.resize(self.end + CHUNK, 0);
        }
        loop {
            match self.source.read(&mut self.buffer[self.end..]) {
                Ok(count) => {
                    self.end += count;
                    return Ok(count > 0);
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(Error::new(self.position(), error)),
            }
        }
    }

    /// The next byte that is not white space, left unread.
    #[inline]
    pub fn peek(&mut self) -> Result<Option<u8>> {
        match self.buffer[..self.end].get(self.next) {
            Some(&byte) if byte > b' ' => Ok(Some(byte)),
            _ => self.skip_space(),
        }
    }

    fn skip_space(&mut self) -> Result<Option<u8>> {
        loop {
            let window = &self.buffer[..self.end];
            let mut next = self.next;
            while let Some(&byte) = window.get(next) {
                match byte {
                    b' ' | b'\t' | b'\r' => next += 1,
                    b'\n' => {
                        next += 1;
                        self.line += 1;
                        self.line_start = self.discarded + next as u64;
                        next += indentation(&window[next..]);
                    }
                    _ => {
                        self.next = next;
                        return Ok(Some(byte));
                    }
                }
            }
            self.next = next;
            if !self.refill()? {
                return Ok(None);
            }
        }
    }

    /// Consumes the byte that `peek` returned.
    #[inline]
    pub fn advance(&mut self) {
        self.next += 1;
    }

    /// A number or a literal such as `true`, not yet checked.
    pub fn word(&mut self) -> Result<&[u8]> {
        let mut length = 0;
        while length < MAX_WORD_BYTES && (self.next + length < self.end || self.refill()?) {
            match self.buffer[self.next + length] {
                b'a'..=b'z' | b'0'..=b'9' | b'E' | b'+' | b'-' | b'.' => length += 1,
                _ => break,
            }
        }
        self.next += length;
        Ok(&self.buffer[self.next - length..self.next])
    }

    /// The string whose opening quote `peek` returned.
    pub fn string(&mut self) -> Result<&str> {
        let (length, escaped) = self.measure_string()?;
        let position = self.position();
        let content = &self.buffer[self.next + 1..self.next + length];
        let Ok(text) = str::from_utf8(content) else {
            return Err(Error::new(position, "this string is not UTF-8"));
        };
        self.next += length + 1;
        if !text.is_ascii() {
            self.line_start += (text.len() - text.chars().count()) as u64;
        }
        if !escaped {
            return Ok(text);
        }
        match unescape(text, &mut self.unescaped) {
            Some(()) => Ok(&self.unescaped),
            None => Err(Error::new(position, "this string has an invalid escape")),
        }
    }

    /// The distance to the closing quote, which is then in the buffer, and whether there is an
    /// escape on the way.
    #[inline]
    fn measure_string(&mut self) -> Result<(usize, bool)> {
        let (mut length, mut escaped) = (1, false);
        loop {
            let window = &self.buffer[self.next..self.end];
            length += plain_run(window.get(length..).unwrap_or_default());
            let complaint = match window.get(length) {
                _ if length > MAX_STRING_BYTES => {
                    format!(
                        "this string is above the limit of {} MiB",
                        MAX_STRING_BYTES >> 20
                    )
                }
                Some(b'"') => return Ok((length, escaped)),
                Some(b'\\') => {
                    (length, escaped) = (length + 2, true);
                    continue;
                }
                Some(b'\n' | b'\r') => "this string is not closed on its line".into(),
                Some(_) => "this string holds an unescaped control character".into(),
                None => match self.refill()? {
                    true => continue,
                    false => return Err(self.truncation()),
                },
            };
            return Err(Error::new(self.position(), complaint));
        }
    }
}

/// The number 1 in each byte of a word, for testing eight bytes at once.
const ONES: u64 = u64::MAX / 0xff;

/// A number of spaces with which `bytes` starts; all of them unless the end is near.
#[inline]
fn indentation(bytes: &[u8]) -> usize {
    let mut length = 0;
    for chunk in bytes.as_chunks().0 {
        let others = u64::from_le_bytes(*chunk) ^ (ONES * u64::from(b' '));
        length += others.trailing_zeros() as usize / 8;
        if others != 0 {
            break;
        }
    }
    length
}

/// How many bytes precede the first quote, backslash or control character.
#[inline]
pub(super) fn plain_run(bytes: &[u8]) -> usize {
    let below = |word: u64, bound: u8| word.wrapping_sub(ONES * u64::from(bound)) & !word;
    let equal = |word: u64, byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
    let (chunks, rest) = bytes.as_chunks();
    for (index, chunk) in chunks.iter().enumerate() {
        let word = u64::from_le_bytes(*chunk);
        let special = (below(word, b' ') | equal(word, b'"') | equal(word, b'\\')) & (ONES << 7);
        if special != 0 {
            return index * 8 + special.trailing_zeros() as usize / 8;
        }
    }
    let is_plain = |byte: &&u8| !matches!(byte, ..b' ' | b'"' | b'\\');
    chunks.len() * 8 + rest.iter().take_while(is_plain).count()
}

fn unescape(mut text: &str, out: &mut String) -> Option<()> {
    out.clear();
    while let Some(start) = text.find('\\') {
        out.push_str(&text[..start]);
        text = &text[start..];
        let character = match text.as_bytes().get(1)? {
            b'"' => '"',
            b'\\' => '\\',
            b'/' => '/',
            b'b' => '\u{8}',
            b'f' => '\u{c}',
            b'n' => '\n',
            b'r' => '\r',
            b't' => '\t',
            b'u' => {
                let units = [Some(code_unit(text)?), code_unit(&text[6..])];
                // Java strings may hold half a surrogate pair, and Rust's may not.
                let character = char::decode_utf16(units.into_iter().flatten())
                    .next()?
                    .unwrap_or(char::REPLACEMENT_CHARACTER);
                out.push(character);
                text = &text[6 * character.len_utf16()..];
                continue;
            }
            _ => return None,
        };
        out.push(character);
        text = &text[2..];
    }
    out.push_str(text);
    Some(())
}

fn code_unit(text: &str) -> Option<u16> {
    let digits = text.strip_prefix("\\u")?.get(..4)?;
    u16::from_str_radix(digits, 16)
        .ok()
        .filter(|_| !digits.starts_with('+'))
}
