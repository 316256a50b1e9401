//! From a call tree to metadata with conditions.
//!
//! A method that is running belongs to a class that has been reached. So a fact may be listed
//! under the class of any frame on its stack, and all that remains is to choose well: the
//! innermost user method that needs it wherever that method is called from. A helper that looks
//! up what its callers tell it to thus leaves the condition to them. Each fact only ever moves
//! towards the root along its own stack, which makes the result sound for every path.

use std::collections::BinaryHeap;

use metadata::{Condition, Fact, Metadata, Part};

use super::{CallTree, FactId, Frame, FrameId, NodeId, Nodes, REACHED, ROOT, Set};
use crate::{Filter, names};

/// Parts of the names that libraries give the classes they generate at run time.
const GENERATED: [&str; 5] = [
    "$$",
    "$ByteBuddy$",
    "$HibernateProxy",
    "$MockitoMock$",
    "$auxiliary$",
];

/// What a frame is to the search for conditions.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    User,
    /// User code in a class that an image will not know by this name.
    Nameless,
    Other,
    Settled,
}

impl Frame {
    /// The class that is known to be reached while this method runs.
    fn reached_class(&self) -> &str {
        names::lambda_host(&self.class).unwrap_or(&self.class)
    }

    fn can_be_condition(&self) -> bool {
        let class = self.reached_class();
        names::is_valid_type(class)
            && !names::is_numbered_proxy(class)
            && !GENERATED.iter().any(|mark| class.contains(mark))
    }

    fn standing(&self, user_code: &Filter) -> Standing {
        let class = self.reached_class();
        let visible_part = class.split('/').next().unwrap_or(class);
        if &*self.method == REACHED {
            Standing::Settled
        } else if !user_code.includes(visible_part) {
            Standing::Other
        } else if self.can_be_condition() {
            Standing::User
        } else {
            Standing::Nameless
        }
    }
}

/// The tree of user methods alone.
struct UserTree {
    nodes: Nodes,
    /// By node: its depth, and its nearest ancestor of another method.
    places: Vec<(u32, NodeId)>,
    /// By frame: the number of its nodes.
    calls: Vec<u32>,
}

impl UserTree {
    fn child(&mut self, parent: NodeId, frame: FrameId) -> NodeId {
        let node = self.nodes.child(parent, frame);
        if node as usize == self.places.len() {
            let (depth, outer) = self.places[parent as usize];
            let is_recursive = parent != ROOT && self.nodes.get(parent).1 == frame;
            self.places
                .push((depth + 1, if is_recursive { outer } else { parent }));
            self.calls[frame.0 as usize] += 1;
        }
        node
    }
}

/// Moves one fact after another to where it belongs, in time proportional to the moves.
struct Climb<'a> {
    tree: &'a UserTree,
    waiting: BinaryHeap<(u32, NodeId)>,
    /// The nodes that the current fact has been at.
    visited: Vec<NodeId>,
    is_visited: Vec<bool>,
    /// By frame: how many of its nodes are among those.
    holders: Vec<u32>,
}

impl<'a> Climb<'a> {
    fn new(tree: &'a UserTree) -> Self {
        Self {
            tree,
            waiting: BinaryHeap::new(),
            visited: Vec::new(),
            is_visited: vec![false; tree.nodes.len()],
            holders: vec![0; tree.calls.len()],
        }
    }

    /// The methods at which a fact comes to rest that starts at these nodes; `None` is the root.
    fn run(&mut self, start: impl Iterator<Item = NodeId>) -> Vec<Option<FrameId>> {
        for node in self.visited.drain(..) {
            self.is_visited[node as usize] = false;
            self.holders[self.tree.nodes.get(node).1.0 as usize] = 0;
        }
        let mut resting = Vec::new();
        let mut arriving: Vec<NodeId> = start.collect();
        loop {
            for node in arriving.drain(..) {
                if node == ROOT {
                    resting.push(None);
                } else if !std::mem::replace(&mut self.is_visited[node as usize], true) {
                    self.visited.push(node);
                    self.holders[self.tree.nodes.get(node).1.0 as usize] += 1;
                    self.waiting.push((self.tree.places[node as usize].0, node));
                }
            }
            // A whole level is decided before any of it moves, so the order of nodes has no say.
            let Some(&(level, _)) = self.waiting.peek() else {
                resting.sort_unstable_by_key(|frame| frame.map(|frame: FrameId| frame.0));
                resting.dedup();
                return resting;
            };
            while let Some(&(_, node)) = self.waiting.peek().filter(|next| next.0 == level) {
                self.waiting.pop();
                let frame = self.tree.nodes.get(node).1;
                let calls = self.tree.calls[frame.0 as usize];
                if self.holders[frame.0 as usize] == calls {
                    resting.push(Some(frame));
                } else {
                    arriving.push(self.tree.places[node as usize].1);
                }
            }
        }
    }
}

impl CallTree {
    /// The facts that user code needs, each under conditions of which one had been reached at
    /// every access. The result depends on the tree alone, not on the order in which it grew.
    ///
    /// Accesses with no user frame on their stack are left out, unless they concern a user class.
    /// So are entries whose condition or subject is not among `class_names`.
    pub fn conditional(&self, user_code: &Filter, class_names: &Filter) -> Metadata {
        let standings: Vec<_> = self.frames.iter().map(|f| f.standing(user_code)).collect();
        let (tree, homes) = self.user_tree(&standings);
        let conditions: Vec<_> = (self.frames.iter().zip(&standings))
            .map(|(frame, &standing)| condition(frame, standing, class_names))
            .collect();

        let mut placed: Set<(Option<FrameId>, FactId)> = Set::default();
        let mut starts = vec![Vec::new(); self.facts.len()];
        for &(node, fact) in &self.placed {
            let frame = (node != ROOT).then(|| self.nodes.get(node).1);
            let is_about_user_class = || {
                let classes = self.facts[fact as usize].classes();
                classes.iter().any(|class| user_code.includes(class))
            };
            match homes[node as usize] {
                _ if frame.is_none_or(|f| standings[f.0 as usize] == Standing::Settled) => {
                    placed.insert((frame, fact));
                }
                Some(home) => starts[fact as usize].push(home),
                None if is_about_user_class() => starts[fact as usize].push(ROOT),
                None => {}
            }
        }

        // A member takes its type along to every node that it passes, so types climb last.
        let mut order: Vec<_> = (0..self.facts.len())
            .map(|fact| (self.type_entry_of(&self.facts[fact]), fact))
            .collect();
        order.sort_by_key(|(type_entry, _)| type_entry.is_none());
        let mut climb = Climb::new(&tree);
        for (type_entry, fact) in order {
            let start = std::mem::take(&mut starts[fact]);
            let resting = climb.run(start.into_iter());
            placed.extend(resting.into_iter().map(|frame| (frame, fact as FactId)));
            if let Some(type_entry) = type_entry {
                starts[type_entry].extend(&climb.visited);
            }
        }

        let admitted: Vec<_> = self.facts().map(|f| is_admitted(f, class_names)).collect();
        let entries = placed.into_iter().filter_map(|(frame, fact)| {
            let condition = match frame {
                Some(frame) => conditions[frame.0 as usize].clone()?,
                None => Condition::ALWAYS,
            };
            let fact = admitted[fact as usize].then(|| self.facts[fact as usize].clone())?;
            Some(match fact {
                // Builders accept no condition on these.
                Fact::Foreign(_) | Fact::PredefinedClass { .. } => (Condition::ALWAYS, fact),
                _ => (condition, fact),
            })
        });
        entries.collect()
    }

    /// The tree without other code's frames, and where the facts of each node of the whole tree
    /// belong in it: nowhere if no user code is on their stack.
    fn user_tree(&self, standings: &[Standing]) -> (UserTree, Vec<Option<NodeId>>) {
        let mut tree = UserTree {
            nodes: Nodes::default(),
            places: vec![(0, ROOT)],
            calls: vec![0; self.frames.len()],
        };
        let mut homes: Vec<Option<NodeId>> = Vec::with_capacity(self.nodes.len());
        homes.push(None);
        for &(parent, frame) in &self.nodes.0 {
            let outer = homes[parent as usize];
            homes.push(match standings[frame.0 as usize] {
                Standing::User => Some(tree.child(outer.unwrap_or(ROOT), frame)),
                Standing::Nameless => outer.or(Some(ROOT)),
                Standing::Other | Standing::Settled => outer,
            });
        }
        (tree, homes)
    }

    /// The index of the bare entry for the type that `fact` says more about.
    fn type_entry_of(&self, fact: &Fact) -> Option<usize> {
        match fact {
            Fact::Reflection(_, Part::Type) => None,
            Fact::Reflection(subject, _) | Fact::Jni(subject, _) => {
                let entry = Fact::Reflection(subject.clone(), Part::Type);
                self.facts.get_index_of(&entry)
            }
            _ => None,
        }
    }
}

/// The condition for facts that rest at `frame`; `None` if the user wants no such entries.
fn condition(frame: &Frame, standing: Standing, class_names: &Filter) -> Option<Condition> {
    let class = frame.reached_class();
    let wanted = || {
        class_names
            .includes(class)
            .then(|| Condition::reached(class))
    };
    match standing {
        Standing::User => wanted(),
        // An image replaces classes of the JDK with its own, and may never reach the original.
        Standing::Settled => wanted()
            .filter(|_| frame.can_be_condition() && !names::is_jdk(class))
            .or(Some(Condition::ALWAYS)),
        Standing::Nameless | Standing::Other => None,
    }
}

fn is_admitted(fact: &Fact, class_names: &Filter) -> bool {
    match fact {
        Fact::PredefinedClass {
            name: Some(name), ..
        } => class_names.includes(&name.replace('/', ".")),
        _ => fact.classes().iter().all(|name| class_names.includes(name)),
    }
}
