//! `reachability-metadata-origins.txt`: a drawing of the call tree for each kind of fact.

use std::io::{self, BufWriter, Write};

use metadata::{Fact, FileKind, Format, TypeRef};

use super::partial::documents;
use super::{CallTree, Frame, Step};
use crate::names;

/// GraalVM's headings. It labels neither the fourth, which is for legacy proxy files and stays
/// empty, nor the fifth, for predefined classes.
const SECTIONS: [&str; 6] = [
    "\"reflection\"",
    "\"resources\"",
    "\"serialization\"",
    "null",
    "null",
    "\"foreign\"",
];

fn section_of(fact: &Fact) -> usize {
    match fact {
        Fact::Reflection(..) | Fact::Jni(..) | Fact::Serializable(TypeRef::Named(_)) => 0,
        Fact::Resource { .. }
        | Fact::ResourceRegex(_)
        | Fact::ExcludedResources(_)
        | Fact::Bundle(_) => 1,
        Fact::Serializable(_) | Fact::LambdaCapturing(_) | Fact::CustomConstructor { .. } => 2,
        Fact::PredefinedClass { .. } => 4,
        Fact::Foreign(_) => 5,
    }
}

impl CallTree {
    /// The name of the file that holds the drawing.
    pub const ORIGINS_FILE: &str = "reachability-metadata-origins.txt";

    /// Draws the branches that lead to facts, with the facts as JSON beside their methods.
    pub fn write_origins(&self, out: impl Write) -> io::Result<()> {
        let mut out = BufWriter::new(out);
        for (section, heading) in SECTIONS.iter().enumerate() {
            let opening = if section == 0 { "{" } else { "  ," };
            writeln!(out, "{opening}\n  {heading}: root")?;
            self.draw(&mut out, section)?;
        }
        out.write_all(b"  \n}")?;
        out.flush()
    }

    fn draw(&self, out: &mut impl Write, section: usize) -> io::Result<()> {
        let outline = self.outline(|fact| section_of(fact) == section);
        let mut margin = String::from("  ");
        let mut widths = Vec::new();
        for step in outline.walk() {
            let Step::Enter { node, is_last, .. } = step else {
                margin.truncate(widths.pop().unwrap_or_default());
                continue;
            };
            let (branch, below) = if is_last {
                ("└── ", "    ")
            } else {
                ("├── ", "│   ")
            };
            write!(out, "{margin}{branch}{}", label(self.frame_of(node)))?;
            match &outline.facts[node as usize][..] {
                [] => writeln!(out)?,
                facts => writeln!(out, " - {}", entries(facts))?,
            }
            widths.push(margin.len());
            margin.push_str(below);
        }
        Ok(())
    }
}

fn label(frame: &Frame) -> String {
    let parameters = names::parameters_of(&frame.descriptor).unwrap_or_default();
    let label = format!("{}#{}({})", frame.class, frame.method, parameters.join(","));
    label.replace(char::is_control, "\u{FFFD}")
}

/// The facts of one section as JSON: the section's value in the combined file, or else the whole
/// file that they fall back to.
fn entries(facts: &[&Fact]) -> String {
    let content = |(kind, text): (FileKind, String)| match kind {
        FileKind::Combined => Some(text.split_once(':')?.1.strip_suffix('}')?.to_owned()),
        _ => Some(text.trim().to_owned()),
    };
    let documents = documents(facts, Format::default()).into_iter();
    documents.filter_map(content).collect::<Vec<_>>().join(" ")
}
