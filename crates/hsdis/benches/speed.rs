//! Our plugin beside a plain loop over the system's Capstone (Debian: `libcapstone-dev`).
//!
//! Run it with `cargo bench -p hsdis`. The two take turns, and times are CPU times.
//! `cargo bench -p hsdis -- FILE` decodes the code in a printout instead, which may be AArch64's.

#![allow(unsafe_code)]

#[path = "../tests/support/mod.rs"]
mod support;

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::ptr::null_mut;
use std::{env, thread};

use cpu::seconds_of;
use disassembler::{Arch, log};
use support::abi::Decode;
use support::{
    LIBRARY, as_printer, compiled_methods, fixture, installed, printing_program, symbol,
};
use testkit::{Run, newest_jdk};

fn main() {
    let scratch = testkit::tempdir().unwrap();
    let peer = scratch.path().join("capstone.so");
    let mut cc = Command::new("cc");
    cc.args(["-O2", "-shared", "-fPIC", "-o"])
        .arg(&peer)
        .arg(fixture("benches/capstone_plugin.c"));
    cc.arg("-lcapstone").succeed();
    let plugins = [LIBRARY.as_path(), &peer];

    if let Some(file) = env::args()
        .skip(1)
        .find(|argument| !argument.starts_with('-'))
    {
        let printed = fs::read_to_string(file).unwrap();
        let arch = log::probable_arch(&printed).unwrap();
        return compare_decoding(plugins, &log::code(&printed).collect::<Vec<_>>(), arch);
    }
    let arch = env::consts::ARCH.parse().unwrap();
    println!("JDK {}", newest_jdk().feature);
    compare_decoding(plugins, &compiled_methods(newest_jdk()), arch);

    let output = scratch.path().join("output");
    let [ours, theirs] = medians(15, plugins.map(installed), |it| {
        print_assembly(it.path(), arch, &output)
    });
    println!(
        "a whole PrintAssembly run: {ours:.3} s, Capstone {theirs:.3} s: {:.2} times as fast",
        theirs / ours
    );
}

fn compare_decoding(plugins: [&Path; 2], methods: &[log::Run], arch: Arch) {
    let entries = plugins.map(|plugin| symbol::<Decode>(plugin, "decode_instructions_virtual"));
    let options = CString::new(format!("mach={arch}")).unwrap();
    // On a new thread, a plugin remembers nothing of the round before.
    let [ours, theirs] = medians(51, entries, |&entry| {
        thread::scope(|scope| {
            scope
                .spawn(|| decode_all(entry, methods, &options))
                .join()
                .unwrap()
        });
    });
    let bytes: usize = methods.iter().map(|method| method.bytes.len()).sum();
    let rate = |seconds: f64| bytes as f64 / seconds / 1e6;
    println!(
        "{bytes} bytes of {arch} in {} calls: {:.1} MB/s, Capstone {:.1} MB/s: {:.2} times as fast",
        methods.len(),
        rate(ours),
        rate(theirs),
        theirs / ours
    );
}

fn medians<T>(rounds: usize, contestants: [T; 2], work: impl Fn(&T)) -> [f64; 2] {
    let times: Vec<_> = (0..rounds)
        .map(|_| contestants.each_ref().map(|it| seconds_of(|| work(it))))
        .collect();
    [0, 1].map(|index| {
        let mut times: Vec<_> = times.iter().map(|round| round[index]).collect();
        times.sort_by(f64::total_cmp);
        times[rounds / 2]
    })
}

fn decode_all(decode: Decode, methods: &[log::Run], options: &CStr) {
    // Like HotSpot, it takes on the printing of addresses.
    extern "C" fn event(_: *mut c_void, _: *const c_char, argument: *mut c_void) -> *mut c_void {
        argument
    }
    extern "C" fn print(_: *mut c_void, _: *const c_char, _: *const c_char) -> c_int {
        0
    }
    for log::Run { address, bytes } in methods {
        let (start, end, print) = (
            *address as usize,
            *address as usize + bytes.len(),
            Some(as_printer(print)),
        );
        // SAFETY: the buffer is readable, and the callbacks take anything.
        let reached = unsafe {
            decode(
                start,
                end,
                bytes.as_ptr(),
                bytes.len(),
                Some(event),
                null_mut(),
                print,
                null_mut(),
                options.as_ptr(),
                0,
            )
        };
        assert_eq!(reached.addr(), end);
    }
}

fn print_assembly(plugin_directory: &Path, arch: Arch, output: &Path) {
    let mut program = printing_program(
        newest_jdk(),
        &[&format!("-XX:PrintAssemblyOptions=mach={arch}")],
    );
    program
        .env(platform::LIBRARY_PATH_VARIABLE, plugin_directory)
        .stdout(File::create(output).unwrap())
        .succeed();
}

#[cfg(unix)]
mod cpu {
    /// The CPU time that this process and its children spend on `work`.
    pub fn seconds_of(work: impl FnOnce()) -> f64 {
        let before = seconds_so_far();
        work();
        seconds_so_far() - before
    }

    fn seconds_so_far() -> f64 {
        let usages = [libc::RUSAGE_SELF, libc::RUSAGE_CHILDREN].map(|whose| {
            // SAFETY: the structure is all numbers, and the call fills it in.
            unsafe {
                let mut usage: libc::rusage = std::mem::zeroed();
                libc::getrusage(whose, &mut usage);
                [usage.ru_utime, usage.ru_stime]
            }
        });
        usages
            .as_flattened()
            .iter()
            .map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6)
            .sum()
    }
}

#[cfg(not(unix))]
mod cpu {
    /// The wall time of `work`, for want of anything better.
    pub fn seconds_of(work: impl FnOnce()) -> f64 {
        let before = std::time::Instant::now();
        work();
        before.elapsed().as_secs_f64()
    }
}
