//! Reads the JDK's objects through their fields, so that no Java code has to run.

use std::sync::OnceLock;

use jvmti::{Env, JavaString, JavaType, Object, ObjectArray, Reference, Result};

/// An instance field of a JDK class. It is looked up at its first use, when an instance exists, so
/// that the lookup initialises nothing.
pub struct Field {
    class: &'static str,
    name: &'static str,
    descriptor: &'static str,
    found: OnceLock<jvmti::Field>,
}

pub const CLASS: &str = "Ljava/lang/Class;";
pub const CLASSES: &str = "[Ljava/lang/Class;";
pub const STRING: &str = "Ljava/lang/String;";
pub const LIST: &str = "Ljava/util/List;";

impl Field {
    pub const fn new(class: &'static str, name: &'static str, descriptor: &'static str) -> Field {
        Field {
            class,
            name,
            descriptor,
            found: OnceLock::new(),
        }
    }

    pub fn get<'l, T: JavaType<'l>>(&self, env: Env<'l>, object: impl Reference) -> Result<T> {
        let field = once(&self.found, || {
            env.field(env.find_class(self.class)?, self.name, self.descriptor)
        })?;
        field.get(env.jni, object)
    }

    /// The value of a field that is never null.
    pub fn required<'l, T>(&self, env: Env<'l>, object: impl Reference) -> Result<T>
    where
        Option<T>: JavaType<'l>,
    {
        let value: Option<T> = self.get(env, object)?;
        value.ok_or_else(|| format!("{}.{} is null", self.class, self.name).into())
    }

    pub fn text(&self, env: Env<'_>, object: impl Reference) -> Result<Option<String>> {
        Ok(self
            .get::<Option<JavaString>>(env, object)?
            .map(|text| env.string(text)))
    }
}

/// An instance method of a JDK class that takes no arguments and runs none of the program's code.
pub struct Getter {
    class: &'static str,
    name: &'static str,
    descriptor: &'static str,
    found: OnceLock<jvmti::Method>,
}

impl Getter {
    pub const fn new(class: &'static str, name: &'static str, descriptor: &'static str) -> Getter {
        Getter {
            class,
            name,
            descriptor,
            found: OnceLock::new(),
        }
    }

    pub fn call<'l, T: JavaType<'l>>(&self, env: Env<'l>, object: impl Reference) -> Result<T> {
        let method = once(&self.found, || {
            env.method(env.find_class(self.class)?, self.name, self.descriptor)
        })?;
        method.call(env.jni, object, &[])
    }
}

/// The elements of one of the JDK's own lists.
pub fn list<'l>(env: Env<'l>, list: Object<'l>) -> Result<Vec<Object<'l>>> {
    static TO_ARRAY: Getter = Getter::new("java/util/List", "toArray", "()[Ljava/lang/Object;");
    let array: Option<ObjectArray> = TO_ARRAY.call(env, list)?;
    Ok(array.map_or_else(Vec::new, |array| env.elements(array).flatten().collect()))
}

/// Fills `cell` without making other threads wait: one that waits in native code for another
/// that is suspended, or blocked on a class, would be a deadlock that the program does not have.
pub fn once<T>(cell: &OnceLock<T>, find: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => find().map(|value| cell.get_or_init(|| value)),
    }
}
