//! The agreement with the probe class: what woven code passes to it, and what it hands back.

use probes::{Moment, PROBES, Probe};

/// The class that woven code calls.
pub const PROBE_CLASS: &str = "java/lang/invoke/ReachtraceProbe";

const EXIT: i32 = 1;
const AROUND: i32 = 2;

/// One end of one row of the probe table, as the number that `ReachtraceProbe` describes.
#[derive(Clone, Copy)]
pub struct Site(pub i32);

impl Site {
    pub fn entry(row: usize) -> Site {
        let around = if PROBES[row].moment == Moment::Around {
            AROUND
        } else {
            0
        };
        Site((row as i32) << 2 | around)
    }

    pub fn exit(row: usize) -> Site {
        Site(Site::entry(row).0 | EXIT)
    }

    pub fn probe(self) -> &'static Probe {
        &PROBES[self.0 as usize >> 2]
    }

    pub fn is_exit(self) -> bool {
        self.0 & EXIT != 0
    }
}

/// When the agent wants to hear of the same access again. Of two verdicts, the lesser holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// Every time.
    Again = 0,
    /// Only from other callers.
    SeenForCaller = 1,
    /// Never.
    Seen = 2,
    /// As `SeenForCaller`, and never for this reflection object, which the caller keeps to itself.
    SeenForOwner = 3,
}
