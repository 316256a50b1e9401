//! Assertions that run inside the JVM. One that fails shows on standard error, and yields 0.

use jvmti::{Class, Env, Error, JavaString, Object, Result, Value};

use crate::Exercise;

const JOIN: &str = "(Ljava/lang/CharSequence;I[D)Ljava/lang/String;";

pub fn run<'l>(
    agent: &Exercise,
    env: Env<'l>,
    what: Option<JavaString<'_>>,
    subject: Option<Object<'l>>,
) -> Result<i32> {
    match env.string(what.unwrap()).as_str() {
        "calls" => calls(env, subject.unwrap())?,
        "mismatches" => mismatches(env, subject.unwrap())?,
        "exceptions" => exceptions(env, subject.unwrap())?,
        "frames" => {
            (0..20_000).try_for_each(|_| env.with_frame(|env| env.new_string("brief").map(drop)))?
        }
        "outer frame" => drop(env.with_frame(|_| env.new_string("dangling"))?),
        "stack" => stack(env)?,
        "classes" => classes(env, env.cast(subject.unwrap()).unwrap())?,
        "retransform" => env.retransform_classes(&[env.cast(subject.unwrap()).unwrap()])?,
        "keep" => {
            *agent.kept.lock().unwrap() = Some(env.global(subject.unwrap())?);
            *agent.watched.lock().unwrap() = Some(env.weak(subject.unwrap())?);
        }
        "let go" => {
            let kept = agent.kept.lock().unwrap().take().unwrap();
            assert!(env.refers_to(agent.watched.lock().unwrap().as_ref().unwrap(), kept.get()));
            // Dropped where the JVM cannot be called, it is freed when the next one is made.
            std::thread::spawn(move || drop(kept)).join().unwrap();
            env.global(env.current_thread()?)?;
        }
        "collected" => {
            let weak = agent.watched.lock().unwrap().take().unwrap();
            assert!(weak.is_collected(env.jni) && weak.upgrade(env.jni).is_none());
        }
        "busy" => {
            let count: i32 = agent
                .cached
                .get(env)
                .unwrap()
                .count
                .get(env.jni, subject.unwrap())?;
            assert_eq!(count, 7);
            env.frames(0)
                .try_for_each(|frame| env.source_frame(frame?).map(drop))?;
        }
        "nothing" => {}
        other => panic!("no check {other}"),
    }
    Ok(1)
}

fn calls(env: Env<'_>, object: Object<'_>) -> Result<()> {
    let (jni, class) = (env.jni, env.class_of(object));
    let arguments = [
        env.new_string("a")?.into(),
        2.into(),
        env.new_array(&[0.5, 1.5])?.into(),
    ];
    let joined: Option<JavaString> = env
        .static_method(class, "join", JOIN)?
        .call(jni, &arguments)?;
    assert_eq!(env.string(joined.unwrap()), "a:2:1.5");

    let count = env.field(class, "count", "I")?;
    count.set(jni, object, count.get::<i32>(jni, object)? + 1)?;
    assert_eq!(count.get::<i32>(jni, object)?, 8);
    let total = env.static_field(class, "total", "J")?;
    total.set(jni, total.get::<i64>(jni)? + 1)?;
    assert_eq!(total.get::<i64>(jni)?, (1 << 40) + 1);

    let list_class = env.find_class("java/util/ArrayList")?;
    let list = env
        .constructor(list_class, "(I)V")?
        .call(jni, &[4.into()])?;
    assert!(
        env.method(list_class, "add", "(Ljava/lang/Object;)Z")?
            .call::<bool>(jni, list, &[Value::NULL])?
    );
    let names = env.field(class, "names", "Ljava/util/List;")?;
    names.set(jni, object, list)?;
    assert!(env.is_same_object(names.get::<Option<Object>>(jni, object)?.unwrap(), list));

    let array = env.new_object_array(class, 2)?;
    env.set_element(array, 1, Some(object))?;
    assert_eq!(
        env.elements(array)
            .map(|it| it.is_some())
            .collect::<Vec<_>>(),
        [false, true]
    );
    assert_eq!(env.bytes(env.new_array(&[-1, 1])?), [255, 1]);
    env.set_tag(object, 99)?;
    assert_eq!(env.tag(object)?, 99);
    Ok(())
}

fn mismatches(env: Env<'_>, object: Object<'_>) -> Result<()> {
    #[track_caller]
    fn refused<T: std::fmt::Debug>(result: Result<T>) {
        assert!(matches!(result, Err(Error::Mismatch(_))), "{result:?}");
    }
    let (jni, class, text) = (env.jni, env.class_of(object), env.new_string("text")?);
    let (join, values) = (
        env.static_method(class, "join", JOIN)?,
        env.new_array(&[0.0; 2])?.into(),
    );
    refused(join.call::<Option<Object>>(jni, &[text.into()]));
    refused(join.call::<Option<Object>>(jni, &[object.into(), 1.into(), values]));
    refused(join.call::<Option<Object>>(jni, &[text.into(), 1i64.into(), values]));
    refused(join.call::<Option<Object>>(jni, &[1.into(), 1.into(), values]));
    refused(
        join.call::<Option<Object>>(jni, &[text.into(), 1.into(), env.new_array(&[0i8])?.into()]),
    );
    refused(join.call::<Option<Class>>(jni, &[text.into(), 1.into(), values]));
    refused(env.method(class, "fail", "()V")?.call::<()>(jni, text, &[]));
    refused(env.method(class, "<init>", "()V"));

    let count = env.field(class, "count", "I")?;
    refused(count.get::<Option<Object>>(jni, object));
    refused(count.get::<i32>(jni, text));
    refused(count.set(jni, object, text));
    refused(
        env.field(class, "names", "Ljava/util/List;")?
            .set(jni, object, text),
    );

    let int = env.static_field(
        env.find_class("java/lang/Integer")?,
        "TYPE",
        "Ljava/lang/Class;",
    )?;
    let int = int.get::<Option<Class>>(jni)?.unwrap();
    assert_eq!(env.class_name(int)?, "int");
    refused(env.field(int, "value", "I"));
    refused(env.method(int, "hashCode", "()I"));
    refused(env.new_object_array(int, 1));
    refused(env.define_class("a/B", Some(object), &[]));
    refused(env.reflected_method(object));
    refused(env.reflected_field(object));
    assert!(env.cast::<JavaString>(object).is_none() && env.thread_info(object).is_err());
    Ok(())
}

fn exceptions(env: Env<'_>, object: Object<'_>) -> Result<()> {
    let class = env.class_of(object);
    let thrown = env
        .method(class, "fail", "()V")?
        .call::<()>(env.jni, object, &[]);
    assert_eq!(
        thrown.unwrap_err().to_string(),
        "java.lang.IllegalStateException: on purpose"
    );
    assert_eq!(
        env.find_class("a/B").unwrap_err().to_string(),
        "java.lang.NoClassDefFoundError: a/B"
    );
    let array = env.new_object_array(class, 1)?;
    assert!(matches!(env.element(array, 1), Err(Error::Exception(_))));
    assert!(matches!(
        env.set_element(array, 0, Some(array.into())),
        Err(Error::Exception(_))
    ));
    assert!(matches!(
        env.field(class, "count", "J"),
        Err(Error::Exception(_))
    ));
    assert!(matches!(
        env.define_class("a/B", None, b"abc"),
        Err(Error::Exception(_))
    ));
    Ok(())
}

fn stack(env: Env<'_>) -> Result<()> {
    let whole = env.stack(0)?;
    assert_eq!((whole.len(), env.stack_depth()?), (303, 303));
    assert_eq!(env.frames(0).collect::<Result<Vec<_>>>()?, whole);
    assert_eq!(env.stack_slice(300, usize::MAX)?, whole[300..]);
    assert_eq!((env.frame(302)?, env.frame(303)?), (Some(whole[302]), None));
    assert_eq!(
        env.source_frame(whole[0])?.to_string(),
        "demo.Exercise.check(Native Method)"
    );
    assert_eq!(
        env.source_frame(whole[1])?.to_string(),
        "demo.Exercise.descend(Exercise.java:34)"
    );
    let instruction = env.bytecodes(whole[1].method)?[whole[1].bytecode_index.unwrap() as usize];
    assert_eq!(instruction, 0xB8, "invokestatic");
    Ok(())
}

fn classes(env: Env<'_>, untouched: Class<'_>) -> Result<()> {
    assert_eq!(env.class_signature(untouched)?, "Ldemo/Exercise$Untouched;");
    assert!(!env.class_status(untouched)?.is_initialized());
    assert!(env.class_modifiers(untouched)?.is_static() && env.is_modifiable_class(untouched)?);
    assert!(
        env.loaded_classes()?
            .into_iter()
            .any(|class| env.is_same_object(class, untouched))
    );
    let module = env.module_of(untouched)?;
    assert!(
        env.modules()?
            .into_iter()
            .any(|other| env.is_same_object(other, module))
    );
    assert!(env.class_loader(untouched)?.is_some());
    assert!(
        env.class_loader(env.superclass(untouched).unwrap())?
            .is_none()
    );

    let exercise = env.find_class("demo/Exercise")?;
    assert_eq!(
        env.class_name(env.interfaces(exercise)?[0])?,
        "java.lang.Cloneable"
    );
    let total = env.fields(exercise)?[0];
    assert_eq!(env.field_name(total)?.descriptor, "J");
    assert!(env.field_modifiers(total)?.is_static());
    assert!(
        env.constant_pool(exercise)?
            .bytes
            .windows(10)
            .any(|text| text == b"on purpose")
    );
    assert_eq!(env.thread_info(env.current_thread()?)?.name, "main");
    Ok(())
}
