//! Types as data, and the metadata record that describes them to a reader.

use foldhash::HashMap;

use crate::Encoder;

/// The type of [`Encoder::boolean`].
pub const BOOLEAN: &str = "boolean";
/// The type of [`Encoder::int`].
pub const INT: &str = "int";
/// The type of [`Encoder::integer`].
pub const LONG: &str = "long";
/// The type of [`Encoder::text`].
pub const STRING: &str = "java.lang.String";

const LABEL: &str = "jdk.jfr.Label";
const CATEGORY: &str = "jdk.jfr.Category";
const CONTENT_TYPE: &str = "jdk.jfr.ContentType";
const TIMESTAMP: &str = "jdk.jfr.Timestamp";
const UNSIGNED: &str = "jdk.jfr.Unsigned";
const MEMORY_ADDRESS: &str = "jdk.jfr.MemoryAddress";

/// Ids below this one are those of the metadata and checkpoint records.
const FIRST_TYPE_ID: u64 = 2;

/// What sort of type a [`Type`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A value made of its fields.
    Structure,
    /// A structure of one field, which tools show in its stead.
    Simple,
    /// An event.
    Event,
    /// An annotation of types and fields.
    Annotation,
}

/// How tools should show a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// As a date and time.
    Timestamp,
    /// In hexadecimal.
    Address,
}

/// A field of a [`Type`]. Tools label it with its name spelt out: `topAddress` as "Top Address".
#[derive(Clone, Debug)]
pub struct Field {
    /// Its name.
    pub name: &'static str,
    /// The name of its type.
    pub type_name: &'static str,
    /// Whether it holds the key of a constant instead of a value.
    pub pooled: bool,
    /// Whether it holds any number of them.
    pub array: bool,
    /// How to show it.
    pub meaning: Option<Meaning>,
}

impl Field {
    /// A field that holds one value.
    pub fn new(name: &'static str, type_name: &'static str) -> Field {
        Field {
            name,
            type_name,
            pooled: false,
            array: false,
            meaning: None,
        }
    }

    /// Makes it hold a key.
    pub fn pooled(self) -> Field {
        Field {
            pooled: true,
            ..self
        }
    }

    /// Makes it an array. Without `--json`, the JDK's `jfr print` throws on all but a stack's frames.
    pub fn array(self) -> Field {
        Field {
            array: true,
            ..self
        }
    }

    /// Says how to show it.
    pub fn meaning(self, meaning: Meaning) -> Field {
        Field {
            meaning: Some(meaning),
            ..self
        }
    }
}

/// The declaration of a type.
#[derive(Clone, Debug)]
pub struct Type {
    name: &'static str,
    kind: Kind,
    category: &'static [&'static str],
    fields: Vec<Field>,
}

impl Type {
    /// A type with just these fields.
    pub fn new(name: &'static str, kind: Kind, fields: Vec<Field>) -> Type {
        Type {
            name,
            kind,
            category: &[],
            fields,
        }
    }

    /// An event with `startTime`, which the writer fills in, and then these fields.
    pub fn event(name: &'static str, mut fields: Vec<Field>) -> Type {
        fields.insert(0, Field::new("startTime", LONG).meaning(Meaning::Timestamp));
        Type::new(name, Kind::Event, fields)
    }

    /// Files an event under these headings, from the outermost inwards.
    pub fn category(self, category: &'static [&'static str]) -> Type {
        Type { category, ..self }
    }
}

/// All the types of a chunk.
#[derive(Debug)]
pub struct Schema {
    ids: HashMap<&'static str, u64>,
    /// The metadata record, after its start time.
    pub(crate) metadata: Encoder,
}

impl Schema {
    /// A schema of these types, the primitive ones and the annotations.
    ///
    /// # Panics
    /// If a field has a type that is not among them.
    pub fn new(declared: Vec<Type>) -> Schema {
        let primitive = |name| Type::new(name, Kind::Structure, Vec::new());
        let annotation = |name, fields| Type::new(name, Kind::Annotation, fields);
        let value = || Field::new("value", STRING);
        let mut types = Vec::from([BOOLEAN, INT, LONG, STRING].map(primitive));
        types.extend([
            annotation(LABEL, vec![value()]),
            annotation(CATEGORY, vec![value().array()]),
            annotation(TIMESTAMP, vec![value()]),
            annotation(CONTENT_TYPE, Vec::new()),
            annotation(UNSIGNED, Vec::new()),
            annotation(MEMORY_ADDRESS, Vec::new()),
        ]);
        types.extend(declared);

        let ids = types
            .iter()
            .map(|declared| declared.name)
            .zip(FIRST_TYPE_ID..)
            .collect();
        let mut schema = Schema {
            ids,
            metadata: Encoder::default(),
        };
        let classes = types
            .iter()
            .map(|declared| schema.class(declared))
            .collect();
        let region = Element::new("region")
            .with("locale", "en")
            .with("gmtOffset", 0);
        let metadata = Element {
            children: classes,
            ..Element::new("metadata")
        };
        let root = Element {
            children: vec![metadata, region],
            ..Element::new("root")
        };
        schema.metadata = root.into_record();
        schema
    }

    pub(crate) fn id(&self, name: &str) -> u64 {
        *self
            .ids
            .get(name)
            .unwrap_or_else(|| panic!("the type {name} is not declared"))
    }

    fn class(&self, declared: &Type) -> Element {
        let name = declared.name;
        let class = Element::new("class")
            .with("name", name)
            .with("id", self.id(name));
        let mut class = match declared.kind {
            Kind::Structure => class,
            Kind::Simple => class.with("simpleType", true),
            Kind::Annotation => class.with("superType", "java.lang.annotation.Annotation"),
            Kind::Event => {
                let headings = declared.category.iter().enumerate();
                let category = headings.fold(self.annotation(CATEGORY), |category, (at, text)| {
                    category.with(&format!("value-{at}"), text)
                });
                let mut event = class.with("superType", "jdk.jfr.Event");
                event.children.push(self.label(name));
                event
                    .children
                    .extend((!declared.category.is_empty()).then_some(category));
                event
            }
        };
        if [TIMESTAMP, MEMORY_ADDRESS].contains(&name) {
            class.children.push(self.annotation(CONTENT_TYPE));
        }
        let fields = declared
            .fields
            .iter()
            .map(|field| self.field(field, declared.kind));
        class.children.extend(fields);
        class
    }

    fn field(&self, field: &Field, owner: Kind) -> Element {
        let mut element = Element::new("field")
            .with("name", field.name)
            .with("class", self.id(field.type_name));
        if field.pooled {
            element = element.with("constantPool", true);
        }
        if field.array {
            element = element.with("dimension", 1);
        }
        element.children = match field.meaning {
            None => Vec::new(),
            Some(Meaning::Timestamp) => vec![self.annotation(TIMESTAMP).with("value", "TICKS")],
            Some(Meaning::Address) => {
                vec![self.annotation(UNSIGNED), self.annotation(MEMORY_ADDRESS)]
            }
        };
        if owner == Kind::Event {
            element.children.insert(0, self.label(field.name));
        }
        element
    }

    fn annotation(&self, name: &str) -> Element {
        Element::new("annotation").with("class", self.id(name))
    }

    fn label(&self, name: &str) -> Element {
        let mut label = String::new();
        for letter in name.rsplit('.').next().unwrap_or(name).chars() {
            match letter {
                _ if label.is_empty() => label.push(letter.to_ascii_uppercase()),
                'A'..='Z' => label.extend([' ', letter]),
                _ => label.push(letter),
            }
        }
        self.annotation(LABEL).with("value", label)
    }
}

struct Element {
    name: &'static str,
    attributes: Vec<[String; 2]>,
    children: Vec<Element>,
}

impl Element {
    fn new(name: &'static str) -> Element {
        Element {
            name,
            attributes: Vec::new(),
            children: Vec::new(),
        }
    }

    fn with(mut self, name: &str, value: impl ToString) -> Element {
        self.attributes.push([name.to_owned(), value.to_string()]);
        self
    }

    fn into_record(self) -> Encoder {
        let mut table = StringTable::default();
        let mut tree = Encoder::default();
        self.encode(&mut table, &mut tree);
        // The JDK keeps the previous chunk's types if the id repeats, so it follows the content.
        let content = table.strings.bytes.iter().chain(&tree.bytes);
        let id = content.fold(0u64, |id, &byte| {
            id.wrapping_mul(131).wrapping_add(byte.into())
        });
        let mut record = Encoder::default();
        record
            .integer(0)
            .integer(id >> 1)
            .integer(table.indexes.len() as u64);
        record.raw(&table.strings.bytes).raw(&tree.bytes);
        record
    }

    fn encode<'a>(&'a self, table: &mut StringTable<'a>, tree: &mut Encoder) {
        tree.integer(table.index(self.name))
            .integer(self.attributes.len() as u64);
        for text in self.attributes.as_flattened() {
            tree.integer(table.index(text));
        }
        tree.integer(self.children.len() as u64);
        for child in &self.children {
            child.encode(table, tree);
        }
    }
}

#[derive(Default)]
struct StringTable<'a> {
    indexes: HashMap<&'a str, u64>,
    strings: Encoder,
}

impl<'a> StringTable<'a> {
    fn index(&mut self, text: &'a str) -> u64 {
        let next = self.indexes.len() as u64;
        *self.indexes.entry(text).or_insert_with(|| {
            self.strings.text(text);
            next
        })
    }
}
