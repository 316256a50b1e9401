//! How the type of each field lies in a chunk.
//!
//! A `String` is written in place, and an `Arc<str>` once for each chunk. Stacks and threads have
//! the JDK's own type names, so that its tools show them as such. Unlike the JDK, we pool frames
//! too, which makes a stack about a third of the size.

use std::sync::Arc;

use foldhash::HashMap;
use jfr::{Chunk, ChunkWriter, Encoder, Field, Key, Kind, Meaning, Object, Result, Type, Value};
use metadata::Fact;

use crate::{Address, CallSite, Class, Frame, Method, Stack, Thread};

pub(crate) const UNEXPECTED: jfr::Error = jfr::Error::Damaged("a field holds an unexpected value");

const SYMBOL: &str = "jdk.types.Symbol";
const CLASS: &str = "java.lang.Class";
const METHOD: &str = "jdk.types.Method";
const FRAME: &str = "jdk.types.StackFrame";
const STACK: &str = "jdk.types.StackTrace";
const THREAD: &str = "java.lang.Thread";

/// A type that a field can have. A missing field reads as [`Value::Null`].
pub(crate) trait Stored: Sized {
    fn field(name: &'static str) -> Field;
    fn put<'a>(&'a self, out: &mut Encoder, sink: &mut Sink<'a>);
    fn get(value: Value<'_>, source: &mut Source<'_>) -> Result<Self>;
}

/// What `structure!` declares.
pub(crate) trait Structure: Sized {
    const NAME: &str;
    fn fields() -> Vec<Field>;
    fn put_fields<'a>(&'a self, out: &mut Encoder, sink: &mut Sink<'a>);
    fn from_fields(fields: Object<'_>, source: &mut Source<'_>) -> Result<Self>;
}

/// The types that events are made of.
pub(crate) fn value_types() -> Vec<Type> {
    let structure = |name, fields: &[Field]| Type::new(name, Kind::Structure, fields.to_vec());
    let symbol = <Arc<str>>::field;
    let int = |name| Field::new(name, jfr::INT);
    let method = <Arc<Method>>::field("method");
    vec![
        Type::new(SYMBOL, Kind::Simple, vec![String::field("string")]),
        structure(
            CLASS,
            &["name", "sourceFile", "module", "location"].map(symbol),
        ),
        structure(
            METHOD,
            &[
                <Arc<Class>>::field("type"),
                symbol("name"),
                symbol("descriptor"),
            ],
        ),
        structure(FRAME, &[method, int("lineNumber"), int("bytecodeIndex")]),
        structure(
            STACK,
            &[bool::field("truncated"), <Vec<Frame>>::field("frames")],
        ),
        structure(
            THREAD,
            &[
                symbol("osName"),
                symbol("javaName"),
                u64::field("javaThreadId"),
            ],
        ),
        structure(CallSite::NAME, &CallSite::fields()),
    ]
}

/// A chunk being written, and the keys of the shared values that it has met, by their address.
/// The addresses hold because the values are borrowed for `'a`.
pub(crate) struct Sink<'a> {
    pub(crate) chunk: ChunkWriter<'a>,
    symbols: HashMap<&'a str, u64>,
    methods: HashMap<*const Method, u64>,
    frames: HashMap<(*const Method, Option<u16>, Option<u16>), u64>,
    stacks: HashMap<*const Frame, u64>,
}

impl<'a> Sink<'a> {
    pub(crate) fn new(chunk: ChunkWriter<'a>) -> Self {
        Sink {
            chunk,
            symbols: HashMap::default(),
            methods: HashMap::default(),
            frames: HashMap::default(),
            stacks: HashMap::default(),
        }
    }

    pub(crate) fn symbol(&mut self, text: &'a str) -> u64 {
        let add = || self.chunk.constant(SYMBOL, Encoder::default().text(text));
        *self.symbols.entry(text).or_insert_with(add)
    }

    fn constant(&mut self, type_name: &str, put: impl FnOnce(&mut Encoder, &mut Self)) -> u64 {
        let mut fields = Encoder::default();
        put(&mut fields, self);
        self.chunk.constant(type_name, &fields)
    }

    /// The key that `cache` has for `identity`, or else the one that `add` makes.
    fn once<K: Eq + std::hash::Hash>(
        &mut self,
        cache: fn(&mut Self) -> &mut HashMap<K, u64>,
        identity: K,
        add: impl FnOnce(&mut Self) -> u64,
    ) -> u64 {
        if let Some(&key) = cache(self).get(&identity) {
            return key;
        }
        let key = add(self);
        cache(self).insert(identity, key);
        key
    }
}

/// A chunk being read, and the constants made from it so far.
pub(crate) struct Source<'a> {
    chunk: &'a Chunk<'a>,
    made: Made,
}

#[derive(Default)]
struct Made {
    symbols: HashMap<Key, Arc<str>>,
    classes: HashMap<Key, Arc<Class>>,
    methods: HashMap<Key, Arc<Method>>,
    frames: HashMap<Key, Frame>,
    stacks: HashMap<Key, Stack>,
    threads: HashMap<Key, Thread>,
}

impl<'a> Source<'a> {
    pub(crate) fn new(chunk: &'a Chunk<'a>) -> Self {
        Source {
            chunk,
            made: Made::default(),
        }
    }

    fn take<T: Stored>(&mut self, fields: &mut Object<'_>, name: &str) -> Result<T> {
        T::get(fields.take(name), self)
    }

    fn constant<T: Clone + Default>(
        &mut self,
        value: Value<'_>,
        cache: fn(&mut Made) -> &mut HashMap<Key, T>,
        make: impl FnOnce(&mut Object<'a>, &mut Self) -> Result<T>,
    ) -> Result<T> {
        let key = match value {
            Value::Constant(key) => key,
            Value::Null => return Ok(T::default()),
            _ => return Err(UNEXPECTED),
        };
        if let Some(known) = cache(&mut self.made).get(&key) {
            return Ok(known.clone());
        }
        let made = match self.chunk.constant(key)? {
            Value::Object(mut fields) => make(&mut fields, self)?,
            Value::Null => T::default(),
            _ => return Err(UNEXPECTED),
        };
        cache(&mut self.made).insert(key, made.clone());
        Ok(made)
    }
}

/// Implements [`Stored`] for types that are written in place and need no constants.
macro_rules! in_place {
    ($($type:ty: $field:expr, $put:expr, $pattern:pat => $get:expr;)*) => {$(
        impl Stored for $type {
            fn field(name: &'static str) -> Field {
                ($field)(name)
            }

            fn put(&self, out: &mut Encoder, _: &mut Sink<'_>) {
                let put: for<'e> fn(&Self, &'e mut Encoder) -> &'e mut Encoder = $put;
                put(self, out);
            }

            fn get(value: Value<'_>, _: &mut Source<'_>) -> Result<Self> {
                match value {
                    $pattern => Ok($get),
                    Value::Null => Ok(Self::default()),
                    _ => Err(UNEXPECTED),
                }
            }
        }
    )*};
}

in_place! {
    bool: |name| Field::new(name, jfr::BOOLEAN),
        |flag, out| out.boolean(*flag),
        Value::Boolean(flag) => flag;
    u32: u64::field,
        |number, out| out.integer((*number).into()),
        Value::Integer(number) => number as u32;
    u64: |name| Field::new(name, jfr::LONG),
        |number, out| out.integer(*number),
        Value::Integer(number) => number.cast_unsigned();
    Address: |name| u64::field(name).meaning(Meaning::Address),
        |address, out| out.integer(address.0),
        Value::Integer(number) => Address(number.cast_unsigned());
    String: |name| Field::new(name, jfr::STRING),
        |text, out| out.text(text),
        Value::Text(text) => text.into_owned();
}

impl Stored for Fact {
    fn field(name: &'static str) -> Field {
        String::field(name)
    }

    fn put(&self, out: &mut Encoder, _: &mut Sink<'_>) {
        out.text(&self.encode());
    }

    fn get(value: Value<'_>, _: &mut Source<'_>) -> Result<Self> {
        match value {
            Value::Text(text) => Fact::decode(&text).map_err(|_| UNEXPECTED),
            _ => Err(UNEXPECTED),
        }
    }
}

/// Only for strings and constants, which have a null.
impl<T: Stored> Stored for Option<T> {
    fn field(name: &'static str) -> Field {
        T::field(name)
    }

    fn put<'a>(&'a self, out: &mut Encoder, sink: &mut Sink<'a>) {
        match self {
            Some(value) => value.put(out, sink),
            None => _ = out.null(),
        }
    }

    fn get(value: Value<'_>, source: &mut Source<'_>) -> Result<Self> {
        match value {
            Value::Null => Ok(None),
            Value::Constant(key) if !source.chunk.contains(key) => Ok(None),
            value => T::get(value, source).map(Some),
        }
    }
}

fn put_all<'a>(elements: &'a [impl Stored], out: &mut Encoder, sink: &mut Sink<'a>) {
    out.integer(elements.len() as u64);
    for element in elements {
        element.put(out, sink);
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn field(name: &'static str) -> Field {
        T::field(name).array()
    }

    fn put<'a>(&'a self, out: &mut Encoder, sink: &mut Sink<'a>) {
        put_all(self, out, sink);
    }

    fn get(value: Value<'_>, source: &mut Source<'_>) -> Result<Self> {
        match value {
            Value::Array(values) => values
                .into_iter()
                .map(|value| T::get(value, source))
                .collect(),
            Value::Null => Ok(Vec::new()),
            _ => Err(UNEXPECTED),
        }
    }
}

impl Stored for CallSite {
    fn field(name: &'static str) -> Field {
        Field::new(name, Self::NAME)
    }

    fn put<'a>(&'a self, out: &mut Encoder, sink: &mut Sink<'a>) {
        self.put_fields(out, sink);
    }

    fn get(value: Value<'_>, source: &mut Source<'_>) -> Result<Self> {
        match value {
            Value::Object(fields) => Self::from_fields(fields, source),
            _ => Err(UNEXPECTED),
        }
    }
}

/// Implements [`Stored`] for types that are constants: how to get a key, and how to make one anew.
macro_rules! pooled {
    ($($type:ty = $name:ident in $cache:ident {
        |$this:ident, $sink:ident| $key:expr,
        |$fields:ident, $source:ident| $make:expr,
    })*) => {$(
        impl Stored for $type {
            fn field(name: &'static str) -> Field {
                Field::new(name, $name).pooled()
            }

            fn put<'a>(&'a self, out: &mut Encoder, $sink: &mut Sink<'a>) {
                let $this = self;
                out.integer($key);
            }

            fn get(value: Value<'_>, source: &mut Source<'_>) -> Result<Self> {
                source.constant(value, |made| &mut made.$cache, |$fields, $source| Ok($make))
            }
        }
    )*};
}

pooled! {
    Arc<str> = SYMBOL in symbols {
        |text, sink| sink.symbol(text),
        |fields, source| source.take::<String>(fields, "string")?.into(),
    }

    Arc<Class> = CLASS in classes {
        |class, sink| sink.constant(CLASS, |out, sink| {
            class.name.put(out, sink);
            class.source_file.put(out, sink);
            class.module.put(out, sink);
            class.location.put(out, sink);
        }),
        |fields, source| Arc::new(Class {
            name: source.take(fields, "name")?,
            source_file: source.take(fields, "sourceFile")?,
            module: source.take(fields, "module")?,
            location: source.take(fields, "location")?,
        }),
    }

    Arc<Method> = METHOD in methods {
        |method, sink| sink.once(|sink| &mut sink.methods, Arc::as_ptr(method), |sink| {
            sink.constant(METHOD, |out, sink| {
                method.class.put(out, sink);
                method.name.put(out, sink);
                method.descriptor.put(out, sink);
            })
        }),
        |fields, source| Arc::new(Method {
            class: source.take(fields, "type")?,
            name: source.take(fields, "name")?,
            descriptor: source.take(fields, "descriptor")?,
        }),
    }

    Frame = FRAME in frames {
        |frame, sink| {
            let place = (Arc::as_ptr(&frame.method), frame.line, frame.bytecode_index);
            sink.once(|sink| &mut sink.frames, place, |sink| {
                sink.constant(FRAME, |out, sink| {
                    frame.method.put(out, sink);
                    out.int(frame.line.map_or(-1, i32::from));
                    out.int(frame.bytecode_index.map_or(-1, i32::from));
                })
            })
        },
        |fields, source| Frame {
            method: source.take(fields, "method")?,
            line: source.take::<u64>(fields, "lineNumber")?.try_into().ok(),
            bytecode_index: source.take::<u64>(fields, "bytecodeIndex")?.try_into().ok(),
        },
    }

    Stack = STACK in stacks {
        |stack, sink| sink.once(|sink| &mut sink.stacks, stack.frames.as_ptr(), |sink| {
            sink.constant(STACK, |out, sink| {
                out.boolean(stack.truncated);
                put_all(&stack.frames, out, sink);
            })
        }),
        |fields, source| {
            let mut stack = Stack::new(source.take::<Vec<Frame>>(fields, "frames")?);
            stack.truncated |= source.take::<bool>(fields, "truncated")?;
            stack
        },
    }

    Thread = THREAD in threads {
        |thread, sink| sink.constant(THREAD, |out, sink| {
            // The JDK's tools show `osName` for a thread without an id.
            thread.name.put(out, sink);
            thread.name.put(out, sink);
            out.integer(thread.id);
        }),
        |fields, source| Thread {
            name: source.take(fields, "javaName")?,
            id: source.take(fields, "javaThreadId")?,
        },
    }
}
