//! Logs of every shape, and broken ones.

use std::fmt::Write;

use disassembler::{Arch, Syntax, log};

/// From a real JVM, cut down to the parts about code.
const AARCH64_CRASH: &str = include_str!("logs/aarch64-crash.log");

/// The annotated text, without the padding of columns and addresses.
fn annotated(text: &str, arch: Arch) -> String {
    let mut all = String::new();
    let keep = |line: &str| {
        let words: Vec<_> = line.split_whitespace().collect();
        writeln!(all, "{}", words.join(" ").replace("0x000000000000", "0x"))
    };
    log::annotate(text, arch, Syntax::Att, keep).unwrap();
    all
}

#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(annotated(text, Arch::X86_64), expected);
    assert_eq!(
        annotated(&text.replace('\n', "\r\n"), Arch::X86_64),
        expected
    );
}

#[test]
fn comments_move_from_groups_of_four_bytes_to_their_instructions() {
    check(
        "before
[MachCode]
[Verified Entry Point]
  # parm0:    rsi       = int
  0x1000: ;   {static_call}
  0x1000: 5566 90e8

  0x1004: ; ImmutableOopMap {}
          ;*invokestatic f
  0x1004: f80f 0000 | 8b46 08c3 |
  0x100c:
[/MachCode]
after",
        "before
[Disassembly]
[Verified Entry Point]
# parm0: rsi = int
0x1000: push %rbp
0x1001: xchg %ax,%ax
0x1003: call 0x2000 ; {static_call}
; ImmutableOopMap {}
;*invokestatic f
0x1008: mov 0x8(%rsi),%eax
0x100b: ret
[/Disassembly]
after
",
    );
}

#[test]
fn data_swallows_neither_a_section_nor_the_crashing_instruction() {
    check(
        "#  SIGILL (0x4) at pc=0x1007, pid=1\n[MachCode]\n0x1000: c390 90e8\n[Stub Code]\n0x1004: 5590 e8c3",
        "# SIGILL (0x4) at pc=0x1007, pid=1
[Disassembly]
0x1000: ret
0x1001: nop
0x1002: nop
0x1003: (bad) 0xe8
[Stub Code]
0x1004: push %rbp
0x1005: nop
0x1006: (bad) 0xe8
=>0x1007: ret ; <-- the crash is here
[/Disassembly]
",
    );
}

#[test]
fn other_output_and_gaps_within_a_block_are_kept() {
    check(
        "hello[MachCode]\n0x1000 (+0x00): 55c3\n2024\n0x1002: 55hello\n0x1008 (+0x08): 90c3\n[/MachCode]",
        "hello[Disassembly]\n0x1000: push %rbp\n0x1001: ret\n2024\n0x1002: 55hello\n0x1008: nop\n0x1009: ret\n[/Disassembly]\n",
    );
}

#[test]
fn a_dump_is_decoded_in_step_with_the_program_counter() {
    check(
        "Instructions: (pc=0x1006)\n  0x1000:   ?? ?? b8 48 89 e5\n=>0x1006:   8b 07 ??\n\nnext",
        "Instructions: (pc=0x1006)
0x1000: (unreadable memory)
0x1002: b8 (end of an instruction)
0x1003: 48 89 e5 mov %rsp,%rbp
=>0x1006: 8b 07 mov (%rdi),%eax ; <-- the crash is here
0x1008: (unreadable memory)

next
",
    );
}

#[test]
fn a_dump_starts_anew_where_the_crashing_function_does() {
    let head =
        "#  SIGSEGV (0xb) at pc=0x1005\n# Problematic frame:\n# C  [libx.so+0x1005]  f+0x4\n";
    let text = annotated(
        &format!("{head}Instructions: (pc=0x1005)\n0x1000: b8 55 48 89 e5 c3"),
        Arch::X86_64,
    );
    assert!(text.contains("\n0x1001: 55 push %rbp\n"), "{text}");
}

#[test]
fn an_aarch64_crash_is_read_anywhere() {
    assert_eq!(log::named_arch(AARCH64_CRASH), Some(Ok(Arch::Aarch64)));
    assert_eq!(log::probable_arch(AARCH64_CRASH), Some(Arch::Aarch64));
    let text = annotated(AARCH64_CRASH, Arch::Aarch64);
    assert!(
        text.contains("=>0x000000551b9701f0: 6a 01 00 f9 str x10, [x11] ; <-- the crash is here\n")
    );
    assert!(text.contains("=>0x000000551b9701f0: str x10, [x11] ; <-- the crash is here\n"));
    assert!(text.contains(
        "\n0x000000551b9701f4: bl 0x000000551b970290 ; ImmutableOopMap {}\n;*invokestatic"
    ));
}

#[test]
fn the_architecture_is_the_one_that_the_jvm_names() {
    let named = |platform| {
        log::named_arch(&format!(
            "/opt/linux-s390x\n# Java VM: Server VM (21, g1 gc, {platform})"
        ))
    };
    assert_eq!(named("windows-amd64"), Some(Ok(Arch::X86_64)));
    assert_eq!(named("bsd-aarch64"), Some(Ok(Arch::Aarch64)));
    assert!(
        named("linux-ppc64le")
            .unwrap()
            .unwrap_err()
            .to_string()
            .contains("ppc64le")
    );
    assert_eq!(named("nothing"), None);
}

#[test]
fn a_damaged_log_loses_no_line_of_text() {
    let mut random = fastrand::Rng::with_seed(7);
    let pieces = [
        "\n",
        " ",
        "?",
        "f",
        "é",
        ";",
        "0xffffffffffffffff: 9090 ",
        "[MachCode]\n",
        "(+0x",
    ];
    for _ in 0..100 {
        let mut text = AARCH64_CRASH.to_owned();
        for _ in 0..20 {
            let at = random.usize(..text.len());
            if text.is_char_boundary(at) {
                text.insert_str(at, random.choice(pieces).unwrap());
            }
        }
        let arch = random
            .choice([Arch::X86_64, Arch::Aarch64, Arch::Riscv64])
            .unwrap();
        let result = annotated(&text, arch);
        assert_eq!(
            result.matches("Crash").count(),
            text.matches("Crash").count()
        );
    }
}
