//! The table in `presets.txt`.

use std::sync::LazyLock;

/// What a line of the table says about its pattern; `presets.txt` explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Tool,
    Helper,
    Shared,
    Library,
    Generated,
    Random,
    Inlined,
    Cached,
    Main,
    Jar,
    Worker,
    Builder,
    Tests,
}

pub(crate) struct Preset {
    pub kind: Kind,
    pub pattern: &'static str,
    /// Empty if the line names none.
    pub tool: &'static str,
}

static PRESETS: LazyLock<Vec<Preset>> = LazyLock::new(|| {
    let lines = include_str!("presets.txt").lines();
    let rows = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    rows.map(|row| parse(row).expect("the presets are well-formed"))
        .collect()
});

fn parse(row: &'static str) -> Option<Preset> {
    let mut words = row.splitn(3, ' ');
    let kind = match words.next()? {
        "tool" => Kind::Tool,
        "helper" => Kind::Helper,
        "shared" => Kind::Shared,
        "library" => Kind::Library,
        "generated" => Kind::Generated,
        "random" => Kind::Random,
        "inlined" => Kind::Inlined,
        "cached" => Kind::Cached,
        "main" => Kind::Main,
        "jar" => Kind::Jar,
        "worker" => Kind::Worker,
        "builder" => Kind::Builder,
        "tests" => Kind::Tests,
        _ => return None,
    };
    let is_mark = matches!(kind, Kind::Generated | Kind::Random);
    Some(Preset {
        kind,
        pattern: words
            .next()
            .filter(|pattern| !is_mark || pattern.starts_with('$'))?,
        tool: words.next().unwrap_or_default(),
    })
}

/// The lines of these kinds.
pub(crate) fn of(kinds: &[Kind]) -> impl Iterator<Item = &'static Preset> {
    PRESETS.iter().filter(|preset| kinds.contains(&preset.kind))
}

/// The tool that generated the class or member of this name.
pub(crate) fn generator(name: &str) -> Option<&'static str> {
    marked(Kind::Generated, name)
}

/// The library that made up this name of a class at random.
pub(crate) fn random_namer(class: &str) -> Option<&'static str> {
    marked(Kind::Random, class)
}

fn marked(kind: Kind, name: &str) -> Option<&'static str> {
    // This is asked for each frame and each fact, and few names hold the mark of a generated one.
    let name = &name[name.find('$')?..];
    let mut presets = PRESETS.iter();
    let preset = presets.find(|preset| preset.kind == kind && name.contains(preset.pattern));
    preset.map(|preset| preset.tool)
}
