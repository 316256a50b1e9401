//! A crash log's dump of the bytes before and after the program counter.

use std::str::Lines;

use super::lines::{hex_bytes, leading_address};
use super::{Reader, Run};

/// The longest instruction of any of our architectures.
const LONGEST: usize = 15;

/// The program counter, if `line` is the dump's heading.
pub fn pc(line: &str) -> Option<u64> {
    let address = line.trim_start().strip_prefix("Instructions: (pc=")?;
    Some(leading_address(address)?.0)
}

#[derive(Default)]
pub struct Dump {
    pub runs: Vec<Run>,
    /// Where each stretch of unreadable memory starts, and how many runs come before it.
    holes: Vec<(u64, usize)>,
}

impl Dump {
    /// Reads the rows that follow the heading.
    pub fn read(lines: &mut Lines) -> Option<Self> {
        let mut dump = Dump::default();
        while let Some((mut address, bytes)) = lines.clone().next().and_then(row) {
            lines.next();
            for byte in bytes {
                let runs = dump.runs.len();
                match byte {
                    Some(byte) => Run::append(&mut dump.runs, address, &[byte]),
                    None if dump.holes.last().is_some_and(|&(_, before)| before == runs) => {}
                    None => dump.holes.push((address, runs)),
                }
                address = address.wrapping_add(1);
            }
        }
        (!dump.runs.is_empty()).then_some(dump)
    }

    pub fn annotate(&self, reader: &mut Reader) -> Vec<String> {
        let mut lines = Vec::new();
        let mut holes = self.holes.iter().peekable();
        for index in 0..=self.runs.len() {
            if let Some(&(address, _)) = holes.next_if(|&&(_, before)| before == index) {
                reader.show(address, "(unreadable memory)", &[], &mut lines);
            }
            let Some(run) = self.runs.get(index) else {
                break;
            };
            let starts = [reader.crash.entry, reader.crash.pc];
            for (address, code) in run.pieces(starts.into_iter().flatten()) {
                let skipped = if starts.contains(&Some(address)) {
                    0
                } else {
                    first_start(code, address, reader)
                };
                annotate_piece(code, address, skipped, reader, &mut lines);
            }
        }
        lines
    }
}

fn annotate_piece(
    code: &[u8],
    address: u64,
    skipped: usize,
    reader: &mut Reader,
    lines: &mut Vec<String>,
) {
    let (partial, mut code) = code.split_at(skipped);
    if !partial.is_empty() {
        reader.show(
            address,
            &with_bytes(partial, "(end of an instruction)"),
            &[],
            lines,
        );
    }
    for instruction in reader.decode(code, address.wrapping_add(skipped as u64)) {
        let bytes = code.split_off(..instruction.length).unwrap_or_default();
        reader.show(
            instruction.address,
            &with_bytes(bytes, &instruction.to_string()),
            &[],
            lines,
        );
    }
}

/// Where the first whole instruction of `code` starts, given that the last one ends with it.
///
/// The dump begins anywhere. Decoding from a wrong start soon falls into step, so the first start
/// that ends in step is right, at least near the end, which is what matters.
fn first_start(code: &[u8], address: u64, reader: &mut Reader) -> usize {
    let starts = (0..code.len().min(LONGEST)).step_by(reader.arch.unit());
    let out_of_step = |&start: &usize| {
        let instructions = reader.decode(&code[start..], address.wrapping_add(start as u64));
        instructions.last().is_some_and(|last| last.bad)
    };
    starts.min_by_key(out_of_step).unwrap_or(0)
}

fn with_bytes(bytes: &[u8], text: &str) -> String {
    let digits: Vec<_> = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{:29}  {text}", digits.join(" "))
}

/// The address and the bytes of a row, with `None` for each one that could not be read.
fn row(line: &str) -> Option<(u64, Vec<Option<u8>>)> {
    let (address, rest) = leading_address(line.trim_start().trim_start_matches("=>"))?;
    let mut bytes = Vec::new();
    for group in rest.strip_prefix(':')?.split_whitespace() {
        if group.bytes().all(|digit| digit == b'?') {
            bytes.resize(bytes.len() + group.len() / 2, None);
        } else {
            // Up to JDK 21, some ports print words and not bytes. All of ours are little-endian.
            bytes.extend(hex_bytes(group)?.rev().map(Some));
        }
    }
    Some((address, bytes))
}
