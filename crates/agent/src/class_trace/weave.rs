//! Puts calls of `ReachtraceClasses` into the classes that the user has named.

use classfile::{ClassFile, Editor, Error, Member, Result, Snippet, opcode};

const PROBE_CLASS: &str = "java/lang/invoke/ReachtraceClasses";
pub const INITIALIZER: &str = "<clinit>";
const CONSTRUCTOR: &str = "<init>";

const STREAM_CLASS: &str = "java/io/ObjectStreamClass";
const REFLECTION_FACTORY: &str = "jdk/internal/reflect/ReflectionFactory";
/// The classes through which Java code can learn whether a class has a static initialiser.
pub const WITNESSES: [&str; 2] = [STREAM_CLASS, REFLECTION_FACTORY];

fn begin(code: &mut Snippet, site: i32) {
    code.int(site).invoke_static(PROBE_CLASS, "begin", "(I)V");
}

/// Adds a static initialiser if there is none.
pub fn initializer(editor: &mut Editor, site: i32) -> Result<()> {
    let mut method = editor.static_initializer()?;
    method.at_entry(|code| begin(code, site))?;
    method.apply()
}

/// Weaves the constructors that call the superclass's, so that an object is reported once.
pub fn constructors<'a>(class: &ClassFile<'a>, editor: &mut Editor<'a>, site: i32) -> Result<()> {
    for constructor in class
        .methods()
        .iter()
        .filter(|method| method.name == CONSTRUCTOR)
    {
        if !calls_sibling(class, constructor)? {
            let mut method = editor.method(constructor)?;
            method.at_entry(|code| begin(code, site))?;
            method.apply()?;
        }
    }
    Ok(())
}

/// Whether a constructor says `this(...)`: it calls more of its class's constructors than it
/// allocates objects of that class.
fn calls_sibling<'a>(class: &ClassFile<'a>, constructor: &Member<'a>) -> Result<bool> {
    let mut surplus = 0;
    for instruction in class
        .code(constructor)?
        .iter()
        .flat_map(|code| code.instructions())
    {
        let instruction = instruction?;
        if let (opcode::NEW, Some(index)) = (instruction.opcode, instruction.pool_index()) {
            surplus -= i32::from(class.pool().class(index)? == class.name());
        } else if let Some(called) = instruction.member(class.pool())? {
            surplus += i32::from(called.name == CONSTRUCTOR && called.class == class.name());
        }
    }
    Ok(surplus > 0)
}

/// Keeps one of the [`WITNESSES`] from seeing the static initialisers that were added.
pub fn witness<'a>(class: &ClassFile<'a>, editor: &mut Editor<'a>) -> Result<()> {
    const ABSENT: Error = Error::Refused("this JDK computes serialVersionUID in an unknown way");
    let correct = |code: &mut Snippet| {
        code.argument(0)
            .invoke_static(PROBE_CLASS, "hadInitializer", "(ZLjava/lang/Class;)Z");
    };
    if class.name() == STREAM_CLASS {
        let member = class
            .method("computeDefaultSUID", "(Ljava/lang/Class;)J")
            .ok_or(ABSENT)?;
        let code = class.code(member)?.ok_or(ABSENT)?;
        let mut method = editor.method(member)?;
        method.before(
            crate::weave::after_call(class, &code, "hasStaticInitializer")?,
            correct,
        )?;
        method.apply()
    } else {
        let member = class.method(
            "hasStaticInitializerForSerialization",
            "(Ljava/lang/Class;)Z",
        );
        let mut method = editor.method(member.ok_or(ABSENT)?)?;
        method.before_return(correct)?;
        method.apply()
    }
}
