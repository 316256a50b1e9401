//! The README's commands, run as they are written, and the manual's links.

use std::fs;
use std::process::Command;

use testkit::{Run, newest_jdk, tempdir, workspace_root};

const README: &str = include_str!("../../../README.md");

#[test]
fn its_commands_work_and_print_what_it_shows() {
    let checkout = tempdir().unwrap();
    fs::create_dir(checkout.path().join("examples")).unwrap();
    let mut copy = Command::new("cp");
    copy.arg("-r").arg(workspace_root().join("examples/hello"));
    copy.arg(checkout.path().join("examples")).succeed();
    let paths = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect::<Vec<_>>();
    let paths = [newest_jdk().home.join("bin")].into_iter().chain(paths);
    let path = std::env::join_paths(paths).unwrap();

    let mut commands = 0;
    for block in README.split("```").skip(1).step_by(2) {
        for line in block.lines() {
            let starts = ["cargo run --release -- ", "reachtrace ", "$ reachtrace "];
            let Some(arguments) = starts.iter().find_map(|start| line.strip_prefix(start)) else {
                continue;
            };
            let printed = Command::new(env!("CARGO_BIN_EXE_reachtrace"))
                .args(arguments.split(' '))
                .current_dir(&checkout)
                .env("PATH", &path)
                .succeed();
            commands += 1;
            if line.starts_with('$') {
                // The JDK's own frames differ between releases.
                let shown = block
                    .lines()
                    .skip(2)
                    .filter(|line| !line.contains("[java.base]"));
                shown.for_each(|line| {
                    assert!(printed.stdout.contains(line), "{line}\n{}", printed.stdout)
                });
            }
        }
    }
    assert_eq!(commands, 5);
    let metadata = checkout
        .path()
        .join("reachtrace-out/reachability-metadata.json");
    assert!(
        fs::read_to_string(metadata)
            .unwrap()
            .contains(r#""name": "greet""#)
    );
    assert!(checkout.path().join("report.html").is_file());
}

#[test]
fn every_link_leads_to_a_file() {
    let pages = fs::read_dir(workspace_root().join("docs"))
        .unwrap()
        .map(|page| page.unwrap().path());
    for page in pages
        .filter(|page| page.is_file())
        .chain([workspace_root().join("README.md")])
    {
        for link in fs::read_to_string(&page).unwrap().split("](").skip(1) {
            let target = link.split([')', '#']).next().unwrap();
            let is_local = !target.is_empty() && !target.contains("://");
            assert!(
                !is_local || page.with_file_name(target).exists(),
                "{page:?} links to {target}"
            );
        }
    }
}
