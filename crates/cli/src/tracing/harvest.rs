//! Following what the JVMs of a run write to its spool.

use std::collections::{BTreeMap, HashSet};
use std::time::{Duration, Instant, SystemTime};
use std::{fs, mem, thread};

use anyhow::{Context, Result};
use metadata::{FileKind, Metadata};
use recording::{Recording, Tail};
use spool::{Progress, Slot, Spool};

use super::sieve::Sieve;

/// How long a traced JVM may outlast the command. A script that ends with `kill $server`, or a
/// build tool after Ctrl-C, is gone a moment before the JVM has written its last facts.
const GRACE: Duration = Duration::from_secs(1);
const GRACE_STEP: Duration = Duration::from_millis(10);

/// What one or more JVMs gave, without the noise.
#[derive(Clone, Default)]
pub struct Traced {
    pub facts: Metadata,
    pub recording: Recording,
}

impl Traced {
    pub fn absorb(&mut self, other: Traced) {
        if self.recording.jvms().len() == 0 && self.facts.is_empty() {
            *self = other;
        } else {
            self.facts.merge(&other.facts);
            self.recording.extend(other.recording.records());
        }
    }
}

/// How many JVMs may have seen more than they told.
#[derive(Clone, Copy, Default)]
pub struct Incomplete {
    /// They ended before they could write all that they had seen.
    pub cut_short: usize,
    /// Their last write failed.
    pub behind: usize,
    /// They were traced, and outlived the command.
    pub running: usize,
}

/// Reads each change in a spool once, and hands on each JVM when it has ended.
pub struct Harvest {
    spool: Spool,
    sieve: Sieve,
    running: BTreeMap<Slot, Follower>,
    ended: HashSet<Slot>,
    incomplete: Incomplete,
}

impl Harvest {
    pub fn new(spool: Spool, sieve: Sieve) -> Harvest {
        Harvest {
            spool,
            sieve,
            running: BTreeMap::new(),
            ended: HashSet::new(),
            incomplete: Incomplete::default(),
        }
    }

    /// Gives `receive` each JVM that has ended since the last call, and says whether any JVM has
    /// written meanwhile. After an error, the next call takes up the same JVM again.
    pub fn poll(&mut self, mut receive: impl FnMut(Traced)) -> Result<bool> {
        let (mut has_news, mut failure) = (false, None);
        let slots = self.spool.slots();
        for slot in slots.context("the JVMs' output has gone")? {
            if self.ended.contains(&slot) {
                continue;
            }
            // Asked before reading, so that what is read is the last word.
            let has_ended = slot.has_ended();
            let follower = self.running.entry(slot.clone());
            match follower.or_insert_with_key(Follower::new).catch_up(&slot) {
                Err(error) => failure = Some(error),
                Ok(news) => {
                    has_news |= news;
                    if has_ended {
                        self.conclude(slot).map(&mut receive);
                    }
                }
            }
        }
        failure.map_or(Ok(has_news), Err)
    }

    /// What the JVMs that are still running have given so far.
    pub fn so_far(&self) -> impl Iterator<Item = Traced> {
        let followers = self.running.values();
        followers.map(|follower| self.sifted(follower.seen.clone()))
    }

    /// Gives `receive` all remaining JVMs, once the command has ended.
    pub fn finish(&mut self, mut receive: impl FnMut(Traced)) -> Result<Incomplete> {
        let deadline = Instant::now() + GRACE;
        let mut polled = self.poll(&mut receive);
        while self.running.values().any(Follower::may_be_traced) && Instant::now() < deadline {
            thread::sleep(GRACE_STEP);
            polled = self.poll(&mut receive);
        }
        for (slot, follower) in mem::take(&mut self.running) {
            self.incomplete.running += usize::from(follower.may_be_traced());
            self.incomplete.behind += usize::from(slot.progress() == Progress::Failed);
            receive(self.sifted(follower.seen));
        }
        self.incomplete.behind += usize::from(self.spool.has_lost_jvm());
        polled.map(|_| self.incomplete)
    }

    fn conclude(&mut self, slot: Slot) -> Option<Traced> {
        let seen = self.running.remove(&slot)?.seen;
        let progress = slot.progress();
        let is_cut_short = seen.recording.jvms().len() == 0 || progress == Progress::Waiting;
        self.incomplete.cut_short += usize::from(is_cut_short);
        self.incomplete.behind += usize::from(progress == Progress::Failed);
        self.ended.insert(slot);
        Some(self.sifted(seen))
    }

    fn sifted(&self, mut traced: Traced) -> Traced {
        self.sieve.sift(&mut traced.facts, &mut traced.recording);
        traced
    }
}

/// The length and the time of each metadata file.
type Stamps = [Option<(u64, SystemTime)>; FileKind::ALL.len()];

/// What has been read of one JVM.
struct Follower {
    tail: Tail,
    stamps: Stamps,
    seen: Traced,
}

impl Follower {
    fn new(slot: &Slot) -> Follower {
        Follower {
            tail: Tail::new(slot.recording()),
            stamps: Stamps::default(),
            seen: Traced::default(),
        }
    }

    /// The agent writes the recording first, so every fact that is read here has its origin.
    fn catch_up(&mut self, slot: &Slot) -> Result<bool> {
        let directory = slot.metadata();
        let stamps = FileKind::ALL.map(|kind| {
            let file = fs::metadata(directory.join(kind.file_name())).ok()?;
            Some((file.len(), file.modified().ok()?))
        });
        let mut has_news = stamps != self.stamps;
        if has_news {
            // Not merged with the earlier state: conditions change as more paths are seen.
            self.seen.facts = metadata::read_directory(&directory)?;
            self.stamps = stamps;
        }
        let records = self.tail.read()?;
        has_news |= !records.is_empty();
        self.seen.recording.extend(records);
        Ok(has_news)
    }

    fn may_be_traced(&self) -> bool {
        let mut jvms = self.seen.recording.jvms();
        jvms.all(|run| run.jvm.not_traced.is_none())
    }
}
