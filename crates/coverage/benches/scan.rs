//! Compares a scan with merely inflating the same class files on all cores.
//!
//! `cargo bench -p coverage -- DIRECTORY` takes the jars in the directory.

use std::fs;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use coverage::Scanner;
use rayon::prelude::*;
use recording::Recording;
use zip::ZipArchive;

const ROUNDS: usize = 7;

fn main() {
    let directory = std::env::args().skip(1).find(|it| !it.starts_with("--"));
    let files = fs::read_dir(directory.as_deref().unwrap_or("/usr/share/java")).unwrap();
    let jars = files
        .flatten()
        .filter(|file| file.file_type().unwrap().is_file());
    let mut jars: Vec<PathBuf> = jars.map(|file| file.path()).collect();
    jars.retain(|path| path.extension().is_some_and(|end| end == "jar"));
    let size: u64 = jars.iter().map(|jar| jar.metadata().unwrap().len()).sum();

    let scanner = Scanner {
        recording: &Recording::default(),
        class_path: &jars,
        is_wanted: &|_| true,
        progress: &|_| {},
    };
    let report = scanner.run();
    let (classes, sites) = (report.classes_read, report.findings.len());
    println!(
        "{} jars, {} MB, {classes} classes, {sites} sites",
        jars.len(),
        size / 1_000_000
    );

    let (mut inflating, mut scanning) = (Duration::MAX, Duration::MAX);
    for _ in 0..ROUNDS {
        inflating = inflating.min(time(|| jars.par_iter().for_each(|jar| inflate(jar))));
        scanning = scanning.min(time(|| drop(scanner.run())));
    }
    let ratio = scanning.as_secs_f64() / inflating.as_secs_f64();
    println!("inflating {inflating:.2?}, scanning {scanning:.2?}: {ratio:.2} times as long");
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn inflate(jar: &Path) {
    let bytes = fs::read(jar).unwrap();
    let archive = ZipArchive::new(Cursor::new(bytes.as_slice())).unwrap();
    let classes = archive.file_names().enumerate();
    let classes = classes.filter(|(_, name)| name.as_ref().is_ok_and(|it| it.ends_with(".class")));
    let classes: Vec<usize> = classes.map(|(index, _)| index).collect();
    let start = || (archive.clone(), Vec::new());
    classes
        .into_par_iter()
        .for_each_init(start, |(archive, buffer), index| {
            buffer.clear();
            archive
                .by_index(index)
                .unwrap()
                .read_to_end(buffer)
                .unwrap();
        });
}
