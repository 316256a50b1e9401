//! Methods and constructors that check every call against their signature.

use jni_sys::jvalue;

use super::value::Source;
use super::{
    Class, Global, JavaType, Jni, Kind, MethodId, Object, ObjectArray, Reference, Signature, Value,
};
use crate::{Error, Result, mutf8};

/// What a parameter or a field accepts.
#[derive(Debug)]
pub(super) struct Slot {
    pub kind: Kind,
    /// The class of a reference type other than `Object`.
    pub class: Option<Global<Class<'static>>>,
}

impl Slot {
    pub fn needs_class(descriptor: &str) -> bool {
        Kind::of(descriptor).is_reference() && descriptor != "Ljava/lang/Object;"
    }

    pub fn admit(&self, jni: Jni<'_>, value: Value<'_>) -> Result<jvalue> {
        let (kind, raw) = value.to_raw();
        if !self.kind.fits(kind) {
            return Err(Error::Mismatch(format!(
                "expected {:?}, found {kind:?}",
                self.kind
            )));
        }
        if let (Value::Object(Some(object)), Some(class)) = (value, &self.class) {
            require_instance(jni, object, class)?;
        }
        Ok(raw)
    }
}

#[inline]
pub(super) fn require_instance(
    jni: Jni<'_>,
    object: impl Reference,
    class: &Global<Class<'static>>,
) -> Result<()> {
    if jni.is_instance_of(object, class.get()) {
        return Ok(());
    }
    Err(Error::Mismatch(format!(
        "expected a {}",
        jni.describe_class(class.get())
    )))
}

#[derive(Debug)]
struct Callable {
    class: Global<Class<'static>>,
    id: MethodId,
    parameters: Vec<Slot>,
    result: Kind,
}

impl Callable {
    fn resolve(
        jni: Jni<'_>,
        class: Class<'_>,
        name: &str,
        descriptor: &str,
        is_static: bool,
    ) -> Result<Callable> {
        jni.require_reference_type(class)?;
        let signature = Signature::parse(descriptor)?;
        let (name, descriptor) = (mutf8::encode(name), mutf8::encode(descriptor));
        // SAFETY: both functions take a reference type and two C strings.
        let id = MethodId::from_raw(unsafe {
            match is_static {
                true => jni!(
                    jni,
                    GetStaticMethodID,
                    class.raw(),
                    name.as_ptr(),
                    descriptor.as_ptr()
                ),
                false => jni!(
                    jni,
                    GetMethodID,
                    class.raw(),
                    name.as_ptr(),
                    descriptor.as_ptr()
                ),
            }
        });
        let id = id.ok_or_else(|| jni.failure())?;
        let slot = |descriptor| Slot {
            kind: Kind::of(descriptor),
            class: None,
        };
        let mut parameters: Vec<_> = signature.parameters.iter().copied().map(slot).collect();
        if signature
            .parameters
            .iter()
            .any(|parameter| Slot::needs_class(parameter))
        {
            jni.with_frame(|jni| {
                let types = parameter_types(jni, class, id, is_static)?;
                for (index, class) in jni.elements(types).enumerate() {
                    let class = class
                        .and_then(|class| jni.cast::<Class>(class))
                        .ok_or("a parameter has no type")?;
                    if Slot::needs_class(signature.parameters[index]) {
                        parameters[index].class = Some(jni.global(class)?);
                    }
                }
                Ok(())
            })?;
        }
        Ok(Callable {
            class: jni.global(class)?,
            id,
            parameters,
            result: Kind::of(signature.result),
        })
    }

    fn admit(&self, jni: Jni<'_>, arguments: &[Value<'_>]) -> Result<Vec<jvalue>> {
        let (expected, found) = (self.parameters.len(), arguments.len());
        if expected != found {
            return Err(Error::Mismatch(format!(
                "expected {expected} arguments, found {found}"
            )));
        }
        let pairs = self.parameters.iter().zip(arguments);
        pairs.map(|(slot, &value)| slot.admit(jni, value)).collect()
    }
}

/// Only reflection knows which classes the names in a descriptor mean to the method's loader.
fn parameter_types<'l>(
    jni: Jni<'l>,
    class: Class<'_>,
    id: MethodId,
    is_static: bool,
) -> Result<ObjectArray<'l>> {
    // SAFETY: the id was resolved in this class, as a method of this sort.
    let method: Object = unsafe {
        jni.created(jni!(
            jni,
            ToReflectedMethod,
            class.raw(),
            id.raw(),
            is_static
        ))
    }?;
    let getter = jni.method(
        jni.class_of(method),
        "getParameterTypes",
        "()[Ljava/lang/Class;",
    )?;
    getter
        .call::<Option<_>>(jni, method, &[])?
        .ok_or_else(|| "a method has no parameter types".into())
}

/// An instance method. It keeps its class loaded, and may be kept and shared between threads.
#[derive(Debug)]
pub struct Method(Callable);

/// A static method. It keeps its class loaded, and may be kept and shared between threads.
#[derive(Debug)]
pub struct StaticMethod(Callable);

/// A constructor. It keeps its class loaded, and may be kept and shared between threads.
#[derive(Debug)]
pub struct Constructor(Callable);

impl Jni<'_> {
    /// Finds an instance method. Initialises the class, and loads the types in the signature.
    pub fn method(self, class: Class<'_>, name: &str, descriptor: &str) -> Result<Method> {
        Callable::resolve(self, class, ordinary(name)?, descriptor, false).map(Method)
    }

    /// Finds a static method. Initialises the class, and loads the types in the signature.
    pub fn static_method(
        self,
        class: Class<'_>,
        name: &str,
        descriptor: &str,
    ) -> Result<StaticMethod> {
        Callable::resolve(self, class, ordinary(name)?, descriptor, true).map(StaticMethod)
    }

    /// Finds a constructor. Initialises the class, and loads the types in the signature.
    pub fn constructor(self, class: Class<'_>, descriptor: &str) -> Result<Constructor> {
        Callable::resolve(self, class, "<init>", descriptor, false).map(Constructor)
    }
}

fn ordinary(name: &str) -> Result<&str> {
    match name.starts_with('<') {
        true => Err(Error::Mismatch(format!(
            "{name} cannot be called as a method"
        ))),
        false => Ok(name),
    }
}

impl Method {
    /// The method as stack frames name it.
    pub fn id(&self) -> MethodId {
        self.0.id
    }

    /// Calls the method, or the receiver's override of it.
    pub fn call<'l, R: JavaType<'l>>(
        &self,
        jni: Jni<'l>,
        receiver: impl Reference,
        arguments: &[Value<'_>],
    ) -> Result<R> {
        self.0.result.require(R::KIND)?;
        require_instance(jni, receiver, &self.0.class)?;
        let arguments = self.0.admit(jni, arguments)?;
        let source = Source::Method(receiver.raw(), self.0.id.raw(), arguments.as_ptr());
        // SAFETY: receiver, arguments and result were checked above.
        jni.checked(unsafe { R::fetch(jni, source) })
    }
}

impl StaticMethod {
    /// The method as stack frames name it.
    pub fn id(&self) -> MethodId {
        self.0.id
    }

    /// Calls the method.
    pub fn call<'l, R: JavaType<'l>>(&self, jni: Jni<'l>, arguments: &[Value<'_>]) -> Result<R> {
        self.0.result.require(R::KIND)?;
        let arguments = self.0.admit(jni, arguments)?;
        let source = Source::StaticMethod(
            self.0.class.get().raw(),
            self.0.id.raw(),
            arguments.as_ptr(),
        );
        // SAFETY: arguments and result were checked above.
        jni.checked(unsafe { R::fetch(jni, source) })
    }
}

impl Constructor {
    /// Makes an object.
    pub fn call<'l>(&self, jni: Jni<'l>, arguments: &[Value<'_>]) -> Result<Object<'l>> {
        let arguments = self.0.admit(jni, arguments)?;
        let (class, id) = (self.0.class.get().raw(), self.0.id.raw());
        // SAFETY: the constructor is this class's, and the arguments were checked above.
        unsafe { jni.created(jni.checked(jni!(jni, NewObjectA, class, id, arguments.as_ptr()))?) }
    }
}
