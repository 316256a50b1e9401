//! What a session knows, and what of it is not written yet.

use std::sync::Arc;

use access::{Access, Call};
use foldhash::{HashMap, HashSet};
use metadata::{Condition, Fact, Metadata};
use recording::{Event, Origin, Outcome, OutcomeUpdate};
use spool::{Presence, Progress};

/// Real applications have tens of thousands. A program that makes names up could have any number.
pub const MAX_FACTS: usize = 500_000;
const MAX_DROPS: usize = 50_000;
const MAX_WARNINGS: usize = 200;

#[derive(Default)]
pub struct Findings {
    known: HashMap<Fact, Outcome>,
    drops: HashSet<u64>,
    warnings: HashSet<String>,
    records: bool,
    /// Where a run learns whether a kill has cost it facts.
    pub presence: Option<Arc<Presence>>,
    /// Facts since the last write.
    pub fresh: Metadata,
    /// Events since the last write.
    pub events: Vec<Event>,
}

impl Findings {
    pub fn new(records: bool, presence: Option<Arc<Presence>>) -> Findings {
        Findings {
            records,
            presence,
            ..Findings::default()
        }
    }

    /// Notes the outcome for those of `facts` that are known, and says whether any is not.
    pub fn update(&mut self, facts: &[Fact], outcome: Outcome) -> bool {
        let mut is_news = false;
        for fact in facts {
            match self.known.get_mut(fact) {
                None => is_news = true,
                Some(known) if *known < outcome => {
                    *known = outcome;
                    let fact = fact.clone();
                    let update = self.records.then_some(OutcomeUpdate { fact, outcome });
                    self.events.extend(update.map(Event::from));
                }
                Some(_) => {}
            }
        }
        is_news
    }

    /// Adds the facts that are not known, each with a copy of `origin`.
    pub fn insert(
        &mut self,
        access: &Access,
        facts: &[Fact],
        outcome: Outcome,
        origin: Option<Origin>,
    ) {
        for fact in facts {
            if self.known.contains_key(fact) {
                continue;
            }
            if let Some(presence) = self.presence.as_ref().filter(|_| self.fresh.is_empty()) {
                let _ = presence.set_progress(Progress::Waiting);
            }
            self.known.insert(fact.clone(), outcome);
            self.fresh.insert(Condition::default(), fact.clone());
            if let (Fact::PredefinedClass { hash, .. }, Call::DefineClass { bytes, .. }) =
                (fact, &access.call)
            {
                self.fresh.insert_class_data(hash.clone(), &bytes[..]);
            }
            self.events.extend(origin.clone().map(|origin| {
                Origin {
                    fact: fact.clone(),
                    ..origin
                }
                .into()
            }));
        }
    }

    pub fn has_failed(&self, fact: &Fact) -> bool {
        self.known.get(fact) == Some(&Outcome::Failed)
    }

    pub fn is_full(&self) -> bool {
        self.known.len() >= MAX_FACTS
    }

    pub fn has_news(&self) -> bool {
        !self.fresh.is_empty() || !self.events.is_empty()
    }

    /// Test noise has more room, because a run may turn it back into facts.
    pub fn is_first_drop(&mut self, key: u64, is_test_noise: bool) -> bool {
        self.drops.len() < MAX_DROPS + if is_test_noise { MAX_FACTS } else { 0 }
            && self.drops.insert(key)
    }

    /// Past the limit, only the first of each other beginning counts, so that a flood of one
    /// warning cannot hide another.
    pub fn is_first_warning(&mut self, message: &str) -> bool {
        let length = if self.warnings.len() < MAX_WARNINGS {
            usize::MAX
        } else {
            24
        };
        self.warnings.insert(message.chars().take(length).collect())
    }
}
