//! Rewrites the machine code in HotSpot's crash logs and printouts as instructions.
//!
//! HotSpot writes code in two forms: `[MachCode]` blocks, with comments, wherever it would have
//! used a plugin, and a crash log's dump of the bytes around the program counter. All other lines
//! pass through.

mod arch;
mod block;
mod comments;
mod crash;
mod dump;
mod lines;

pub use arch::{named_arch, probable_arch};

use crate::{Arch, Disassembler, Instruction, Syntax};
use crash::Crash;
use lines::{Part, parts};

/// The machine code in `text`: all that [`annotate`] would decode.
pub fn code(text: &str) -> impl Iterator<Item = Run> {
    parts(text).flat_map(|part| match part {
        Part::Text(_) => Vec::new(),
        Part::Block(block) => block.runs,
        Part::Dump(dump) => dump.runs,
    })
}

/// Passes the lines of `text` to `print`, with instructions in place of machine code.
pub fn annotate<E>(
    text: &str,
    arch: Arch,
    syntax: Syntax,
    mut print: impl FnMut(&str) -> Result<(), E>,
) -> Result<(), E> {
    let mut reader = Reader {
        arch,
        disassembler: Disassembler::new(arch, syntax),
        crash: Crash::default(),
    };
    for part in parts(text) {
        let lines = match part {
            Part::Text(line) => {
                reader.crash.learn_from(line);
                print(line)?;
                continue;
            }
            Part::Block(block) => block.annotate(&mut reader),
            Part::Dump(dump) => dump.annotate(&mut reader),
        };
        lines.iter().try_for_each(|line| print(line))?;
    }
    Ok(())
}

/// Bytes at consecutive addresses.
#[derive(Debug)]
pub struct Run {
    /// The address of the first.
    pub address: u64,
    /// The bytes.
    pub bytes: Vec<u8>,
}

impl Run {
    fn end(&self) -> u64 {
        self.address.wrapping_add(self.bytes.len() as u64)
    }

    /// Adds `bytes` to the last of `runs` if they continue it, and as a new run otherwise.
    fn append(runs: &mut Vec<Run>, address: u64, bytes: &[u8]) {
        match runs.last_mut() {
            Some(last) if last.end() == address => last.bytes.extend(bytes),
            _ => runs.push(Run {
                address,
                bytes: bytes.to_vec(),
            }),
        }
    }

    /// The run, cut at those of `starts` that lie within it.
    fn pieces(&self, starts: impl Iterator<Item = u64>) -> Vec<(u64, &[u8])> {
        let length = self.bytes.len();
        let offsets = starts.map(|start| start.wrapping_sub(self.address));
        let inside = offsets.filter(|&offset| offset < length as u64);
        let mut cuts: Vec<usize> = inside
            .map(|offset| offset as usize)
            .chain([0, length])
            .collect();
        cuts.sort_unstable();
        cuts.dedup();
        let piece = |cut: &[usize]| {
            (
                self.address.wrapping_add(cut[0] as u64),
                &self.bytes[cut[0]..cut[1]],
            )
        };
        cuts.windows(2).map(piece).collect()
    }
}

/// What is known while one text is read.
struct Reader {
    arch: Arch,
    disassembler: Disassembler,
    crash: Crash,
}

impl Reader {
    fn decode(&mut self, code: &[u8], address: u64) -> Vec<Instruction> {
        let mut instructions = Vec::new();
        self.disassembler.walk(code, address, |instruction| {
            instructions.push(instruction.clone())
        });
        instructions
    }

    /// Shows what is at `address` as HotSpot would with a plugin, one comment to a line.
    fn show(&self, address: u64, text: &str, comments: &[&str], lines: &mut Vec<String>) {
        const COMMENT_COLUMN: usize = 59;
        let crashed = self.crash.pc == Some(address);
        let margin = if crashed { "=>" } else { "  " };
        let mut line = format!("{margin}{address:#018x}:   {text}");
        let mark = crashed.then_some("; <-- the crash is here");
        let mut comments = mark.iter().chain(comments).peekable();
        if comments.peek().is_none() {
            return lines.push(line);
        }
        for comment in comments {
            lines.push(format!("{line:COMMENT_COLUMN$} {comment}"));
            line.clear();
        }
    }
}
