//! Turns what `ReachtraceNatives` and the JVM report into events.

use std::sync::{Arc, LazyLock};

use jvmti::{Class, Env, JavaString, MethodId, Object, Result, Throwable};
use recording::{LibraryLoad, MAX_FRAMES, NativeBinding, RestrictedCall};

use super::weave::JNI_IS_RESTRICTED;
use super::{Entry, MAX_ENTRIES, is_new, libraries, record_libraries};
use crate::Tracer;
use crate::java::{Field, STRING};
use crate::stack::{Stack, Top};

// As in `ReachtraceNatives`.
const LOADING: i32 = 0;
const LOADED: i32 = 1;
const LOOKING_UP: i32 = 2;
const LOOKED_UP: i32 = 3;
const FOUND_SYMBOL: i32 = 4;
const DOWNCALL: i32 = 5;
const RESTRICTED: i32 = 6;

/// Stands for the restricted method where it is the binding of a native method that needs access.
const NATIVE_METHOD: &str = "native method";

jvmti::export_natives! {
    for Tracer;
    Java_java_lang_invoke_ReachtraceNatives_observe => observe, (
        what: int, caller: Class, name: String, detail: Object, address: long,
    ) -> boolean;
}

fn observe<'l>(
    tracer: &'static Tracer,
    env: Env<'l>,
    what: i32,
    caller: Option<Class<'l>>,
    name: Option<JavaString<'l>>,
    detail: Option<Object<'l>>,
    address: i64,
) -> Result<bool> {
    // The innermost frame is that of the woven method; the one around it is the public API's.
    let stack = &mut Stack::new(env, tracer, 0, Top::Api);
    let name = name.map(|name| env.string(name));
    match what {
        LOADING => {
            watch_libraries(tracer);
            // An older JDK does not check, but the advice is for the day of the upgrade.
            if tracer.jdk.feature < JNI_IS_RESTRICTED {
                let api = public_api(stack)?;
                restricted(tracer, stack, api, caller)?;
            }
        }
        LOOKING_UP => watch_libraries(tracer),
        LOADED | LOOKED_UP => {
            record_libraries(tracer);
            watch_libraries(tracer);
            loaded(tracer, stack, name.unwrap_or_default(), detail)?;
        }
        FOUND_SYMBOL => {
            let mut symbols = tracer.inventory.symbols.lock();
            if symbols.len() >= MAX_ENTRIES {
                symbols.clear();
            }
            symbols.entry(address as usize).or_default().extend(name);
        }
        DOWNCALL => downcall(tracer, stack, address as usize)?,
        RESTRICTED => {
            let api = match (name, detail.and_then(|owner| env.cast(owner))) {
                (Some(method), Some(owner)) => api(&env.class_name(owner)?, &method),
                _ => NATIVE_METHOD.into(),
            };
            restricted(tracer, stack, api, caller)?;
        }
        _ => return Ok(false),
    }
    Ok(true)
}

fn watch_libraries(tracer: &Tracer) {
    for gone in libraries::watch() {
        let mut symbols = tracer.inventory.symbols.lock();
        symbols.retain(|&address, _| !(gone.base..gone.top).contains(&(address as u64)));
    }
}

/// Such as `System.load`.
fn api(class: &str, method: &str) -> Arc<str> {
    format!(
        "{}.{method}",
        class.rsplit(['.', '$']).next().unwrap_or(class)
    )
    .into()
}

fn public_api(stack: &mut Stack<'_>) -> Result<Arc<str>> {
    let public = stack
        .innermost(2)?
        .last()
        .ok_or("a library is loaded without a frame")?;
    Ok(api(&public.method.class, &public.method.name))
}

/// Who called the public API at the top of `stack`: the program if it is there, else the JDK.
fn caller_in(stack: &recording::Stack) -> Option<recording::Frame> {
    stack.first_outside_jdk().or(stack.frames().get(1)).cloned()
}

/// The outcome is an exception, the JDK's object for a JNI library, or nothing after a lookup.
fn loaded<'l>(
    tracer: &Tracer,
    stack: &mut Stack<'l>,
    name: String,
    outcome: Option<Object<'l>>,
) -> Result<()> {
    static PATH: Field = Field::new(
        "jdk/internal/loader/NativeLibraries$NativeLibraryImpl",
        "name",
        STRING,
    );
    let env = stack.env();
    let failure = outcome
        .and_then(|outcome| env.cast::<Throwable>(outcome))
        .map(|thrown| env.describe(thrown));
    let whole = stack.recorded_from(1, MAX_FRAMES)?;
    let caller = caller_in(&whole);
    if !is_new(
        tracer,
        Entry::Load {
            name: name.clone(),
            failure: failure.clone(),
            caller: caller.clone(),
        },
    ) {
        return Ok(());
    }
    let path = match (&failure, outcome) {
        (Some(_), _) => None,
        (None, Some(library)) => PATH.text(env, library)?,
        (None, None) => libraries::opened_as(&name),
    };
    let (api, thread) = (public_api(stack)?, stack.recorded_thread());
    tracer.record(LibraryLoad {
        api,
        name,
        path,
        failure,
        caller,
        thread,
        stack: whole,
    });
    Ok(())
}

fn restricted(
    tracer: &Tracer,
    stack: &mut Stack<'_>,
    api: Arc<str>,
    caller: Option<Class<'_>>,
) -> Result<()> {
    let env = stack.env();
    let caller = match caller {
        Some(class) => {
            tracer
                .methods
                .class(env, &tracer.jdk, class, &env.class_name(class)?.into())?
        }
        // The JDK takes a thread without Java frames for an unnamed module.
        None => Arc::new(recording::Class {
            name: "native code".into(),
            ..Default::default()
        }),
    };
    if !caller.is_jdk() && is_new(tracer, Entry::Restricted(api.clone(), caller.clone())) {
        tracer.record(RestrictedCall {
            api,
            caller,
            stack: stack.recorded_from(1, MAX_FRAMES)?,
        });
    }
    Ok(())
}

fn downcall(tracer: &Tracer, stack: &mut Stack<'_>, address: usize) -> Result<()> {
    let (library, exported) = code_at(address);
    let names = tracer.inventory.symbols.lock().get(&address).cloned();
    let symbols = names.map_or(vec![exported], |names| {
        names.into_iter().map(Some).collect()
    });
    for symbol in symbols {
        let library = library.clone();
        if is_new(
            tracer,
            Entry::Binding(None, library.clone(), symbol.clone()),
        ) {
            let caller = caller_in(&stack.recorded_from(1, MAX_FRAMES)?);
            tracer.record(NativeBinding {
                method: None,
                library,
                symbol,
                caller,
            });
        }
    }
    Ok(())
}

/// The JVM binds a native method, which it has found by name or been given by `RegisterNatives`.
pub fn bound(tracer: &'static Tracer, env: Env<'_>, id: MethodId, address: usize) -> Result<()> {
    static OWN_LIBRARY: LazyLock<Option<Arc<str>>> =
        LazyLock::new(|| code_at(bound as *const () as usize).0);
    let (library, symbol) = code_at(address);
    if library.is_some() && library == *OWN_LIBRARY {
        return Ok(());
    }
    let method = tracer.methods.get(env, &tracer.jdk, id)?;
    // Only a method found by name needs native access. From JDK 24 on, the JDK says which those are.
    let is_found_by_name = symbol
        .as_ref()
        .is_some_and(|symbol| symbol.starts_with("Java_"));
    if tracer.jdk.feature < JNI_IS_RESTRICTED && is_found_by_name && !method.is_boot {
        let stack = &mut Stack::new(env, tracer, 0, Top::Native);
        restricted(
            tracer,
            stack,
            NATIVE_METHOD.into(),
            Some(env.method_class(id)?),
        )?;
    }
    let method = Some(
        tracer
            .methods
            .frame(env, &tracer.jdk, &method, None)?
            .method,
    );
    if is_new(
        tracer,
        Entry::Binding(method.clone(), library.clone(), symbol.clone()),
    ) {
        tracer.record(NativeBinding {
            method,
            library,
            symbol,
            caller: None,
        });
    }
    Ok(())
}

/// The library and the exported symbol.
fn code_at(address: usize) -> (Option<Arc<str>>, Option<String>) {
    platform::symbol_at(address).map_or((None, None), |symbol| {
        (Some(symbol.library.into()), symbol.name)
    })
}
