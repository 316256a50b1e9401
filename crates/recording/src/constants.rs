//! The values that a chunk holds once and refers to by key.
//!
//! Stacks and threads have the JDK's own type names, so that its tools show them as such. A stack
//! holds its frames in place, since those tools cannot follow an array of keys to them.

use std::sync::Arc;

use foldhash::HashMap;
use jfr::{Chunk, ChunkWriter, Encoder, Field, Key, Kind, Object, Result, Type, Value};

use crate::stored::{Stored, UNEXPECTED};
use crate::{Class, Frame, Method, Stack, Thread};

const SYMBOL: &str = "jdk.types.Symbol";
const CLASS: &str = "java.lang.Class";
const METHOD: &str = "jdk.types.Method";
const FRAME: &str = "jdk.types.StackFrame";
/// A frame by itself. Under the JDK's name, `jfr print` would run it into the next field.
const CALLER: &str = "reachtrace.Caller";
const STACK: &str = "jdk.types.StackTrace";
const THREAD: &str = "java.lang.Thread";
const FRAME_FIELDS: [&str; 3] = ["method", "lineNumber", "bytecodeIndex"];

/// The types that events are made of.
pub(crate) fn value_types() -> Vec<Type> {
    let structure = |name, fields: &[Field]| Type::new(name, Kind::Structure, fields.to_vec());
    let symbol = <Arc<str>>::field;
    let int = |name| Field::new(name, jfr::INT);
    let [method, line, index] = FRAME_FIELDS;
    let frame = [<Arc<Method>>::field(method), int(line), int(index)];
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
        structure(FRAME, &frame),
        structure(CALLER, &frame),
        structure(
            STACK,
            &[
                bool::field("truncated"),
                Field::new("frames", FRAME).array(),
            ],
        ),
        structure(
            THREAD,
            &[
                symbol("osName"),
                symbol("javaName"),
                u64::field("javaThreadId"),
            ],
        ),
    ]
}

/// A chunk being written, and the keys of the shared values that it has met, by their address.
/// The addresses hold because the values are borrowed for `'a`.
pub(crate) struct Sink<'a> {
    pub(crate) chunk: ChunkWriter<'a>,
    symbols: HashMap<&'a str, u64>,
    methods: HashMap<*const Method, u64>,
    stacks: HashMap<*const Frame, u64>,
}

impl<'a> Sink<'a> {
    pub(crate) fn new(chunk: ChunkWriter<'a>) -> Self {
        Sink {
            chunk,
            symbols: HashMap::default(),
            methods: HashMap::default(),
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
    pub(crate) chunk: &'a Chunk<'a>,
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

    Frame = CALLER in frames {
        |frame, sink| sink.constant(CALLER, |out, sink| put_frame(frame, out, sink)),
        |fields, source| frame_from(FRAME_FIELDS.map(|name| fields.take(name)).each_ref(), source)?,
    }

    Stack = STACK in stacks {
        |stack, sink| sink.once(|sink| &mut sink.stacks, stack.frames.as_ptr(), |sink| {
            sink.constant(STACK, |out, sink| {
                out.boolean(stack.truncated);
                out.integer(stack.frames.len() as u64);
                stack.frames.iter().for_each(|frame| put_frame(frame, out, sink));
            })
        }),
        |fields, source| {
            let Value::Rows(frames) = fields.take("frames") else {
                return Err(UNEXPECTED);
            };
            let [methods, lines, indexes] = FRAME_FIELDS.map(|name| frames.column(name));
            let mut made = Vec::with_capacity(methods.len());
            for (method, (line, index)) in methods.zip(lines.zip(indexes)) {
                made.push(frame_from([method, line, index], source)?);
            }
            let mut stack = Stack::new(made);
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

fn put_frame<'a>(frame: &'a Frame, out: &mut Encoder, sink: &mut Sink<'a>) {
    frame.method.put(out, sink);
    out.int(frame.line.map_or(-1, i32::from));
    out.int(frame.bytecode_index.map_or(-1, i32::from));
}

#[inline]
fn frame_from([method, line, index]: [&Value<'_>; 3], source: &mut Source<'_>) -> Result<Frame> {
    let (&Value::Constant(method), &Value::Integer(line), &Value::Integer(index)) =
        (method, line, index)
    else {
        return Err(UNEXPECTED);
    };
    Ok(Frame {
        method: Stored::get(Value::Constant(method), source)?,
        line: line.try_into().ok(),
        bytecode_index: index.try_into().ok(),
    })
}
