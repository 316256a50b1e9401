//! What the tests and the benchmark share: a host for any plugin, and JVMs that print their code.

#![allow(
    dead_code,
    unsafe_code,
    reason = "each test uses a part, and a host is unsafe"
)]

#[path = "../../src/abi.rs"]
pub mod abi;

use std::env::consts::{ARCH, DLL_SUFFIX};
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{fs, mem, ptr};

use abi::{Decode, PrintCallback};
use disassembler::log;
use testkit::{Jdk, Run, TempDir};

/// Our plugin's file.
pub static LIBRARY: LazyLock<PathBuf> = LazyLock::new(|| testkit::library("hsdis"));

/// A function of a plugin, which stays loaded.
pub fn symbol<T: Copy>(plugin: &Path, name: &str) -> T {
    // SAFETY: the plugins are our own, and callers name the function's type.
    unsafe {
        *Box::leak(Box::new(libloading::Library::new(plugin).unwrap()))
            .get(name.as_bytes())
            .unwrap()
    }
}

/// A directory in which HotSpot would find `plugin`.
pub fn installed(plugin: &Path) -> TempDir {
    let directory = testkit::tempdir().unwrap();
    let name = format!("hsdis-{}{DLL_SUFFIX}", ARCH.replace("x86_64", "amd64"));
    fs::copy(plugin, directory.path().join(name)).unwrap();
    directory
}

/// A file below this crate's directory.
pub fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A real program, `javap`, on a JVM that prints each method it compiles.
pub fn printing_program(jdk: &Jdk, flags: &[&str]) -> Command {
    let mut java = jdk.java();
    java.args([
        "-XX:+UnlockDiagnosticVMOptions",
        "-XX:+PrintAssembly",
        "-Xbatch",
    ])
    .args(flags)
    .args([
        "-m",
        "jdk.jdeps/com.sun.tools.javap.Main",
        "java.lang.Runnable",
    ]);
    java
}

/// The methods that C1 and C2 compile in a run of [`printing_program`].
pub fn compiled_methods(jdk: &Jdk) -> Vec<log::Run> {
    let printed = printing_program(jdk, &[]).succeed().stdout;
    let methods = printed.split("-compiled nmethod =").skip(1);
    methods
        .filter_map(|method| log::code(method).next())
        .collect()
}

/// One call from the plugin to its host.
#[derive(Clone, Debug, PartialEq)]
pub enum Call {
    Event(String, u64),
    Machine(String),
    Print(String),
}

/// A host that records every call.
#[derive(Default)]
pub struct Recorder {
    pub calls: Vec<Call>,
    /// Whether it claims to have printed the addresses that it is offered.
    pub prints_addresses: bool,
}

impl Recorder {
    /// Has our plugin list `code` at `start`, and returns the address that it reports.
    pub fn list(&mut self, code: &[u8], start: u64, options: &str) -> u64 {
        static DECODE: LazyLock<Decode> =
            LazyLock::new(|| symbol(&LIBRARY, "decode_instructions_virtual"));
        let (stream, options) = (ptr::from_mut(self).cast(), CString::new(options).unwrap());
        let (start, length) = (start as usize, code.len());
        let (event, print) = (Some(Self::on_event as _), Some(Self::printer()));
        // SAFETY: both callbacks take a recorder.
        unsafe {
            DECODE(
                start,
                start + length,
                code.as_ptr(),
                length,
                event,
                stream,
                print,
                stream,
                options.as_ptr(),
                0,
            ) as u64
        }
    }

    pub unsafe extern "C" fn on_event(
        stream: *mut c_void,
        tag: *const c_char,
        argument: *mut c_void,
    ) -> *mut c_void {
        // SAFETY: the stream is a recorder; the tag and the machine's name are C strings.
        unsafe {
            let (recorder, tag) = (&mut *stream.cast::<Self>(), text(tag));
            let printed = tag == "addr/" && recorder.prints_addresses;
            let is_machine = tag == "mach name='%s'";
            recorder.calls.push(if is_machine {
                Call::Machine(text(argument.cast()))
            } else {
                Call::Event(tag, argument as u64)
            });
            if printed { argument } else { ptr::null_mut() }
        }
    }

    pub fn printer() -> PrintCallback {
        unsafe extern "C" fn on_print(
            stream: *mut c_void,
            format: *const c_char,
            argument: *const c_char,
        ) -> c_int {
            // SAFETY: the stream is a recorder, and the format announces one string.
            unsafe {
                assert_eq!(text(format), "%s");
                (*stream.cast::<Recorder>())
                    .calls
                    .push(Call::Print(text(argument)));
            }
            0
        }
        as_printer(on_print)
    }
}

/// Stable Rust cannot define a variadic function.
pub fn as_printer(
    function: unsafe extern "C" fn(*mut c_void, *const c_char, *const c_char) -> c_int,
) -> PrintCallback {
    // SAFETY: on Linux, a function with fixed arguments is called in the same way.
    unsafe { mem::transmute(function) }
}

unsafe fn text(string: *const c_char) -> String {
    // SAFETY: callers pass C strings.
    unsafe { CStr::from_ptr(string) }
        .to_str()
        .unwrap()
        .to_owned()
}

/// An instruction as the events and the text describe it.
#[derive(Debug, Default)]
pub struct Listed {
    pub start: u64,
    pub end: u64,
    pub text: String,
    pub target: Option<u64>,
}

/// What our plugin makes of `code` at `start`.
pub fn instructions(code: &[u8], start: u64, options: &str) -> Vec<Listed> {
    let mut recorder = Recorder::default();
    assert_eq!(
        recorder.list(code, start, options),
        start + code.len() as u64
    );
    let (mut all, mut current) = (Vec::new(), Listed::default());
    for call in recorder.calls {
        match call {
            Call::Print(text) => current.text += &text,
            Call::Event(tag, start) if tag == "insn" => current.start = start,
            Call::Event(tag, target) if tag == "addr/" => current.target = Some(target),
            Call::Event(tag, end) if tag == "/insn" => all.push(Listed {
                end,
                ..mem::take(&mut current)
            }),
            _ => {}
        }
    }
    all
}

/// The address and the rest of a line such as `0x00007f…:   nop`.
pub fn code_line(line: &str) -> Option<(u64, &str)> {
    let (address, rest) = line.trim_start().split_once(':')?;
    Some((hex(address)?, rest.trim()))
}

pub fn hex(text: &str) -> Option<u64> {
    u64::from_str_radix(text.strip_prefix("0x")?, 16).ok()
}
