//! From the text of the options to a session. Whatever can be refused is, before any file changes.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, process};

use access::trace::{self, IgnoredEntries};
use access::{Filter, Rules, Settings};
use jvmti::{Error, Jvmti, Result};
use metadata::{Format, Mode};
use options::{Options, Product};
use parking_lot::Mutex;
use recording::NotTraced;
use spool::{Presence, Spool};

use super::directory::Directory;
use super::output::Output;
use super::{Findings, Paths, Schedule, Session, tell_user};
use crate::class_path::{ClassPath, paths_in};
use crate::jdk::{self, Jdk};

const DEFAULT_DIRECTORY: &str = "native-image-agent_config-pid{pid}-{datetime}";

impl Session {
    /// Gives no session if the JVM is to run untraced.
    pub fn open(
        jvmti: Jvmti,
        jdk: &Jdk,
        class_path: &ClassPath,
        text: &str,
    ) -> Result<Option<Session>> {
        let jvm = identify(jvmti, jdk, class_path)?;
        let Some(spool) = text.strip_prefix(spool::OPTION_PREFIX).map(Spool::at) else {
            if jdk.feature < jdk::OLDEST {
                return Err(format!(
                    "JDK {} is too old: tracing needs {} or later",
                    jdk.feature,
                    jdk::OLDEST
                )
                .into());
            }
            let mut options = Options::parse(text.split(',')).map_err(Error::other)?;
            expand_paths(&mut options);
            options.notices.iter().for_each(|notice| tell_user(notice));
            let recording = options
                .recording
                .as_ref()
                .map(recording::Writer::shared)
                .transpose()
                .map_err(Error::other)?;
            return Session::new(options, jvm, class_path, recording, None).map(Some);
        };
        // A daemon may start JVMs with the options of a run that has ended.
        if !spool.is_open() {
            return Ok(None);
        }
        let (lines, (slot, presence)) =
            match spool.options().and_then(|lines| Ok((lines, spool.join()?))) {
                Ok(joined) => joined,
                Err(error) => {
                    if spool.is_open() {
                        tell_user(&format!(
                            "this JVM is not traced, since it cannot write for the run: {error}"
                        ));
                        let _ = spool.note_lost_jvm();
                    }
                    return Ok(None);
                }
            };
        let mut options = Options::parse(lines.iter().map(String::as_str)).map_err(Error::other)?;
        options.outputs = vec![options::Output::Merge(slot.metadata())];
        let mut recording = recording::Writer::new(slot.recording());
        let not_traced = match noise::owner(&jvm.command) {
            _ if jdk.feature < jdk::OLDEST => Some(NotTraced::TooOld),
            Some(noise::Owner::ImageBuilder) => Some(NotTraced::NativeImageBuilder),
            Some(noise::Owner::BuildTool(_)) if options.drop_test_facts => {
                Some(NotTraced::BuildTool)
            }
            _ => None,
        };
        if not_traced.is_some() {
            recording.push(recording::Jvm { not_traced, ..jvm });
            recording
                .finish()
                .unwrap_or_else(|error| tell_user(&error.to_string()));
            return Ok(None);
        }
        Session::new(
            options,
            jvm,
            class_path,
            Some(recording),
            Some((spool, Arc::new(presence))),
        )
        .map(Some)
    }

    fn new(
        options: Options,
        jvm: recording::Jvm,
        class_path: &ClassPath,
        recording: Option<recording::Writer>,
        run: Option<(Spool, Arc<Presence>)>,
    ) -> Result<Session> {
        let rules = rules(&options)?;
        let (directory, trace) = match &options.outputs[0] {
            options::Output::Replace(path) => (
                Some(Directory::open(&options, class_path, path, Mode::Replace)?),
                None,
            ),
            options::Output::Merge(path) => (
                Some(Directory::open(&options, class_path, path, Mode::Merge)?),
                None,
            ),
            options::Output::Trace(path) => (
                None,
                Some(trace::Writer::new(
                    create(path)?,
                    options.track_reflection_metadata,
                )?),
            ),
        };
        let ignored = match options
            .ignored_entries
            .as_deref()
            .filter(|_| trace.is_none())
        {
            Some(path) => Some(IgnoredEntries::new(create(path)?)?),
            None => None,
        };
        let product = options.product();
        let has_paths = directory.is_some() && product != Product::Plain;
        let presence = run.as_ref().map(|(_, presence)| presence.clone());
        let session = Session {
            rules,
            records: recording.is_some(),
            is_under_run: run.is_some(),
            jvm: recording::Jvm {
                coverage: options.coverage,
                ..jvm
            },
            findings: Mutex::new(Findings::new(recording.is_some(), presence)),
            held: Mutex::new(Some(Default::default())),
            paths: has_paths.then(|| Mutex::new(Paths::new(product != Product::Origins))),
            trace: trace.map(|trace| Mutex::new(Some(trace))),
            ignored: ignored.map(|ignored| Mutex::new(Some(ignored))),
            output: Mutex::new(Output {
                directory,
                recording,
                run,
                is_introduced: false,
                is_closed: false,
            }),
            schedule: Schedule::new(&options),
            options,
        };
        // Nothing is observed before the JVM is live.
        session.enter(trace::Phase::Start);
        session.enter(trace::Phase::Live);
        Ok(session)
    }
}

fn identify(jvmti: Jvmti, jdk: &Jdk, class_path: &ClassPath) -> Result<recording::Jvm> {
    let texts = |paths: &[PathBuf]| {
        paths
            .iter()
            .map(|path| path.display().to_string())
            .collect()
    };
    Ok(recording::Jvm {
        pid: process::id(),
        command: jvmti
            .system_property("sun.java.command")?
            .unwrap_or_default(),
        java_version: jvmti
            .system_property("java.vm.version")?
            .unwrap_or_else(|| jdk.feature.to_string()),
        working_directory: env::current_dir().unwrap_or_default().display().to_string(),
        class_path: texts(&class_path.entries),
        module_path: texts(&paths_in(jvmti, "jdk.module.path")?),
        ..recording::Jvm::default()
    })
}

/// Supplies the default output, and replaces `{pid}` and `{datetime}`.
fn expand_paths(options: &mut Options) {
    let is_default = options.outputs.is_empty();
    if is_default {
        options
            .outputs
            .push(options::Output::Replace(DEFAULT_DIRECTORY.into()));
    }
    let (options::Output::Replace(output)
    | options::Output::Merge(output)
    | options::Output::Trace(output)) = &mut options.outputs[0];
    let now = jiff::Timestamp::now()
        .strftime("%Y%m%dT%H%M%SZ")
        .to_string();
    for path in [&mut *output]
        .into_iter()
        .chain(&mut options.omit)
        .chain(&mut options.recording)
    {
        *path = path
            .to_string_lossy()
            .replace("{pid}", &process::id().to_string())
            .replace("{datetime}", &now)
            .into();
    }
    if is_default {
        options.notices.push(format!(
            "no output was named, so the metadata goes to {}",
            output.display()
        ));
    }
}

fn rules(options: &Options) -> Result<Rules> {
    let callers = if options.builtin_caller_filter {
        Filter::builtin_caller()
    } else {
        Filter::everything()
    };
    Ok(Rules::new(Settings {
        caller_filter: callers
            .with_files(&options.caller_filter_files)
            .map_err(Error::other)?,
        access_filter: Filter::builtin_access()
            .with_files(&options.access_filter_files)
            .map_err(Error::other)?,
        heuristics: options.heuristics,
        track_reflection_metadata: options.track_reflection_metadata,
        legacy: options.format == Some(Format::Legacy),
    }))
}

fn create(path: &Path) -> Result<File> {
    File::create(path).map_err(|error| format!("{}: {error}", path.display()).into())
}
