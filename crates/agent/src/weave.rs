//! Puts the probes of the table into classes.

use classfile::{ClassFile, Editor, Flags, Kind, Member, MethodDescriptor, MethodEditor, Snippet};
use memchr::memmem::Finder;
use probes::{Meaning, Moment, Operands, PROBES, Probe, Target, Value};

use crate::jdk::Jdk;
use crate::site::{PROBE_CLASS, Site};

const INTRINSIC: &str = "Ljdk/internal/vm/annotation/IntrinsicCandidate;";
/// `getCallerClass` skips a method with these. It costs nothing if the method is inlined.
const SEE_THROUGH: [&str; 2] = ["Ljava/lang/invoke/LambdaForm$Compiled;", INTRINSIC];
const FORCE_INLINE: &str = "Ljdk/internal/vm/annotation/ForceInline;";

/// A class after weaving.
#[derive(Default)]
pub struct Woven {
    pub bytes: Option<Vec<u8>>,
    /// The probes that belong in the class and are not there, each with the reason.
    pub missing: Vec<(&'static Probe, String)>,
}

pub struct Weaver {
    /// The JDK classes whose own methods are probed.
    classes: Vec<&'static str>,
    /// Any other class matters only if it holds one of these method names.
    names: Vec<Finder<'static>>,
}

fn is_in_own_class(probe: &Probe) -> bool {
    matches!(probe.target, Target::Method(_) | Target::Overridable(_))
}

impl Weaver {
    pub fn new() -> Weaver {
        let mut classes: Vec<_> = PROBES
            .iter()
            .filter(|probe| is_in_own_class(probe))
            .map(|probe| probe.target.class())
            .collect();
        classes.sort_unstable();
        classes.dedup();
        let elsewhere = PROBES
            .iter()
            .filter(|probe| !matches!(probe.target, Target::Method(_)));
        let mut names: Vec<_> = elsewhere.map(|probe| probe.method).collect();
        names.sort_unstable();
        names.dedup_by(|longer, shorter| longer.starts_with(*shorter));
        Weaver {
            classes,
            names: names.into_iter().map(Finder::new).collect(),
        }
    }

    /// The internal names of the JDK classes whose own methods are probed.
    pub fn classes(&self) -> &[&'static str] {
        &self.classes
    }

    pub fn is_target(&self, class: &[u8]) -> bool {
        self.classes.iter().any(|target| target.as_bytes() == class)
    }

    /// Weaves one of [`Weaver::classes`]. A filter of the user's can exclude any hot caller, which
    /// makes it worth the JIT's time to inline every probed method.
    pub fn weave_target(
        &self,
        jdk: &Jdk,
        has_user_filter: bool,
        bytes: &[u8],
    ) -> classfile::Result<Woven> {
        let class = ClassFile::parse(bytes)?;
        let mut editor = Editor::new(&class);
        let mut missing = Vec::new();
        for (row, probe) in PROBES.iter().enumerate() {
            if !is_in_own_class(probe)
                || class.name() != probe.target.class()
                || probe.since > jdk.feature
            {
                continue;
            }
            let Some(method) = class.method(probe.method, probe.descriptor) else {
                missing.push((probe, "this JDK has no such method".to_owned()));
                continue;
            };
            if let Some(field) = fields_read(jdk, probe)
                .find(|&name| class.fields().iter().all(|field| field.name != name))
            {
                missing.push((
                    probe,
                    format!("its class has no field `{field}` in this JDK"),
                ));
                continue;
            }
            let adapter = probe
                .adapter
                .and_then(|descriptor| class.method(probe.method, descriptor));
            for method in [method].into_iter().chain(adapter) {
                // `Method.invoke` is an intrinsic, which `getCallerClass` skips as it is.
                let mut marks = Vec::new();
                if jdk.sees_through(probe) && !class.is_annotated(method, INTRINSIC)? {
                    marks.extend(SEE_THROUGH);
                    // The JDK's collections, which are always filtered, make arrays all the time.
                    let is_hot = has_user_filter || probe.meaning == Meaning::ArrayOf;
                    marks.extend(is_hot.then_some(FORCE_INLINE));
                }
                if let Err(error) = weave_method(jdk, &mut editor, method, row, &marks) {
                    missing.push((probe, error.to_string()));
                }
            }
        }
        Ok(Woven {
            bytes: editor.is_changed().then(|| editor.finish()),
            missing,
        })
    }

    /// Weaves a class from outside the boot loader: its overrides, and its calls of native methods.
    pub fn weave_other(&self, jdk: &Jdk, bytes: &[u8]) -> classfile::Result<Woven> {
        if !self.names.iter().any(|name| name.find(bytes).is_some()) {
            return Ok(Woven::default());
        }
        let class = ClassFile::parse(bytes)?;
        // The superclass is not loaded yet, so the probe asks whether its receiver is a loader.
        let may_be_loader = class
            .super_name()
            .is_some_and(|name| !name.0.starts_with(b"java/") || name.0.ends_with(b"ClassLoader"));
        let calls = native_calls(jdk, &class)?;
        let mut editor = Editor::new(&class);
        let mut missing = Vec::new();
        for method in class.methods() {
            let overridden = overridden_row(method).filter(|_| may_be_loader);
            let (row, outcome) = match (overridden, calls.first()) {
                (Some(row), _) => (row, weave_method(jdk, &mut editor, method, row, &[])),
                (None, Some(&(_, row))) => (row, weave_calls(&class, &mut editor, method, &calls)),
                (None, None) => continue,
            };
            if let Err(error) = outcome {
                missing.push((&PROBES[row], format!("in {}: {error}", class.name())));
            }
        }
        Ok(Woven {
            bytes: editor.is_changed().then(|| editor.finish()),
            missing,
        })
    }
}

fn overridden_row(method: &Member) -> Option<usize> {
    let without_code = [Flags::STATIC, Flags::ABSTRACT, Flags::NATIVE];
    if without_code.iter().any(|&flag| method.flags.has(flag)) {
        return None;
    }
    PROBES.iter().position(|probe| {
        matches!(probe.target, Target::Overridable(_) | Target::Overrides(_))
            && method.name == probe.method
            && method.descriptor == probe.descriptor
    })
}

/// The constants by which `class` names a probed native method, each with its row.
fn native_calls(jdk: &Jdk, class: &ClassFile) -> classfile::Result<Vec<(u16, usize)>> {
    let is_woven_inside = |probe: &Probe| {
        let same = |other: &Probe| other.method == probe.method && other.since <= jdk.feature;
        PROBES
            .iter()
            .any(|other| other.target == Target::Method(probe.target.class()) && same(other))
    };
    let rows = PROBES.iter().enumerate();
    let rows: Vec<_> = rows
        .filter(|(_, probe)| matches!(probe.target, Target::Calls(_)) && !is_woven_inside(probe))
        .collect();
    let mut calls = Vec::new();
    for index in class.pool().method_indices() {
        let called = class.pool().member(index)?;
        let is_called =
            |probe: &Probe| called.name == probe.method && called.class == probe.target.class();
        calls.extend(
            rows.iter()
                .find(|(_, probe)| is_called(probe))
                .map(|&(row, _)| (index, row)),
        );
    }
    Ok(calls)
}

fn weave_calls<'a>(
    class: &ClassFile<'a>,
    editor: &mut Editor<'a>,
    method: &Member<'a>,
    calls: &[(u16, usize)],
) -> classfile::Result<()> {
    let Some(code) = class.code(method)? else {
        return Ok(());
    };
    let mut woven = editor.method(method)?;
    for instruction in code.instructions() {
        let instruction = instruction?;
        let called = calls
            .iter()
            .find(|call| instruction.pool_index() == Some(call.0));
        if let Some(&(_, row)) = called {
            woven.before(instruction.offset, |code| {
                code.dup().null().swap().int(0).null().null().null().null();
                call(code, Site::entry(row), "see", SEE);
            })?;
        }
    }
    woven.apply()
}

fn weave_method<'a>(
    jdk: &Jdk,
    editor: &mut Editor<'a>,
    method: &Member<'a>,
    row: usize,
    marks: &[&str],
) -> classfile::Result<()> {
    let probe = &PROBES[row];
    let result = MethodDescriptor::parse(method.descriptor)?.result();
    let returns_object = result.is_some_and(|result| result.kind() == Kind::Reference);
    let mut woven: MethodEditor = editor.method(method)?;
    if matches!(probe.moment, Moment::Entry | Moment::Around) {
        woven.at_entry(|code| report(jdk, code.null(), Site::entry(row)))?;
    }
    if probe.moment != Moment::Entry {
        // Any object will do to say that the call succeeded.
        woven.before_return(|code| {
            report(
                jdk,
                if returns_object {
                    code.outcome()
                } else {
                    code.string("")
                },
                Site::exit(row),
            )
        })?;
    }
    if matches!(probe.moment, Moment::Exit | Moment::Around) {
        woven.on_throw(|code| report(jdk, code.null(), Site::exit(row)))?;
    }
    marks.iter().try_for_each(|mark| woven.annotate(mark))?;
    woven.apply()
}

const MEMBER: &str = "Ljava/lang/Class;ILjava/lang/reflect/AccessibleObject;Ljava/lang/String;";
const SEE: &str =
    "Ljava/lang/Object;ILjava/lang/String;Ljava/lang/Object;[Ljava/lang/Class;Ljava/lang/Object;";

/// The method of the probe class that `probe` calls, the types of its operands, and their values.
fn callee(jdk: &Jdk, probe: &Probe) -> (&'static str, &'static str, Vec<Value>) {
    use Value::{Field, Null, This, Zero};
    match probe.operands {
        Operands::Lookup(class, name, types) => {
            ("see", SEE, vec![class, Zero, name, Null, types, Null])
        }
        Operands::Handle(class, name, signature) => (
            "handle",
            "Ljava/lang/Class;Ljava/lang/String;Ljava/lang/invoke/MethodType;",
            vec![class, name, signature],
        ),
        Operands::Bound(receiver, name, signature) => (
            "bound",
            "Ljava/lang/Object;Ljava/lang/String;Ljava/lang/invoke/MethodType;",
            vec![receiver, name, signature],
        ),
        // Reflection objects are copied on every lookup; their class and slot stay the same.
        Operands::Member => {
            let (class, slot) = (Field("clazz", "Ljava/lang/Class;"), Field("slot", "I"));
            // A mark in the object takes knowing what the JDK does with the field that holds it.
            match jdk.is_known() {
                true => ("member", MEMBER, vec![class, slot, This, Value::MethodName]),
                false => ("see", SEE, vec![class, slot, Null, Null, Null, This]),
            }
        }
        Operands::Reflected(member) => ("reflected", "Ljava/lang/Object;", vec![member]),
        Operands::Construction(class, constructor) => (
            "construction",
            "Ljava/lang/Class;Ljava/lang/reflect/Constructor;",
            vec![class, constructor],
        ),
        Operands::ResultClass => ("resultClass", "", vec![]),
        Operands::Bundle(name, locale) => (
            "bundle",
            "Ljava/lang/String;Ljava/lang/Object;",
            vec![name, locale],
        ),
        Operands::Loader(name, module) => (
            "loader",
            "Ljava/lang/Object;Ljava/lang/String;Ljava/lang/String;",
            vec![This, name, module],
        ),
        Operands::ZipEntry(name) => (
            "zipEntry",
            "Ljava/lang/Object;Ljava/lang/String;",
            vec![This, name],
        ),
        Operands::StreamClass(description) => (
            "streamClass",
            "Ljava/io/ObjectStreamClass;",
            vec![description],
        ),
        Operands::Foreign(target, function, options) => (
            "foreign",
            "Ljava/lang/invoke/MethodHandle;Ljava/lang/Object;[Ljava/lang/Object;",
            vec![target, function, options],
        ),
    }
}

fn fields_read(jdk: &Jdk, probe: &Probe) -> impl Iterator<Item = &'static str> {
    callee(jdk, probe)
        .2
        .into_iter()
        .filter_map(|value| match value {
            Value::Field(name, _) => Some(name),
            _ => None,
        })
}

/// With the result on the stack, pushes the operands and calls the probe class.
fn report(jdk: &Jdk, code: &mut Snippet, site: Site) {
    let probe = site.probe();
    let (method, types, values) = callee(jdk, probe);
    for value in values {
        match value {
            Value::Null => code.null(),
            Value::Zero => code.int(0),
            Value::MethodName => code.string(probe.method),
            Value::This => code.this(),
            Value::Parameter(index) => code.argument(index.into()),
            Value::Field(name, descriptor) => {
                code.this()
                    .get_field(probe.target.class(), name, descriptor)
            }
        };
    }
    call(code, site, method, types);
}

fn call(code: &mut Snippet, site: Site, method: &str, operand_types: &str) {
    let descriptor = format!("(Ljava/lang/Object;{operand_types}I)V");
    code.int(site.0)
        .invoke_static(PROBE_CLASS, method, &descriptor);
}

/// The offset of the instruction that follows the first call of a method named `callee`.
pub fn after_call(
    class: &ClassFile,
    code: &classfile::Code,
    callee: &str,
) -> classfile::Result<u16> {
    let mut is_after = false;
    for instruction in code.instructions() {
        let instruction = instruction?;
        if is_after {
            return Ok(instruction.offset);
        }
        is_after = instruction
            .member(class.pool())?
            .is_some_and(|called| called.name == callee);
    }
    Err(classfile::Error::Refused(
        "this JDK's method works in an unknown way",
    ))
}
