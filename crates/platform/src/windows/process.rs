use std::ffi::OsStr;
use std::path::Path;
use std::process::{self, Child, Command, ExitCode, ExitStatus};
use std::{env, io};

use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;
use windows_sys::core::BOOL;

/// A command that runs `program` as a shell would find it: `mvn` is `mvn.cmd`.
pub fn command(program: &OsStr) -> Command {
    let path = env::var_os("PATH").unwrap_or_default();
    let directories = [".".into()].into_iter().chain(env::split_paths(&path));
    let found = directories
        .flat_map(|directory| {
            let file = directory.join(program);
            ["exe", "cmd", "bat"].map(|extension| file.with_extension(extension))
        })
        .find(|file| file.is_file())
        .filter(|_| Path::new(program).extension().is_none());
    Command::new(found.as_deref().map_or(program, Path::as_os_str))
}

/// While it lives, Ctrl-C ends only the child, which shares the console and gets it too.
pub struct SignalRelay(());

impl SignalRelay {
    /// Starts catching Ctrl-C.
    pub fn install() -> SignalRelay {
        // SAFETY: the handler is a function that does nothing.
        unsafe { SetConsoleCtrlHandler(Some(survive), 1) };
        SignalRelay(())
    }

    /// Waits for `child`.
    pub fn wait(&self, child: &mut Child) -> io::Result<ExitStatus> {
        child.wait()
    }
}

impl Drop for SignalRelay {
    fn drop(&mut self) {
        // SAFETY: this removes the handler that `install` added.
        unsafe { SetConsoleCtrlHandler(Some(survive), 0) };
    }
}

extern "system" fn survive(_event: u32) -> BOOL {
    1
}

/// The exit code that repeats a child's. One wider than a byte ends this process now, without
/// running destructors.
pub fn exit_like(status: ExitStatus) -> ExitCode {
    let code = status.code().unwrap_or(1);
    u8::try_from(code).map_or_else(|_| process::exit(code), ExitCode::from)
}
