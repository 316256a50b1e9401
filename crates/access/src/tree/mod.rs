//! Call trees: which facts were needed on which stacks.
//!
//! Nodes are numbered so that a parent comes before its children, and nothing here recurses: a
//! tree is as deep as a Java stack.

mod conditional;
mod origins;
mod partial;

use foldhash::fast::RandomState;
use indexmap::Equivalent;
use metadata::Fact;

type Set<T> = indexmap::IndexSet<T, RandomState>;

/// The method under which facts stand whose condition is already settled. No class can declare it.
const REACHED: &str = "<reached>";

/// A method, interned by one [`CallTree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FrameId(u32);

#[derive(Debug, PartialEq, Eq, Hash)]
struct Frame {
    class: Box<str>,
    method: Box<str>,
    descriptor: Box<str>,
}

/// Hashes as the [`Frame`] with these three names does.
#[derive(Hash)]
struct FrameKey<'a>(&'a str, &'a str, &'a str);

impl Frame {
    fn names(&self) -> (&str, &str, &str) {
        (&self.class, &self.method, &self.descriptor)
    }
}

impl Equivalent<Frame> for FrameKey<'_> {
    fn equivalent(&self, frame: &Frame) -> bool {
        (self.0, self.1, self.2) == frame.names()
    }
}

type NodeId = u32;
type FactId = u32;
const ROOT: NodeId = 0;

/// Calls by their paths from the root. Node `n` is entry `n - 1`.
#[derive(Debug, Default)]
struct Nodes(Set<(NodeId, FrameId)>);

impl Nodes {
    fn child(&mut self, parent: NodeId, frame: FrameId) -> NodeId {
        self.0.insert_full((parent, frame)).0 as NodeId + 1
    }

    /// The parent and frame of any node but the root.
    fn get(&self, node: NodeId) -> (NodeId, FrameId) {
        self.0[node as usize - 1]
    }

    /// With the root.
    fn len(&self) -> usize {
        self.0.len() + 1
    }
}

/// The stacks of one run or of several, each with the facts that were needed at its top.
#[derive(Debug, Default)]
pub struct CallTree {
    frames: Set<Frame>,
    nodes: Nodes,
    facts: Set<Fact>,
    placed: Set<(NodeId, FactId)>,
}

impl CallTree {
    /// An empty tree.
    pub fn new() -> Self {
        Self::default()
    }

    /// Interns a method by the binary name of its class, its own name and its descriptor.
    pub fn frame(&mut self, class: &str, method: &str, descriptor: &str) -> FrameId {
        let known = self
            .frames
            .get_index_of(&FrameKey(class, method, descriptor));
        let index = known.unwrap_or_else(|| {
            let frame = Frame {
                class: class.into(),
                method: method.into(),
                descriptor: descriptor.into(),
            };
            self.frames.insert_full(frame).0
        });
        FrameId(index as u32)
    }

    /// Notes that a stack, given from its outermost frame to the API's own, needed `facts`.
    /// Returns whether that is news.
    pub fn add(&mut self, stack: impl IntoIterator<Item = FrameId>, facts: &[Fact]) -> bool {
        let descend = |parent, frame| self.nodes.child(parent, frame);
        let node = stack.into_iter().fold(ROOT, descend);
        let before = self.placed.len();
        for fact in facts {
            let fact = self.intern(fact);
            self.placed.insert((node, fact));
        }
        self.placed.len() > before
    }

    /// Notes that `facts` are needed by `class` on stacks that will not be told, so that they hold
    /// as soon as that class is reached. Returns whether that is news.
    pub fn add_under(&mut self, class: &str, facts: &[Fact]) -> bool {
        let frame = self.frame(class, REACHED, "()V");
        self.add([frame], facts)
    }

    /// Every fact in the tree, once.
    pub fn facts(&self) -> impl Iterator<Item = &Fact> {
        self.facts.iter()
    }

    /// The number of calls and placed facts, to which its memory is proportional.
    pub fn size(&self) -> usize {
        self.nodes.len() + self.placed.len()
    }

    fn intern(&mut self, fact: &Fact) -> FactId {
        let known = self.facts.get_index_of(fact);
        known.unwrap_or_else(|| self.facts.insert_full(fact.clone()).0) as FactId
    }

    fn frame_of(&self, node: NodeId) -> &Frame {
        &self.frames[self.nodes.get(node).1.0 as usize]
    }

    /// The facts that pass `keep`, and the branches that lead to them.
    fn outline(&self, keep: impl Fn(&Fact) -> bool) -> Outline<'_> {
        let mut outline = Outline {
            children: vec![Vec::new(); self.nodes.len()],
            facts: vec![Vec::new(); self.nodes.len()],
        };
        for &(node, fact) in &self.placed {
            let fact = &self.facts[fact as usize];
            if keep(fact) {
                outline.facts[node as usize].push(fact);
            }
        }
        for node in (1..self.nodes.len()).rev() {
            let children = &mut outline.children[node];
            if !children.is_empty() || !outline.facts[node].is_empty() {
                let parent = self.nodes.get(node as NodeId).0;
                outline.children[parent as usize].push(node as NodeId);
            }
        }
        for children in &mut outline.children {
            children.sort_by_key(|&child| self.frame_of(child).names());
        }
        outline
    }
}

/// A tree in the form for writing it, indexed by node.
struct Outline<'a> {
    children: Vec<Vec<NodeId>>,
    facts: Vec<Vec<&'a Fact>>,
}

/// A step of a depth-first walk.
enum Step {
    Enter {
        node: NodeId,
        is_first: bool,
        is_last: bool,
    },
    Leave,
}

impl Outline<'_> {
    /// Visits every node below the root.
    fn walk(&self) -> impl Iterator<Item = Step> {
        let mut path = vec![(ROOT, 0)];
        std::iter::from_fn(move || {
            let (parent, visited) = path.last_mut()?;
            let siblings = &self.children[*parent as usize];
            let Some(&node) = siblings.get(*visited) else {
                path.pop();
                return (!path.is_empty()).then_some(Step::Leave);
            };
            *visited += 1;
            let step = Step::Enter {
                node,
                is_first: *visited == 1,
                is_last: *visited == siblings.len(),
            };
            path.push((node, 0));
            Some(step)
        })
    }
}
