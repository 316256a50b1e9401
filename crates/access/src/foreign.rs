//! Signatures of foreign functions, and the text in which the image builder reads their layouts.

use std::fmt;

/// Layouts may nest this deep in a trace.
const MAX_DEPTH: usize = 256;
/// The foreign function API exists on 64-bit platforms only.
const ADDRESS_SIZE: u64 = 8;

/// A `FunctionDescriptor`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ForeignSignature {
    /// Absent for `void`.
    pub returns: Option<Layout>,
    /// The layouts of the parameters.
    pub parameters: Vec<Layout>,
}

/// The static method behind a direct upcall.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct UpcallTarget {
    /// The binary name of its class.
    pub class: String,
    /// Its name.
    pub method: String,
}

/// A `MemoryLayout`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    /// What it is made of.
    pub shape: Shape,
    /// `byteAlignment()`.
    pub alignment: u64,
}

/// What a layout is made of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// A primitive value in the platform's byte order.
    Value(Carrier),
    /// A primitive value in the other byte order, which metadata cannot express.
    Swapped(Carrier),
    /// A pointer.
    Address,
    /// Members one after the other.
    Struct(Vec<Layout>),
    /// Members that overlap.
    Union(Vec<Layout>),
    /// So many elements.
    Sequence(u64, Box<Layout>),
    /// So many unused bytes.
    Padding(u64),
}

/// The Java type of a value layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the primitive types of Java")]
pub enum Carrier {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
}

impl Carrier {
    /// Each carrier with its name and size, in the order of declaration.
    const TABLE: [(Self, &str, u64); 8] = [
        (Self::Boolean, "boolean", 1),
        (Self::Byte, "byte", 1),
        (Self::Char, "char", 2),
        (Self::Short, "short", 2),
        (Self::Int, "int", 4),
        (Self::Long, "long", 8),
        (Self::Float, "float", 4),
        (Self::Double, "double", 8),
    ];

    /// The carrier for a primitive type such as `int`.
    pub fn named(name: &str) -> Option<Self> {
        Self::TABLE
            .iter()
            .find(|row| row.1 == name)
            .map(|row| row.0)
    }

    fn name(self) -> &'static str {
        Self::TABLE[self as usize].1
    }

    fn size(self) -> u64 {
        Self::TABLE[self as usize].2
    }
}

impl Shape {
    fn natural_alignment(&self) -> u64 {
        match self {
            Self::Value(carrier) | Self::Swapped(carrier) => carrier.size(),
            Self::Address => ADDRESS_SIZE,
            Self::Struct(members) | Self::Union(members) => {
                let alignments = members.iter().map(|member| member.alignment);
                alignments.max().unwrap_or(1)
            }
            Self::Sequence(_, element) => element.alignment,
            Self::Padding(_) => 1,
        }
    }
}

impl From<Shape> for Layout {
    /// The layout with its natural alignment.
    fn from(shape: Shape) -> Self {
        let alignment = shape.natural_alignment();
        Self { shape, alignment }
    }
}

impl Layout {
    /// Reads the text that [`Display`](fmt::Display) writes.
    pub fn parse(text: &str) -> Option<Self> {
        Self::parse_nested(text, 0)
    }

    fn parse_nested(text: &str, depth: usize) -> Option<Self> {
        let text = text.trim();
        let Some((constructor, rest)) = text.split_once('(') else {
            return Some(match text {
                "void*" => Shape::Address.into(),
                _ => Shape::Value(Carrier::named(text.strip_prefix('j')?)?).into(),
            });
        };
        let arguments = split_list(rest.strip_suffix(')')?);
        let nested =
            |text: &&str| (depth < MAX_DEPTH).then(|| Self::parse_nested(text, depth + 1))?;
        let members = || arguments.iter().map(nested).collect::<Option<Vec<_>>>();
        let shape = match (constructor, &arguments[..]) {
            ("struct", _) => Shape::Struct(members()?),
            ("union", _) => Shape::Union(members()?),
            ("sequence", [count, element]) => {
                Shape::Sequence(count.parse().ok()?, Box::new(nested(element)?))
            }
            ("padding", [size]) => Shape::Padding(size.parse().ok()?),
            ("swapped", [carrier]) => Shape::Swapped(Carrier::named(carrier)?),
            ("align", [alignment, layout]) => {
                return Some(Self {
                    alignment: alignment.parse().ok()?,
                    ..nested(layout)?
                });
            }
            _ => return None,
        };
        Some(shape.into())
    }

    fn is_expressible(&self) -> bool {
        match &self.shape {
            Shape::Swapped(_) => false,
            Shape::Struct(members) | Shape::Union(members) => {
                members.iter().all(Self::is_expressible)
            }
            Shape::Sequence(_, element) => element.is_expressible(),
            Shape::Value(_) | Shape::Address | Shape::Padding(_) => true,
        }
    }
}

/// Splits at the commas that stand outside all brackets.
pub(crate) fn split_list(text: &str) -> Vec<&str> {
    if text.trim().is_empty() {
        return Vec::new();
    }
    let mut depth = 0_i64;
    let at_top_level_comma = |c| {
        depth += i64::from(matches!(c, '(' | '[')) - i64::from(matches!(c, ')' | ']'));
        c == ',' && depth == 0
    };
    text.split(at_top_level_comma).map(str::trim).collect()
}

impl ForeignSignature {
    /// Whether the image builder can read all of its layouts.
    pub fn is_expressible(&self) -> bool {
        let mut layouts = self.returns.iter().chain(&self.parameters);
        layouts.all(Layout::is_expressible)
    }

    /// The text of the return layout.
    pub fn return_type(&self) -> String {
        self.returns
            .as_ref()
            .map_or_else(|| "void".into(), Layout::to_string)
    }

    /// The texts of the parameter layouts.
    pub fn parameter_types(&self) -> Vec<String> {
        self.parameters.iter().map(Layout::to_string).collect()
    }
}

impl fmt::Display for ForeignSignature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters = self.parameter_types().join(", ");
        write!(f, "{} ({parameters})", self.return_type())
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_padding = matches!(self.shape, Shape::Padding(_));
        if is_padding || self.alignment == self.shape.natural_alignment() {
            self.shape.fmt(f)
        } else {
            write!(f, "align({}, {})", self.alignment, self.shape)
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |members: &[Layout]| {
            let texts: Vec<_> = members.iter().map(Layout::to_string).collect();
            texts.join(",")
        };
        match self {
            Self::Value(carrier) => write!(f, "j{}", carrier.name()),
            Self::Swapped(carrier) => write!(f, "swapped({})", carrier.name()),
            Self::Address => f.write_str("void*"),
            Self::Struct(members) => write!(f, "struct({})", list(members)),
            Self::Union(members) => write!(f, "union({})", list(members)),
            Self::Sequence(count, element) => write!(f, "sequence({count}, {element})"),
            Self::Padding(size) => write!(f, "padding({size})"),
        }
    }
}
