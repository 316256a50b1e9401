//! Libraries that a program copies out of its own jars, and which therefore need no shipping.

use std::borrow::Cow;

use metadata::Fact;
use recording::{LibraryLoad, Outcome, Recording, Stack};

use super::inventory::{file_name, requester};

const EXTENSIONS: [&str; 4] = ["so", "dylib", "jnilib", "dll"];
/// More digits in a row than a version has, and fewer than a temporary file's name.
const RANDOM_DIGITS: usize = 10;

/// The native libraries that were found as resources, with the stack of each lookup.
pub struct Packed<'a>(Vec<(Cow<'a, str>, &'a Stack)>);

impl<'a> Packed<'a> {
    pub fn of(recording: &'a Recording) -> Packed<'a> {
        let libraries = recording.origins().filter_map(|origin| {
            let Fact::Resource { glob, .. } = &origin.fact else {
                return None;
            };
            let name = glob.literal_name()?;
            let is_library = EXTENSIONS.contains(&name.rsplit_once('.')?.1);
            (is_library && origin.outcome == Outcome::Found).then_some((name, &origin.stack))
        });
        Packed(libraries.collect())
    }

    /// The resource of which `load` was given a copy.
    pub fn source_of(&self, load: &LibraryLoad) -> Option<Cow<'a, str>> {
        let loader = &requester(load)?.method;
        let copy = Some(file_name(&load.name)).filter(|file| *file != load.name)?;
        let named_alike = self.0.iter().filter(|(resource, stack)| {
            let stem = file_name(resource).rsplit_once('.');
            let mut jars = stack.frames().iter().map(|f| f.method.class.container());
            stem.is_some_and(|(stem, _)| copy.contains(stem))
                && jars.any(|jar| jar == loader.class.container())
        });
        let closest = named_alike.max_by_key(|(resource, _)| file_name(resource).len());
        // JNA's copy is called `jna123….tmp`.
        let by_same_method = || {
            let mut numbers = copy.split(|c: char| !c.is_ascii_digit());
            numbers.find(|number| number.len() >= RANDOM_DIGITS)?;
            let mut packed = self.0.iter();
            packed.find(|(_, stack)| stack.frames().iter().any(|f| f.method == *loader))
        };
        Some(closest.or_else(by_same_method)?.0.clone())
    }
}
