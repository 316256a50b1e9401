//! Questions about classes. None of them loads or initialises one.

use std::ptr::null_mut;

use crate::error::unless;
use crate::raw::output;
use crate::{Class, Env, ErrorCode, FieldId, MethodId, Object, Reference, Result};

macro_rules! flags {
    ($(#[$doc:meta])* $name:ident { $($(#[$flag_doc:meta])* $flag:ident = $bit:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $name(pub i32);

        impl $name {$(
            $(#[$flag_doc])*
            pub fn $flag(self) -> bool {
                self.0 & $bit != 0
            }
        )*}
    };
}

flags! {
    /// How far a class has come.
    ClassStatus {
        /// Its methods and fields can be listed.
        is_prepared = 2,
        /// Its static initialiser has finished.
        is_initialized = 4,
        /// Its initialisation has failed.
        is_erroneous = 8,
        /// It is an array type, and has no other status.
        is_array = 16,
        /// It is a primitive type, and has no other status.
        is_primitive = 32,
    }
}

flags! {
    /// The access flags of a class, method or field.
    Modifiers {
        /// `ACC_PUBLIC`
        is_public = 0x1,
        /// `ACC_PRIVATE`
        is_private = 0x2,
        /// `ACC_STATIC`
        is_static = 0x8,
        /// `ACC_FINAL`
        is_final = 0x10,
        /// `ACC_NATIVE`
        is_native = 0x100,
        /// `ACC_INTERFACE`
        is_interface = 0x200,
        /// `ACC_ABSTRACT`
        is_abstract = 0x400,
    }
}

/// A class's constant pool in class-file format, with the indices that [`Env::bytecodes`] uses.
#[derive(Debug)]
pub struct ConstantPool {
    /// The class file's `constant_pool_count`.
    pub count: u16,
    /// The entries.
    pub bytes: Vec<u8>,
}

impl<'l> Env<'l> {
    /// Every class, interface and array type that is loaded.
    pub fn loaded_classes(self) -> Result<Vec<Class<'l>>> {
        // SAFETY: the function allocates a list of local references to classes.
        unsafe { self.references(|count, list| self.tool().GetLoadedClasses(count, list)) }
    }

    /// Sends loaded classes through the class-file hooks again. Needs `RetransformClasses`.
    pub fn retransform_classes(self, classes: &[Class<'_>]) -> Result<()> {
        if classes.is_empty() {
            return Ok(());
        }
        // SAFETY: a `Class` has the layout of a `jclass`.
        unsafe {
            self.tool()
                .RetransformClasses(classes.len() as i32, classes.as_ptr().cast())
        }
    }

    /// Whether a class can be retransformed.
    pub fn is_modifiable_class(self, class: Class<'_>) -> Result<bool> {
        // SAFETY: takes any class, and writes its result.
        unsafe { output(|answer| self.tool().IsModifiableClass(class.raw(), answer)) }
    }

    /// The class's descriptor: `Ljava/lang/String;`, `[I`, `I`, or for a hidden class `La/B.0x1f;`.
    pub fn class_signature(self, class: Class<'_>) -> Result<String> {
        // SAFETY: takes any class, and allocates its result; the generic signature is optional.
        unsafe {
            self.tool()
                .text(|text| self.tool().GetClassSignature(class.raw(), text, null_mut()))
        }
    }

    /// What `Class.getName` returns: `java.lang.String`, `[I`, `int`, or for a hidden class `a.B/0x1f`.
    pub fn class_name(self, class: Class<'_>) -> Result<String> {
        self.class_signature(class)
            .map(|signature| name_of(&signature))
    }

    /// How far a class has come.
    pub fn class_status(self, class: Class<'_>) -> Result<ClassStatus> {
        // SAFETY: takes any class, and writes its result.
        unsafe { output(|status| self.tool().GetClassStatus(class.raw(), status)) }.map(ClassStatus)
    }

    /// The class's access flags.
    pub fn class_modifiers(self, class: Class<'_>) -> Result<Modifiers> {
        // SAFETY: takes any class, and writes its result.
        unsafe { output(|flags| self.tool().GetClassModifiers(class.raw(), flags)) }.map(Modifiers)
    }

    /// The name of the source file, if the class has one and the agent has `GetSourceFileName`.
    pub fn source_file(self, class: Class<'_>) -> Result<Option<String>> {
        // SAFETY: takes any class, and allocates its result.
        let name = unsafe {
            self.tool()
                .text(|text| self.tool().GetSourceFileName(class.raw(), text))
        };
        unless(
            name,
            &[
                ErrorCode::ABSENT_INFORMATION,
                ErrorCode::MUST_POSSESS_CAPABILITY,
            ],
        )
    }

    /// The defining loader; none for the boot loader.
    pub fn class_loader(self, class: Class<'_>) -> Result<Option<Object<'l>>> {
        // SAFETY: takes any class, and writes a local reference.
        unsafe { self.nullable(|loader| self.tool().GetClassLoader(class.raw(), loader)) }
    }

    /// The interfaces that a prepared class names in its declaration.
    pub fn interfaces(self, class: Class<'_>) -> Result<Vec<Class<'l>>> {
        // SAFETY: takes any class, and allocates a list of local references to classes.
        unsafe {
            self.references(|count, list| {
                self.tool()
                    .GetImplementedInterfaces(class.raw(), count, list)
            })
        }
    }

    /// The methods that a prepared class declares, with constructors and static initialiser.
    pub fn methods(self, class: Class<'_>) -> Result<Vec<MethodId>> {
        // SAFETY: takes any class, and allocates a list.
        let ids = unsafe {
            self.tool()
                .list(|count, list| self.tool().GetClassMethods(class.raw(), count, list))
        }?;
        Ok(ids.into_iter().filter_map(MethodId::from_raw).collect())
    }

    /// The fields that a prepared class declares.
    pub fn fields<'c>(self, class: Class<'c>) -> Result<Vec<FieldId<'c>>> {
        // SAFETY: takes any class, and allocates a list of that class's fields.
        unsafe {
            let ids = self
                .tool()
                .list(|count, list| self.tool().GetClassFields(class.raw(), count, list))?;
            Ok(ids
                .into_iter()
                .filter_map(|id| FieldId::from_raw(class, id))
                .collect())
        }
    }

    /// The class's constant pool. Needs `GetConstantPool`.
    pub fn constant_pool(self, class: Class<'_>) -> Result<ConstantPool> {
        let mut count = 0;
        // SAFETY: takes any class, and allocates a list of bytes.
        let bytes = unsafe {
            self.tool().list(|size, bytes| {
                self.tool()
                    .GetConstantPool(class.raw(), &mut count, size, bytes)
            })
        }?;
        Ok(ConstantPool {
            count: count as u16,
            bytes,
        })
    }
}

fn name_of(signature: &str) -> String {
    let name = match signature {
        "Z" => "boolean",
        "B" => "byte",
        "C" => "char",
        "S" => "short",
        "I" => "int",
        "J" => "long",
        "F" => "float",
        "D" => "double",
        "V" => "void",
        _ => signature
            .strip_prefix('L')
            .and_then(|name| name.strip_suffix(';'))
            .unwrap_or(signature),
    };
    // A hidden class's suffix follows a dot in its signature and a slash in its name.
    let swap = |character| match character {
        '/' => '.',
        '.' => '/',
        other => other,
    };
    name.chars().map(swap).collect()
}
