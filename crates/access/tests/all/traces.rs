use access::trace::{IgnoredEntries, Phase, Writer, replay};
use access::*;
use metadata::{Condition, LinkerOptions, Metadata};

use crate::calls::*;

const MAIN: Option<&str> = Some("shop.Main");

/// Every API, on every sort of class, failing and not.
fn everything() -> Vec<Access> {
    let mut all = Vec::new();
    for name in ["a.B", "[La.B;", "a/B", "a.\"𝑓\n", ""] {
        all.extend(NameApi::ALL.iter().map(|&api| by_name(api, name)));
    }
    for class in ["a.B", "int[]", "proxy:a.I", "lambda:a.B,a.I", "a.B/0x01"] {
        let suits = |&&api: &&ClassApi| match api {
            ClassApi::NewArray | ClassApi::ReadLambda => !class.contains(':'),
            _ => true,
        };
        all.extend(ClassApi::ALL.iter().filter(suits).map(|&a| whole(a, class)));
        for classes in [class.into(), format!("{class}<"), format!("{class}<a.A")] {
            let inherits = classes.ends_with("a.A");
            let fields = FieldApi::ALL.iter();
            let fields = fields.filter(|&&a| !inherits || a != FieldApi::ObjectFieldOffsetByName);
            all.extend(fields.map(|&api| field(api, &classes, "f")));
            all.extend(MethodApi::ALL.iter().map(|&api| {
                let constructs = api.names().function.contains("Constructor");
                method(
                    api,
                    &classes,
                    if constructs { "<init>" } else { "m" },
                    &["[I"],
                )
            }));
            let members = DescriptorApi::ALL.iter();
            let members = members.filter(|api| api.names().tracer == "jni" || classes == "a.B");
            all.extend(members.map(|&api| member(api, &classes, "m", "(La/C;)V")));
        }
        all.push(access(Call::SerializationConstructor {
            class: crate::calls::class(class),
            constructor_class: Some("a.A".into()),
        }));
    }
    all.extend(ProxyApi::ALL.iter().map(|&api| proxy(api, &["a.I"])));
    for module in [None, Some("shop")] {
        all.extend(ResourceApi::ALL.iter().map(|&a| resource(a, module, "a/*")));
    }
    let options = LinkerOptions {
        first_variadic_arg: Some(1),
        capture_call_state: true,
        critical: Some(false),
    };
    let layouts = || signature("void", &["struct(jint,sequence(2, jbyte))", "void*"]);
    let target = Some(UpcallTarget {
        class: "a.B".into(),
        method: "m".into(),
    });
    #[rustfmt::skip]
    all.extend([
        Call::MethodType { types: strings(&["void", "[La.B;"]) },
        Call::DefineClass { name: Some("a/B".into()), bytes: vec![0xCA, 0xFE] },
        Call::Downcall { signature: layouts(), options },
        Call::Upcall { signature: layouts(), target },
        Call::Upcall { signature: layouts(), target: None },
        bundle("a.T", vec![FoundBundle::Locale("".into()), FoundBundle::Class("a.T".into())]).call,
        bundle("a.Absent", Vec::new()).call,
    ].map(access));
    // The exits of these only repeat their entries.
    let has_exit_only = |access: &&Access| !matches!(access.call, Call::Name { .. });
    let failures: Vec<_> = all
        .iter()
        .filter(has_exit_only)
        .cloned()
        .map(failed)
        .collect();
    all.extend(failures);
    all
}

fn trace_of(accesses: &[Access], track: bool) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = Writer::new(&mut bytes, track).unwrap();
    writer.phase(Phase::Live).unwrap();
    for access in accesses {
        writer.access(access, MAIN).unwrap();
    }
    writer.finish().unwrap();
    bytes
}

fn facts(metadata: &Metadata) -> Vec<String> {
    let mut facts: Vec<_> = metadata.iter().map(|(_, f)| f.to_string()).collect();
    facts.sort();
    facts
}

#[test]
fn a_replay_gives_what_the_live_run_gave() {
    for (legacy, track) in [(false, true), (true, true), (false, false)] {
        let replaying = Settings {
            legacy,
            ..Settings::default()
        };
        let rules = Rules::new(Settings {
            track_reflection_metadata: track,
            ..replaying.clone()
        });
        for access in everything() {
            let judgement = rules.judge(&access, MAIN);
            let live = judgement.facts().iter().cloned();
            let live: Metadata = live.map(|fact| (Condition::ALWAYS, fact)).collect();
            let trace = trace_of(std::slice::from_ref(&access), track);
            let replayed = replay(&trace[..], &replaying).unwrap();
            assert_eq!(facts(&replayed.metadata), facts(&live), "{access:?}");
            assert!(!replayed.warnings.iter().any(|w| w.starts_with("skipped")));
        }
    }
}

#[test]
fn a_trace_that_is_cut_anywhere_gives_its_whole_records() {
    let lookups = ["a.Ä", "a.\"B"].map(|name| by_name(NameApi::ForName, name));
    let trace = trace_of(&lookups, true);
    for end in 0..trace.len() - 1 {
        let replayed = replay(&trace[..end], &Settings::default()).unwrap();
        let whole = trace[..end].windows(2).filter(|w| w == b"]}").count();
        assert_eq!(facts(&replayed.metadata).len(), whole, "{end}");
        assert!(replayed.is_cut_off);
    }
    let error = replay(&b"[\n{}]"[..], &Settings::default()).unwrap_err();
    assert_eq!(error.position().line, 2);
}

#[test]
fn records_have_graalvms_shape() {
    let lookup = by_name(NameApi::ForName, "a.B");
    let accesses = [
        lookup.clone(),
        failed(lookup.clone()),
        method(MethodApi::FindVirtual, "a.B", "m", &["[I"]),
    ];
    let trace = String::from_utf8(trace_of(&accesses, true)).unwrap();
    let record = r#"{"tracer":"reflect", "function":"forName", "class":"java.lang.Class", "caller_class":"shop.Main", "args":["a.B"]"#;
    let handle = r#"{"tracer":"reflect", "function":"findMethodHandle", "class":"a.B", "caller_class":"shop.Main", "result":true, "args":["m",["[I"]]}"#;
    assert!(trace.ends_with(&format!("\"live\"}},\n{record}}},\n{handle}\n]\n")));

    let mut bytes = Vec::new();
    let mut ignored = IgnoredEntries::new(&mut bytes).unwrap();
    ignored.add(&lookup, MAIN, &Reason::Jvm).unwrap();
    ignored.finish().unwrap();
    let expected = format!("[\n{record}, \"reason\":\"{}\"}}\n]\n", Reason::Jvm);
    assert_eq!(String::from_utf8(bytes).unwrap(), expected);
}

#[test]
fn graalvms_own_quirks_are_read() {
    let trace = r#"[
{"tracer":"reflect", "function":"forName", "caller_class":"a.M", "args":["a.TooEarly"]},
{"tracer":"meta", "event":"phase_change", "phase":"live"},
{"tracer":"reflect", "function":"getMethod", "class":"a.Null", "result":false, "args":[null,null]},
{"tracer":"reflect", "function":"invokeMethod", "class":"a.B", "result":true, "args":["m",null]},
{"tracer":"reflect", "function":"methodTypeDescriptor", "result":true, "args":["[void, [I]"]},
{"tracer":"reflect", "function":"findResource", "result":true, "args":["a.txt"]},
{"tracer":"reflect", "function":"getBundleImpl", "result":true, "args":["\u0000","\u0000","a.T","\u0000","\u0000",[],["de"]]},
{"tracer":"serialization", "function":"ObjectStreamClass.<init>", "result":true, "args":["a.S",null]},
{"tracer":"serialization", "function":"ObjectStreamClass.<init>", "result":true, "args":["a.H$$Lambda/0x01"]},
{"tracer":"foreign", "function":"downcallHandle0", "result":true, "args":["jint","[struct(jint,jint), void*]","[CaptureCallState[saved=[a, b]], Critical[allowHeapAccess=true]]"]},
{"tracer":"reflect", "function":"fromTheFuture", "args":[]}
]"#;
    let replayed = replay(trace.as_bytes(), &Settings::default()).unwrap();
    let found = facts(&replayed.metadata);
    for fact in [
        "method a.B.m()",
        "type int[]",
        "type void",
        "resource a.txt",
        "bundle a.T",
        "serializable a.S",
        "serializable lambdas of a.H",
        "downcall (struct(jint,jint), void*) -> jint, capturing call state, critical with heap access",
    ] {
        assert!(found.iter().any(|f| f == fact), "{fact} in {found:?}");
    }
    assert!(
        !found
            .iter()
            .any(|f| f.contains("Too") || f.contains("Null"))
    );
    assert_eq!(replayed.warnings.len(), 1);
    assert!(replayed.warnings.first().unwrap().contains("fromTheFuture"));
}
