//! The text of single instructions.

use disassembler::{Arch, Disassembler, Syntax};

#[track_caller]
fn check(arch: Arch, syntax: Syntax, code: &[u8], expected: &[&str]) {
    let mut texts = Vec::new();
    Disassembler::new(arch, syntax).walk(code, 0x1000, |it| texts.push(it.to_string()));
    assert_eq!(texts, expected);
}

#[track_caller]
fn check_words(arch: Arch, cases: &[(u32, &str)]) {
    let code: Vec<_> = cases
        .iter()
        .flat_map(|(word, _)| word.to_le_bytes())
        .collect();
    let expected: Vec<_> = cases.iter().map(|(_, text)| *text).collect();
    check(arch, Syntax::Att, &code, &expected);
}

#[test]
fn x86_in_both_syntaxes() {
    let code = b"\x48\x8b\x05\xf9\x0f\0\0\xf0\x83\x44\x24\xc0\0\x62\xf1\x7d\x49\xfe\xc1\x74\xeb";
    let att = [
        "mov    0xff9(%rip),%rax  # 0x0000000000002000",
        "lock addl $0x0,-0x40(%rsp)",
        "vpaddd %zmm1,%zmm0,%zmm0{%k1}",
        "je     0x0000000000001000",
    ];
    check(Arch::X86_64, Syntax::Att, code, &att);
    let intel = [
        "mov    rax,qword ptr [rip+0xff9]  # 0x0000000000002000",
        "lock add dword ptr [rsp-0x40],0x0",
        "vpaddd zmm0{k1},zmm0,zmm1",
        "je     0x0000000000001000",
    ];
    check(Arch::X86_64, Syntax::Intel, code, &intel);
}

#[test]
fn decoding_goes_on_after_bad_bytes() {
    let expected = [
        "(bad)  0x06",
        "jmp    0x0000000000001001",
        "(bad)  0x48,0x8b",
    ];
    check(
        Arch::X86_64,
        Syntax::Att,
        b"\x06\xeb\xfe\x48\x8b",
        &expected,
    );
    let expected = ["(bad)  0xff,0xff,0xff,0xff", "nop", "(bad)  0x1f"];
    check(
        Arch::Aarch64,
        Syntax::Att,
        b"\xff\xff\xff\xff\x1f\x20\x03\xd5\x1f",
        &expected,
    );
    check(
        Arch::Riscv64,
        Syntax::Att,
        b"\x82\x80\x13",
        &["ret", "(bad)  0x13"],
    );
}

#[test]
fn aarch64_with_aliases_atomics_and_sve() {
    check_words(
        Arch::Aarch64,
        &[
            (0x9400_0002, "bl     0x0000000000001008"),
            (0x97ff_ffff, "bl     0x0000000000001000"),
            (0xb000_0000, "adrp   x0, 0x0000000000002000"),
            (0xaa01_03eb, "mov    x11, x1"),
            (0xf8e0_0041, "ldaddal x0, x1, [x2]"),
            (0xa540_a020, "ld1w   {z0.s}, p0/z, [x1]"),
            (0x45c2_b020, "bext   z0.d, z1.d, z2.d"),
        ],
    );
}

#[test]
fn riscv_with_bit_manipulation_and_vectors() {
    check_words(
        Arch::Riscv64,
        &[
            (0xfe05_0ee3, "beqz   a0,0x0000000000000ffc"),
            (0x20c5_a533, "sh1add a0,a1,a2"),
            (0x0221_80d7, "vadd.vv v1,v2,v3"),
        ],
    );
}
