//! Reading the metadata record: how the values of each type lie in a chunk.

use std::rc::Rc;

use foldhash::HashMap;

use crate::codec::Decoder;
use crate::{Error, Result};

/// `root`, `metadata`, `class`, `field`, `annotation`, and room to spare.
const MAX_ELEMENT_DEPTH: usize = 16;
/// The JDK's own types take about 100 KB.
const MAX_METADATA_SIZE: usize = 16 << 20;
const MALFORMED: Error = Error::Damaged("the description of the types is malformed");

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
    Text,
    /// The key of a constant.
    Key,
    Structure,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Layout {
    pub(crate) name: Rc<str>,
    pub(crate) shape: Shape,
    pub(crate) fields: Vec<FieldLayout>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct FieldLayout {
    pub(crate) name: Rc<str>,
    pub(crate) type_id: u64,
    /// A key, or else that of its type: at hand, to spare a lookup for each value.
    pub(crate) shape: Shape,
    pub(crate) array: bool,
}

pub(crate) type Layouts = HashMap<u64, Layout>;

pub(crate) fn parse(mut record: Decoder<'_>) -> Result<Layouts> {
    if record.rest.len() > MAX_METADATA_SIZE {
        return Err(Error::Damaged(
            "the description of the types is larger than 16 MiB",
        ));
    }
    let (_start, _duration, _id) = (record.integer()?, record.integer()?, record.integer()?);
    let strings = (0..record.count()?).map(|_| {
        let tag = record.byte()?;
        Ok(record.text(tag)?.unwrap_or_default().into())
    });
    let strings = strings.collect::<Result<Vec<Rc<str>>>>()?;
    let root = Element::parse(&mut record, &strings, 0)?;
    let classes = root
        .children("metadata")
        .flat_map(|metadata| metadata.children("class"));
    let layouts = classes.map(|class| Ok((class.number("id")?, layout(class)?)));
    let mut layouts = layouts.collect::<Result<Layouts>>()?;
    let shapes: HashMap<_, _> = layouts
        .iter()
        .map(|(&id, layout)| (id, layout.shape))
        .collect();
    for field in layouts.values_mut().flat_map(|layout| &mut layout.fields) {
        if let (Shape::Structure, Some(&shape)) = (field.shape, shapes.get(&field.type_id)) {
            field.shape = shape;
        }
    }
    Ok(layouts)
}

fn layout(class: &Element<'_>) -> Result<Layout> {
    let name = class.attribute("name").ok_or(MALFORMED)?.clone();
    let shape = match &*name {
        "boolean" => Shape::Boolean,
        "byte" => Shape::Byte,
        "char" => Shape::Char,
        "short" => Shape::Short,
        "int" => Shape::Int,
        "long" => Shape::Long,
        "float" => Shape::Float,
        "double" => Shape::Double,
        crate::STRING => Shape::Text,
        _ => Shape::Structure,
    };
    let fields = class.children("field").map(|field| {
        Ok(FieldLayout {
            name: field.attribute("name").ok_or(MALFORMED)?.clone(),
            type_id: field.number("class")?,
            shape: field
                .attribute("constantPool")
                .map_or(Shape::Structure, |_| Shape::Key),
            array: field
                .attribute("dimension")
                .is_some_and(|count| &**count != "0"),
        })
    });
    Ok(Layout {
        name,
        shape,
        fields: fields.collect::<Result<_>>()?,
    })
}

struct Element<'a> {
    name: &'a str,
    attributes: Vec<(&'a Rc<str>, &'a Rc<str>)>,
    children: Vec<Element<'a>>,
}

impl<'a> Element<'a> {
    fn parse(record: &mut Decoder<'_>, strings: &'a [Rc<str>], depth: usize) -> Result<Self> {
        if depth > MAX_ELEMENT_DEPTH {
            return Err(MALFORMED);
        }
        let string = |record: &mut Decoder<'_>| {
            let index = usize::try_from(record.integer()?).ok();
            index.and_then(|index| strings.get(index)).ok_or(MALFORMED)
        };
        Ok(Element {
            name: string(record)?,
            attributes: (0..record.count()?)
                .map(|_| Ok((string(record)?, string(record)?)))
                .collect::<Result<_>>()?,
            children: (0..record.count()?)
                .map(|_| Element::parse(record, strings, depth + 1))
                .collect::<Result<_>>()?,
        })
    }

    fn children(&self, name: &'static str) -> impl Iterator<Item = &Element<'a>> {
        self.children.iter().filter(move |child| child.name == name)
    }

    fn attribute(&self, name: &str) -> Option<&'a Rc<str>> {
        let found = self.attributes.iter().find(|(key, _)| &***key == name);
        found.map(|&(_, value)| value)
    }

    fn number(&self, name: &str) -> Result<u64> {
        let digits = self.attribute(name).filter(|digits| digits.len() <= 20);
        digits
            .and_then(|digits| digits.parse().ok())
            .ok_or(MALFORMED)
    }
}
