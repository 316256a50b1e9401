//! Where the binary puts the agent that it carries.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use testkit::Run;

use crate::project::Project;

fn agent_path(command: &mut Command) -> PathBuf {
    command.succeed().stdout.trim_end().into()
}

#[test]
fn the_agent_is_unpacked_once_and_mended_if_it_is_cut_short() {
    let project = Project::new();
    let mut command = project.reachtrace("agent-path");
    command
        .env_remove("XDG_CACHE_HOME")
        .env("HOME", project.path(""));
    let path = agent_path(&mut command);
    assert!(path.starts_with(project.path("")));
    let first = fs::metadata(&path).unwrap();
    assert_eq!(agent_path(&mut command), path);
    assert_eq!(
        fs::metadata(&path).unwrap().modified().unwrap(),
        first.modified().unwrap()
    );

    fs::write(&path, "").unwrap();
    assert_eq!(
        fs::metadata(agent_path(&mut command)).unwrap().len(),
        first.len()
    );
}

#[test]
fn a_home_that_cannot_be_written_is_not_needed() {
    let project = Project::new();
    project.write("file", "");
    project.write("tmp/other", "");
    let mut run = project.run("", "class:a.B");
    run.env_remove("XDG_CACHE_HOME")
        .env("HOME", project.path("file"));
    run.env("TMPDIR", project.path("tmp")).succeed();
    assert_eq!(project.facts(), ["type a.B"]);
    assert!(project.list("tmp")[1].starts_with("reachtrace-"));
}

#[test]
fn a_cache_that_others_can_write_to_is_passed_over() {
    let project = Project::new();
    let open = project.path("cache/reachtrace");
    fs::create_dir_all(&open).unwrap();
    fs::set_permissions(&open, Permissions::from_mode(0o777)).unwrap();
    let mut command = project.reachtrace("agent-path");
    command.env("XDG_CACHE_HOME", project.path("cache"));
    let path = agent_path(command.env("TMPDIR", project.path("")));
    assert!(path.is_file() && !path.starts_with(open));
}

#[test]
fn what_a_killed_run_left_in_the_cache_goes_with_the_next() {
    let project = Project::new();
    let cache = project.path("cache");
    let mut killed = project.run_script("", "kill -KILL $PPID");
    assert_eq!(killed.env("XDG_CACHE_HOME", &cache).finish().code, None);
    assert_eq!(project.list("cache/reachtrace/runs").len(), 1);
    project.run("", "").env("XDG_CACHE_HOME", &cache).succeed();
    assert_eq!(project.list("cache/reachtrace/runs"), [""; 0]);
}
