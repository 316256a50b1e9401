//! JSON text, spelled as GraalVM spells it.

use std::borrow::{Borrow, Cow};

use super::Value;
use super::scanner::plain_run;

/// How JSON is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// As GraalVM lays out the file in question.
    File,
    /// Without any white space, to stand inside another text.
    Compact,
}

/// Appends `text` as a JSON string.
pub fn quote(out: &mut String, mut text: &str) {
    out.push('"');
    loop {
        let (plain, rest) = text.split_at(plain_run(text.as_bytes()));
        out.push_str(plain);
        match rest.bytes().next() {
            None => break,
            Some(b'"') => out.push_str("\\\""),
            Some(b'\\') => out.push_str("\\\\"),
            Some(0x08) => out.push_str("\\b"),
            Some(0x0c) => out.push_str("\\f"),
            Some(b'\n') => out.push_str("\\n"),
            Some(b'\r') => out.push_str("\\r"),
            Some(b'\t') => out.push_str("\\t"),
            Some(control) => out.push_str(&format!("\\u{control:04x}")),
        }
        text = &rest[1..];
    }
    out.push('"');
}

/// Writes one value piece by piece; with [`Layout::File`], each element and key on its own line.
pub(crate) struct Writer {
    out: String,
    layout: Layout,
    depth: usize,
    at_first: bool,
}

impl Writer {
    pub fn new(layout: Layout) -> Writer {
        Writer {
            out: String::new(),
            layout,
            depth: 0,
            at_first: true,
        }
    }

    pub fn finish(self) -> String {
        self.out
    }

    pub fn open(&mut self, bracket: char) {
        self.out.push(bracket);
        self.depth += 1;
        self.at_first = true;
    }

    pub fn close(&mut self, bracket: char) {
        self.depth -= 1;
        if !std::mem::take(&mut self.at_first) {
            self.new_line();
        }
        self.out.push(bracket);
    }

    pub fn key(&mut self, key: &str) {
        self.separate();
        quote(&mut self.out, key);
        self.out.push_str(match self.layout {
            Layout::File => ": ",
            Layout::Compact => ":",
        });
    }

    pub fn array<'a>(&mut self, elements: impl IntoIterator<Item = impl Borrow<Value<'a>>>) {
        self.open('[');
        for element in elements {
            self.separate();
            self.value(element.borrow());
        }
        self.close(']');
    }

    /// A key and its array, unless that is empty.
    pub fn section<'a>(
        &mut self,
        key: &str,
        elements: impl IntoIterator<Item = impl Borrow<Value<'a>>>,
    ) {
        let mut elements = elements.into_iter().peekable();
        if elements.peek().is_some() {
            self.key(key);
            self.array(elements);
        }
    }

    pub fn members(&mut self, members: &[(Cow<str>, Value)]) {
        for (key, value) in members {
            self.key(key);
            self.value(value);
        }
    }

    pub fn value(&mut self, value: &Value) {
        match value {
            Value::Null => self.out.push_str("null"),
            Value::Boolean(true) => self.out.push_str("true"),
            Value::Boolean(false) => self.out.push_str("false"),
            Value::Number(number) => self.out.push_str(number),
            Value::String(text) => quote(&mut self.out, text),
            Value::Array(elements) => self.array(elements),
            Value::Object(members) => {
                self.open('{');
                self.members(members);
                self.close('}');
            }
        }
    }

    fn separate(&mut self) {
        if !std::mem::take(&mut self.at_first) {
            self.out.push(',');
        }
        self.new_line();
    }

    fn new_line(&mut self) {
        if self.layout == Layout::File {
            self.out.push('\n');
            (0..self.depth).for_each(|_| self.out.push_str("  "));
        }
    }
}
