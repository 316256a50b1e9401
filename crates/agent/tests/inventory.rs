//! The native inventory on real JVMs.
#![cfg(target_os = "linux")]

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use recording::{JvmRun, Recording};
use testkit::{Finished, Jdk, Run, TempDir, c_library, jdks, library, tempdir};

struct Traced {
    run: Finished,
    recording: Recording,
    scratch: TempDir,
}

impl Traced {
    fn new(jdk: &Jdk, fixture: &str, flags: &[&str]) -> Traced {
        let (scratch, fixtures) = (
            tempdir().unwrap(),
            Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures"),
        );
        let here = scratch.path().canonicalize().unwrap();
        let release = jdk.feature.to_string();
        let lints: &[&str] = match jdk.feature {
            21 => &["--enable-preview", "--release", &release, "-Xlint:-preview"],
            22.. => &["-Xlint:-restricted"],
            _ => &[],
        };
        jdk.compile(&fixtures.join(fixture), &here, lints);
        for name in ["host", "guest", "refuser", "successor"] {
            c_library(
                jdk,
                &fixtures.join(format!("inventory/{name}.c")),
                &here.join(format!("lib{name}.so")),
            );
        }
        let run = jdk
            .java()
            .current_dir(&here)
            .arg(format!(
                "-agentpath:{}=config-output-dir=out,recording=run.jfr",
                library("agent").display()
            ))
            .args([
                "-Xverify:all",
                "-Xcheck:jni",
                "--enable-preview",
                "--enable-native-access=ALL-UNNAMED",
            ])
            .args(flags)
            .args(["-Djava.library.path=.", "app.Main"])
            .arg(here.join("libguest.so"))
            .succeed();
        assert_eq!(run.stderr, "");
        Traced {
            run,
            recording: Recording::open(here.join("run.jfr")).unwrap(),
            scratch,
        }
    }

    fn jvm(&self) -> &JvmRun {
        self.recording.jvms().next().unwrap()
    }

    fn loads(&self) -> Vec<String> {
        let show = |load: &recording::LibraryLoad| {
            let outcome = load
                .failure
                .as_deref()
                .or(load.path.as_deref().map(file_name))
                .unwrap();
            let line = load.caller.as_ref().unwrap().line.unwrap();
            assert!(load.api.ends_with(&*load.stack.frames()[0].method.name));
            format!(
                "{} {} at {line}: {outcome}",
                load.api,
                file_name(&load.name)
            )
        };
        self.jvm()
            .loads
            .iter()
            .map(show)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    /// Those of the program's native methods, and all downcalls.
    fn bindings(&self) -> BTreeSet<String> {
        let bindings = self.jvm().bindings.iter();
        let own = bindings.filter(|binding| {
            binding
                .method
                .as_ref()
                .is_none_or(|method| !method.class.is_jdk())
        });
        own.map(|binding| {
            let method = binding
                .method
                .as_ref()
                .map_or("downcall", |method| &method.name);
            let library = file_name(binding.library.as_deref().unwrap())
                .split('.')
                .next()
                .unwrap();
            format!(
                "{method} {library} {}",
                binding.symbol.as_deref().unwrap_or("?")
            )
        })
        .collect()
    }

    fn restricted(&self) -> BTreeSet<String> {
        let calls = self.jvm().restricted_calls.iter();
        calls
            .map(|call| format!("{} {}", call.caller.name, call.api))
            .collect()
    }

    fn has_library(&self, name: &str) -> bool {
        self.jvm()
            .libraries
            .values()
            .any(|library| file_name(&library.name) == name)
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap()
}

fn set<const N: usize>(items: [&str; N]) -> BTreeSet<String> {
    items.map(String::from).into()
}

#[test]
fn jni_libraries_are_recorded_with_loads_failures_and_bindings() {
    for jdk in jdks() {
        let traced = Traced::new(jdk, "inventory", &[]);
        assert_eq!(traced.run.stdout, "load0\n".repeat(3) + "refused\n");
        let mut loads = traced.loads();
        let refused = loads.pop().unwrap();
        assert!(
            refused.starts_with("System.loadLibrary refuser at 20: java.lang.UnsatisfiedLinkError"),
            "{refused}"
        );
        assert!(
            traced.has_library("librefuser.so"),
            "the JVM unloaded it at once"
        );
        assert_eq!(
            loads,
            [
                "Runtime.load library at 14: java.lang.UnsatisfiedLinkError: Can't load library: /no/such/library",
                "System.loadLibrary host at 9: libhost.so",
            ]
        );
        assert_eq!(
            traced.bindings(),
            set(["registered libhost ?", "visit libhost Java_app_Main_visit"])
        );
        assert_eq!(
            traced.restricted(),
            set([
                "app.Main Runtime.load",
                "app.Main System.loadLibrary",
                "app.Main native method"
            ])
        );
        assert!(traced.has_library("libhost.so") && traced.has_library("libjvm.so"));
        assert!(
            traced.has_library("libguest.so"),
            "native code loaded and unloaded it"
        );
    }
}

#[test]
fn foreign_functions_are_recorded_with_lookups_and_restricted_callers() {
    for jdk in jdks().iter().filter(|jdk| jdk.feature >= 21) {
        let traced = Traced::new(jdk, "foreign_inventory", &[]);
        assert_eq!(traced.run.stdout, "42\n43\n");
        assert_eq!(
            traced.loads(),
            [
                "SymbolLookup.libraryLookup libguest.so at 25: libguest.so",
                "SymbolLookup.libraryLookup libsuccessor.so at 37: libsuccessor.so",
                "SymbolLookup.libraryLookup no-such-library at 27: java.lang.IllegalArgumentException: Cannot open library: no-such-library",
            ]
        );
        assert_eq!(
            traced.bindings(),
            set([
                "downcall libc strlen",
                "downcall libguest answer",
                "downcall libsuccessor alias",
                "downcall libsuccessor reply"
            ])
        );
        assert_eq!(
            traced.restricted(),
            set([
                "app.Main Linker.downcallHandle",
                "app.Main SymbolLookup.libraryLookup",
                "app.Main$Resizer MemorySegment.reinterpret"
            ])
        );
        assert!(traced.has_library("libguest.so"), "its arena was closed");
        let facts = metadata::read_directory(&traced.scratch.path().join("out")).unwrap();
        let downcalls = facts
            .iter()
            .filter(|(_, fact)| fact.to_string().starts_with("downcall"));
        assert_eq!(downcalls.count(), 2, "{facts:?}");
    }
}

/// Name, base and top of each library in a recording, as the JDK's own tool reads them.
fn ranges(jdk: &Jdk, recording: PathBuf) -> BTreeSet<Vec<String>> {
    let text = jdk
        .tool("jfr")
        .args(["print", "--events", "jdk.NativeLibrary"])
        .arg(recording)
        .succeed()
        .stdout;
    let is_wanted = |line: &&str| {
        ["name =", "baseAddress =", "topAddress ="]
            .iter()
            .any(|field| line.starts_with(field))
    };
    let fields: Vec<_> = text
        .lines()
        .map(str::trim)
        .filter(is_wanted)
        .map(String::from)
        .collect();
    fields.chunks(3).map(<[String]>::to_vec).collect()
}

#[test]
fn ranges_agree_with_the_jvm_s_own_recording() {
    for jdk in jdks() {
        let traced = Traced::new(
            jdk,
            "inventory",
            &["-XX:StartFlightRecording:filename=own.jfr"],
        );
        let [own, ours] =
            ["own.jfr", "run.jfr"].map(|name| ranges(jdk, traced.scratch.path().join(name)));
        assert!(own.iter().any(|library| library[0].contains("libhost.so")));
        assert!(
            own.is_subset(&ours),
            "JDK {}: {:#?}",
            jdk.feature,
            own.difference(&ours)
        );
    }
}
