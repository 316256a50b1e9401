//! Files of records.

use std::io::{self, BufWriter, Write};

use metadata::json::Value;

use super::Phase;
use super::encode::{Fields, record};
use crate::{Access, Reason};

/// A JSON array that grows by a line at a time.
#[derive(Debug)]
struct Records<W: Write> {
    out: BufWriter<W>,
    separator: &'static str,
}

impl<W: Write> Records<W> {
    fn new(out: W) -> io::Result<Self> {
        let mut out = BufWriter::with_capacity(64 << 10, out);
        out.write_all(b"[\n")?;
        Ok(Self { out, separator: "" })
    }

    fn add(&mut self, fields: &[(&str, Value)]) -> io::Result<()> {
        let mut before = "{";
        self.out.write_all(self.separator.as_bytes())?;
        self.separator = ",\n";
        for (key, value) in fields {
            write!(self.out, "{before}\"{key}\":{value}")?;
            before = ", ";
        }
        self.out.write_all(b"}")
    }

    fn finish(mut self) -> io::Result<()> {
        self.out.write_all(b"\n]\n")?;
        self.out.flush()
    }
}

/// Writes a trace. It buffers, and whatever has been flushed can be replayed.
#[derive(Debug)]
pub struct Writer<W: Write>(Records<W>);

impl<W: Write> Writer<W> {
    /// Starts the trace of a run in which invocations and field accesses are tracked, or not.
    pub fn new(out: W, track_reflection_metadata: bool) -> io::Result<Self> {
        let mut writer = Self(Records::new(out)?);
        writer.meta("initialization", ("version", "1".into()))?;
        let track = ("track", track_reflection_metadata.into());
        writer.meta("track_reflection_metadata", track)?;
        Ok(writer)
    }

    fn meta(&mut self, event: &str, detail: (&str, Value)) -> io::Result<()> {
        let (tracer, event) = (("tracer", "meta".into()), ("event", event.into()));
        self.0.add(&[tracer, event, detail])
    }

    /// Notes that the JVM has entered `phase`.
    pub fn phase(&mut self, phase: Phase) -> io::Result<()> {
        self.meta("phase_change", ("phase", phase.name().into()))
    }

    /// Adds an access, unless it only tells how a call ended that was reported at its entry.
    pub fn access(&mut self, access: &Access, caller: Option<&str>) -> io::Result<()> {
        if access.repeats_entry() {
            return Ok(());
        }
        self.0.add(&record(access, caller))
    }

    /// Hands on what has been added so far.
    pub fn flush(&mut self) -> io::Result<()> {
        self.0.out.flush()
    }

    /// Ends the trace.
    pub fn finish(self) -> io::Result<()> {
        self.0.finish()
    }
}

/// Writes the records of dropped accesses, each with its `reason`.
#[derive(Debug)]
pub struct IgnoredEntries<W: Write>(Records<W>);

impl<W: Write> IgnoredEntries<W> {
    /// Starts the file.
    pub fn new(out: W) -> io::Result<Self> {
        Records::new(out).map(Self)
    }

    /// Adds a dropped access.
    pub fn add(
        &mut self,
        access: &Access,
        caller: Option<&str>,
        reason: &Reason,
    ) -> io::Result<()> {
        if access.repeats_entry() {
            return Ok(());
        }
        let mut fields: Fields = record(access, caller);
        fields.push(("reason", reason.to_string().into()));
        if let Reason::AccessFilter(class, _) = reason {
            fields.push(("ignoredClassName", class.as_str().into()));
        }
        self.0.add(&fields)
    }

    /// Hands on what has been added so far.
    pub fn flush(&mut self) -> io::Result<()> {
        self.0.out.flush()
    }

    /// Ends the file.
    pub fn finish(self) -> io::Result<()> {
        self.0.finish()
    }
}
