//! Fields that check every access against their type.

use std::sync::OnceLock;

use jni_sys::jfieldID;

use super::method::{Slot, require_instance};
use super::value::Source;
use super::{Class, Global, JavaType, Jni, Kind, Object, Reference, Value, raw_or_null};
use crate::{Result, mutf8};

#[derive(Debug)]
struct Variable {
    class: Global<Class<'static>>,
    id: jfieldID,
    is_static: bool,
    kind: Kind,
    needs_class: bool,
    /// Resolved by the first write, since that loads the field's type.
    slot: OnceLock<Slot>,
}

// SAFETY: a field id is valid on every thread while its class is loaded.
unsafe impl Send for Variable {}
// SAFETY: as for `Send`.
unsafe impl Sync for Variable {}

impl Variable {
    fn resolve(
        jni: Jni<'_>,
        class: Class<'_>,
        name: &str,
        descriptor: &str,
        is_static: bool,
    ) -> Result<Variable> {
        jni.require_reference_type(class)?;
        let (kind, needs_class) = (Kind::of(descriptor), Slot::needs_class(descriptor));
        let (name, descriptor) = (mutf8::encode(name), mutf8::encode(descriptor));
        // SAFETY: both functions take a reference type and two C strings.
        let id = unsafe {
            match is_static {
                true => jni!(
                    jni,
                    GetStaticFieldID,
                    class.raw(),
                    name.as_ptr(),
                    descriptor.as_ptr()
                ),
                false => jni!(
                    jni,
                    GetFieldID,
                    class.raw(),
                    name.as_ptr(),
                    descriptor.as_ptr()
                ),
            }
        };
        if id.is_null() {
            return Err(jni.failure());
        }
        Ok(Variable {
            class: jni.global(class)?,
            id,
            is_static,
            kind,
            needs_class,
            slot: OnceLock::new(),
        })
    }

    fn admit(&self, jni: Jni<'_>, value: Value<'_>) -> Result<()> {
        let slot = match self.slot.get() {
            Some(slot) => slot,
            None => {
                let class = self
                    .needs_class
                    .then(|| jni.with_frame(|jni| self.declared_type(jni)))
                    .transpose()?;
                self.slot.get_or_init(|| Slot {
                    kind: self.kind,
                    class,
                })
            }
        };
        slot.admit(jni, value).map(drop)
    }

    fn declared_type(&self, jni: Jni<'_>) -> Result<Global<Class<'static>>> {
        let class = self.class.get().raw();
        // SAFETY: the id was resolved in this class, as a field of this sort.
        let field: Object =
            unsafe { jni.created(jni!(jni, ToReflectedField, class, self.id, self.is_static)) }?;
        jni.global(jni.class_property(field, "getType")?)
    }
}

/// An instance field. It keeps its class loaded, and may be kept and shared between threads.
#[derive(Debug)]
pub struct Field(Variable);

/// A static field. It keeps its class loaded, and may be kept and shared between threads.
#[derive(Debug)]
pub struct StaticField(Variable);

impl Jni<'_> {
    /// Finds an instance field, whatever its access modifiers. Initialises the class.
    pub fn field(self, class: Class<'_>, name: &str, descriptor: &str) -> Result<Field> {
        Variable::resolve(self, class, name, descriptor, false).map(Field)
    }

    /// Finds a static field, whatever its access modifiers. Initialises the class.
    pub fn static_field(
        self,
        class: Class<'_>,
        name: &str,
        descriptor: &str,
    ) -> Result<StaticField> {
        Variable::resolve(self, class, name, descriptor, true).map(StaticField)
    }
}

macro_rules! store {
    ($jni:ident, $holder:expr, $id:expr, $value:ident, $object:ident, $($variant:ident $function:ident)*) => {
        match $value {
            Value::Object(object) => jni!($jni, $object, $holder, $id, raw_or_null(object)),
            $(Value::$variant(value) => jni!($jni, $function, $holder, $id, value),)*
        }
    };
}

impl Field {
    /// Reads the field of `object`.
    #[inline]
    pub fn get<'l, T: JavaType<'l>>(&self, jni: Jni<'l>, object: impl Reference) -> Result<T> {
        self.0.kind.require(T::KIND)?;
        require_instance(jni, object, &self.0.class)?;
        // SAFETY: the object has this field, and the field has this type.
        Ok(unsafe { T::fetch(jni, Source::Field(object.raw(), self.0.id)) })
    }

    /// Writes the field of `object`.
    pub fn set<'v>(
        &self,
        jni: Jni<'_>,
        object: impl Reference,
        value: impl Into<Value<'v>>,
    ) -> Result<()> {
        let value = value.into();
        require_instance(jni, object, &self.0.class)?;
        self.0.admit(jni, value)?;
        // SAFETY: the object has this field, and the value has its type.
        unsafe {
            store! {
                jni, object.raw(), self.0.id, value, SetObjectField,
                Boolean SetBooleanField Byte SetByteField Char SetCharField Short SetShortField
                Int SetIntField Long SetLongField Float SetFloatField Double SetDoubleField
            }
        }
        Ok(())
    }
}

impl StaticField {
    /// Reads the field.
    #[inline]
    pub fn get<'l, T: JavaType<'l>>(&self, jni: Jni<'l>) -> Result<T> {
        self.0.kind.require(T::KIND)?;
        // SAFETY: the class has this field, and the field has this type.
        Ok(unsafe {
            T::fetch(
                jni,
                Source::StaticField(self.0.class.get().raw(), self.0.id),
            )
        })
    }

    /// Writes the field.
    pub fn set<'v>(&self, jni: Jni<'_>, value: impl Into<Value<'v>>) -> Result<()> {
        let value = value.into();
        self.0.admit(jni, value)?;
        // SAFETY: the class has this field, and the value has its type.
        unsafe {
            store! {
                jni, self.0.class.get().raw(), self.0.id, value, SetStaticObjectField,
                Boolean SetStaticBooleanField Byte SetStaticByteField Char SetStaticCharField
                Short SetStaticShortField Int SetStaticIntField Long SetStaticLongField
                Float SetStaticFloatField Double SetStaticDoubleField
            }
        }
        Ok(())
    }
}
