//! The writer that runs inside a traced JVM.

use std::fs::{File, Metadata};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::file::Locked;
use crate::{Error, Event, JvmId, Problem, Record, Recording, chunk};

/// Queues one JVM's events, and writes them as a finished chunk at each flush.
#[derive(Debug)]
pub struct Writer {
    path: PathBuf,
    jvm: JvmId,
    queued: Vec<Record>,
    mode: Mode,
}

#[derive(Debug)]
enum Mode {
    Alone { length: u64 },
    Shared(Box<Shared>),
}

/// What it takes to merge a JVM into a file that others write too.
#[derive(Debug)]
struct Shared {
    started: u64,
    own: Recording,
    /// The file as we last left it.
    left: Option<Stamp>,
}

type Stamp = (u64, Option<SystemTime>);

fn stamp(file: &Metadata) -> Stamp {
    (file.len(), file.modified().ok())
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_millis() as u64
}

impl Writer {
    /// A writer with a file of its own, which it creates at the first flush and only appends to.
    pub fn new(path: impl Into<PathBuf>) -> Writer {
        // 48 random bits make a clash unlikely, and the one above gives every id the same width.
        let jvm = JvmId(1 << 48 | RandomState::new().hash_one(std::process::id()) >> 16);
        Writer {
            path: path.into(),
            jvm,
            queued: Vec::new(),
            mode: Mode::Alone { length: 0 },
        }
    }

    /// A writer that merges into a file that other JVMs, now or earlier, write too. JVMs whose
    /// lives overlap count as one run. It fails, and changes nothing, if the file cannot be used.
    pub fn shared(path: impl Into<PathBuf>) -> Result<Writer, Error> {
        let path = path.into();
        Recording::check(&path)?;
        let shared = Shared {
            started: now(),
            own: Recording::default(),
            left: None,
        };
        Ok(Writer {
            mode: Mode::Shared(Box::new(shared)),
            ..Writer::new(path)
        })
    }

    /// The id that this JVM's records carry.
    pub fn jvm(&self) -> JvmId {
        self.jvm
    }

    /// Queues an event.
    pub fn push(&mut self, event: impl Into<Event>) {
        self.queued.push(Record {
            jvm: self.jvm,
            time: now(),
            event: event.into(),
        });
    }

    /// Whether anything is queued.
    pub fn has_news(&self) -> bool {
        !self.queued.is_empty()
    }

    /// Writes what is queued, if anything. After a failure it stays queued for the next try.
    pub fn flush(&mut self) -> Result<(), Error> {
        if !self.has_news() {
            return Ok(());
        }
        let written = match &mut self.mode {
            Mode::Alone { length } => append_alone(&self.path, length, &self.queued),
            Mode::Shared(shared) => shared.write(&self.path, &self.queued),
        };
        written.map_err(|problem| problem.at(&self.path))?;
        self.queued.clear();
        Ok(())
    }

    /// The flush at the JVM's end, which also rids a shared file of what it holds twice.
    pub fn finish(&mut self) -> Result<(), Error> {
        if let Mode::Shared(shared) = &mut self.mode {
            shared.left = None;
            let identities = shared
                .own
                .jvms()
                .map(|run| run.jvm.clone())
                .collect::<Vec<_>>();
            // Said again, it tells the others until when this JVM lived. Anything queued does too.
            if self.queued.is_empty() {
                identities.into_iter().for_each(|jvm| self.push(jvm));
            }
        }
        self.flush()
    }
}

impl Shared {
    fn write(&mut self, path: &Path, news: &[Record]) -> Result<(), Problem> {
        self.own.extend(news.iter().cloned());
        let locked = Locked::to_write(path)?;
        let found = stamp(&locked.file().metadata()?);
        // Appending may repeat what the file holds, until the next merge by anyone.
        let written = if self.left.take() == Some(found) {
            append(locked.file(), found.0, news)?;
            locked.file().metadata()?
        } else {
            let mut stored = locked.recording()?;
            stored.add_run_beside(&self.own, |other| other.last_heard >= self.started);
            locked.replace(&stored.to_bytes())?
        };
        self.left = Some(stamp(&written));
        Ok(())
    }
}

fn append_alone(path: &Path, length: &mut u64, news: &[Record]) -> Result<(), Problem> {
    let file = File::options()
        .write(true)
        .create_new(*length == 0)
        .open(path)?;
    match append(&file, *length, news) {
        Ok(end) => *length = end,
        Err(error) => {
            if *length == 0 {
                let _ = std::fs::remove_file(path);
            }
            return Err(error.into());
        }
    }
    Ok(())
}

/// Writes a chunk at `offset` and returns its end. A failure leaves no part of it behind.
fn append(mut file: &File, offset: u64, records: &[Record]) -> io::Result<u64> {
    let bytes = chunk::encode(records, offset);
    file.seek(SeekFrom::Start(offset))?;
    file.write_all(&bytes)
        .inspect_err(|_| _ = file.set_len(offset))?;
    Ok(offset + bytes.len() as u64)
}
