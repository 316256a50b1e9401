//! Leaving out the facts whose subject is noise. The agent has left out the accesses of tools.

use metadata::{Condition, Fact, Glob, Metadata};
use noise::{Listings, Noise};
use recording::{JvmId, Origin, Outcome, Record, Recording};

pub struct Sieve {
    /// `None` if test facts are kept.
    listings: Option<Listings>,
    excluded: Vec<Glob>,
}

impl Sieve {
    pub fn new(keep_test_facts: bool, excluded: Vec<Glob>) -> Sieve {
        let listings = (!keep_test_facts).then(Listings::default);
        Sieve { listings, excluded }
    }

    /// Takes the noise out of one JVM's facts, and notes each reason in its recording.
    ///
    /// Each JVM is judged by its own class path, so what one needs stays whatever another has.
    pub fn sift(&self, facts: &mut Metadata, recording: &mut Recording) {
        let jvm = recording.jvms().next().map(|run| &run.jvm);
        let subjects = self.listings.as_ref().zip(jvm).map(|(listings, jvm)| {
            listings.subjects(&jvm.search_path(), jvm.working_directory.as_ref())
        });
        let judge = |fact: &Fact, origin: Option<&Origin>| -> Option<Noise> {
            let failed = origin.is_some_and(|origin| origin.outcome == Outcome::Failed);
            noise::excluded(fact, &self.excluded).or_else(|| subjects.as_ref()?.judge(fact, failed))
        };

        // A test class in the user's package is never reached in the image, so it is no condition.
        let mut unconditional = Vec::new();
        facts.retain(|condition, fact| {
            if judge(fact, recording.origin(fact)).is_some() {
                return false;
            }
            let of_test = |class| judge(&Fact::of_type(class), None).is_some();
            let never_holds = condition.type_name().is_some_and(of_test);
            unconditional.extend(never_holds.then(|| (Condition::ALWAYS, fact.clone())));
            !never_holds
        });
        facts.extend(unconditional);
        if !facts.is_empty() {
            restore_doubtful(facts, recording);
        }
        recording.drop_facts(true, |origin| {
            Some(judge(&origin.fact, Some(origin))?.to_string())
        });
    }
}

/// Takes back what the agent left out as a tool's although the program may have used it unseen.
fn restore_doubtful(facts: &mut Metadata, recording: &mut Recording) {
    let mut restored = Vec::new();
    for dropped in recording.dropped().filter(|dropped| dropped.test_noise) {
        let lost = recording.lost_facts(dropped);
        for fact in lost.filter(|fact| noise::is_cached_by_jdk(fact)) {
            facts.insert(Condition::ALWAYS, fact.clone());
            restored.push(Origin {
                fact: fact.clone(),
                api: dropped.api.clone(),
                outcome: Outcome::Unknown,
                caller: dropped.stack.frames().first().cloned(),
                thread: None,
                stack: dropped.stack.clone(),
            });
        }
    }
    let time = recording.jvms().map(|run| run.last_heard).max();
    recording.extend(restored.into_iter().map(|origin| Record {
        jvm: JvmId::default(),
        time: time.unwrap_or_default(),
        event: origin.into(),
    }));
}
