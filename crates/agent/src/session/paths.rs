//! The stacks on which facts are needed, for conditional metadata and origins.
//!
//! A condition must hold on every path to a fact, so "seen" is not enough, and a stack walk for
//! each call is too slow. So an access is followed for a while. Once it proves hot, its facts are
//! listed under a condition that holds on all further paths: its direct caller, or none.

use std::sync::Arc;

use access::{Access, CallTree, FrameId, names};
use foldhash::HashMap;
use jvmti::{MethodId, Result};
use metadata::Fact;
use parking_lot::Mutex;

use crate::site::Verdict;
use crate::stack::Stack;

/// What the walks for one access by one caller may cost in all, in frames.
const BUDGET: usize = 20_000;
/// What a walk costs besides its frames.
const FIXED_COST: usize = 20;
/// A walk that finds nothing new is charged this many times, because more are likely to follow.
const REPEAT_FACTOR: usize = 4;
/// Beyond this many calls and facts, the tree gets no more stacks.
const MAX_TREE_SIZE: usize = 5_000_000;

#[derive(Default)]
pub struct Paths {
    pub tree: CallTree,
    pub has_news: bool,
    /// Whether a hot access needs a condition. For origins alone, its first stacks are enough.
    needs_conditions: bool,
    frames: HashMap<MethodId, FrameId>,
    spent: HashMap<(Vec<Fact>, Option<Arc<str>>), usize>,
}

impl Paths {
    pub fn new(needs_conditions: bool) -> Paths {
        Paths {
            needs_conditions,
            ..Paths::default()
        }
    }
}

pub fn add(
    paths: &Mutex<Paths>,
    access: &Access,
    facts: &[Fact],
    stack: &mut Stack<'_>,
) -> Result<Verdict> {
    let caller = stack.caller()?.filter(|_| access.caller_matters());
    let key = (
        facts.to_vec(),
        caller.as_ref().map(|frame| frame.method.class.clone()),
    );
    let is_hot = {
        let paths = paths.lock();
        paths.spent.get(&key).is_some_and(|&spent| spent > BUDGET)
            || paths.tree.size() > MAX_TREE_SIZE
    };
    if is_hot {
        // The JDK's classes are reached from the start, so they would be no condition at all.
        let condition = caller
            .filter(|frame| !frame.method.is_boot)
            .map(|frame| frame.method.class.clone());
        let condition = condition
            .as_deref()
            .map(|class| names::lambda_host(class).unwrap_or(class));
        let is_certain = stack.probe_knows_caller()?;
        return Ok(paths.lock().settle(
            condition.filter(|class| is_certain && !names::is_hidden(class)),
            facts,
        ));
    }
    let frames = stack.innermost(usize::MAX)?;
    let paths = &mut *paths.lock();
    let ids = frames.iter().rev().map(|frame| {
        let method = &frame.method;
        *paths.frames.entry(method.id).or_insert_with(|| {
            paths
                .tree
                .frame(&method.class, &method.name, &method.descriptor)
        })
    });
    let ids: Vec<FrameId> = ids.collect();
    let is_news = paths.tree.add(ids, facts);
    paths.has_news |= is_news;
    *paths.spent.entry(key).or_default() +=
        (FIXED_COST + frames.len()) * if is_news { 1 } else { REPEAT_FACTOR };
    Ok(Verdict::Again)
}

impl Paths {
    fn settle(&mut self, condition: Option<&str>, facts: &[Fact]) -> Verdict {
        let is_placed = self.tree.size() <= MAX_TREE_SIZE;
        match condition {
            _ if !self.needs_conditions && is_placed => Verdict::Seen,
            Some(class) => {
                self.has_news |= self.tree.add_under(class, facts);
                Verdict::SeenForCaller
            }
            None => {
                self.has_news |= self.tree.add([], facts);
                Verdict::Seen
            }
        }
    }
}
