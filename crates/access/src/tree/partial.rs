//! `partial-config-with-origins.json`: a call tree as nested objects.

use std::io::{self, BufWriter, Read, Write};

use metadata::json::{self, Layout, Reader, Value};
use metadata::{Condition, Fact, FileKind, Format, Metadata};

use super::{CallTree, FactId, FrameId, ROOT, Step};

const TREE_KEY: &str = "configuration-with-origins";
const NAME_KEYS: [&str; 3] = ["class", "method", "signature"];

/// The nodes of one file in the order in which they open. A node's names may follow its children,
/// so paths are only known at the end.
#[derive(Default)]
struct Listing {
    /// The parent and frame of each node; neither means anything for the first, the root.
    nodes: Vec<(usize, FrameId)>,
    facts: Vec<(usize, FactId)>,
}

/// A node whose object has not been closed yet.
#[derive(Default)]
struct Open {
    index: usize,
    names: [String; 3],
    has_name: [bool; 3],
}

impl CallTree {
    /// The name of the file that holds a call tree.
    pub const PARTIAL_FILE: &str = "partial-config-with-origins.json";

    /// Unites the tree in a file with this one, reading it as a stream.
    pub fn read_partial(&mut self, source: impl Read) -> json::Result<()> {
        let mut reader = Reader::new(source);
        let mut listing = Listing::default();
        reader.begin_object()?;
        while let Some(key) = reader.next_key()? {
            if key == TREE_KEY && listing.nodes.is_empty() {
                self.read_nodes(&mut reader, &mut listing)?;
            } else {
                reader.skip_value()?;
            }
        }
        if listing.nodes.is_empty() {
            return Err(reader.error(format_args!("the key {TREE_KEY} is missing")));
        }
        reader.finish()?;

        let mut ids = Vec::with_capacity(listing.nodes.len());
        ids.push(ROOT);
        self.nodes.0.reserve(listing.nodes.len());
        for &(parent, frame) in &listing.nodes[1..] {
            ids.push(self.nodes.child(ids[parent], frame));
        }
        let facts = listing.facts.into_iter();
        self.placed
            .extend(facts.map(|(node, fact)| (ids[node], fact)));
        Ok(())
    }

    fn read_nodes(&mut self, reader: &mut Reader, listing: &mut Listing) -> json::Result<()> {
        // One entry for each depth, kept for the sake of its buffers.
        let mut path = vec![Open::default()];
        let mut depth = 0;
        reader.begin_object()?;
        listing.nodes.push((0, FrameId(0)));
        loop {
            let open = &mut path[depth];
            match reader.next_key()? {
                Some("methods") => reader.begin_array()?,
                Some("config") => {
                    let node = open.index;
                    let config = read_config(reader)?;
                    let facts = config.iter().map(|(_, fact)| (node, self.intern(&fact)));
                    listing.facts.extend(facts);
                    continue;
                }
                Some(key) => {
                    match NAME_KEYS.iter().position(|&name| name == key) {
                        Some(slot) => {
                            reader.string()?.clone_into(&mut open.names[slot]);
                            open.has_name[slot] = true;
                        }
                        None => reader.skip_value()?,
                    }
                    continue;
                }
                None if depth == 0 => return Ok(()),
                None => {
                    if let Some(slot) = open.has_name.iter().position(|&has| !has) {
                        let key = NAME_KEYS[slot];
                        return Err(reader.error(format_args!("this call has no {key}")));
                    }
                    let [class, method, descriptor] = &open.names;
                    listing.nodes[open.index].1 = self.frame(class, method, descriptor);
                    depth -= 1;
                }
            }
            // The reader stands in the list of callees of the node at `depth`.
            if reader.next_element()? {
                reader.begin_object()?;
                listing.nodes.push((path[depth].index, FrameId(0)));
                depth += 1;
                if depth == path.len() {
                    path.push(Open::default());
                }
                path[depth].index = listing.nodes.len() - 1;
                path[depth].has_name = [false; 3];
            }
        }
    }

    /// Writes the branches that lead to facts, in an order that depends on the tree alone. There is
    /// no indentation, which would grow with the square of the depth.
    pub fn write_partial(&self, out: impl Write, format: Format) -> io::Result<()> {
        let mut out = BufWriter::new(out);
        let outline = self.outline(|_| true);
        let open = |out: &mut dyn Write, (class, method, signature): (&str, &str, &str), node| {
            let [class, method, signature] = [class, method, signature].map(Value::from);
            write!(
                out,
                r#"{{"class":{class}, "method":{method}, "signature":{signature}, "#
            )?;
            write_config(out, &outline.facts[node as usize], format)?;
            write!(out, r#""methods":["#)
        };
        writeln!(out, "{{\"{TREE_KEY}\":")?;
        open(&mut out, ("<root>", "<root>", "()V"), ROOT)?;
        for step in outline.walk() {
            match step {
                Step::Enter { node, is_first, .. } => {
                    out.write_all(if is_first { b"\n" } else { b",\n" })?;
                    open(&mut out, self.frame_of(node).names(), node)?;
                }
                Step::Leave => out.write_all(b"]}")?,
            }
        }
        out.write_all(b"]}}\n")?;
        out.flush()
    }
}

fn read_config(reader: &mut Reader) -> json::Result<Metadata> {
    let mut config = Metadata::new();
    reader.begin_object()?;
    while let Some(key) = reader.next_key()? {
        let Some(kind) = FileKind::from_key(key) else {
            let problem = format!("{key:?} is not a known kind of metadata");
            return Err(reader.error(problem));
        };
        config.read_document(kind, reader)?;
    }
    Ok(config)
}

/// The facts as the documents of a metadata directory, each on one line.
pub(super) fn documents(facts: &[&Fact], format: Format) -> Vec<(FileKind, String)> {
    let unconditional = facts.iter().map(|&fact| (Condition::ALWAYS, fact.clone()));
    let metadata: Metadata = unconditional.collect();
    metadata.render(format, Layout::Compact).files
}

fn write_config(out: &mut dyn Write, facts: &[&Fact], format: Format) -> io::Result<()> {
    if facts.is_empty() {
        return Ok(());
    }
    // The older generations of the combined file hold nothing that the newest cannot.
    let format = if format == Format::Legacy {
        format
    } else {
        Format::default()
    };
    let member = |(kind, text): (FileKind, String)| format!("\"{}\":{}", kind.key(), text.trim());
    let members: Vec<_> = documents(facts, format).into_iter().map(member).collect();
    write!(out, "\"config\":{{{}}}, ", members.join(", "))
}
