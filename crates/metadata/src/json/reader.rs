//! A pull parser: the caller asks for what its format expects next.

use std::fmt::Display;
use std::io::Read;

use super::scanner::Scanner;
use super::{Error, MAX_DEPTH, MAX_VALUE_DEPTH, Position, Result, Value};

/// The sort of value that comes next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Token {
    Object,
    Array,
    String,
    Number,
    Boolean,
    Null,
}

/// Reads JSON of any size in constant memory, and says where it goes wrong.
///
/// It does its own buffering, and honours a byte-order mark.
///
/// ```
/// let mut reader = metadata::json::Reader::new(&br#"{"names": ["a", "b"], "x": 1}"#[..]);
/// let mut names = Vec::new();
/// reader.begin_object()?;
/// while let Some(key) = reader.next_key()? {
///     if key == "names" {
///         reader.begin_array()?;
///         while reader.next_element()? {
///             names.push(reader.string()?.to_owned());
///         }
///     } else {
///         reader.skip_value()?;
///     }
/// }
/// reader.finish()?;
/// assert_eq!(names, ["a", "b"]);
/// # Ok::<(), metadata::json::Error>(())
/// ```
pub struct Reader<'a> {
    scanner: Scanner<'a>,
    depth: usize,
    /// The innermost object or array has just been opened, so no comma is due.
    at_first: bool,
    /// A key has been read, but not the colon after it.
    colon_due: bool,
}

impl<'a> Reader<'a> {
    /// A reader at the start of `source`.
    pub fn new(source: impl Read + 'a) -> Self {
        Reader {
            scanner: Scanner::new(source),
            depth: 0,
            at_first: false,
            colon_due: false,
        }
    }

    /// Where the reader stands; after [`Reader::peek`], at the start of a value.
    pub fn position(&self) -> Position {
        self.scanner.position()
    }

    /// A complaint about the place where the reader stands.
    #[cold]
    pub fn error(&self, message: impl Display) -> Error {
        Error::new(self.position(), message)
    }

    #[cold]
    fn unexpected(&self, found: u8, wanted: &str) -> Error {
        let found = match found {
            b'{' => "an object".into(),
            b'[' => "an array".into(),
            b'"' => "a string".into(),
            b'-' | b'0'..=b'9' => "a number".into(),
            b'a'..=b'z' | b'A'..=b'Z' => "a word without quotes".into(),
            b'/' => "a comment, which JSON does not allow".into(),
            b'!'..=b'~' => format!("`{}`", char::from(found)),
            _ => format!("the byte {found:#04x}"),
        };
        self.error(format_args!("expected {wanted} but found {found}"))
    }

    #[inline]
    fn next_byte(&mut self) -> Result<u8> {
        self.scanner
            .peek()?
            .ok_or_else(|| self.scanner.truncation())
    }

    #[inline]
    fn value_start(&mut self) -> Result<u8> {
        if self.colon_due {
            match self.next_byte()? {
                b':' => self.scanner.advance(),
                other => return Err(self.unexpected(other, "`:`")),
            }
            self.colon_due = false;
        }
        self.next_byte()
    }

    /// The sort of the next value, which stays unread.
    pub fn peek(&mut self) -> Result<Token> {
        Ok(match self.value_start()? {
            b'{' => Token::Object,
            b'[' => Token::Array,
            b'"' => Token::String,
            b'-' | b'0'..=b'9' => Token::Number,
            b't' | b'f' => Token::Boolean,
            b'n' => Token::Null,
            other => return Err(self.unexpected(other, "a value")),
        })
    }

    /// Enters an object. Call [`Reader::next_key`] until it gives `None`.
    pub fn begin_object(&mut self) -> Result<()> {
        self.open(b'{', "an object")
    }

    /// Enters an array. Call [`Reader::next_element`] until it gives `false`.
    pub fn begin_array(&mut self) -> Result<()> {
        self.open(b'[', "an array")
    }

    #[inline]
    fn open(&mut self, bracket: u8, wanted: &str) -> Result<()> {
        let found = self.value_start()?;
        if found != bracket {
            return Err(self.unexpected(found, wanted));
        }
        if self.depth == MAX_DEPTH {
            return Err(self.too_deep(MAX_DEPTH));
        }
        self.scanner.advance();
        self.depth += 1;
        self.at_first = true;
        Ok(())
    }

    fn too_deep(&self, limit: usize) -> Error {
        self.error(format_args!("nesting is above the limit of {limit} levels"))
    }

    #[inline]
    fn proceed(&mut self, closer: u8, wanted: &str) -> Result<bool> {
        let at_first = std::mem::take(&mut self.at_first);
        match self.next_byte()? {
            found if found == closer => {
                self.scanner.advance();
                self.depth -= 1;
                Ok(false)
            }
            _ if at_first => Ok(true),
            b',' => {
                self.scanner.advance();
                Ok(true)
            }
            found => Err(self.unexpected(found, wanted)),
        }
    }

    /// The next key, whose value must be read next; or `None`, having left the object.
    pub fn next_key(&mut self) -> Result<Option<&str>> {
        if !self.proceed(b'}', "`,` or `}`")? {
            return Ok(None);
        }
        match self.next_byte()? {
            b'"' => {
                self.colon_due = true;
                self.scanner.string().map(Some)
            }
            other => Err(self.unexpected(other, "a key in double quotes")),
        }
    }

    /// Whether there is another element, which must be read next. If not, it leaves the array.
    pub fn next_element(&mut self) -> Result<bool> {
        self.proceed(b']', "`,` or `]`")
    }

    /// Reads a string.
    pub fn string(&mut self) -> Result<&str> {
        match self.value_start()? {
            b'"' => self.scanner.string(),
            other => Err(self.unexpected(other, "a string")),
        }
    }

    /// Reads `true` or `false`.
    pub fn boolean(&mut self) -> Result<bool> {
        self.word("true or false", |word| word.parse().ok())
    }

    /// Reads a whole number that is not negative.
    pub fn index(&mut self) -> Result<u32> {
        self.word("a whole number from 0 up", |word| {
            word.parse().ok().filter(|_| is_number(word))
        })
    }

    fn word<T>(&mut self, wanted: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        let first = self.value_start()?;
        let position = self.position();
        let word = String::from_utf8_lossy(self.scanner.word()?);
        if let Some(value) = parse(&word) {
            return Ok(value);
        }
        let word = word.into_owned();
        Err(match self.scanner.peek()? {
            None => self.scanner.truncation(),
            _ if word.is_empty() => self.unexpected(first, wanted),
            _ => Error::new(position, format!("expected {wanted} but found `{word}`")),
        })
    }

    /// Reads any value whole.
    pub fn value(&mut self) -> Result<Value<'static>> {
        self.value_within(MAX_VALUE_DEPTH)
    }

    /// Passes over any value that [`Reader::value`] would read.
    pub fn skip_value(&mut self) -> Result<()> {
        self.value().map(drop)
    }

    fn value_within(&mut self, levels: usize) -> Result<Value<'static>> {
        Ok(match self.peek()? {
            Token::Object | Token::Array if levels == 0 => {
                return Err(self.too_deep(MAX_VALUE_DEPTH));
            }
            Token::Object => {
                let mut members = Vec::new();
                self.begin_object()?;
                while let Some(key) = self.next_key()? {
                    members.push((key.to_owned().into(), self.value_within(levels - 1)?));
                }
                Value::Object(members)
            }
            Token::Array => {
                let mut elements = Vec::new();
                self.begin_array()?;
                while self.next_element()? {
                    elements.push(self.value_within(levels - 1)?);
                }
                Value::Array(elements)
            }
            Token::String => Value::String(self.string()?.to_owned().into()),
            Token::Number => self.word("a number", |word| {
                is_number(word).then(|| Value::Number(word.into()))
            })?,
            Token::Boolean => Value::Boolean(self.boolean()?),
            Token::Null => self.word("null", |word| (word == "null").then_some(Value::Null))?,
        })
    }

    /// Checks that nothing follows the value that was read.
    pub fn finish(&mut self) -> Result<()> {
        match self.scanner.peek()? {
            Some(found) => Err(self.unexpected(found, "the end of the text")),
            None => Ok(()),
        }
    }

    /// Starts to keep the text of the next value, for [`Reader::take_recorded`].
    pub(crate) fn record(&mut self) -> Result<()> {
        self.value_start()?;
        self.scanner.set_mark();
        Ok(())
    }

    /// The text since [`Reader::record`].
    pub(crate) fn take_recorded(&mut self) -> &[u8] {
        self.scanner.take_marked()
    }
}

fn is_number(word: &str) -> bool {
    let digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = word.strip_prefix('-').unwrap_or(word);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    (whole == "0" || digits(whole) && !whole.starts_with('0'))
        && digits(fraction)
        && digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent))
}
