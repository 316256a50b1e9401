//! Uses all that the crate offers on one class. The fuzz target shares this file.

use classfile::{ClassFile, Editor, Kind, Member, MethodDescriptor, Result, Snippet};

/// Reads every part of a class.
pub fn read_all(class: &ClassFile) -> Result<()> {
    let pool = class.pool();
    for index in 0..pool.count() {
        let _ = (
            pool.constant(index),
            pool.dynamic(index),
            pool.member(index),
        );
        let _ = pool.text(index).map(|text| text.to_str());
    }
    class.interfaces().try_for_each(|name| name.map(drop))?;
    class.source_file()?;
    class.bootstrap_methods()?;
    for method in class.methods() {
        let Some(code) = class.code(method)? else {
            continue;
        };
        let lines = code.line_numbers(pool)?;
        for instruction in code.instructions() {
            let instruction = instruction?;
            instruction.member(pool)?;
            instruction.targets().try_for_each(|it| it.map(drop))?;
            let _ = (instruction.loads(), lines.line(instruction.offset));
        }
    }
    Ok(())
}

/// Splices code that has no effect into every place of a method.
pub fn splice_everywhere<'a>(
    editor: &mut Editor<'a>,
    class: &ClassFile<'a>,
    member: &Member<'a>,
) -> Result<()> {
    let Some(code) = class.code(member)? else {
        return Ok(());
    };
    let descriptor = MethodDescriptor::parse(member.descriptor)?;
    let has_this = !member.flags.has(classfile::Flags::STATIC);
    let is_constructor = member.name == "<init>";
    let touch_arguments = |code: &mut Snippet, with_this: bool| {
        if with_this {
            code.this().pop();
        }
        for (index, parameter) in descriptor.parameters().enumerate() {
            discard(code.argument(index), parameter.kind());
        }
    };

    let mut method = editor.method(member)?;
    method.annotate("Lnowhere/Marker;")?;
    method.at_entry(|code| touch_arguments(code.null().pop(), has_this && !is_constructor))?;
    method.before_return(|code| {
        touch_arguments(code, has_this);
        if let Some(result) = descriptor.result() {
            discard(code.outcome(), result.kind());
        }
    })?;
    if !is_constructor {
        method.on_throw(|code| touch_arguments(code.outcome().pop(), has_this))?;
    }
    for instruction in code.instructions() {
        let instruction = instruction?;
        if instruction.opcode == classfile::opcode::NEW || instruction.offset % 64 == 5 {
            method.before(instruction.offset, |code| {
                code.int(100).pop();
            })?;
        }
    }
    method.apply()
}

fn discard(code: &mut Snippet, kind: Kind) {
    match kind.slots() {
        2 => code.pop2(),
        _ => code.pop(),
    };
}

/// Reads and edits whatever can be read and edited. What is written must be readable.
pub fn survive(bytes: &[u8]) -> Result<()> {
    let class = ClassFile::parse(bytes)?;
    let read = read_all(&class);
    let mut editor = Editor::new(&class);
    let mut edited = Ok(());
    for method in class.methods() {
        edited = edited.and(splice_everywhere(&mut editor, &class, method));
    }
    let output = editor.finish();
    let output = ClassFile::parse(&output).expect("the editor's output");
    assert!(read.is_err() || read_all(&output).is_ok());
    read.and(edited)
}
