//! Seeded facts from a vocabulary so small that they collide, and so odd that it needs escaping.

use fastrand::Rng;
use metadata::{
    Bundle, BundlePart, Condition, Descriptor, Fact, Flag, ForeignCall, ForeignTarget, Glob,
    LinkerOptions, Metadata, Method, Name, Part, TypeRef,
};

const CLASSES: &[&str] = &[
    "a.A",
    "a.A$1",
    "a.b.C",
    "größe.資源",
    "\u{ff21}",
    "\u{1d400}",
    "x y%20\"\n",
];
const TYPES: &[&str] = &[
    "a.A",
    "a.A[]",
    "int[][]",
    "long",
    "a.b.C",
    "\u{ff21}",
    "\u{1d400}",
];
const GLOBS: &[&str] = &[
    "a/b.txt",
    "a/*",
    "a/**",
    "**/*.txt",
    "a/\\*\\[.txt",
    "c:d",
    "e\\E",
    "/f",
];

fn name(rng: &mut Rng, choices: &[&str]) -> Name {
    choices[rng.usize(..choices.len())].into()
}

fn names(rng: &mut Rng, choices: &[&str], least: usize) -> Vec<Name> {
    (0..rng.usize(least..3))
        .map(|_| name(rng, choices))
        .collect()
}

fn maybe<T>(rng: &mut Rng, make: impl FnOnce(&mut Rng) -> T) -> Option<T> {
    (rng.u8(..3) == 0).then(|| make(rng))
}

fn method(rng: &mut Rng) -> Method {
    Method {
        name: name(rng, &["<init>", "m", "n"]),
        parameters: (rng.u8(..8) > 0).then(|| names(rng, TYPES, 0).into()),
    }
}

fn subject(rng: &mut Rng) -> TypeRef {
    match rng.u8(..8) {
        0 => TypeRef::proxy(names(rng, CLASSES, 0)),
        1 => TypeRef::lambda(
            name(rng, CLASSES),
            maybe(rng, method),
            names(rng, CLASSES, 1),
        ),
        _ => TypeRef::Named(name(rng, TYPES)),
    }
}

fn part(rng: &mut Rng) -> Part {
    match rng.u8(..9) {
        0 => Part::Type,
        1 => Part::Name,
        2 | 3 => Part::Flag(*rng.choice(Flag::ALL).unwrap()),
        4 => Part::Field(name(rng, &["f", "g"])),
        5 => Part::WritableField(name(rng, &["f", "g"])),
        6 => Part::QueriedMethod(method(rng)),
        _ => Part::Method(method(rng)),
    }
}

fn foreign_call(rng: &mut Rng) -> ForeignCall {
    const LAYOUTS: &[&str] = &["jint", "void*", "sequence(3, jbyte)"];
    let target = match rng.u8(..3) {
        0 => ForeignTarget::Downcall,
        1 => ForeignTarget::Upcall,
        _ => ForeignTarget::DirectUpcall {
            class: name(rng, CLASSES),
            method: "m".into(),
        },
    };
    let is_bare = matches!(target, ForeignTarget::DirectUpcall { .. }) && rng.bool();
    ForeignCall {
        target,
        descriptor: (!is_bare).then(|| Descriptor {
            return_type: name(rng, LAYOUTS),
            parameter_types: names(rng, LAYOUTS, 0),
        }),
        options: LinkerOptions {
            first_variadic_arg: maybe(rng, |rng| rng.u32(..2)),
            capture_call_state: rng.bool(),
            critical: maybe(rng, Rng::bool),
        },
    }
}

pub fn fact(rng: &mut Rng) -> Fact {
    let module = maybe(rng, |rng| name(rng, &["java.base", "m"]));
    match rng.u8(..20) {
        0..8 => Fact::Reflection(subject(rng), part(rng)),
        8 | 9 => match part(rng) {
            Part::Flag(Flag::UnsafeAllocated) => Fact::Jni(subject(rng), Part::Type),
            part => Fact::Jni(subject(rng), part),
        },
        10 => Fact::Serializable(TypeRef::Named(name(rng, TYPES))),
        11 => Fact::Serializable(TypeRef::proxy(names(rng, CLASSES, 1))),
        12 => Fact::LambdaCapturing(name(rng, CLASSES)),
        13 => Fact::CustomConstructor {
            class: name(rng, CLASSES),
            constructor_class: name(rng, CLASSES),
        },
        14 | 15 => Fact::Resource {
            module,
            glob: Glob::new(name(rng, GLOBS)),
        },
        16 if rng.bool() => Fact::ResourceRegex(name(rng, &[".*\\.so", "m:x.*"])),
        16 => Fact::ExcludedResources(name(rng, &["secret.*", "\\Qkey\\E"])),
        17 => Fact::Bundle(Bundle {
            module,
            name: name(rng, CLASSES),
            part: match rng.u8(..3) {
                0 => BundlePart::Whole,
                1 => BundlePart::Locale(name(rng, &["und", "de-CH"])),
                _ => BundlePart::Class(name(rng, CLASSES)),
            },
        }),
        18 => foreign_call(rng).into(),
        _ => Fact::PredefinedClass {
            hash: name(rng, &["h1", "h2"]),
            name: maybe(rng, |rng| name(rng, CLASSES)),
        },
    }
}

pub fn facts(rng: &mut Rng) -> Vec<(Condition, Fact)> {
    let entry = |rng: &mut Rng| {
        let condition = maybe(rng, |rng| Condition::reached(name(rng, &["a.A", "z.Z"])));
        (condition.unwrap_or_default(), fact(rng))
    };
    (0..rng.usize(..40)).map(|_| entry(rng)).collect()
}

pub fn set(rng: &mut Rng) -> Metadata {
    facts(rng).into_iter().collect()
}

/// Runs a property for many seeds, and names the one that fails.
pub fn for_seeds(property: impl Fn(&mut Rng) + std::panic::RefUnwindSafe) {
    for seed in 0..100 {
        let outcome = std::panic::catch_unwind(|| property(&mut Rng::with_seed(seed)));
        assert!(outcome.is_ok(), "seed {seed}");
    }
}
