//! Holds the declarations against the header of each installed JDK, with a C compiler as judge.

use std::fmt::Write;
use std::process::Command;

use testkit::{Jdk, Run, jdks, tempdir};

use super::*;
use crate::{Phase, Version};

/// Spells a Rust type of this module in C.
fn c_type(rust: &str) -> String {
    match rust.strip_prefix('*').map(str::trim_start) {
        Some(pointer) => match pointer.split_once(char::is_whitespace).unwrap() {
            ("const", target) => format!("{} const *", c_type(target.trim())),
            (_, target) => format!("{} *", c_type(target.trim())),
        },
        None => rust
            .replace("c_uchar", "unsigned char")
            .replace("c_char", "char"),
    }
}

/// C expressions that are true if we agree with the header.
fn claims(jdk: &Jdk) -> Vec<String> {
    let mut claims = Vec::new();
    for (name, position, parameters) in FUNCTIONS {
        let parameters: Vec<_> = parameters.iter().map(|rust| c_type(rust)).collect();
        let parameters = parameters.join(", ");
        claims.push(format!(
            "offsetof(jvmtiInterface_1, {name}) == ({position} - 1) * sizeof(void *)"
        ));
        claims.push(format!(
            "_Generic(((jvmtiInterface_1 *)0)->{name}, jvmtiError (*)(jvmtiEnv *, {parameters}): 1, default: 0)"
        ));
    }
    for (name, size, fields) in STRUCTURES {
        claims.push(format!("sizeof({name}) == {size}"));
        claims.extend(
            fields
                .iter()
                .map(|(field, offset)| format!("offsetof({name}, {field}) == {offset}")),
        );
    }
    for &(name, event) in Event::NAMES {
        let member = format!("{event:?}")
            .replace("Vm", "VM")
            .replace("FileLoad", "FileLoadHook");
        let index = jvmtiEventCallbacks::index(event);
        claims.push(format!("{name} == {}", event as u32));
        claims.push(format!(
            "offsetof(jvmtiEventCallbacks, {member}) == {index} * sizeof(void *)"
        ));
    }
    for &(name, capability) in Capability::NAMES {
        if capability != Capability::SupportVirtualThreads || jdk.feature >= 21 {
            let words = jvmtiCapabilities::of(&[capability])
                .0
                .map(|word| format!("{word}u"))
                .join(", ");
            claims.push(format!("({{ static jvmtiCapabilities c = {{.{name} = 1}}; unsigned w[] = {{{words}}}; sizeof c == sizeof w && !memcmp(&c, w, sizeof w); }})"));
        }
    }
    for &(name, code) in ErrorCode::NAMES {
        if code != ErrorCode::UNSUPPORTED_OPERATION.0 || jdk.feature >= 21 {
            claims.push(format!("JVMTI_ERROR_{name} == {code}"));
        }
    }
    for phase in [
        Phase::OnLoad,
        Phase::Primordial,
        Phase::Start,
        Phase::Live,
        Phase::Dead,
    ] {
        claims.push(format!(
            "JVMTI_PHASE_{} == {}",
            format!("{phase:?}").to_uppercase(),
            phase as u32
        ));
    }
    claims.push(format!("JVMTI_VERSION_1_2 == {}", Version::V1_2.to_raw()));
    claims.push(format!("JVMTI_VERSION_9 == {}", Version::V9.to_raw()));
    claims
}

#[test]
fn the_declarations_agree_with_the_header() {
    const FALSE_CLAIM: &str = "sizeof(jvmtiFrameInfo) == 1";
    for jdk in jdks() {
        let mut source = String::from(
            "#include <jvmti.h>\n#include <stddef.h>\n#include <stdio.h>\n#include <string.h>\nint main(void) {\n",
        );
        for claim in claims(jdk).into_iter().chain([FALSE_CLAIM.into()]) {
            writeln!(source, "if (!({claim})) puts({claim:?});").unwrap();
        }
        let scratch = tempdir().unwrap();
        std::fs::write(scratch.path().join("claims.c"), source + "}\n").unwrap();
        let headers = jdk.home.join("include");
        let system = std::env::consts::OS.replace("macos", "darwin");
        Command::new("cc")
            .current_dir(scratch.path())
            .args(["claims.c", "-o", "claims", "-I"])
            .arg(&headers)
            .arg("-I")
            .arg(headers.join(system))
            .succeed();
        let refuted = Command::new(scratch.path().join("claims")).succeed().stdout;
        assert_eq!(refuted.trim(), FALSE_CLAIM, "JDK {}", jdk.feature);
    }
}
