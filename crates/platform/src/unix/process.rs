use std::ffi::{OsStr, c_int, c_void};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitCode, ExitStatus};
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::{io, mem, ptr};

use libc::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXFSZ};

const CAUGHT: [c_int; 7] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXFSZ];

/// The process that signals go to, or 0.
static CHILD: AtomicI32 = AtomicI32::new(0);
/// A signal that came while there was no child, or 0.
static PENDING: AtomicI32 = AtomicI32::new(0);

/// A command that runs `program` as a shell would find it.
pub fn command(program: &OsStr) -> Command {
    Command::new(program)
}

/// While it lives, the signals that would end this process go to its child instead, which leaves
/// time to finish after the child has. There is one at a time.
pub struct SignalRelay {
    replaced: Vec<(c_int, libc::sigaction)>,
}

impl SignalRelay {
    /// Starts catching signals. One that is ignored, as under `nohup`, stays so for the child.
    pub fn install() -> SignalRelay {
        // SAFETY: all zeros is a valid `sigaction`, and `relay` is async-signal-safe.
        let replace = |signal| unsafe {
            let mut old: libc::sigaction = mem::zeroed();
            libc::sigaction(signal, ptr::null(), &mut old);
            (old.sa_sigaction != libc::SIG_IGN).then(|| {
                let mut new: libc::sigaction = mem::zeroed();
                new.sa_sigaction = relay as *const () as usize;
                new.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART;
                libc::sigaction(signal, &new, ptr::null_mut());
                (signal, old)
            })
        };
        let replaced = CAUGHT.into_iter().filter_map(replace).collect();
        SignalRelay { replaced }
    }

    /// Waits for `child`, passing it the signals that have come and those that come meanwhile.
    pub fn wait(&self, child: &mut Child) -> io::Result<ExitStatus> {
        let id = child.id().cast_signed();
        CHILD.store(id, SeqCst);
        let pending = PENDING.swap(0, SeqCst);
        if pending != 0 {
            // SAFETY: `kill` touches no memory, and the id is the child's until it is waited for.
            unsafe { libc::kill(id, pending) };
        }
        let status = child.wait();
        CHILD.store(0, SeqCst);
        status
    }
}

impl Drop for SignalRelay {
    fn drop(&mut self) {
        for (signal, old) in &self.replaced {
            // SAFETY: `old` is what `sigaction` gave for this signal.
            unsafe { libc::sigaction(*signal, old, ptr::null_mut()) };
        }
    }
}

extern "C" fn relay(signal: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
    // This one is about a write of our own, which now fails with an error instead.
    if signal == SIGXFSZ {
        return;
    }
    let child = CHILD.load(SeqCst);
    if child == 0 {
        return PENDING.store(signal, SeqCst);
    }
    // SAFETY: the kernel passes a valid `info` under `SA_SIGINFO`; `kill` is async-signal-safe.
    unsafe {
        // A terminal sends these to its whole foreground group, so the child has them already.
        let typed = matches!(signal, SIGINT | SIGQUIT) && is_from_terminal(&*info);
        if !typed {
            libc::kill(child, signal);
        }
    }
}

// The sender's id would not do here: it is also 0 for `docker kill`, from outside the container.
#[cfg(target_os = "linux")]
fn is_from_terminal(info: &libc::siginfo_t) -> bool {
    info.si_code == libc::SI_KERNEL
}

#[cfg(not(target_os = "linux"))]
fn is_from_terminal(info: &libc::siginfo_t) -> bool {
    info.si_pid == 0
}

/// The exit code that repeats a child's. If a signal ended the child, the same signal ends this
/// process now, without running destructors, so that a shell sees what it would have seen.
pub fn exit_like(status: ExitStatus) -> ExitCode {
    let Some(signal) = status.signal() else {
        return ExitCode::from(status.code().unwrap_or(1) as u8);
    };
    // A core dump of ours would overwrite the child's.
    let no_core = libc::rlimit {
        rlim_cur: 0,
        rlim_max: 0,
    };
    // SAFETY: these calls only read their arguments.
    unsafe {
        libc::setrlimit(libc::RLIMIT_CORE, &no_core);
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
    // A container's first process is immune to its own signals.
    ExitCode::from(128 + signal as u8)
}
