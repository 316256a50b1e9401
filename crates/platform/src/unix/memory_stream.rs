use std::ffi::{c_char, c_void};
use std::{io, ptr, slice};

/// A C `FILE` that collects what is written to it.
pub struct MemoryStream {
    file: *mut libc::FILE,
    /// The address and length of the text, which the C library updates at each flush.
    text: *mut (*mut c_char, usize),
}

impl MemoryStream {
    /// An empty stream.
    pub fn open() -> io::Result<Self> {
        let text = Box::into_raw(Box::new((ptr::null_mut(), 0)));
        // SAFETY: both places stay where they are until the stream is closed.
        let file = unsafe { libc::open_memstream(&raw mut (*text).0, &raw mut (*text).1) };
        let stream = Self { file, text };
        if file.is_null() {
            Err(io::Error::last_os_error())
        } else {
            Ok(stream)
        }
    }

    /// The `FILE*`, which is valid as long as `self`.
    pub fn as_ptr(&self) -> *mut c_void {
        self.file.cast()
    }

    /// What has been written since the last call.
    pub fn take(&self) -> Vec<u8> {
        // SAFETY: the stream is open. After a flush, `text` covers the bytes before its position.
        unsafe {
            if libc::fflush(self.file) != 0 || (*self.text).1 == 0 {
                return Vec::new();
            }
            let (address, length) = *self.text;
            let written = slice::from_raw_parts(address.cast(), length).to_vec();
            libc::rewind(self.file);
            written
        }
    }
}

impl Drop for MemoryStream {
    fn drop(&mut self) {
        // SAFETY: the stream, the text that closing it hands over, and the box are ours alone.
        unsafe {
            if !self.file.is_null() {
                libc::fclose(self.file);
            }
            libc::free(Box::from_raw(self.text).0.cast());
        }
    }
}
