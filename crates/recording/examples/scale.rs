//! Times a large recording: `cargo run --release -p recording --example scale [FACTS] [FILE]`.
//!
//! Every fact has a stack of its own, of 100 frames, which is worse than any real program.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;
use std::{env, fs};

use metadata::Fact;
use recording::{Class, Earlier, Frame, Method, Origin, Outcome, Recording, Stack, Tail, Writer};

fn frame(number: u16) -> Frame {
    let class = Class {
        name: format!("org.library{}.Class{}", number % 40, number / 5).into(),
        source_file: Some(format!("Class{}.java", number / 5).into()),
        module: None,
        location: Some(format!("/lib/library{}.jar", number % 40).into()),
    };
    let name = format!("method{number}").into();
    let method = Method {
        class: Arc::new(class),
        name,
        descriptor: "()V".into(),
    };
    Frame {
        method: Arc::new(method),
        line: Some(number),
        bytecode_index: Some(7),
    }
}

fn timed<T>(step: &str, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    println!(
        "{step:<28}{:>8.0} ms",
        start.elapsed().as_secs_f64() * 1000.0
    );
    result
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let facts = env::args()
        .nth(1)
        .map_or(Ok(100_000), |count| count.parse())?;
    let directory = tempfile::tempdir()?;
    let live = directory.path().join("live.jfr");
    let kept = env::args_os()
        .nth(2)
        .map_or(directory.path().join("kept.jfr"), PathBuf::from);

    let frames: Vec<_> = (0..5000).map(frame).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let origins = (0..facts).map(|number| {
        let outer = &frames[random.usize(..50) * 95..][..95];
        let inner = (0..5).map(|_| &frames[random.usize(..frames.len())]);
        let stack = Stack::new(inner.chain(outer).cloned());
        Origin {
            fact: Fact::of_type(&format!("com.example.model.Type{number}")),
            api: "Class.forName".into(),
            outcome: Outcome::Found,
            caller: stack.frames().first().cloned(),
            thread: None,
            stack,
        }
    });
    let origins: Vec<_> = origins.collect();

    let mut writer = Writer::new(&live);
    timed("append, 1,000 at a time", || {
        origins
            .into_iter()
            .zip(1..)
            .try_for_each(|(origin, count)| {
                writer.push(origin);
                if count % 1000 == 0 {
                    writer.flush()
                } else {
                    Ok(())
                }
            })?;
        writer.finish()
    })?;
    let run = timed("tail and merge", || {
        Tail::new(&live).read().map(Recording::from_iter)
    })?;
    timed("save", || run.save_run(&kept, Earlier::Discard))?;
    timed("save into an earlier run", || {
        run.save_run(&kept, Earlier::Keep)
    })?;
    timed("check", || Recording::check(&kept))?;
    timed("open", || Recording::open(&kept))?;
    println!("{} bytes for {facts} facts", fs::metadata(&kept)?.len());
    Ok(())
}
