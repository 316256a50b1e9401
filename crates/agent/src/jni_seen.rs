//! The JNI calls that need no more reports. Threads read the table without writing to anything
//! that they share. It only ever fills up; a call that finds no room is reported each time.
//!
//! A class can be hashed only by its name, which is slow to get. So a call has a home by its other
//! parts, where [`contains`] looks, and a second one by that name too, for when the first is crowded.

use std::cell::Cell;
use std::hash::BuildHasher;
use std::sync::OnceLock;

use foldhash::fast::FixedState;
use jvmti::{Env, JniCall, Object, Peek, Result, Weak};

const SLOTS: usize = 1 << 15;
/// How many slots from a home an entry may lie.
const WINDOW: usize = 6;

static TABLE: [OnceLock<Box<Entry>>; SLOTS] = [const { OnceLock::new() }; SLOTS];

thread_local! {
    /// Trying the last match first keeps a loop fast wherever its entry lies.
    static LAST_MATCH: Cell<usize> = const { Cell::new(0) };
}

/// All that tells one call from another.
struct Key<'l> {
    function: u8,
    /// A member's id, or whatever else is not a name or an object.
    number: usize,
    name: Option<&'l [u8]>,
    /// As a rule, a class.
    subject: Option<Object<'l>>,
}

struct Entry {
    function: u8,
    number: usize,
    name: Box<[u8]>,
    subject: Option<Weak<Object<'static>>>,
}

impl<'l> Key<'l> {
    /// A method's id names it for good; a field's does only together with a class.
    #[inline]
    fn of(call: &JniCall<'l>) -> Option<Key<'l>> {
        let (function, number, name, subject) = match *call {
            JniCall::FindClass { name, result } => (0, result.is_some().into(), Some(name), None),
            JniCall::GetMethodId { lookup, result } => {
                (1, result?.key(), None, Some(lookup.class.into()))
            }
            JniCall::GetFieldId { lookup, result } => {
                (2, result?.key(), None, Some(lookup.class.into()))
            }
            JniCall::FromReflectedMethod { result, .. } => (3, result?.key(), None, None),
            JniCall::FromReflectedField { field, result } => (4, result?, None, Some(field)),
            JniCall::ToReflectedMethod { method, .. } => (5, method.key(), None, None),
            JniCall::ToReflectedField { field, .. } => {
                (6, field.key(), None, Some(field.class().into()))
            }
            JniCall::ThrowNew { class, .. } => (7, 0, None, Some(class.into())),
            JniCall::AllocObject { class, result } => {
                (8, result.is_some().into(), None, Some(class.into()))
            }
            JniCall::NewObjectArray { element, result } => {
                (9, result.is_some().into(), None, Some(element.into()))
            }
            _ => return None,
        };
        Some(Key {
            function,
            number,
            name,
            subject,
        })
    }

    #[inline]
    fn window(&self, class_name: Option<&str>) -> impl Iterator<Item = usize> + use<> {
        let home =
            FixedState::default().hash_one((self.function, self.number, self.name, class_name))
                as usize;
        (0..WINDOW).map(move |distance| home.wrapping_add(distance) % SLOTS)
    }

    fn second_window(&self, env: Env<'l>) -> Result<impl Iterator<Item = usize> + use<>> {
        let class = self.subject.and_then(|subject| env.cast(subject));
        let name = class.map(|class| env.class_signature(class)).transpose()?;
        Ok(self.window(Some(&name.unwrap_or_default())))
    }

    #[inline]
    fn is_among(
        &self,
        slots: impl Iterator<Item = usize>,
        refers_to: impl Fn(&Weak<Object<'static>>, Object<'l>) -> bool,
    ) -> bool {
        let mut entries = slots.map_while(|slot| Some((slot, TABLE[slot].get()?)));
        let found = entries.find(|(_, entry)| {
            (self.function, self.number) == (entry.function, entry.number)
                && self.name.is_none_or(|name| *name == *entry.name)
                && entry
                    .subject
                    .as_ref()
                    .zip(self.subject)
                    .is_none_or(|(weak, subject)| refers_to(weak, subject))
        });
        found.inspect(|(slot, _)| LAST_MATCH.set(*slot)).is_some()
    }
}

#[inline]
pub fn contains(peek: Peek<'_>, call: &JniCall<'_>) -> bool {
    let refers_to = |weak: &_, subject| peek.refers_to(weak, subject);
    Key::of(call).is_some_and(|key| {
        key.is_among([LAST_MATCH.get()].into_iter(), refers_to)
            || key.is_among(key.window(None), refers_to)
    })
}

/// Calls `report` unless the call is in its second home. Remembers it if `report` says so.
pub fn unless_seen<'l>(
    env: Env<'l>,
    call: &JniCall<'l>,
    report: impl FnOnce() -> Result<bool>,
) -> Result<()> {
    let Some(key) = Key::of(call) else {
        return report().map(drop);
    };
    let second: Vec<usize> = key.second_window(env)?.collect();
    if key.is_among(second.iter().copied(), |weak, subject| {
        env.refers_to(weak, subject)
    }) || !report()?
    {
        return Ok(());
    }
    if let Some(free) = key
        .window(None)
        .chain(second)
        .find(|&slot| TABLE[slot].get().is_none())
    {
        let entry = Entry {
            function: key.function,
            number: key.number,
            name: key.name.unwrap_or_default().into(),
            subject: key.subject.map(|subject| env.weak(subject)).transpose()?,
        };
        // Losing the slot to another thread costs one more report.
        let _ = TABLE[free].set(Box::new(entry));
    }
    Ok(())
}
