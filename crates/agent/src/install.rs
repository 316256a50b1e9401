//! Gets the probes into a running JVM: into the classes that it has, and those that it loads later.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use jvmti::{Class, ClassFile, Env, Error, Event, Object, Result, StaticMethod, mutf8};
use recording::WarningKind;

use crate::{Tracer, archived, class_trace, inventory, java, jdk, marking};

macro_rules! compiled {
    ($name:literal) => {
        (
            $name,
            include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".class")),
        )
    };
}
pub(crate) use compiled;

const OUR_CLASSES: &str = "java/lang/invoke/Reachtrace";
const JAVA_CLASSES: [(&str, &[u8]); 3] = [
    compiled!("java/lang/invoke/ReachtraceKey$Caller"),
    compiled!("java/lang/invoke/ReachtraceKey"),
    compiled!("java/lang/invoke/ReachtraceProbe"),
];
const MARKS_CLASS: (&str, &[u8]) = compiled!("java/lang/invoke/ReachtraceMarks");

/// The hook is enabled only now, since earlier it would cost the JVM its shared archive.
pub fn probes(tracer: &'static Tracer, env: Env<'_>) -> Result<()> {
    if jdk::is_dumping_archive(env) {
        return Err(
            "it is making a CDS archive or an AOT cache, which must not hold the probes".into(),
        );
    }
    let marks = marking::is_wanted(tracer).then_some(MARKS_CLASS);
    for class in JAVA_CLASSES.into_iter().chain(marks) {
        define(env, class)?;
    }
    inventory::start(tracer, env)?;
    class_trace::start(tracer, env)?;
    env.jvmti.enable(Event::ClassFileLoad)?;
    env.retransform_classes(&loaded_targets(tracer, env)?)?;
    if !tracer.jdk.is_known() {
        try_out(tracer, env)?;
    }
    env.jvmti.intercept_jni::<Tracer>()
}

/// Defines one of the agent's Java classes.
pub fn define(env: Env<'_>, (name, bytes): (&str, &[u8])) -> Result<()> {
    env.define_class(name, None, bytes)?;
    // Initialises it, so that no probe can find it half ready.
    env.find_class(name).map(drop)
}

fn loaded_targets<'l>(tracer: &Tracer, env: Env<'l>) -> Result<Vec<Class<'l>>> {
    let any_loader = env.find_class("java/lang/ClassLoader")?;
    let mut targets = Vec::new();
    for class in env.loaded_classes()? {
        let descriptor = env.class_signature(class)?;
        let Some(name) = descriptor
            .strip_prefix('L')
            .and_then(|rest| rest.strip_suffix(';'))
        else {
            continue;
        };
        // Other loaders have classes by now only if a Java agent has started before us.
        let is_target = if env.class_loader(class)?.is_none() {
            tracer.weaver.is_target(name.as_bytes()) || inventory::wants(tracer, name.as_bytes())
        } else {
            tracer.load_class_calls.note_class(name, None);
            env.is_subtype_of(class, any_loader) && env.is_modifiable_class(class)?
        };
        let is_traced = class_trace::wants_loaded(tracer, env, class, name)?;
        targets.extend((is_target || is_traced).then_some(class));
    }
    Ok(targets)
}

/// On an unknown JVM, loads every target now, so that one which has moved is reported and not just
/// never woven.
fn try_out(tracer: &Tracer, env: Env<'_>) -> Result<()> {
    if !tracer.jdk.is_hotspot() {
        let text = format!(
            "{} is not HotSpot, so callers are found by slower stack walks",
            tracer.jdk.vm_name
        );
        tracer.warn(WarningKind::General, &text);
    }
    // `sun.*` belongs to jdk.unsupported, which a program may well do without.
    for class in tracer
        .weaver
        .classes()
        .iter()
        .filter(|class| !class.starts_with("sun/"))
    {
        if !finds(env, None, class)? {
            let rows = probes::PROBES.iter().filter(|probe| {
                probe.target.class() == *class && probe.since <= tracer.jdk.feature
            });
            rows.for_each(|probe| report_missing(tracer, probe, "this JDK has no such class"));
        }
    }
    Ok(())
}

/// Whether `loader` finds the class with this internal name. It is not initialised.
fn finds(env: Env<'_>, loader: Option<Object<'_>>, name: &str) -> Result<bool> {
    static FOR_NAME: OnceLock<StaticMethod> = OnceLock::new();
    let descriptor = "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;";
    let for_name = java::once(&FOR_NAME, || {
        env.static_method(env.find_class("java/lang/Class")?, "forName", descriptor)
    })?;
    let arguments = [
        env.new_string(&name.replace('/', "."))?.into(),
        false.into(),
        loader.into(),
    ];
    Ok(for_name.call::<Option<Class>>(env.jni, &arguments).is_ok())
}

/// Whether a woven class will find the classes of ours that it names. A sandbox's loader may hide
/// even those in `java.base`, and the class must then stay as it is. The JVM would put the same
/// question to the loader when the woven code first runs.
pub fn can_link(
    tracer: &Tracer,
    env: Env<'_>,
    loader: Option<Object<'_>>,
    woven: &[u8],
) -> Result<bool> {
    let Some(loader) = loader else {
        return Ok(true);
    };
    let kind = env.class_name(env.class_of(loader))?;
    if kind.starts_with("jdk.internal.loader.ClassLoaders$") {
        return Ok(true);
    }
    let class = classfile::ClassFile::parse(woven).map_err(Error::other)?;
    let called = class
        .pool()
        .method_indices()
        .filter_map(|index| class.pool().member(index).ok());
    let ours: BTreeSet<_> = called
        .map(|method| method.class.to_str())
        .filter(|name| name.starts_with(OUR_CLASSES))
        .collect();
    for helper in ours {
        if !finds(env, Some(loader), &helper)? {
            let text = format!(
                "{kind} hides the agent from the classes that it defines, so those get no probes of their own"
            );
            tracer.warn(WarningKind::General, &text);
            return Ok(false);
        }
    }
    Ok(true)
}

/// The class with its probes, if it gets any.
pub fn weave(tracer: &Tracer, file: &ClassFile<'_>) -> Result<Option<Vec<u8>>> {
    let woven = if file.loader.is_some() {
        let name = file.name.map(mutf8::decode).or_else(|| {
            Some(
                classfile::ClassFile::parse(file.bytes)
                    .ok()?
                    .name()
                    .to_str(),
            )
        });
        tracer
            .load_class_calls
            .note_class(&name.unwrap_or_default(), Some(file.bytes));
        // A malformed class is for the JVM to refuse.
        tracer
            .weaver
            .weave_other(&tracer.jdk, file.bytes)
            .unwrap_or_default()
    } else if file.name.is_some_and(|name| tracer.weaver.is_target(name)) {
        let has_user_filter = tracer
            .sessions()
            .any(|session| !session.options.caller_filter_files.is_empty());
        tracer
            .weaver
            .weave_target(&tracer.jdk, has_user_filter, file.bytes)
            .map_err(Error::other)?
    } else {
        let could_bypass =
            |name| archived::could_bypass_probes(tracer, &mutf8::decode(name), file.bytes);
        return Ok(file
            .name
            .is_some_and(could_bypass)
            .then(|| file.bytes.to_vec()));
    };
    for (probe, reason) in &woven.missing {
        report_missing(tracer, probe, reason);
    }
    Ok(woven.bytes)
}

fn report_missing(tracer: &Tracer, probe: &probes::Probe, reason: &str) {
    let class = probe.target.class().replace('/', ".");
    let text = format!(
        "{class}.{}{} cannot be traced: {reason}",
        probe.method, probe.descriptor
    );
    tracer.warn(WarningKind::ProbeWithoutTarget, &text);
}
