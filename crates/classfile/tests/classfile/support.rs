use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use classfile::{
    ClassFile, Editor, Flags, Kind, Member, MethodDescriptor, MethodEditor, Result, Snippet,
};
use testkit::{Run, TempDir, jdks, newest_jdk, tempdir};

/// The classes compiled from `tests/java`, by name.
pub static FIXTURES: LazyLock<BTreeMap<String, Vec<u8>>> = LazyLock::new(|| {
    let classes = tempdir().unwrap();
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/java");
    jdks()[0].compile(
        &sources,
        classes.path(),
        &["--release", "17", "-XDstringConcat=inline"],
    );
    let files = fs::read_dir(&classes).unwrap().map(|it| it.unwrap().path());
    let name = |file: &Path| file.file_stem().unwrap().to_str().unwrap().to_owned();
    files
        .map(|file| (name(&file), fs::read(&file).unwrap()))
        .collect()
});

/// A class path with the fixtures, and `classes` over them.
pub fn class_path(classes: &[&[u8]]) -> TempDir {
    let directory = tempdir().unwrap();
    for bytes in FIXTURES
        .values()
        .map(Vec::as_slice)
        .chain(classes.iter().copied())
    {
        let name = ClassFile::parse(bytes).unwrap().name();
        fs::write(directory.path().join(format!("{name}.class")), bytes).unwrap();
    }
    directory
}

/// The lines that `run(7)` of the class prints, then its result or exception.
pub fn run(class: &[u8]) -> Vec<String> {
    let directory = class_path(&[class]);
    let mut java = newest_jdk().java();
    java.args(["-Xshare:auto", "-XX:TieredStopAtLevel=1", "-cp"])
        .arg(directory.path());
    java.args(["Log", &ClassFile::parse(class).unwrap().name().to_str()]);
    java.succeed().stdout.lines().map(String::from).collect()
}

/// Edits the methods called `name`.
pub fn edit(
    bytes: &[u8],
    name: &str,
    change: impl Fn(&mut MethodEditor, &Member) -> Result<()>,
) -> Result<Vec<u8>> {
    let class = ClassFile::parse(bytes)?;
    let mut editor = Editor::new(&class);
    for member in class.methods().iter().filter(|it| it.name == name) {
        let mut method = editor.method(member)?;
        change(&mut method, member)?;
        method.apply()?;
    }
    Ok(editor.finish())
}

/// Makes a method print its arguments on entry, and them and its outcome at its exits.
pub fn log_calls(method: &mut MethodEditor, member: &Member) -> Result<()> {
    let descriptor = MethodDescriptor::parse(member.descriptor)?;
    let log = |code: &mut Snippet, event: &str, with_this: bool, outcome: Option<Kind>| {
        let count = descriptor.parameters().count() as i32;
        let length = count + i32::from(with_this) + i32::from(outcome.is_some());
        code.string(event).int(length).new_array("java/lang/Object");
        for (index, parameter) in descriptor.parameters().enumerate() {
            store(
                code.dup().int(index as i32).argument(index),
                parameter.kind(),
            );
        }
        if with_this {
            store(code.dup().int(count).this(), Kind::Reference);
        }
        if let Some(kind) = outcome {
            store(code.dup().int(length - 1).outcome(), kind);
        }
        code.invoke_static("Log", "event", "(Ljava/lang/String;[Ljava/lang/Object;)V");
    };
    let has_this = !member.flags.has(Flags::STATIC);
    method.at_entry(|code| log(code, "enter", false, None))?;
    let result = descriptor.result().map(|it| it.kind());
    method.before_return(|code| log(code, "return", has_this, result))?;
    if member.name == "<init>" {
        return Ok(());
    }
    method.on_throw(|code| log(code, "throw", has_this, Some(Kind::Reference)))
}

fn store(code: &mut Snippet, kind: Kind) {
    let primitive = ["I", "J", "F", "D"].get(kind as usize);
    if let Some(primitive) = primitive {
        let descriptor = format!("({primitive})Ljava/lang/String;");
        code.invoke_static("java/lang/String", "valueOf", &descriptor);
    }
    code.array_store("Ljava/lang/Object;");
}
