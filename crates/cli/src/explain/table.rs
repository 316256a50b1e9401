//! Plain tables, which the terminal and the report both show.

use std::io::{self, Write};

use serde::Serialize;

use super::origin::{FAINT, STRONG};
use crate::terminal::Plain;

/// A part of the report that needs no more than text and tables.
#[derive(Default, Serialize)]
pub struct Section {
    pub title: &'static str,
    /// Paragraphs above the tables.
    pub notes: Vec<String>,
    /// How many of how many, shown as a bar.
    pub meter: Option<(usize, usize)>,
    pub tables: Vec<Table>,
}

/// Rows of text. A table without rows is not shown, nor is a column that is empty in all of them.
#[derive(Serialize)]
pub struct Table {
    pub caption: String,
    pub columns: &'static [&'static str],
    pub rows: Vec<Vec<String>>,
}

impl Table {
    /// Prints it in aligned columns, and an empty line after it.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        if self.rows.is_empty() {
            return Ok(());
        }
        let plain = |row: &Vec<String>| row.iter().map(|cell| Plain(cell).to_string()).collect();
        let rows: Vec<Vec<String>> = self.rows.iter().map(plain).collect();
        let width = |(column, heading): (usize, &&str)| {
            let cells = rows.iter().filter_map(|row| row.get(column));
            let widest = cells
                .map(|cell| cell.chars().count())
                .max()
                .filter(|&width| width > 0);
            widest.map(|widest| widest.max(heading.len()))
        };
        let widths: Vec<_> = self.columns.iter().enumerate().map(width).collect();
        let line = |cells: &mut dyn Iterator<Item = &str>| {
            let shown = cells
                .zip(&widths)
                .filter_map(|(cell, width)| Some((cell, (*width)?)));
            let padded = shown.map(|(cell, width)| {
                format!("  {cell}{}", " ".repeat(width - cell.chars().count()))
            });
            padded.collect::<String>().trim_end().to_owned()
        };
        writeln!(out, "{STRONG}{}{STRONG:#}", Plain(&self.caption))?;
        writeln!(
            out,
            "{FAINT}{}{FAINT:#}",
            line(&mut self.columns.iter().copied())
        )?;
        for row in &rows {
            writeln!(out, "{}", line(&mut row.iter().map(String::as_str)))?;
        }
        writeln!(out)
    }
}
