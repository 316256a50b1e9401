//! Appending, tailing, saving and sharing.

use std::path::Path;
use std::time::Duration;
use std::{fs, thread};

use recording::*;
use testkit::tempdir;

use crate::samples::{every_event, library, origin, run};

fn found(class: &str) -> Origin {
    origin(class, 1, Outcome::Found)
}

fn size(path: &Path) -> u64 {
    fs::metadata(path).unwrap().len()
}

#[test]
fn a_tail_gets_each_event_once_and_as_it_was() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("live.jfr");
    let (mut writer, mut tail) = (Writer::new(&path), Tail::new(&path));
    writer.flush().unwrap();
    assert!(!path.exists() && tail.read().unwrap().is_empty());
    for event in every_event() {
        writer.push(event.clone());
        writer.flush().unwrap();
        let news = tail
            .read()
            .unwrap()
            .into_iter()
            .map(|record| (record.jvm, record.event));
        assert_eq!(Vec::from_iter(news), [(writer.jvm(), event)]);
    }
}

#[test]
fn version_1_opens_for_ever() {
    let stored = Recording::read(&include_bytes!("version-1.jfr")[..]).unwrap();
    assert_eq!(stored, run(1, every_event()));
}

#[test]
fn a_torn_last_chunk_loses_only_itself_and_a_tail_waits_for_it() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("live.jfr");
    let mut writer = Writer::new(&path);
    let [first, _] = ["a.A", "a.B"].map(|class| {
        writer.push(found(class));
        writer.flush().unwrap();
        size(&path) as usize
    });
    let whole = fs::read(&path).unwrap();
    for cut in [first + 1, first + 67, first + 68, whole.len() - 1] {
        fs::write(&path, &whole[..cut]).unwrap();
        let torn = Recording::open(&path).unwrap();
        assert!(torn.is_torn() && torn.origins().eq([&found("a.A")]));
        let mut tail = Tail::new(&path);
        assert_eq!(tail.read().unwrap().len(), 1);
        fs::write(&path, &whole).unwrap();
        assert_eq!(tail.read().unwrap()[0].event, found("a.B").into());
    }
}

#[test]
fn a_failed_flush_is_made_up_for() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("later/live.jfr");
    let mut writer = Writer::new(&path);
    writer.push(found("a.A"));
    assert!(writer.flush().unwrap_err().to_string().contains("live.jfr"));
    fs::create_dir(path.parent().unwrap()).unwrap();
    writer.finish().unwrap();
    assert_eq!(Recording::open(&path).unwrap().origins().len(), 1);
}

#[test]
fn saving_keeps_or_discards_earlier_runs_and_leaves_one_file() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("new/kept.jfr");
    Recording::check(&path).unwrap();
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 0);
    for (class, earlier, count) in [
        ("a.A", Earlier::Keep, 1),
        ("a.B", Earlier::Keep, 2),
        ("a.C", Earlier::Discard, 1),
    ] {
        run(1, [found(class)]).save_run(&path, earlier).unwrap();
        assert_eq!(Recording::open(&path).unwrap().origins().len(), count);
    }
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn saving_goes_through_a_link_and_keeps_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let directory = tempdir().unwrap();
    let [link, target] = ["link.jfr", "target.jfr"].map(|name| directory.path().join(name));
    fs::write(&target, "").unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&target, &link).unwrap();
    run(1, [found("a.A")])
        .save_run(&link, Earlier::Keep)
        .unwrap();
    assert!(link.is_symlink() && Recording::open(&target).is_ok());
    assert_eq!(
        fs::metadata(&target).unwrap().permissions().mode() & 0o777,
        0o600
    );
}

#[test]
fn concurrent_runs_and_jvms_lose_nothing() {
    let directory = tempdir().unwrap();
    let path = &directory.path().join("kept.jfr");
    thread::scope(|scope| {
        for at in 0..4 {
            scope.spawn(move || {
                let mut writer = Writer::shared(path).unwrap();
                for step in 0..5 {
                    run(1, [found(&format!("a.Run{at}x{step}"))])
                        .save_run(path, Earlier::Keep)
                        .unwrap();
                    for part in 0..2 {
                        writer.push(found(&format!("a.Jvm{at}x{step}x{part}")));
                        writer.flush().unwrap();
                    }
                }
            });
        }
    });
    assert_eq!(Recording::open(path).unwrap().origins().len(), 4 * 5 * 3);
}

fn bare_jvm(path: &Path, name: &str) -> Writer {
    // Lives are told apart by the millisecond.
    thread::sleep(Duration::from_millis(3));
    let mut writer = Writer::shared(path).unwrap();
    for event in [
        Event::from(Jvm::default()),
        library(name).into(),
        found("a.A").into(),
    ] {
        writer.push(event);
        writer.flush().unwrap();
    }
    writer
}

fn libraries(path: &Path) -> Vec<String> {
    let stored = Recording::open(path).unwrap();
    let mut names: Vec<_> = stored
        .jvms()
        .flat_map(|run| run.libraries.keys().cloned())
        .collect();
    names.sort();
    names
}

#[test]
fn a_shared_file_does_not_grow_with_runs_even_killed_ones() {
    let directory = tempdir().unwrap();
    let path = &directory.path().join("shared.jfr");
    bare_jvm(path, "a").finish().unwrap();
    let once = size(path);
    for name in ["b", "c"] {
        drop(bare_jvm(path, name));
        assert_eq!(libraries(path), [name]);
    }
    bare_jvm(path, "d").finish().unwrap();
    assert_eq!(size(path), once);
    assert_eq!(libraries(path), ["d"]);
}

#[test]
fn jvms_whose_lives_overlap_are_one_run() {
    let directory = tempdir().unwrap();
    let path = &directory.path().join("shared.jfr");
    let mut parent = bare_jvm(path, "parent");
    bare_jvm(path, "child").finish().unwrap();
    parent.finish().unwrap();
    assert_eq!(libraries(path), ["child", "parent"]);
}
