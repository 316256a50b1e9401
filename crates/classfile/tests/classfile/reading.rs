use classfile::{ClassFile, ConstantPool, Flags, Instruction, Kind, MethodDescriptor, Text};

use crate::support::FIXTURES;

#[test]
fn a_class_describes_itself() {
    let class = ClassFile::parse(&FIXTURES["Subject$Rich"]).unwrap();
    assert_eq!(class.name(), "Subject$Rich");
    assert_eq!(class.super_name().unwrap(), "java/lang/Object");
    assert_eq!(
        class.interfaces().next().unwrap().unwrap(),
        "java/lang/annotation/Annotation"
    );
    assert_eq!(class.source_file().unwrap().unwrap(), "Subject.java");
    assert_eq!(class.version().major, 61);
    assert!(class.flags().has(Flags::INTERFACE));
    assert!(class.code(&class.methods()[0]).unwrap().is_none());
}

#[test]
fn a_call_resolves_against_a_pool_on_its_own() {
    let bytes = &FIXTURES["Subject"];
    let class = ClassFile::parse(bytes).unwrap();
    let constructor = class
        .method("<init>", "(Ljava/lang/CharSequence;)V")
        .unwrap();
    let bytecode = class.code(constructor).unwrap().unwrap().bytecode();

    let pool = ConstantPool::parse(&bytes[10..], class.pool().count()).unwrap();
    let callee = Instruction::at(bytecode, 1)
        .unwrap()
        .member(&pool)
        .unwrap()
        .unwrap();
    assert_eq!(callee.class, "java/lang/Object");
    assert_eq!(callee.name, "<init>");
    assert_eq!(
        Instruction::at(bytecode, 0).unwrap().member(&pool),
        Ok(None)
    );
}

#[test]
fn descriptors_are_split_into_types() {
    let descriptor = MethodDescriptor::parse(Text(b"(J[[DLa)b;Z)F")).unwrap();
    let parameters: Vec<_> = descriptor.parameters().map(|it| it.descriptor()).collect();
    assert_eq!(parameters, ["J", "[[D", "La)b;", "Z"]);
    assert_eq!(descriptor.parameter_slots(), 5);
    assert_eq!(descriptor.result().unwrap().kind(), Kind::Float);
    for bad in ["", "(", "()", "(V)V", "(La)V", "()II", "([)V"] {
        assert!(
            MethodDescriptor::parse(Text(bad.as_bytes())).is_err(),
            "{bad}"
        );
    }
}

#[test]
fn text_is_modified_utf8() {
    let text = Text(b"\xC0\x80\xED\xA0\xBD\xED\xB8\x80");
    assert_eq!(text, "\0\u{1F600}");
    assert_eq!(text.to_str(), "\0\u{1F600}");
    assert!(Text(b"a\xED\xA0\xBD").to_str().starts_with("a\u{FFFD}"));
}
