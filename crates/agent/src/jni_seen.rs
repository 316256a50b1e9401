//! The JNI calls that need no more reports. Threads read the table without writing to anything
//! that they share. It only ever fills up; a call that finds no room is reported each time.
//!
//! A class can be hashed only by its name, which is slow to get. So a call has a home by its other
//! parts, where [`contains`] looks, and a second one by that name too, for when the first is crowded.

use std::cell::Cell;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use jvmti::{Env, JniCall, Object, Peek, Result, Weak};
use once_cell::race::OnceBox;

const SLOTS: usize = 1 << 15;
/// How many slots from a home an entry may lie.
const WINDOW: usize = 6;
/// Multiplying by it spreads neighbouring ids over the table.
const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
const GET_METHOD_ID: u8 = 1;

static TABLE: [OnceBox<Entry>; SLOTS] = [const { OnceBox::new() }; SLOTS];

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
    #[inline(always)]
    fn of(call: &JniCall<'l>) -> Option<Key<'l>> {
        let (function, number, name, subject) = match *call {
            JniCall::FindClass { name, result } => (0, result.is_some().into(), Some(name), None),
            JniCall::GetMethodId { lookup, result } => (
                GET_METHOD_ID,
                result?.key(),
                None,
                Some(lookup.class.into()),
            ),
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

    #[inline(always)]
    fn window(&self, class_name: Option<&str>) -> impl Iterator<Item = usize> + use<> {
        let of_text = |text: &[u8]| FixedState::default().hash_one(text);
        let of_texts =
            self.name.map_or(0, of_text) ^ class_name.map_or(0, |name| of_text(name.as_bytes()));
        let parts = (self.number as u64) << 4 | u64::from(self.function);
        let home = ((parts ^ of_texts).wrapping_mul(GOLDEN_RATIO) >> (64 - SLOTS.ilog2())) as usize;
        (0..WINDOW).map(move |distance| home.wrapping_add(distance) % SLOTS)
    }

    /// Whether calls on many classes share this home. Only a method's id differs from class to class.
    #[inline(always)]
    fn is_crowded(&self) -> bool {
        self.subject.is_some() && self.function != GET_METHOD_ID
    }

    fn second_window(&self, env: Env<'l>) -> Result<impl Iterator<Item = usize> + use<>> {
        let class = self.subject.and_then(|subject| env.cast(subject));
        let name = class.map(|class| env.class_signature(class)).transpose()?;
        Ok(self.window(Some(&name.unwrap_or_default())))
    }

    #[inline(always)]
    fn is_among(
        &self,
        slots: impl Iterator<Item = usize>,
        refers_to: impl Fn(&Weak<Object<'static>>, Object<'l>) -> bool,
    ) -> bool {
        for slot in slots {
            let Some(entry) = TABLE[slot].get() else {
                break;
            };
            let subjects = entry.subject.as_ref().zip(self.subject);
            if (self.function, self.number) == (entry.function, entry.number)
                && self.name.is_none_or(|name| *name == *entry.name)
                && subjects.is_none_or(|(weak, subject)| refers_to(weak, subject))
            {
                if self.is_crowded() {
                    LAST_MATCH.set(slot);
                }
                return true;
            }
        }
        false
    }
}

#[inline(always)]
pub fn contains(peek: Peek<'_>, call: &JniCall<'_>) -> bool {
    let refers_to = |weak: &_, subject| peek.refers_to(weak, subject);
    let Some(key) = Key::of(call) else {
        return false;
    };
    key.is_crowded() && key.is_among([LAST_MATCH.get()].into_iter(), refers_to)
        || key.is_among(key.window(None), refers_to)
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
