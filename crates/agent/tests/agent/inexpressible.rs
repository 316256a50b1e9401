//! What no metadata can provide for is said once, with its caller.

use std::fs;
use std::path::Path;

use testkit::{Run, jdks, library, tempdir};

#[test]
fn an_upcall_with_a_sized_pointer_keeps_its_fact_and_gets_a_warning() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/foreign");
    let agent = format!(
        "-agentpath:{}=config-output-dir=out",
        library("agent").display()
    );
    for jdk in jdks().iter().filter(|jdk| jdk.feature >= 22) {
        let scratch = tempdir().unwrap();
        jdk.compile(&source, scratch.path(), &[]);
        let run = |arguments: &[&str]| {
            let mut java = jdk.java();
            java.current_dir(&scratch).args([
                &agent,
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                ".",
                "Callbacks",
            ]);
            java.args(arguments).succeed().stderr
        };
        assert_eq!(run(&[]), "");
        let said = run(&["sized"]);
        assert_eq!(said.lines().count(), 1, "{said}");
        assert!(
            said.contains("target layout") && said.contains("Callbacks.main"),
            "{said}"
        );
        let metadata = fs::read_to_string(scratch.path().join("out/reachability-metadata.json"));
        assert!(metadata.unwrap().contains(r#""upcalls""#));
    }
}
