//! The order of events and text for one piece of code.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};

use disassembler::{Arch, Disassembler, Instruction, Syntax};

use crate::host::{Event, Host};
use crate::options::{HELP, Options};

/// Lists `code`, which is at `start`, and returns the address reached.
pub fn list(host: &mut Host, code: &[u8], start: u64, options: &str, newline: bool) -> u64 {
    let options = match Options::parse(options) {
        Ok(options) => options,
        Err(unknown) => {
            host.print(&format!("hsdis: {unknown}\n"));
            return start;
        }
    };
    static HELPED: AtomicBool = AtomicBool::new(false);
    if options.help && !HELPED.swap(true, Ordering::Relaxed) {
        host.print(HELP);
    }
    let (name, bytes_per_line) = match options.arch {
        Arch::X86_64 => (c"i386:x86-64", 7),
        Arch::Aarch64 => (c"aarch64", 4),
        Arch::Riscv64 => (c"riscv:rv64", 4),
    };
    host.send(Event::Begin(start));
    host.send(Event::Machine(name));
    host.send(Event::BytesPerLine(bytes_per_line));
    // Under `print-raw`, HotSpot asks for no line feeds, but prints neither them nor addresses.
    let own_lines = host.is_raw() && !newline;
    let mut reached = start;
    with_disassembler(options, |disassembler| {
        disassembler.walk(code, start, |instruction| {
            list_instruction(host, instruction, own_lines, newline || own_lines);
            reached = instruction.end();
        });
    });
    host.send(Event::End(reached));
    reached
}

#[inline]
fn list_instruction(host: &mut Host, instruction: &Instruction, with_address: bool, newline: bool) {
    host.send(Event::BeginInstruction(instruction.address));
    if with_address {
        host.print(&format!("  {:#018x}:   ", instruction.address));
    }
    let line_end = if newline { "\n" } else { "" };
    if !host.listens() {
        return host.print(&format!("{instruction}{line_end}"));
    }
    host.print(&instruction.text);
    if let Some(target) = instruction.target
        && !host.send(Event::Address(target))
    {
        host.print(&format!("{target:#018x}"));
    }
    // The line ends after the event, at which the host adds its comments.
    host.send(Event::EndInstruction(instruction.end()));
    if newline {
        host.print(line_end);
    }
}

/// Lends the thread's last disassembler: a method is short, so setting one up would show.
fn with_disassembler(options: Options, work: impl FnOnce(&mut Disassembler)) {
    thread_local! {
        static LAST: Cell<Option<((Arch, Syntax), Disassembler)>> = const { Cell::new(None) };
    }
    let kind = (options.arch, options.syntax);
    // It is taken out while in use, since a callback may decode something else.
    let last = LAST
        .try_with(Cell::take)
        .ok()
        .flatten()
        .filter(|(last, _)| *last == kind);
    let mut disassembler = last.map_or_else(|| Disassembler::new(kind.0, kind.1), |(_, last)| last);
    work(&mut disassembler);
    let _ = LAST.try_with(|last| last.set(Some((kind, disassembler))));
}
