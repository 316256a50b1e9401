//! Which of the JDK's own accesses count.

use std::path::Path;

use testkit::{Run, jdks, library};

const EXPECTED: [&str; 8] = [
    "field shop.Main$Counter.count",
    "method shop.Main$Workers.<init>()",
    "method shop.protocol.till.Handler.<init>()",
    "resource META-INF/services/java.net.spi.URLStreamHandlerProvider",
    "type shop.Main$Child",
    "type shop.Main$Counter",
    "type shop.Main$Workers",
    "type shop.protocol.till.Handler",
];

/// An archive made for the application holds the JDK's classes with their calls resolved.
#[test]
fn only_those_made_for_the_program_count_even_from_an_archive() {
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/callers");
    let agent = format!(
        "-agentpath:{}=config-output-dir=out",
        library("agent").display()
    );
    for jdk in jdks() {
        let directory = tempfile::tempdir().unwrap();
        let here = directory.path();
        let java = |arguments: &[&str]| {
            let mut java = jdk.java();
            java.current_dir(here)
                .args(["-cp", "app.jar"])
                .args(arguments)
                .succeed()
        };
        jdk.compile(&sources, &here.join("classes"), &[]);
        let packing = ["cf", "app.jar", "-C", "classes", "."];
        jdk.tool("jar").current_dir(here).args(packing).succeed();
        let archive = "-XX:SharedArchiveFile=app.jsa";
        java(&["-XX:DumpLoadedClassList=classes.txt", "shop.Main"]);
        java(&[
            "-Xshare:dump",
            "-XX:SharedClassListFile=classes.txt",
            archive,
        ]);

        for sharing in ["-Xshare:off", "-Xshare:on"] {
            java(&[&agent, sharing, archive, "shop.Main"]);
            let metadata = metadata::read_directory(&here.join("out")).unwrap();
            let mut facts: Vec<_> = metadata.iter().map(|(_, fact)| fact.to_string()).collect();
            facts.sort();
            assert_eq!(facts, EXPECTED, "JDK {} with {sharing}", jdk.feature);
        }
    }
}
