//! The caller's callbacks, and what stands in for those that it leaves out.

use std::ffi::{CStr, c_void};

use crate::abi::{EventCallback, PrintCallback};

/// What a plugin tells its host, in the order in which it does.
#[derive(Clone, Copy)]
pub enum Event {
    /// Decoding starts at this address.
    Begin(u64),
    /// The architecture, by its name in binutils.
    Machine(&'static CStr),
    /// How many bytes a dump should show in a line.
    BytesPerLine(usize),
    /// An instruction starts at this address.
    BeginInstruction(u64),
    /// The text goes on with this address, which the host may print.
    Address(u64),
    /// The instruction ends before this address.
    EndInstruction(u64),
    /// Decoding ends before this address.
    End(u64),
}

impl Event {
    fn tag_and_argument(self) -> (&'static CStr, *mut c_void) {
        match self {
            Self::Begin(address) => (c"insns", address as _),
            Self::Machine(name) => (c"mach name='%s'", name.as_ptr() as _),
            Self::BytesPerLine(count) => (c"format bytes-per-line='%p'/", count as _),
            Self::BeginInstruction(address) => (c"insn", address as _),
            Self::Address(address) => (c"addr/", address as _),
            Self::EndInstruction(address) => (c"/insn", address as _),
            Self::End(address) => (c"/insns", address as _),
        }
    }

    fn xml(self) -> String {
        match self {
            Self::Begin(_) => "<dis:insns>".into(),
            Self::Machine(name) => format!("<dis:mach name='{}'/>", name.to_string_lossy()),
            Self::BytesPerLine(count) => format!("<dis:format bytes-per-line='{count}'/>"),
            Self::BeginInstruction(_) => "<dis:insn>".into(),
            Self::Address(_) => "<dis:addr/>".into(),
            Self::EndInstruction(_) => "</dis:insn>".into(),
            Self::End(_) => "</dis:insns>".into(),
        }
    }
}

pub struct Host {
    events: (Option<EventCallback>, *mut c_void),
    printer: (Option<PrintCallback>, *mut c_void),
    /// The text being printed, with its NUL.
    text: Vec<u8>,
}

impl Host {
    /// # Safety
    ///
    /// Each callback must take its stream for as long as the host lives. The stream of a missing
    /// callback must be null or an open `FILE*`.
    pub unsafe fn new(
        events: (Option<EventCallback>, *mut c_void),
        printer: (Option<PrintCallback>, *mut c_void),
    ) -> Self {
        Self {
            events,
            printer,
            text: Vec::with_capacity(128),
        }
    }

    /// Whether events go anywhere.
    pub fn listens(&self) -> bool {
        self.events.0.is_some() || !self.events.1.is_null()
    }

    /// Whether there is no callback at all, as under `print-raw`.
    pub fn is_raw(&self) -> bool {
        self.events.0.is_none() && self.printer.0.is_none()
    }

    /// Returns whether the host has printed the event's address.
    #[inline]
    pub fn send(&mut self, event: Event) -> bool {
        let (Some(callback), stream) = self.events else {
            self.send_as_xml(event);
            return false;
        };
        let (tag, argument) = event.tag_and_argument();
        // SAFETY: by the contract of `new`; the argument is of the kind that the tag announces.
        unsafe { !callback(stream, tag.as_ptr(), argument).is_null() }
    }

    #[cold]
    fn send_as_xml(&self, event: Event) {
        if self.listens() {
            let tag = event.xml() + "\0";
            // SAFETY: the stream is an open file by the contract of `new`, and the tag ends in NUL.
            unsafe { libc::fputs(tag.as_ptr().cast(), self.events.1.cast()) };
        }
    }

    /// Prints `text` in one call, each of which costs HotSpot a system call.
    #[inline]
    pub fn print(&mut self, text: &str) {
        self.text.clear();
        self.text.extend_from_slice(text.as_bytes());
        self.text.push(0);
        // Registers have a `%` in their names, so the text cannot be the format.
        let (format, text) = (c"%s".as_ptr(), self.text.as_ptr());
        // SAFETY: by the contract of `new`; the one argument is a string that ends in NUL.
        unsafe {
            match self.printer {
                (Some(callback), stream) => callback(stream, format, text),
                (None, file) if file.is_null() => libc::printf(format, text),
                (None, file) => libc::fprintf(file.cast(), format, text),
            };
        }
    }
}

impl Drop for Host {
    /// HotSpot's own output is unbuffered and would overtake ours.
    fn drop(&mut self) {
        if let (None, file) = self.printer {
            // SAFETY: the file is open by the contract of `new`, or null, which stands for all.
            unsafe { libc::fflush(file.cast()) };
        }
    }
}
