//! A `[MachCode]` block: a method or stub as rows of bytes, between labels and comments.

use std::str::Lines;

use super::lines::{hex_bytes, leading_address};
use super::{Reader, Run, comments, dump};

pub const OPEN: &str = "[MachCode]";
const CLOSE: &str = "[/MachCode]";

#[derive(Default)]
pub struct Block<'a> {
    /// What another writer left on the line of the opening marker.
    lead: &'a str,
    pub runs: Vec<Run>,
    /// For each run, the lines that are not code, with the address of the row that follows them.
    notes: Vec<Vec<(u64, Note<'a>)>>,
    /// The lines after the last row.
    trailer: Vec<Note<'a>>,
}

#[derive(Clone, Copy)]
enum Note<'a> {
    /// Belongs beside an instruction.
    Comment(&'a str),
    /// Stays on a line of its own: a label, a parameter list, the program's own output.
    Line(&'a str),
}

impl<'a> Block<'a> {
    /// Reads from the opening marker to the closing one, or to where the block was broken off.
    pub fn read(lines: &mut Lines<'a>) -> Option<Self> {
        let lead = lines.next()?.trim().strip_suffix(OPEN)?;
        let mut block = Block {
            lead,
            ..Block::default()
        };
        let starts_other_code =
            |line: &str| line.trim_end().ends_with(OPEN) || dump::pc(line).is_some();
        while let Some(line) = lines.clone().next().filter(|line| !starts_other_code(line)) {
            lines.next();
            if let Some(before) = line.trim_end().strip_suffix(CLOSE) {
                block.add(before);
                break;
            }
            block.add(line);
        }
        (!block.runs.is_empty()).then_some(block)
    }

    fn add(&mut self, line: &'a str) {
        let (address, content) = split_location(line.trim());
        if content.starts_with(';') {
            self.trailer.push(Note::Comment(content));
        } else if let Some(bytes) = row(content, address.is_some()) {
            let address = address.or(self.runs.last().map(Run::end)).unwrap_or(0);
            Run::append(&mut self.runs, address, &bytes);
            self.notes.resize_with(self.runs.len(), Vec::new);
            let notes = self.trailer.drain(..).map(|note| (address, note));
            self.notes[self.runs.len() - 1].extend(notes);
        } else if !content.is_empty() {
            self.trailer.push(Note::Line(line));
        }
    }

    pub fn annotate(&self, reader: &mut Reader) -> Vec<String> {
        let mut lines = vec![format!("{}[Disassembly]", self.lead)];
        for (run, notes) in self.runs.iter().zip(&self.notes) {
            annotate_run(run, notes, reader, &mut lines);
        }
        let trailer = self.trailer.iter();
        lines.extend(trailer.map(|&(Note::Comment(text) | Note::Line(text))| text.to_owned()));
        lines.push("[/Disassembly]".to_owned());
        lines
    }
}

fn annotate_run(run: &Run, notes: &[(u64, Note)], reader: &mut Reader, lines: &mut Vec<String>) {
    // Data among the code must not swallow an instruction that is known to be one.
    let known_starts = notes.iter().filter(|(_, note)| match note {
        Note::Comment(text) => comments::is_exact(text),
        Note::Line(text) => is_section_label(text.trim()),
    });
    let starts = known_starts
        .map(|&(address, _)| address)
        .chain(reader.crash.pc);
    let pieces = run.pieces(starts).into_iter();
    let instructions: Vec<_> = pieces
        .flat_map(|(address, code)| reader.decode(code, address))
        .collect();

    let mut above = vec![Vec::new(); instructions.len()];
    let mut beside = vec![Vec::new(); instructions.len()];
    for &(address, note) in notes {
        let offset = |address: u64| address.wrapping_sub(run.address);
        let at = instructions.partition_point(|it| offset(it.address) <= offset(address)) - 1;
        match note {
            Note::Line(text) => above[at].push(text),
            Note::Comment(text) => {
                beside[at + comments::subject(text, address, &instructions[at..], reader.arch)]
                    .push(text);
            }
        }
    }
    for ((instruction, above), beside) in instructions.iter().zip(above).zip(beside) {
        lines.extend(above.into_iter().map(str::to_owned));
        reader.show(
            instruction.address,
            &instruction.to_string(),
            &beside,
            lines,
        );
    }
}

fn is_section_label(line: &str) -> bool {
    [" Point]", " Code]", " Handler]"]
        .iter()
        .any(|end| line.starts_with('[') && line.ends_with(end))
}

/// Splits off `0x…:`, `0x… (+0x…):` or `(+0x…):`, as the `show-pc` and `show-offset` options make it.
fn split_location(line: &str) -> (Option<u64>, &str) {
    let pc = leading_address(line);
    let rest = pc.map_or(line, |(_, rest)| rest.trim_start());
    let offset = rest.strip_prefix("(+").and_then(leading_address);
    let content = match offset {
        Some((_, rest)) => rest.strip_prefix("):"),
        None => rest.strip_prefix(':'),
    };
    match (pc.or(offset), content) {
        (Some((address, _)), Some(content)) => (Some(address), content.trim_start()),
        _ => (None, line),
    }
}

/// The bytes in `8984 2400 | c0fe ff55`.
fn row(content: &str, located: bool) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    for group in content.split_whitespace().filter(|&group| group != "|") {
        bytes.extend(hex_bytes(group).filter(|_| group.len() == 4)?);
    }
    // Without a location, one group alone is more likely a number that the program printed.
    (bytes.len() >= if located { 2 } else { 4 }).then_some(bytes)
}
