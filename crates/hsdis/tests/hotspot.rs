//! The plugin in real JVMs and in the Serviceability Agent.

#![cfg(target_arch = "x86_64")]

mod support;

use std::fmt::Write;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use disassembler::{Arch, Syntax, log};
use platform::LIBRARY_PATH_VARIABLE;
use support::{LIBRARY, code_line, fixture, hex, installed, printing_program};
use testkit::{Jdk, Run, TempDir, jdks};

/// A directory with the plugin and the class `Subject`.
fn prepared() -> TempDir {
    static CLASS: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let classes = testkit::tempdir().unwrap();
        jdks()[0].compile(&fixture("tests/java/Subject.java"), classes.path(), &[]);
        fs::read(classes.path().join("Subject.class")).unwrap()
    });
    let directory = installed(&LIBRARY);
    fs::write(directory.path().join("Subject.class"), &*CLASS).unwrap();
    directory
}

fn subject(jdk: &Jdk, directory: &TempDir, options: &str) -> Command {
    let mut java = jdk.java();
    java.env(LIBRARY_PATH_VARIABLE, directory.path())
        .args([
            "-Xbatch",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:+PrintAssembly",
        ])
        .arg("-XX:CompileCommand=compileonly,Subject::work")
        .arg(format!("-XX:PrintAssemblyOptions={options}"))
        .arg("-cp")
        .arg(directory.path())
        .arg("Subject");
    java
}

/// The instructions in the last method of `printed`, with their comments.
fn last_method(printed: &str) -> Vec<(u64, &str)> {
    let method = printed
        .rsplit("[Disassembly]")
        .next()
        .unwrap()
        .split("[/Disassembly]")
        .next()
        .unwrap();
    method.lines().filter_map(code_line).collect()
}

#[test]
fn print_assembly_shows_mnemonics_stubs_and_comments() {
    let directory = prepared();
    for jdk in jdks() {
        let printed = subject(jdk, &directory, "").succeed().stdout;
        assert!(!printed.contains("[MachCode]"));
        let lines: Vec<_> = printed
            .lines()
            .filter_map(code_line)
            .map(|(_, text)| text)
            .collect();
        let expected = [
            ("push   %rbp", ""),
            ("call   Stub::", ""),
            ("call   0x", "; ImmutableOopMap"),
            ("cmp ", "{poll_return}"),
        ];
        for (start, part) in expected {
            assert!(
                lines
                    .iter()
                    .any(|line| line.starts_with(start) && line.contains(part)),
                "no {start}{part} in {printed}"
            );
        }
    }
}

#[test]
fn print_raw_shows_one_instruction_to_a_line() {
    let directory = prepared();
    for jdk in jdks() {
        let printed = subject(jdk, &directory, "print-raw,intel").succeed().stdout;
        assert!(
            last_method(&printed)
                .iter()
                .any(|(_, text)| *text == "push   rbp"),
            "{printed}"
        );
        let printed = subject(jdk, &directory, "print-raw-xml").succeed().stdout;
        assert!(printed.contains("push   %rbp</dis:insn>\n"), "{printed}");
    }
}

#[test]
fn output_keeps_to_what_perfasm_and_jitwatch_parse() {
    let directory = installed(&LIBRARY);
    for (jdk, syntax) in jdks().iter().zip(["att", "intel"].into_iter().cycle()) {
        let mut program = printing_program(jdk, &[&format!("-XX:PrintAssemblyOptions={syntax}")]);
        let printed = program
            .env(LIBRARY_PATH_VARIABLE, directory.path())
            .succeed()
            .stdout;
        let methods = printed.split("[Disassembly]").skip(1).flat_map(last_method);
        let lines: Vec<_> = methods
            .map(|(_, text)| text.split([';', '#']).next().unwrap().trim())
            .collect();
        assert!(lines.len() > 10_000);
        // JITWatch cuts an instruction at any other character, as it does binutils' AVX-512 masks.
        let is_known = |character: char| {
            character.is_ascii_alphanumeric() || " :_()[]+*$,-%".contains(character)
        };
        let cut: Vec<_> = lines
            .iter()
            .filter(|line| !line.contains("Stub::") && !line.chars().all(is_known))
            .collect();
        assert!(cut.len() * 200 < lines.len(), "{cut:#?}");
        // Both draw a jump from its one absolute, hexadecimal operand.
        for jump in lines
            .iter()
            .filter(|line| line.starts_with('j') && !line.starts_with("jmp"))
        {
            let (_, operand) = jump.split_once(' ').unwrap();
            assert!(
                hex(operand.trim()).is_some_and(|to| to > 1 << 32) || operand.contains("Stub::"),
                "{jump}"
            );
        }
    }
}

/// The text of each comment in the compiled methods, and the offset of its instruction.
fn placed_comments(printed: &str) -> Vec<(String, u64)> {
    let (mut start, mut offset, mut comments) = (None, 0, Vec::new());
    for line in printed
        .lines()
        .skip_while(|line| !line.contains("-compiled nmethod ="))
    {
        if line == "[Disassembly]" {
            start = None;
        } else if let Some((address, _)) = code_line(line) {
            offset = address.wrapping_sub(*start.get_or_insert(address));
        }
        if let Some((_, comment)) = line
            .split_once(';')
            .filter(|_| !line.trim_start().starts_with('#'))
        {
            comments.push((
                comment.split("0x").next().unwrap().trim().to_owned(),
                offset,
            ));
        }
    }
    comments
}

#[test]
fn an_annotated_printout_has_its_comments_where_the_plugin_has_them() {
    let directory = prepared();
    for jdk in jdks() {
        let expected = placed_comments(&subject(jdk, &directory, "").succeed().stdout);
        let printed = subject(jdk, &directory, "")
            .env_remove(LIBRARY_PATH_VARIABLE)
            .succeed()
            .stdout;
        let mut annotated = String::new();
        log::annotate(&printed, Arch::X86_64, Syntax::Att, |line| {
            writeln!(annotated, "{line}")
        })
        .unwrap();
        let found = placed_comments(&annotated);
        let astray: Vec<_> = found
            .iter()
            .filter(|comment| !expected.contains(comment))
            .collect();
        println!(
            "JDK {}: {} of {} elsewhere: {astray:x?}",
            jdk.feature,
            astray.len(),
            found.len()
        );
        assert!(found.len() > 100 && astray.len() * 10 < found.len());
    }
}

#[test]
#[ignore = "needs the right to ptrace, and a JDK whose jhsdb works"]
fn jhsdb_shows_the_addresses_of_the_target() {
    let directory = prepared();
    let mut checked = 0;
    for jdk in jdks() {
        let mut target = subject(jdk, &directory, "")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut output = BufReader::new(target.stdout.take().unwrap())
            .lines()
            .map(Result::unwrap);
        let printed: Vec<_> = output
            .by_ref()
            .take_while(|line| line != "compiled")
            .collect();
        let printed = printed.join("\n");
        let method = last_method(&printed);
        let entry = method
            .iter()
            .position(|(_, text)| text.starts_with("push"))
            .unwrap();
        let jump = entry
            + method[entry..]
                .iter()
                .position(|(_, text)| text.starts_with('j'))
                .unwrap();
        let (start, end) = (method[entry].0, method[jump + 1].0);

        let commands = directory.path().join("commands");
        fs::write(&commands, format!("dis {start:#x} {}\nquit\n", end - start)).unwrap();
        let shown = jdk
            .tool("jhsdb")
            .args([
                "-J-XX:TieredStopAtLevel=1",
                "clhsdb",
                "--pid",
                &target.id().to_string(),
            ])
            .env(LIBRARY_PATH_VARIABLE, directory.path())
            .stdin(File::open(commands).unwrap())
            .finish();
        target.wait().unwrap();
        // Some builds, such as conda-forge's, lack a symbol that jhsdb needs before it loads any plugin.
        if shown
            .stderr
            .contains("Metadata does not appear to be polymorphic")
        {
            eprintln!("jhsdb does not work in {}", jdk.home.display());
            continue;
        }
        checked += 1;

        let lines: Vec<_> = shown
            .stdout
            .lines()
            .filter_map(|line| code_line(line.trim_start_matches("hsdb> ")))
            .collect();
        let addresses = |lines: &[(u64, &str)]| {
            lines
                .iter()
                .map(|(address, _)| *address)
                .collect::<Vec<_>>()
        };
        assert_eq!(
            addresses(&lines),
            addresses(&method[entry..=jump]),
            "{shown:#?}"
        );
        let destination = |text: &str| text.split_whitespace().nth(1).and_then(hex).unwrap();
        assert_eq!(
            destination(lines[jump - entry].1),
            destination(method[jump].1)
        );
    }
    assert!(checked > 0);
}
