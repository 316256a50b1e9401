//! Splits a text into code and everything else.

use std::iter;

use super::block::{self, Block};
use super::dump::{self, Dump};

pub enum Part<'a> {
    Text(&'a str),
    Block(Block<'a>),
    Dump(Dump),
}

pub fn parts(text: &str) -> impl Iterator<Item = Part<'_>> {
    let mut lines = text.lines();
    let mut after_heading = false;
    iter::from_fn(move || {
        let line = lines.clone().next()?;
        // A part is read on a copy of the position, which counts only if there was code.
        let mut ahead = lines.clone();
        let code = if line.trim_end().ends_with(block::OPEN) {
            Block::read(&mut ahead).map(Part::Block)
        } else if after_heading {
            Dump::read(&mut ahead).map(Part::Dump)
        } else {
            None
        };
        after_heading =
            code.is_none() && (dump::pc(line).is_some() || after_heading && line.trim().is_empty());
        if code.is_some() {
            lines = ahead;
        }
        code.or_else(|| lines.next().map(Part::Text))
    })
}

/// Splits off the `0x…` that starts `text`.
pub fn leading_address(text: &str) -> Option<(u64, &str)> {
    let text = text.strip_prefix("0x")?;
    let digits = text.bytes().take_while(u8::is_ascii_hexdigit).count();
    Some((
        u64::from_str_radix(&text[..digits], 16).ok()?,
        &text[digits..],
    ))
}

/// The bytes of a group of hexadecimal digits, from left to right.
pub fn hex_bytes(group: &str) -> Option<impl DoubleEndedIterator<Item = u8>> {
    let well_formed =
        group.len().is_multiple_of(2) && group.bytes().all(|digit| digit.is_ascii_hexdigit());
    let value = u64::from_str_radix(group, 16)
        .ok()
        .filter(|_| well_formed && group.len() <= 16)?;
    Some(value.to_be_bytes().into_iter().skip(8 - group.len() / 2))
}
