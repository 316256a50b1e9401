//! The JDK methods through which programs reach things dynamically, as data.
//!
//! [`PROBES`] has one row for each method that the agent weaves. A row says where the method is
//! ([`Target`]), when its probe fires ([`Moment`]), which values the probe takes ([`Operands`]) and
//! what a call means ([`Meaning`]). [`call_sites`] is the same knowledge from the caller's side:
//! the methods that a program's own code names when it reaches one of those rows.

mod call_sites;
#[rustfmt::skip]
mod table;

pub use call_sites::{CallSite, JDK_SUBCLASSES, call_sites};
pub use table::{CONDUITS, OWNERS, PROBES};

/// One probed method.
#[derive(Debug, Clone, Copy)]
pub struct Probe {
    /// The code that is woven.
    pub target: Target,
    /// The method's name.
    pub method: &'static str,
    /// The method's descriptor.
    pub descriptor: &'static str,
    /// The descriptor of a private overload that reflection and method handles call in the
    /// method's place, on the JDKs that have it (`@CallerSensitiveAdapter`, JDK 18).
    pub adapter: Option<&'static str>,
    /// The first feature release that has the method.
    pub since: u32,
    /// When the probe fires.
    pub moment: Moment,
    /// What the probe takes.
    pub operands: Operands,
    /// What a call means.
    pub meaning: Meaning,
    /// How the probe may learn who called.
    pub caller: Caller,
}

/// The code that a [`Probe`] is woven into. Classes have internal names, such as `java/lang/Class`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    /// The method of this JDK class.
    Method(&'static str),
    /// The method of this JDK class, and that of any class loader which overrides it.
    Overridable(&'static str),
    /// Only the overrides, because the method of this class leads to another probe.
    Overrides(&'static str),
    /// Calls from outside the JDK to the method of this class, which is native and has no code.
    /// The probe's one operand is the value on top of the stack.
    Calls(&'static str),
}

impl Target {
    /// The class that declares the method.
    pub const fn class(self) -> &'static str {
        let (Self::Method(class)
        | Self::Overridable(class)
        | Self::Overrides(class)
        | Self::Calls(class)) = self;
        class
    }
}

/// When a probe fires.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    /// Before the method runs.
    Entry,
    /// When it returns normally.
    Return,
    /// When it returns or throws. A null result counts as a failure.
    Exit,
    /// Before it runs, since it may never return, and at its exit to learn the outcome.
    Around,
}

/// A value in the woven method.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Value {
    /// `null`.
    Null,
    /// The number 0.
    Zero,
    /// The name of the woven method.
    MethodName,
    /// The receiver.
    This,
    /// A parameter, counted from 0 without the receiver.
    Parameter(u8),
    /// A field of the receiver, by name and descriptor.
    Field(&'static str, &'static str),
}

/// The values that a probe takes. Each variant has its method in the probe class.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operands {
    /// A class, a name and an array of classes.
    Lookup(Value, Value, Value),
    /// A class, a name and a method type.
    Handle(Value, Value, Value),
    /// An object that stands for its class, a name and a method type.
    Bound(Value, Value, Value),
    /// The receiver, which is a `Method`, `Constructor` or `Field`.
    Member,
    /// A `Method`, `Constructor` or `Field`.
    Reflected(Value),
    /// A class and a `Constructor`.
    Construction(Value, Value),
    /// The class of the result.
    ResultClass,
    /// A bundle's name and a locale.
    Bundle(Value, Value),
    /// The receiver, if it is a class loader, a name and a module's name.
    Loader(Value, Value),
    /// The receiver, which is a `ZipFile`, and an entry's name.
    ZipEntry(Value),
    /// An `ObjectStreamClass`.
    StreamClass(Value),
    /// A target handle, a function descriptor and linker options.
    Foreign(Value, Value, Value),
}

/// How a probe may learn who called, which caller filters need to know.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    /// Caller filters do not apply.
    Unfiltered,
    /// The method can be hidden from `Reflection.getCallerClass`, which then names its caller.
    Direct,
    /// As [`Caller::Direct`], unless a security manager may be installed: the method calls
    /// caller-sensitive methods that would then judge the wrong class.
    DirectUnlessSecured,
    /// Only by walking the stack. The method calls probed methods for purposes of its own, which
    /// would pass for its caller's if it were hidden.
    Walked,
}

/// What a call of a probed method means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    /// A class is looked up by name.
    ClassByName,
    /// A loader is asked for a class, by the program or by the JVM itself.
    LoadClass,
    /// All of a class's members, or other parts of its structure, are listed.
    Query,
    /// The method or constructor around a local class is looked up.
    Enclosing,
    /// A field is looked up.
    FieldLookup,
    /// A method or constructor is looked up.
    MethodLookup,
    /// An instance is made with the constructor that has no parameters.
    NewInstance,
    /// A reflected method or constructor is called, or a reflected field is read or written.
    Use,
    /// A reflected member is turned into a handle.
    Unreflect,
    /// The offset of a field is taken.
    FieldOffset,
    /// An instance is made without a constructor.
    Allocate,
    /// An array class is made from its component class.
    ArrayOf,
    /// An array of several dimensions is made.
    Array,
    /// A proxy class is made.
    Proxy,
    /// An interface is implemented with a method handle.
    HandleProxy,
    /// A handle for a method or constructor is looked up.
    MethodHandle,
    /// A handle for a field is looked up.
    FieldHandle,
    /// The classes in a method descriptor are looked up.
    MethodType,
    /// A resource is looked up.
    Resource,
    /// An entry of a zip file, which may be on the class path, is looked up.
    ZipEntry,
    /// A resource bundle is looked up.
    Bundle,
    /// A class's serialized form is used.
    Serializable,
    /// A stream names a class.
    StreamClass,
    /// A lambda is deserialized.
    SerializedLambda,
    /// A constructor that makes instances as deserialization does is asked for.
    SerializationConstructor,
    /// A handle for a native function is made.
    Downcall,
    /// A native function that calls Java is made.
    Upcall,
}
