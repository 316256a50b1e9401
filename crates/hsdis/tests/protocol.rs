//! The plugin through its C interface.

#![allow(unsafe_code)]

mod support;

use std::ffi::{c_char, c_void};
use std::ptr;

use platform::MemoryStream;
use support::Call::{self, Machine, Print};
use support::abi::{Decode, EventCallback, PrintCallback};
use support::{LIBRARY, Recorder, instructions, symbol};

/// `push %rbp`, then a call of the address 0x100 bytes after the first.
const CODE: [u8; 6] = [0x55, 0xe8, 0xfa, 0, 0, 0];

fn event(tag: &str, argument: u64) -> Call {
    Call::Event(tag.to_owned(), argument)
}

fn texts(code: &[u8], options: &str) -> Vec<String> {
    instructions(code, 0x1000, options)
        .into_iter()
        .map(|it| it.text)
        .collect()
}

#[test]
fn events_bracket_one_print_for_each_instruction() {
    let mut host = Recorder {
        prints_addresses: true,
        ..Recorder::default()
    };
    assert_eq!(host.list(&CODE, 0x7000, "mach=amd64"), 0x7006);
    let expected = [
        event("insns", 0x7000),
        Machine("i386:x86-64".into()),
        event("format bytes-per-line='%p'/", 7),
        event("insn", 0x7000),
        Print("push   %rbp".into()),
        event("/insn", 0x7001),
        event("insn", 0x7001),
        Print("call   ".into()),
        event("addr/", 0x7100),
        event("/insn", 0x7006),
        event("/insns", 0x7006),
    ];
    assert_eq!(host.calls, expected);
}

#[test]
fn an_address_that_the_host_declines_is_printed() {
    assert_eq!(
        texts(&CODE, "mach=amd64"),
        ["push   %rbp", "call   0x0000000000001100"]
    );
}

#[test]
fn hotspots_own_options_are_passed_over() {
    let options = "show-bytes,mach=amd64,intel,hsdis-print-pc,,align-instr";
    assert_eq!(texts(&CODE[..1], options), ["push   rbp"]);
}

#[test]
fn an_unknown_machine_is_named_and_nothing_is_decoded() {
    let mut host = Recorder::default();
    assert_eq!(host.list(&CODE, 0x7000, "mach=vax"), 0x7000);
    assert!(matches!(&host.calls[..], [Print(text)] if text.contains("\"vax\"")));
}

/// What is written to a file in place of callbacks.
fn raw(end: usize, length: usize, xml: bool, newline: i32) -> String {
    let decode: Decode = symbol(&LIBRARY, "decode_instructions_virtual");
    let file = MemoryStream::open().unwrap();
    let (events, options) = (
        if xml { file.as_ptr() } else { ptr::null_mut() },
        c"mach=amd64".as_ptr(),
    );
    // SAFETY: the length is within the code, and the streams are open files or null.
    unsafe {
        decode(
            0x10,
            end,
            CODE.as_ptr(),
            length,
            None,
            events,
            None,
            file.as_ptr(),
            options,
            newline,
        )
    };
    String::from_utf8(file.take()).unwrap()
}

#[test]
fn files_stand_in_for_missing_callbacks() {
    assert_eq!(
        raw(0x16, 6, false, 1),
        "push   %rbp\ncall   0x0000000000000110\n"
    );
    assert_eq!(
        raw(0x11, 1, false, 0),
        "  0x0000000000000010:   push   %rbp\n"
    );
    assert_eq!(
        raw(0x11, 1, true, 1),
        "<dis:insns><dis:mach name='i386:x86-64'/><dis:format bytes-per-line='7'/>\
         <dis:insn>push   %rbp</dis:insn>\n</dis:insns>"
    );
}

#[test]
fn the_shorter_of_range_and_buffer_counts() {
    assert_eq!(raw(0x11, 6, false, 1), "push   %rbp\n");
    assert_eq!(raw(0x16, 1, false, 1), "push   %rbp\n");
    assert_eq!(raw(0x01, 6, false, 1), "");
}

#[test]
fn the_old_entry_point_decodes_in_place() {
    type Stream = *mut c_void;
    type Old = unsafe extern "C" fn(
        *const u8,
        *const u8,
        EventCallback,
        Stream,
        PrintCallback,
        Stream,
        *const c_char,
    ) -> usize;
    let decode: Old = symbol(&LIBRARY, "decode_instructions");
    let (mut host, code) = (Recorder::default(), CODE.as_ptr_range());
    let (stream, options) = (ptr::from_mut(&mut host).cast(), c"mach=amd64".as_ptr());
    // SAFETY: the range is readable, and both callbacks take a recorder.
    let reached = unsafe {
        decode(
            code.start,
            code.end,
            Recorder::on_event,
            stream,
            Recorder::printer(),
            stream,
            options,
        )
    };
    assert_eq!(reached, code.end.addr());
    let start = code.start.addr() as u64;
    let first = [
        event("insn", start),
        Print("push   %rbp".into()),
        event("/insn", start + 1),
        Print("\n".into()),
    ];
    assert_eq!(host.calls[3..7], first);
}

#[cfg(unix)]
#[test]
fn random_bytes_before_a_guard_page_are_all_accounted_for() {
    const SIZE: usize = 1 << 16;
    // SAFETY: a fresh mapping, whose first half stays ours until the process ends.
    let readable = unsafe {
        let (rights, flags) = (
            libc::PROT_READ | libc::PROT_WRITE,
            libc::MAP_PRIVATE | libc::MAP_ANON,
        );
        let pages = libc::mmap(ptr::null_mut(), 2 * SIZE, rights, flags, -1, 0);
        assert_eq!(
            libc::mprotect(pages.byte_add(SIZE), SIZE, libc::PROT_NONE),
            0
        );
        std::slice::from_raw_parts_mut(pages.cast::<u8>(), SIZE)
    };
    let mut random = fastrand::Rng::with_seed(7);
    for options in [
        "mach=amd64",
        "mach=amd64,intel",
        "mach=aarch64",
        "mach=riscv64",
    ] {
        for _ in 0..2000 {
            let code = &mut readable[SIZE - random.usize(..80)..];
            random.fill(code);
            let start = random.u64(..u64::MAX - 80) >> random.u32(..64);
            let mut next = start;
            for listed in instructions(code, start, options) {
                assert!(
                    listed.start == next && listed.end > next,
                    "{options} {code:02x?}: {listed:?}"
                );
                let printable = listed.text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
                assert!(
                    printable && !listed.text.is_empty(),
                    "{options} {code:02x?}: {listed:?}"
                );
                next = listed.end;
            }
            assert_eq!(next - start, code.len() as u64, "{options} {code:02x?}");
        }
    }
}
