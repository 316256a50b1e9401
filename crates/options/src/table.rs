use std::path::PathBuf;
use std::time::Duration;

use self::Kind::{Obsolete, Path, Switch, Text};
use crate::{ClassPattern, Options, Output};

/// What follows a key, and where it goes.
pub enum Kind {
    Switch(fn(&mut Options, bool)),
    Path(fn(&mut Options, PathBuf)),
    Text(fn(&mut Options, &str) -> Result<(), String>),
    Obsolete,
}

pub const TABLE: &[(&str, Kind)] = &[
    // GraalVM's
    ("config-output-dir", Path(|o, path| o.outputs.push(Output::Replace(path)))),
    ("config-merge-dir", Path(|o, path| o.outputs.push(Output::Merge(path)))),
    ("trace-output", Path(|o, path| o.outputs.push(Output::Trace(path)))),
    ("config-to-omit", Path(|o, path| o.omit.push(path))),
    ("experimental-omit-config-from-classpath", Switch(|o, on| o.omit_from_class_path = on)),
    ("caller-filter-file", Path(|o, path| o.caller_filter_files.push(path))),
    ("access-filter-file", Path(|o, path| o.access_filter_files.push(path))),
    ("builtin-caller-filter", Switch(|o, on| o.builtin_caller_filter = on)),
    ("no-builtin-caller-filter", Switch(|o, off| o.builtin_caller_filter = !off)),
    ("builtin-heuristic-filter", Switch(|o, on| o.heuristics = on)),
    ("no-builtin-heuristic-filter", Switch(|o, off| o.heuristics = !off)),
    ("no-filter", Switch(|o, off| (o.builtin_caller_filter, o.heuristics) = (!off, !off))),
    ("track-reflection-metadata", Switch(|o, on| o.track_reflection_metadata = on)),
    ("experimental-class-loader-support", Switch(|o, on| o.class_loader_support = on)),
    ("experimental-class-define-support", Switch(|o, on| o.class_define_support = on)),
    // These allocations cost nothing to trace, so they always are.
    ("experimental-unsafe-allocation-support", Switch(|_, _| ())),
    ("config-write-period-secs", Text(|o, text| seconds(text, 1).map(|time| o.write_period = Some(time)))),
    ("config-write-initial-delay-secs", Text(|o, text| seconds(text, 0).map(|time| o.write_initial_delay = Some(time)))),
    ("experimental-configuration-with-origins", Switch(|o, on| o.origins_text = on)),
    ("experimental-conditional-config-filter-file", Path(|o, path| o.user_code_filter_files.push(path))),
    ("conditional-config-class-filter-file", Path(|o, path| o.class_name_filter_files.push(path))),
    ("experimental-conditional-config-part", Switch(|o, on| o.partial = on)),
    ("experimental-ignored-entries-output", Path(|o, path| o.ignored_entries = Some(path))),
    ("restrict", Obsolete),
    ("restrict-all-dir", Obsolete),
    // Ours
    ("format", Text(|o, text| text.parse().map(|format| o.format = Some(format)).map_err(|error| error.to_string()))),
    ("conditional", Text(|o, text| push(&mut o.user_packages, text))),
    ("recording", Path(|o, path| o.recording = Some(path))),
    ("origins", Switch(|o, on| o.record_origins = on)),
    ("drop-test-facts", Switch(|o, on| o.drop_test_facts = on)),
    ("coverage", Switch(|o, on| o.coverage = on)),
    ("reached-types", Switch(|o, on| o.reached_types = on)),
    ("trace-init", Text(|o, text| ClassPattern::parse(text).map(|pattern| o.trace_init.push(pattern)))),
    ("trace-new", Text(|o, text| ClassPattern::parse(text).map(|pattern| o.trace_new.push(pattern)))),
];

fn seconds(text: &str, least: u32) -> Result<Duration, String> {
    let seconds = text.parse::<u32>().ok().filter(|&seconds| seconds >= least);
    let seconds = seconds.ok_or_else(|| format!("{text:?} is not a whole number of at least {least}"))?;
    Ok(Duration::from_secs(seconds.into()))
}

fn push(names: &mut Vec<String>, name: &str) -> Result<(), String> {
    names.push(name.to_owned());
    Ok(())
}
