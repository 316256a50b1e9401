//! Facts from the set-up of a library that tools share with the program.
//!
//! Byte Buddy reflects while its classes are initialised, once in a JVM. If Mockito gets there
//! before Hibernate, the program needs those facts and never makes the accesses. So they wait here
//! until the program uses the library too, and the order of the tests makes no difference.

use access::Access;
use foldhash::HashMap;
use jvmti::Result;
use metadata::Fact;
use noise::SharedUse;
use recording::Origin;

use super::{Session, outcome, paths};
use crate::stack::Stack;

/// The first access that gave each list of facts; `None` once the program has used the library.
pub type Held = Option<HashMap<Vec<Fact>, (Access, Option<Origin>)>>;

impl Session {
    /// Whether the program needs the facts of this access by a tool. If it may yet, they are held.
    pub(super) fn is_shared_set_up(
        &self,
        access: &Access,
        facts: &[Fact],
        stack: &mut Stack<'_>,
    ) -> Result<bool> {
        if shared_use(stack)? != Some(SharedUse::SetUpByTool) {
            return Ok(false);
        }
        let origin = self.origin(access, facts, stack);
        let mut held = self.held.lock();
        let Some(held) = held.as_mut() else {
            return Ok(true);
        };
        held.entry(facts.to_vec())
            .or_insert((access.clone(), origin));
        Ok(false)
    }

    /// Keeps what was held, if this stack shows the program using the library.
    pub(super) fn release_held(&self, stack: &mut Stack<'_>) -> Result<()> {
        if !self.options.drop_test_facts || shared_use(stack)? != Some(SharedUse::ByProgram) {
            return Ok(());
        }
        let held = self.held.lock().take();
        for (facts, (access, origin)) in held.into_iter().flatten() {
            let outcome = outcome(&access);
            self.findings
                .lock()
                .insert(&access, &facts, outcome, origin);
            if let Some(paths) = &self.paths {
                paths::add(paths, &access, &facts, stack)?;
            }
        }
        Ok(())
    }
}

fn shared_use(stack: &mut Stack<'_>) -> Result<Option<SharedUse>> {
    let frames = stack.outwards(|method| (method.test_role(), &*method.name == "<clinit>"))?;
    Ok(noise::shared_use(frames))
}
