//! Builds all cases for one JDK in two batches, since starting `javac` takes longer than a case.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use testkit::Jdk;

use super::Case;
use super::table::CASES;
use crate::support::build::{cached, copy_tree, place, run_tools};
use crate::support::{files_below, fixture};

/// Using what is deprecated, restricted or oddly serialized is what the cases are for.
const LINT: &str = "-Xlint:all,-deprecation,-removal,-serial";

/// The directory that holds the working directory of each case.
pub fn all(jdk: &Jdk) -> PathBuf {
    let inputs = ["cases", "helpers", "agent/cases"];
    cached("cases", jdk, &inputs, |root| {
        let staging = testkit::tempdir().unwrap();
        let cases = || CASES.iter().filter(|case| case.since <= jdk.feature);
        let stage = |case: &Case| staging.path().join(case.name);
        let compilations = cases().map(|case| javac(case, jdk, &stage(case).join("classes")));
        run_tools(jdk, &compilations.collect::<Vec<_>>());
        let jars = cases().flat_map(|case| lay_out(case, jdk, &stage(case), &root.join(case.name)));
        run_tools(jdk, &jars.collect::<Vec<_>>());
    })
}

fn javac(case: &Case, jdk: &Jdk, classes: &Path) -> Vec<OsString> {
    let helpers = fixture("helpers").display().to_string();
    let mut words = vec![
        "javac",
        LINT,
        "-Werror",
        "-XDignore.symbol.file",
        "-encoding",
        "UTF-8",
    ];
    words.extend((jdk.feature >= 22).then_some("-Xlint:-restricted"));
    words.extend(
        case.flags
            .iter()
            .filter(|it| it.starts_with("--add-exports")),
    );
    let mut words: Vec<OsString> = words.into_iter().map(OsString::from).collect();
    words.extend(["-d".into(), classes.into()]);
    if case.is_modular() {
        words.extend(["--module-source-path".into(), case.source("modules").into()]);
        words.push(format!("--patch-module=cases.app={helpers}").into());
    } else {
        words.push(format!("--source-path={helpers}").into());
    }
    words.extend(
        testkit::java_files(&case.source(""))
            .into_iter()
            .map(OsString::from),
    );
    words
}

/// Fills the working directory of a case, and returns the commands that make its jars.
fn lay_out(case: &Case, jdk: &Jdk, stage: &Path, directory: &Path) -> Vec<Vec<OsString>> {
    let classes = stage.join("classes");
    copy_tree(&case.source("resources"), &classes);
    copy_tree(&case.source("config"), &directory.join("config"));

    let mut jars = Vec::new();
    for file in files_below(&classes) {
        let (entry, name) = destination(case, file.to_str().unwrap());
        let is_jar = entry.ends_with(".jar");
        let root = if is_jar { stage } else { directory };
        place(&classes.join(&file), &root.join(&entry).join(name));
        if is_jar && !jars.contains(&entry) {
            jars.push(entry);
        }
    }

    fs::create_dir_all(directory).unwrap();
    for file in files_below(&case.source("")) {
        if let Some(name) = file.to_str().unwrap().strip_suffix(".c") {
            let library = directory.join(platform::library_file_name(name));
            testkit::c_library(jdk, &case.source("").join(&file), &library);
        }
    }

    let pack = |entry: String| {
        let (jar, content) = (directory.join(&entry), stage.join(&entry));
        fs::create_dir_all(jar.parent().unwrap()).unwrap();
        let (create, enter) = ("-cf".into(), "-C".into());
        vec![
            "jar".into(),
            create,
            jar.into(),
            enter,
            content.into(),
            ".".into(),
        ]
    };
    jars.into_iter().map(pack).collect()
}

/// The directory or jar that a file belongs in, and its name there.
fn destination<'a>(case: &Case, file: &'a str) -> (String, &'a str) {
    if let Some((entry, _)) = case.detached.iter().find(|it| file.starts_with(it.1)) {
        (entry.to_string(), file)
    } else if case.is_modular() {
        let (module, name) = file.split_once('/').unwrap();
        (
            case.packaging.replace("app", &format!("app/{module}")),
            name,
        )
    } else {
        (case.packaging.into(), file)
    }
}
