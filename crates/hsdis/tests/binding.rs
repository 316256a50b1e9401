//! The Java binding, on real JVMs that check every JNI call.

mod support;

use support::{LIBRARY, fixture, installed};
use testkit::{Run, jdks};

const EXPECTED: &str = "\
insns ffff800000001000
i386:x86-64
format 7
ffff800000001000 push   %rbp ffff800000001001
ffff800000001001 call   <ffff800000001100> ffff800000001006
ffff800000001006 ret ffff800000001007
/insns ffff800000001007
same exception: true, calls: 1
push   rbp, nop
calls: 10001
20 %55 7 0.5 some options 27
done
";

#[test]
fn a_visitor_hears_our_plugin_and_any_other() {
    let directory = installed(&LIBRARY);
    let (classes, other) = (
        directory.path().join("classes"),
        directory.path().join("other.so"),
    );
    testkit::c_library(&jdks()[0], &fixture("tests/other_plugin.c"), &other);
    for jdk in jdks() {
        let sources = fixture("java");
        jdk.compile(
            &fixture("tests/java/Bound.java"),
            &classes,
            &["-Xprefer:source", "-sourcepath", sources.to_str().unwrap()],
        );
        let bound = |library_path: &str| {
            let mut java = jdk.java();
            java.args(["-Xcheck:jni", "--enable-native-access=ALL-UNNAMED", "-cp"])
                .arg(&classes);
            java.arg(format!("-Djava.library.path={library_path}"))
                .arg("Bound")
                .arg(&other);
            java.arg(
                jdk.home
                    .join("lib")
                    .join(platform::library_file_name("java")),
            )
            .finish()
        };

        let found = bound(directory.path().to_str().unwrap());
        assert_eq!(found.stdout, EXPECTED, "{}", found.stderr);
        assert!(
            found
                .stderr
                .contains("absent-é.so: cannot open shared object file"),
            "{}",
            found.stderr
        );
        assert!(
            found
                .stderr
                .contains("undefined symbol: decode_instructions_virtual"),
            "{}",
            found.stderr
        );
        assert!(
            bound("")
                .stderr
                .contains("run `reachtrace install hsdis --into DIR`")
        );
    }
}
