use std::ffi::c_void;
use std::io;

/// A C `FILE` that collects what is written to it. Windows has none in memory, so it is temporary.
pub struct MemoryStream(*mut libc::FILE);

impl MemoryStream {
    /// An empty stream.
    pub fn open() -> io::Result<Self> {
        // SAFETY: the call has no preconditions.
        let file = unsafe { libc::tmpfile() };
        if file.is_null() {
            Err(io::Error::last_os_error())
        } else {
            Ok(Self(file))
        }
    }

    /// The `FILE*`, which is valid as long as `self`.
    pub fn as_ptr(&self) -> *mut c_void {
        self.0.cast()
    }

    /// What has been written since the last call.
    pub fn take(&self) -> Vec<u8> {
        // SAFETY: the stream is open, and no more is read than the vector holds.
        unsafe {
            let mut written = vec![0; libc::ftell(self.0).try_into().unwrap_or(0)];
            libc::rewind(self.0);
            let length = libc::fread(written.as_mut_ptr().cast(), 1, written.len(), self.0);
            libc::rewind(self.0);
            written.truncate(length);
            written
        }
    }
}

impl Drop for MemoryStream {
    fn drop(&mut self) {
        // SAFETY: the stream is open and ours alone.
        unsafe { libc::fclose(self.0) };
    }
}
