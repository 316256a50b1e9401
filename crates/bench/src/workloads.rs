//! Programs that do real work with Debian's Java libraries.
//!
//! A workload is a folder with `workload.json`, `src/` and perhaps `resources/`. Its main class takes
//! a number of iterations and prints a checksum.

use std::env::consts::ARCH;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use testkit::Run;

use crate::compare::Comparison;
use crate::mode::{Mode, Program};
use crate::{Bench, jar, source};

const DEBIAN_JARS: &str = "/usr/share/java";

/// A fixed heap keeps memory comparable; the rest decides which classes run.
const FLAGS: [&str; 6] = [
    "-Xms256m",
    "-Xmx256m",
    "-XX:+UseG1GC",
    "-Duser.language=en",
    "-Duser.country=US",
    "-Duser.timezone=UTC",
];

const MODES: [Mode; 6] = [
    Mode::Agent,
    Mode::Run,
    Mode::Conditional,
    Mode::Coverage,
    Mode::TraceInit,
    Mode::Graalvm,
];

#[derive(Deserialize)]
struct Workload {
    #[serde(skip)]
    name: String,
    #[serde(skip)]
    folder: PathBuf,
    /// The Debian packages that hold the jars.
    packages: Vec<String>,
    jars: Vec<String>,
    /// The oldest JDK that can run it.
    release: u32,
    main_class: String,
    /// `{jni}` stands for Debian's folder of JNI libraries.
    jvm_flags: Vec<String>,
    iterations: u32,
}

impl Workload {
    fn all_in(folder: &Path) -> Result<Vec<Workload>> {
        let mut workloads = Vec::new();
        for entry in fs::read_dir(folder).with_context(|| format!("cannot list {folder:?}"))? {
            let entry = entry?;
            let file = entry.path().join("workload.json");
            let text = fs::read(&file).with_context(|| format!("cannot read {file:?}"))?;
            workloads.push(Workload {
                name: entry.file_name().display().to_string(),
                folder: entry.path().canonicalize()?,
                ..serde_json::from_slice(&text).with_context(|| format!("{file:?} is malformed"))?
            });
        }
        workloads.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(workloads)
    }

    fn is_installed(&self) -> bool {
        let mut jars = self.jars.iter();
        jars.all(|jar| Path::new(DEBIAN_JARS).join(jar).exists())
    }

    fn build(&self, bench: &Bench) -> Result<Program> {
        let directory = bench.directory("workload")?;
        let classes = directory.join("classes");
        let mut class_path = vec![classes.clone(), self.folder.join("resources")];
        for name in &self.jars {
            jar::copy_alone(&Path::new(DEBIAN_JARS).join(name), &directory.join(name))?;
            class_path.push(directory.join(name));
        }
        let class_path = env::join_paths(class_path)?;
        let mut javac = bench.jdk.tool("javac");
        javac.args(["-parameters", "-proc:none", "-d"]).arg(classes);
        javac.arg(format!("--release={}", self.release));
        javac.arg("-cp").arg(&class_path);
        javac.args(testkit::java_files(&self.folder)).succeed();

        let libraries = format!("/usr/lib/{ARCH}-linux-gnu/jni");
        let own_flags = self.jvm_flags.iter();
        let own_flags = own_flags.map(|flag| flag.replace("{jni}", &libraries).into());
        let flags = FLAGS.map(OsString::from).into_iter().chain(own_flags);
        Ok(Program {
            name: self.name.clone(),
            flags: flags.chain(["-cp".into(), class_path]).collect(),
            main_class: self.main_class.clone(),
            arguments: vec![self.iterations.to_string()],
            jvms: 1,
        })
    }
}

pub fn print(bench: &Bench) -> Result<()> {
    let folder = bench.options.workloads.clone();
    let mut workloads = Workload::all_in(&folder.unwrap_or_else(|| source("workloads")))?;
    workloads.retain(|it| bench.wants(&it.name) && it.release <= bench.jdk.feature);

    let absent = workloads.iter().filter(|it| !it.is_installed());
    let packages: Vec<String> = absent.flat_map(|it| it.packages.clone()).collect();
    ensure!(
        packages.is_empty(),
        "the workloads need Debian 12's libraries: apt-get install {}",
        packages.join(" ")
    );

    let mut table = Comparison::start(bench, "Workloads", &MODES);
    for workload in workloads {
        table.add(&workload.build(bench)?)?;
    }
    table.add_geometric_mean();
    Ok(())
}
