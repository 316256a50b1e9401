//! The JNI calls that need no more reports. Threads read the table without writing to anything
//! that they share. It only ever fills up; a call that finds no room is reported each time.

use std::cell::Cell;
use std::hash::BuildHasher;
use std::sync::OnceLock;

use foldhash::fast::FixedState;
use jvmti::{Class, Env, JniCall, Peek, Result, Weak};

const SLOTS: usize = 1 << 14;
/// How many slots from its home an entry may lie.
const WINDOW: usize = 64;

static TABLE: [OnceLock<Box<Entry>>; SLOTS] = [const { OnceLock::new() }; SLOTS];

thread_local! {
    /// Classes cannot be hashed, so calls that differ only in their class share a home. Trying the
    /// last match first keeps a loop fast all the same.
    static LAST_MATCH: Cell<usize> = const { Cell::new(0) };
}

/// All that tells one call from another.
struct Key<'l> {
    function: u8,
    /// A member's id, or whatever else is not a name or a class.
    number: usize,
    name: &'l [u8],
    class: Option<Class<'l>>,
}

struct Entry {
    function: u8,
    number: usize,
    name: Box<[u8]>,
    class: Option<Weak<Class<'static>>>,
}

impl<'l> Key<'l> {
    /// A method's id names it for good; a field's does only together with a class.
    #[inline]
    fn of(call: &JniCall<'l>) -> Option<Key<'l>> {
        let (function, number, name, class): (_, _, &[u8], _) = match *call {
            JniCall::FindClass { name, result } => (0, result.is_some().into(), name, None),
            JniCall::GetMethodId {
                lookup,
                result: Some(id),
            } => (1, id.key(), b"", Some(lookup.class)),
            JniCall::GetFieldId {
                lookup,
                result: Some(id),
            } => (2, id.key(), lookup.name, Some(lookup.class)),
            JniCall::FromReflectedMethod {
                result: Some(id), ..
            } => (3, id.key(), b"", None),
            JniCall::ToReflectedMethod { method, .. } => (4, method.key(), b"", None),
            JniCall::ToReflectedField { field, .. } => (5, field.key(), b"", Some(field.class())),
            JniCall::ThrowNew {
                class, has_message, ..
            } => (6, has_message.into(), b"", Some(class)),
            JniCall::AllocObject { class, result } => {
                (7, result.is_some().into(), b"", Some(class))
            }
            JniCall::NewObjectArray {
                element,
                result: Some(_),
            } => (8, 0, b"", Some(element)),
            _ => return None,
        };
        Some(Key {
            function,
            number,
            name,
            class,
        })
    }

    #[inline]
    fn window(&self) -> impl Iterator<Item = usize> + use<> {
        let home = FixedState::default().hash_one((self.function, self.number, self.name)) as usize;
        (0..WINDOW).map(move |distance| home.wrapping_add(distance) % SLOTS)
    }

    #[inline]
    fn is(&self, peek: Peek<'_>, entry: &Entry) -> bool {
        (self.function, self.number, self.name) == (entry.function, entry.number, &entry.name)
            && self
                .class
                .zip(entry.class.as_ref())
                .is_none_or(|(class, weak)| peek.refers_to(weak, class))
    }
}

#[inline]
pub fn contains(peek: Peek<'_>, call: &JniCall<'_>) -> bool {
    let Some(key) = Key::of(call) else {
        return false;
    };
    if TABLE[LAST_MATCH.get()]
        .get()
        .is_some_and(|entry| key.is(peek, entry))
    {
        return true;
    }
    let mut entries = key
        .window()
        .map_while(|slot| Some((slot, TABLE[slot].get()?)));
    entries
        .find(|(_, entry)| key.is(peek, entry))
        .inspect(|(slot, _)| LAST_MATCH.set(*slot))
        .is_some()
}

pub fn insert(env: Env<'_>, call: &JniCall<'_>) -> Result<()> {
    let Some(key) = Key::of(call) else {
        return Ok(());
    };
    if let Some(free) = key.window().find(|&slot| TABLE[slot].get().is_none()) {
        let class = key.class.map(|class| env.weak(class)).transpose()?;
        let entry = Entry {
            function: key.function,
            number: key.number,
            name: key.name.into(),
            class,
        };
        // Losing the slot to another thread costs one more report.
        let _ = TABLE[free].set(Box::new(entry));
    }
    Ok(())
}
