//! What must hold for all sets.

use std::collections::BTreeSet;

use metadata::json::{Layout, Reader};
use metadata::{
    Bundle, Condition, Fact, FileKind, Format, Loader, Loss, Metadata, Mode, Part, Store, TypeRef,
};

use crate::random::{self, for_seeds};
use crate::{combined, through};

fn union(a: &Metadata, b: &Metadata) -> Metadata {
    let mut union = a.clone();
    union.merge(b);
    union
}

fn model(metadata: &Metadata) -> BTreeSet<(Condition, Fact)> {
    metadata
        .iter()
        .map(|(condition, fact)| (condition.clone(), fact))
        .collect()
}

fn files(metadata: &Metadata, format: Format) -> Vec<(FileKind, String)> {
    metadata.render(format, Layout::File).files
}

#[test]
fn merging_is_associative_commutative_and_idempotent() {
    for_seeds(|rng| {
        let [a, b, c] = [(); 3].map(|()| {
            let (reason, extra) = (rng.u8(..3), rng.u8(..3));
            let remarks =
                format!(r#"{{"reflection":[{{"type":"a.A","reason":"{reason}","x":{extra}}}]}}"#);
            union(&random::set(rng), &combined(&remarks))
        });
        assert_eq!(union(&union(&a, &b), &c), union(&a, &union(&b, &c)));
        assert_eq!(union(&a, &b), union(&b, &a));
        assert_eq!(
            files(&union(&a, &b), Format::Graalvm25),
            files(&union(&b, &a), Format::Graalvm25)
        );
        assert_eq!(union(&a, &a), a);
        assert!(!union(&a, &b).merge(&b));
    });
}

#[test]
fn a_set_behaves_like_a_set_of_pairs() {
    for_seeds(|rng| {
        let (mut set, mut pairs) = (Metadata::new(), BTreeSet::new());
        for (condition, fact) in random::facts(rng) {
            assert_eq!(
                set.insert(condition.clone(), fact.clone()),
                pairs.insert((condition, fact))
            );
        }
        assert_eq!(model(&set), pairs);
        assert_eq!(set.len(), pairs.len());
        assert_eq!(set.counts().values().sum::<usize>(), pairs.len());

        let other = random::set(rng);
        assert_eq!(model(&union(&set, &other)), &pairs | &model(&other));
        set.retain(|condition, fact| other.contains(condition, fact));
        assert_eq!(model(&set), &pairs & &model(&other));
        assert_eq!(set.is_empty(), model(&set).is_empty());
    });
}

#[test]
fn what_is_subtracted_is_provided_by_the_rest() {
    for_seeds(|rng| {
        let (whole, shipped) = (random::set(rng), random::set(rng));
        let mut rest = whole.clone();
        rest.subtract(&shipped);
        for (condition, fact) in whole.iter() {
            assert_ne!(
                rest.contains(condition, &fact),
                shipped.provides(condition, &fact)
            );
        }
        rest.subtract(&whole);
        assert!(rest.is_empty());
    });
}

#[test]
fn the_bytes_do_not_depend_on_the_order_of_insertion() {
    for_seeds(|rng| {
        let mut facts = random::facts(rng);
        let first: Metadata = facts.iter().cloned().collect();
        rng.shuffle(&mut facts);
        let second: Metadata = facts.into_iter().collect();
        for format in Format::ALL {
            assert_eq!(files(&first, format), files(&second, format));
        }
    });
}

#[test]
fn each_fact_is_read_back_or_reported() {
    for_seeds(|rng| {
        let set = random::set(rng);
        for format in Format::ALL {
            let losses = set.render(format, Layout::File).losses;
            assert!(losses.is_empty() || format != Format::Graalvm25);
            let read = through(format, &set);
            let modern = read.modernized();
            for (condition, fact) in set.iter() {
                let is_held = match &fact {
                    // These builders need no custom constructor, and a module may join the name.
                    Fact::CustomConstructor { .. } if format >= Format::Graalvm24 => {
                        Metadata::from_iter([(condition.clone(), fact.clone())])
                            .beyond_across_formats(&read)
                            .is_empty()
                    }
                    Fact::Bundle(Bundle {
                        module: Some(_),
                        name,
                        ..
                    }) if !name.contains(':') => modern.provides(condition, &fact),
                    Fact::Reflection(proxy @ TypeRef::Proxy(_), part)
                        if format == Format::Legacy
                            && (part.is_query() || matches!(part, Part::Method(_))) =>
                    {
                        read.provides(condition, &Fact::Reflection(proxy.clone(), Part::Type))
                    }
                    _ => read.provides(condition, &fact),
                };
                let is_reported = losses.contains(&Loss::Fact(condition.clone(), fact.clone()));
                assert!(is_held || is_reported, "{format} drops {fact} {condition}");
            }
        }
    });
}

#[test]
fn files_that_were_read_back_are_written_again_as_they_are() {
    for_seeds(|rng| {
        let set = random::set(rng);
        for format in Format::ALL {
            let once = through(format, &set);
            assert_eq!(files(&through(format, &once), format), files(&once, format));
        }
        let read = through(Format::Graalvm25, &set);
        assert!(read.beyond_across_formats(&set).is_empty());
    });
}

#[test]
fn encoding_loses_nothing() {
    for_seeds(|rng| {
        for (_, fact) in random::facts(rng) {
            let text = fact.encode();
            assert_eq!(Fact::decode(&text), Ok(fact));
            assert!(Fact::decode(&format!("{text} more")).is_err());
            assert!(Fact::decode(text.rsplit_once(' ').unwrap().0).is_err());
        }
    });
}

#[test]
fn the_encoding_stays_as_recordings_hold_it() {
    for (text, meaning) in [
        ("reflect n a.B[] type", "type a.B[]"),
        ("reflect n a.B name", "class a.B"),
        (
            "reflect p 2 a.I a.J allPublicMethods",
            "allPublicMethods of proxy(a.I, a.J)",
        ),
        (
            "reflect l a.B 1 m 0 1 a.I queried run 1 0",
            "queried method lambda(a.I in a.B.m(*)).run()",
        ),
        (
            "jni n a.B method <init> 1 2 int a.C",
            "JNI method a.B.<init>(int, a.C)",
        ),
        ("jni n a.B field f", "JNI field a.B.f"),
        ("jni n a.B writable f", "JNI writable field a.B.f"),
        ("serial n a.B", "serializable a.B"),
        ("capturing a.B", "serializable lambdas of a.B"),
        (
            "constructor a.B a.C",
            "serializable a.B with the constructor of a.C",
        ),
        ("glob a%20b%2520 1 m", "resource a b%20 in module m"),
        ("regex a.*", "resources matching a.*"),
        ("exclude a.*", "no resources matching a.*"),
        ("bundle a.T 0 whole", "bundle a.T"),
        ("bundle a.T 0 locale de", "bundle a.T for locale de"),
        ("bundle a.T 0 class a.T_de", "bundle a.T as class a.T_de"),
        (
            "foreign down 1 void 1 jint 1 1 false 1 false",
            "downcall (jint) -> void, variadic from 1, critical",
        ),
        ("foreign up 1 jint 0 0 false 0", "upcall () -> jint"),
        (
            "foreign direct a.B m 0 0 true 0",
            "upcall a.B.m, capturing call state",
        ),
        ("predefined h 1 a/B", "predefined class a/B (h)"),
    ] {
        let fact = Fact::decode(text).unwrap();
        assert_eq!((&*fact.encode(), &*fact.to_string()), (text, meaning));
    }
}

#[test]
fn a_damaged_file_is_refused_or_read_but_never_panics() {
    const DAMAGE: &[u8] = b"{}[]\",:\\ut0-\n\xff\xc3";
    for_seeds(|rng| {
        let format = rng.choice(Format::ALL).unwrap();
        for (kind, text) in files(&random::set(rng), format) {
            let mut bytes = text.into_bytes();
            for _ in 0..rng.u8(1..4) {
                let index = rng.usize(..bytes.len());
                bytes[index] = *rng.choice(DAMAGE).unwrap();
            }
            let mut read = Metadata::new();
            match read.read_document(kind, &mut Reader::new(&bytes[..])) {
                Ok(()) => _ = through(format, &read),
                Err(error) => assert!(error.to_string().starts_with("line ")),
            }
        }
    });
}

#[test]
fn loading_many_directories_at_once_is_merging_them() {
    let (root, rng) = (
        tempfile::tempdir().unwrap(),
        &mut fastrand::Rng::with_seed(1),
    );
    let (mut paths, mut merged) = (Vec::new(), Metadata::new());
    for (index, format) in Format::ALL.repeat(3).into_iter().enumerate() {
        let mut set = random::set(rng);
        set.insert_class_data("h1", &b"1"[..]);
        set.insert_class_data("h2", &b"2"[..]);
        let path = root.path().join(index.to_string());
        Store::open(&path, Mode::Replace, format)
            .unwrap()
            .add(&set)
            .unwrap();
        merged.merge(&through(format, &set));
        paths.push(path);
    }
    assert_eq!(Loader::new().paths(&paths).unwrap().finish(), merged);

    paths.insert(3, root.path().join("first absent"));
    paths.push(root.path().join("last absent"));
    assert_eq!(Loader::new().paths(&paths).err().unwrap().path(), paths[3]);
}
