//! `reachtrace disassemble`

use std::fs;
use std::path::Path;
use std::process::Command;

use testkit::{Finished, Run, tempdir, workspace_root};

fn disassemble(file: &Path, options: &[&str]) -> Finished {
    Command::new(env!("CARGO_BIN_EXE_reachtrace"))
        .arg("disassemble")
        .arg(file)
        .args(options)
        .finish()
}

fn disassemble_bytes(content: impl AsRef<[u8]>, options: &[&str]) -> Finished {
    let directory = tempdir().unwrap();
    let file = directory.path().join("some.log");
    fs::write(&file, content).unwrap();
    disassemble(&file, options)
}

fn aarch64_crash() -> String {
    fs::read_to_string(workspace_root().join("crates/disassembler/tests/logs/aarch64-crash.log"))
        .unwrap()
}

#[cfg(target_arch = "x86_64")]
#[test]
fn real_crashes_and_printouts() {
    let directory = tempdir().unwrap();
    let source = workspace_root().join("crates/cli/tests/java/Crash.java");
    testkit::jdks()[0].compile(&source, directory.path(), &[]);
    for jdk in testkit::jdks() {
        let log = directory.path().join(format!("hs_err_{}.log", jdk.feature));
        let crash = jdk
            .java()
            .current_dir(directory.path())
            .args([
                "-Xbatch",
                "-XX:-CreateCoredumpOnCrash",
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:+PrintAssembly",
            ])
            .arg(format!("-XX:ErrorFile={}", log.display()))
            .args([
                "-XX:CompileCommand=compileonly,Crash::poke",
                "-cp",
                ".",
                "Crash",
            ])
            .finish();
        let original = fs::read_to_string(&log).unwrap();

        let shown = disassemble(&log, &[]);
        assert_eq!((shown.code, shown.stderr.as_str()), (Some(0), ""));
        let marked: Vec<_> = shown
            .stdout
            .lines()
            .filter(|line| line.contains("the crash is here"))
            .collect();
        assert!(
            marked.len() == 2
                && marked
                    .iter()
                    .all(|line| line.contains("movq   $0x1234,(%r")),
            "{marked:?}"
        );
        assert!(!shown.stdout.contains("[MachCode]"));
        assert_eq!(
            shown.stdout.matches("Crash::poke@").count(),
            original.matches("Crash::poke@").count()
        );
        assert_eq!(fs::read_to_string(&log).unwrap(), original);

        let printout = crash.stdout.split("# A fatal error").next().unwrap();
        let shown = disassemble_bytes(printout, &["--intel"]);
        assert!(
            shown.stdout.contains("push   rbp") && shown.stderr.contains("reads as x86-64"),
            "{}",
            shown.stderr
        );
    }
}

#[test]
fn the_architecture_comes_from_the_log_unless_it_is_given() {
    assert!(
        disassemble_bytes(aarch64_crash(), &[])
            .stdout
            .contains("str    x10, [x11]")
    );
    let foreign = aarch64_crash().replace("linux-aarch64", "linux-s390x");
    let refused = disassemble_bytes(&foreign, &[]);
    assert!(
        refused.code == Some(2) && refused.stderr.contains("cannot decode \"s390x\""),
        "{refused:?}"
    );
    assert!(
        disassemble_bytes(&foreign, &["--arch", "arm64"])
            .stdout
            .contains("str    x10, [x11]")
    );
}

#[test]
fn a_log_that_powershell_saved_reads_the_same() {
    let saved = format!("\u{feff}{}", aarch64_crash().replace('\n', "\r\n"));
    let saved: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(
        disassemble_bytes(saved, &[]).stdout,
        disassemble_bytes(aarch64_crash(), &[]).stdout
    );
}

#[test]
fn the_programs_text_stays_text() {
    let shown = disassemble_bytes(aarch64_crash() + "a\tb\x1b[2J\n", &[]);
    assert!(shown.stdout.ends_with("a\tb\\u{1b}[2J\n"));
}

#[test]
fn text_without_code_and_unreadable_files_are_said_to_be_so() {
    let plain = disassemble_bytes("hello\n[MachCode]\n[/MachCode]\n", &[]);
    assert!(
        plain.code == Some(1) && plain.stderr.contains("some.log holds no machine code"),
        "{plain:?}"
    );

    let directory = tempdir().unwrap();
    let file = directory.path().join("huge.log");
    let missing = disassemble(&file, &[]);
    assert!(
        missing.code == Some(2) && missing.stderr.contains("huge.log"),
        "{missing:?}"
    );
    fs::File::create(&file).unwrap().set_len(3 << 30).unwrap();
    assert!(disassemble(&file, &[]).stderr.contains("larger than 2 GiB"));
}
