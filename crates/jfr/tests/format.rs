//! The JDK's tools read what we write, we read what HotSpot writes, and damage is an error.

use std::collections::BTreeMap;
use std::fs;

use jfr::{Chunk, ChunkWriter, Encoder, Error, Field, Kind, Meaning, Next, Schema, Type, Value};
use serde_json::json;
use testkit::{Run, jdks, tempdir};

const TEXT: &str = "é\0\u{1f600}";

fn schema() -> Schema {
    let point = vec![Field::new("x", jfr::INT), Field::new("name", jfr::STRING)];
    let visit = vec![
        Field::new("place", "demo.Point").pooled(),
        Field::new("route", "demo.Point").array(),
        Field::new("baseAddress", jfr::LONG).meaning(Meaning::Address),
        Field::new("late", jfr::BOOLEAN),
    ];
    Schema::new(vec![
        Type::new("demo.Point", Kind::Structure, point),
        Type::event("demo.Visit", visit).category(&["Demo", "Travel"]),
    ])
}

/// A file with one chunk for each name, whose only constant has that name.
fn file_of(names: &[&str]) -> Vec<u8> {
    let (schema, mut file) = (schema(), Vec::new());
    for (name, second) in names.iter().zip(0..) {
        let mut writer = ChunkWriter::new(&schema, file.len() as u64);
        let place = writer.constant("demo.Point", Encoder::default().int(-7).text(name));
        let mut visit = Encoder::default();
        visit.integer(place).integer(1).int(i32::MAX).null();
        visit.integer(0xffff_8000_0000_0001).boolean(true);
        writer.event("demo.Visit", 1_700_000_000_123 + second * 1000, &visit);
        file.extend(writer.finish());
    }
    file
}

/// Reads all of a file, and counts its events by type.
fn count_events(mut file: &[u8]) -> jfr::Result<BTreeMap<String, usize>> {
    let mut counts = BTreeMap::new();
    while let Next::Chunk(bytes) = jfr::read_chunk(&mut file)? {
        let chunk = Chunk::parse(&bytes)?;
        for event in chunk.events() {
            let mut fields = event?.fields;
            *counts.entry(fields.type_name().to_owned()).or_default() += 1;
            if let Value::Constant(key) = fields.take("place") {
                chunk.constant(key)?;
            }
        }
    }
    Ok(counts)
}

#[test]
fn every_jdk_reads_each_chunk_with_its_own_constants_and_times() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("visits.jfr");
    fs::write(&path, file_of(&["first", TEXT])).unwrap();
    for jdk in jdks() {
        let print = ["print", "--json", "--categories", "Travel"];
        let printed = jdk
            .tool("jfr")
            .env("TZ", "UTC")
            .args(print)
            .arg(&path)
            .succeed()
            .stdout;
        let printed: serde_json::Value = serde_json::from_str(&printed).unwrap();
        let visit = |at: usize| &printed["recording"]["events"][at]["values"];
        assert_eq!(visit(0)["place"], json!({"x": -7, "name": "first"}));
        assert_eq!(visit(1)["place"]["name"], TEXT);
        assert_eq!(visit(1)["route"], json!([{"x": i32::MAX, "name": null}]));
        assert_eq!(visit(1)["late"], true);
        assert_eq!(visit(1)["startTime"], "2023-11-14T22:13:21.123Z");
    }
}

#[test]
fn hotspots_own_recordings_hold_the_events_that_its_summary_counts() {
    for jdk in jdks() {
        let directory = tempdir().unwrap();
        let record = [
            "-XX:StartFlightRecording=filename=own.jfr",
            "-XX:TieredStopAtLevel=1",
        ];
        jdk.java()
            .current_dir(&directory)
            .args(record)
            .arg("-version")
            .succeed();
        let path = directory.path().join("own.jfr");
        let summary = jdk.tool("jfr").arg("summary").arg(&path).succeed().stdout;
        let rows = summary.lines().filter_map(|line| {
            let mut cells = line.split_whitespace();
            Some((cells.next()?.to_owned(), cells.next()?.parse().ok()?))
        });
        let expected: BTreeMap<String, usize> = rows
            .filter(|(name, count)| name.starts_with("jdk.") && *count > 0)
            .filter(|(name, _)| {
                !["jdk.metadata", "jdk.checkpoint"].contains(&&*name.to_lowercase())
            })
            .collect();
        assert!(expected.contains_key("jdk.NativeLibrary"));
        assert_eq!(count_events(&fs::read(path).unwrap()).unwrap(), expected);
    }
}

#[test]
fn values_come_back_and_equal_constants_share_a_key() {
    let file = file_of(&[TEXT]);
    let chunk = Chunk::parse(&file).unwrap();
    let mut visit = chunk.events().next().unwrap().unwrap().fields;
    assert_eq!(visit.take("late"), Value::Boolean(true));
    assert_eq!(visit.take("absent"), Value::Null);
    let Value::Constant(key) = visit.take("place") else {
        panic!("the place is pooled")
    };
    let Value::Object(mut place) = chunk.constant(key).unwrap() else {
        panic!("it is a point")
    };
    assert_eq!(
        (place.take("x"), place.take("name")),
        (Value::Integer(-7), Value::Text(TEXT.into()))
    );

    let schema = schema();
    let mut writer = ChunkWriter::new(&schema, 0);
    let keys = [1, 2, 1].map(|x| writer.constant("demo.Point", Encoder::default().int(x).null()));
    assert_eq!(keys, [1, 2, 1]);
}

#[test]
fn every_prefix_of_a_chunk_is_torn_and_other_bytes_are_not_jfr() {
    let file = file_of(&["a"]);
    for length in 1..file.len() {
        assert_eq!(jfr::read_chunk(&file[..length]).unwrap(), Next::Torn);
    }
    assert_eq!(jfr::read_chunk(&file[..0]).unwrap(), Next::End);
    assert!(matches!(jfr::read_chunk(&b"{}"[..]), Err(Error::NotJfr)));
    assert!(matches!(
        jfr::read_chunk(&[b' '; 99][..]),
        Err(Error::NotJfr)
    ));
}

#[test]
fn a_huge_size_is_not_allocated_nor_taken_for_a_tear_if_chunks_follow() {
    let mut file = file_of(&["a", "b"]);
    file[8] = 0x7f;
    assert!(matches!(jfr::read_chunk(&file[..]), Err(Error::Damaged(_))));
}

#[test]
fn endless_empty_and_overlong_values_are_refused() {
    let inner = || Field::new("inner", "demo.Inner");
    let cases = [
        (vec![inner()], inner(), 1),
        (vec![], inner().array(), 9),
        (
            vec![Field::new("flag", jfr::BOOLEAN)],
            inner().array(),
            u64::MAX >> 1,
        ),
    ];
    for (inner_fields, field, count) in cases {
        let inner = Type::new("demo.Inner", Kind::Structure, inner_fields);
        let schema = Schema::new(vec![inner, Type::event("demo.Outer", vec![field])]);
        let mut writer = ChunkWriter::new(&schema, 0);
        writer.event(
            "demo.Outer",
            0,
            Encoder::default().integer(count).text("some padding"),
        );
        assert!(matches!(
            count_events(&writer.finish()),
            Err(Error::Damaged(_))
        ));
    }
}

#[test]
fn mutations_never_panic() {
    let original = file_of(&["first", "second"]);
    let mut random = fastrand::Rng::with_seed(5);
    let refused = (0..3000).filter(|_| {
        let mut file = original.clone();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..file.len());
            file[at] = [0, 0x7f, 0xff, random.u8(..)][random.usize(..4)];
        }
        count_events(&file).is_err()
    });
    assert!((500..3000).contains(&refused.count()));
}
