//! The ways in which the agent hears of an access, and shows it to every session.

use access::{Access, Call, Outcome, ResourceApi, names};
use jvmti::{ClassFile, Env, JavaString, JniCall, Object, ObjectArray, Result, mutf8};
use probes::{Meaning, OWNERS, Target};
use recording::WarningKind;

use crate::describe::{self, Report};
use crate::site::{Site, Verdict};
use crate::stack::{Stack, Top};
use crate::{Tracer, jni_seen};

/// `observe`, `report` and at least one method that called it.
const PROBE_FRAMES: usize = 3;

/// `ReachtraceProbe.observe`.
#[expect(
    clippy::too_many_arguments,
    reason = "an object to hold them would cost an allocation"
)]
pub fn probe<'l>(
    tracer: &'static Tracer,
    env: Env<'l>,
    site: i32,
    result: Option<Object<'l>>,
    subject: Option<Object<'l>>,
    name: Option<JavaString<'l>>,
    detail: Option<Object<'l>>,
    types: Option<ObjectArray<'l>>,
    extra: Option<Object<'l>>,
    caller: Option<Object<'l>>,
) -> Result<i32> {
    let site = Site(site);
    let top = if matches!(site.probe().target, Target::Calls(_)) {
        Top::Caller
    } else {
        Top::Api
    };
    let mut stack = Stack::new(env, tracer, PROBE_FRAMES, top).presuming(caller);
    let name = name.map(|name| env.string(name));
    let report = Report {
        site,
        result,
        subject,
        name,
        detail,
        types,
        extra,
    };
    Ok(judge_report(tracer, &report, &mut stack)? as i32)
}

fn judge_report<'l>(
    tracer: &'static Tracer,
    report: &Report<'l>,
    stack: &mut Stack<'l>,
) -> Result<Verdict> {
    let (env, probe) = (stack.env(), report.site.probe());
    let by_jni = || {
        tracer
            .sessions()
            .any(|session| session.rules.native_code_loads_classes())
    };
    match (probe.meaning, &report.name, report.extra) {
        (Meaning::LoadClass, Some(name), _)
            if !report.site.is_exit()
                && !tracer.load_class_calls.is_explicit(name, by_jni(), stack)? =>
        {
            return Ok(Verdict::Again);
        }
        (Meaning::ZipEntry, _, Some(file))
            if !tracer.class_path.has_zip_file(env, &tracer.jdk, file)? =>
        {
            return Ok(Verdict::SeenForCaller);
        }
        _ if probe.adapter.is_some() && is_adapter_in_its_method(stack)? => {
            return Ok(Verdict::Again);
        }
        _ => {}
    }
    let is_wanted = !matches!(probe.meaning, Meaning::MethodHandle | Meaning::FieldHandle)
        || stack
            .caller()?
            .is_none_or(|caller| tracer.may_want(&caller.method.class));
    let is_search = probe.meaning == Meaning::ZipEntry && is_class_path_search(stack)?;
    let mut verdict = Verdict::Seen;
    for mut access in report.accesses(env, is_wanted)? {
        match &mut access.call {
            Call::Method { api, name, .. } => tracer.load_class_calls.note_method(*api, name),
            Call::Resource { api, .. } if is_search => *api = ResourceApi::GetResource,
            _ => {}
        }
        verdict = verdict.min(judge(tracer, &access, stack)?);
    }
    if let Some(caveat) = report.caveat(env)? {
        let caller = stack.recorded_caller()?;
        for session in tracer.sessions() {
            session.warn(WarningKind::General, &caveat.to_string(), caller.clone());
        }
    }
    Ok(match verdict {
        // The file is the loader's own, and each further search passes the loader's probe first.
        Verdict::Again | Verdict::SeenForCaller if is_search => Verdict::SeenForCaller,
        Verdict::SeenForCaller if !stack.probe_knows_caller()? => Verdict::Again,
        Verdict::SeenForCaller if probe.meaning == Meaning::Use && is_called_by_owner(stack)? => {
            Verdict::SeenForOwner
        }
        verdict => verdict,
    })
}

fn is_called_by_owner(stack: &mut Stack<'_>) -> Result<bool> {
    let caller = stack.caller()?;
    Ok(caller.is_some_and(|caller| OWNERS.contains(&&*caller.method.class)))
}

/// Whether the top frame is a caller-sensitive adapter whose public method has a probe as well.
fn is_adapter_in_its_method(stack: &mut Stack<'_>) -> Result<bool> {
    Ok(matches!(stack.innermost(2)?, [inner, outer]
        if (&inner.method.class, &inner.method.name) == (&outer.method.class, &outer.method.name)
            && inner.method.descriptor != outer.method.descriptor))
}

fn is_class_path_search(stack: &mut Stack<'_>) -> Result<bool> {
    Ok(stack.innermost(5)?.iter().any(|frame| {
        frame
            .method
            .class
            .starts_with("jdk.internal.loader.URLClassPath")
    }))
}

pub fn jni<'l>(tracer: &'static Tracer, env: Env<'l>, call: &JniCall<'l>) -> Result<()> {
    jni_seen::unless_seen(env, call, || {
        let Some(access) = describe::jni::access(env, call)? else {
            return Ok(true);
        };
        let mut stack = Stack::new(env, tracer, 0, Top::Native);
        Ok(judge(tracer, &access, &mut stack)? == Verdict::Seen)
    })
}

/// A class that one of the program's own loaders defines can be given to an image in advance.
pub fn class_definition<'l>(
    tracer: &'static Tracer,
    env: Env<'l>,
    file: &ClassFile<'l>,
) -> Result<()> {
    let mut sessions = tracer
        .sessions()
        .filter(|session| session.options.class_define_support)
        .peekable();
    let Some(loader) = file.loader.filter(|_| sessions.peek().is_some()) else {
        return Ok(());
    };
    let kind = env.class_name(env.class_of(loader))?;
    let name = file.name.map(|name| mutf8::decode(name).into_owned());
    let is_builtin = kind.starts_with("jdk.internal.loader.ClassLoaders$")
        || kind == "jdk.internal.reflect.DelegatingClassLoader";
    if is_builtin || name.as_deref().is_some_and(names::is_numbered_proxy) {
        return Ok(());
    }
    let access = Access {
        call: Call::DefineClass {
            name,
            bytes: file.bytes.to_vec(),
        },
        outcome: Outcome::Unknown,
    };
    let mut stack = Stack::new(env, tracer, 0, Top::Api);
    sessions.try_for_each(|session| session.observe(&access, &mut stack).map(drop))
}

/// Tells the sessions that asked which classes have been initialised.
pub fn reached_types(tracer: &Tracer, env: Env<'_>) -> Result<()> {
    for session in tracer
        .sessions()
        .filter(|session| session.options.reached_types)
    {
        let mut names = Vec::new();
        for class in env.loaded_classes()? {
            let status = env.class_status(class)?;
            if status.is_initialized() || status.is_erroneous() {
                names.push(env.class_name(class)?);
                // To the builder, an interface is reached with the classes that implement it.
                let mut interfaces = env.interfaces(class).unwrap_or_default();
                while let Some(interface) = interfaces.pop() {
                    names.push(env.class_name(interface)?);
                    interfaces.extend(env.interfaces(interface).unwrap_or_default());
                }
            }
        }
        names.sort_unstable();
        names.dedup();
        session.record(recording::ReachedTypes { names });
    }
    Ok(())
}

/// Woven code asks its loader for our classes, and the loader may look for them in any way.
fn names_our_class(access: &Access) -> bool {
    match &access.call {
        Call::Name { name, .. } => name.starts_with("java.lang.invoke.Reachtrace"),
        Call::Resource { name, .. } => name.contains("java/lang/invoke/Reachtrace"),
        _ => false,
    }
}

fn judge(tracer: &Tracer, access: &Access, stack: &mut Stack<'_>) -> Result<Verdict> {
    if names_our_class(access) {
        return Ok(Verdict::Seen);
    }
    tracer
        .sessions()
        .try_fold(Verdict::Seen, |verdict, session| {
            Ok(verdict.min(session.observe(access, stack)?))
        })
}
