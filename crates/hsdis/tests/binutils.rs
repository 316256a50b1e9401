//! Agreement with objdump on where instructions start and where they branch to.
//!
//! With `--nocapture`, each test lists the instructions on which the two differ.

mod support;

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use disassembler::log;
use support::{Listed, fixture, hex, instructions};
use testkit::Run;

const START: u64 = 0x7f00_1234_5000;

/// The text of each instruction that `objdump` finds in `code`, by address.
fn objdump(program: &str, machine: &str, code: &[u8]) -> BTreeMap<u64, String> {
    let directory = testkit::tempdir().unwrap();
    let file = directory.path().join("code");
    fs::write(&file, code).unwrap();
    let listing = Command::new(program)
        .args(["-Dz", "-b", "binary", "--no-show-raw-insn", "-m", machine])
        .arg(format!("--adjust-vma={START}"))
        .arg(file)
        .succeed();
    let lines = listing
        .stdout
        .lines()
        .filter_map(|line| line.split_once(":\t"));
    lines
        .map(|(address, text)| {
            (
                u64::from_str_radix(address.trim(), 16).unwrap(),
                text.replace('\t', " "),
            )
        })
        .collect()
}

/// The last operand, if it is a bare number near the code.
fn target(text: &str) -> Option<u64> {
    let instruction = text.split("//").next()?.trim_end();
    hex(instruction.rsplit([' ', ',']).next()?).filter(|&address| address.abs_diff(START) < 1 << 33)
}

fn mnemonic(text: &str) -> &str {
    text.split(' ').next().unwrap_or_default()
}

/// The instructions of objdump that are missing from ours, have another length, or are not `alike`.
fn differences(
    ours: Vec<Listed>,
    theirs: &BTreeMap<u64, String>,
    alike: fn(&Listed, &str) -> bool,
) -> usize {
    let ours: BTreeMap<_, _> = ours
        .into_iter()
        .map(|listed| (listed.start, listed))
        .collect();
    let mut count = 0;
    for (address, text) in theirs {
        let end = theirs.range(address + 1..).next().map(|(next, _)| *next);
        let our = ours.get(address);
        if !our.is_some_and(|it| end.is_none_or(|end| end == it.end) && alike(it, text)) {
            println!("{address:x}: {text} | {:?}", our.map(|it| &it.text));
            count += 1;
        }
    }
    count
}

#[cfg(target_arch = "x86_64")]
#[test]
fn compiled_methods_on_x86() {
    const NOP: u8 = 0x90;
    for jdk in testkit::jdks() {
        // Padding brings both decoders back into step before each method. It does not count.
        let methods = support::compiled_methods(jdk);
        let code: Vec<u8> = methods
            .iter()
            .flat_map(|method| method.bytes.iter().chain(&[NOP; 16]))
            .copied()
            .collect();
        let theirs = objdump("objdump", "i386:x86-64", &code);
        assert!(theirs.values().filter_map(|text| target(text)).count() > 3000);
        let total = theirs.len() - 16 * methods.len();
        let differing = differences(instructions(&code, START, ""), &theirs, |ours, theirs| {
            ours.target == target(theirs)
        });
        println!(
            "JDK {}: {differing} of {total} instructions differ",
            jdk.feature
        );
        assert!(differing * 1000 <= total);
    }
}

fn random_code(length: usize) -> Vec<u8> {
    let mut code = vec![0; length];
    fastrand::Rng::with_seed(7).fill(&mut code);
    code
}

fn assert_alike_on_aarch64(code: &[u8], alike: fn(&Listed, &str) -> bool) {
    let theirs = objdump("aarch64-linux-gnu-objdump", "aarch64", code);
    assert!(theirs.len() == code.len() / 4 && theirs.len() > 50);
    assert_eq!(
        differences(instructions(code, START, "mach=aarch64"), &theirs, alike),
        0
    );
}

#[test]
#[ignore = "needs binutils-aarch64-linux-gnu"]
fn compiled_code_on_aarch64() {
    let printed =
        fs::read_to_string(fixture("../disassembler/tests/logs/aarch64-crash.log")).unwrap();
    // The dump before the method starts in its header, which is not code.
    let code = log::code(&printed).last().unwrap().bytes;
    assert_alike_on_aarch64(&code, |ours, theirs| {
        let our_spelling = match mnemonic(theirs) {
            "b.cs" => "b.hs",
            "b.cc" => "b.lo",
            "orr" if theirs.contains("zr, #") => "mov",
            ".inst" => "(bad)",
            same => same,
        };
        ours.target == target(theirs) && mnemonic(&ours.text) == our_spelling
    });
}

#[test]
#[ignore = "needs binutils-aarch64-linux-gnu"]
fn random_words_on_aarch64() {
    assert_alike_on_aarch64(&random_code(200_000), |ours, theirs| {
        ours.target == target(theirs)
    });
}

#[test]
#[ignore = "needs binutils-riscv64-linux-gnu"]
fn random_words_on_riscv() {
    let mut code = random_code(100_000);
    // No extension has instructions longer than four bytes, and objdump has its own way with them.
    code.iter_mut()
        .step_by(2)
        .filter(|byte| **byte & 0x1f == 0x1f)
        .for_each(|byte| *byte ^= 4);
    code.extend([1, 0]);
    let theirs = objdump("riscv64-linux-gnu-objdump", "riscv:rv64", &code);
    // objdump adds the addresses that pairs of instructions form, as comments.
    let alike =
        |ours: &Listed, theirs: &str| ours.target == target(theirs.split(" #").next().unwrap());
    assert_eq!(
        differences(instructions(&code, START, "mach=riscv64"), &theirs, alike),
        0
    );
}
