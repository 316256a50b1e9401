//! Calls through the foreign function API.

use super::Name;

/// One shape of call between Java and native code.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ForeignCall {
    /// Its direction, and its target if that is known.
    pub target: ForeignTarget,
    /// Its layouts. Only a direct upcall may go without, and then means every overload.
    pub descriptor: Option<Descriptor>,
    /// Its linker options.
    pub options: LinkerOptions,
}

/// Where a foreign call goes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ForeignTarget {
    /// To native code.
    Downcall,
    /// To any method handle.
    Upcall,
    /// To one static method.
    DirectUpcall {
        /// The class that declares it.
        class: Name,
        /// Its name.
        method: Name,
    },
}

/// The layouts of a foreign call, in the builder's notation: `jint`, `struct(void*,jlong)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Descriptor {
    /// The result's layout, or `void`.
    pub return_type: Name,
    /// The parameters' layouts.
    pub parameter_types: Vec<Name>,
}

/// The options of a downcall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LinkerOptions {
    /// The index of the first variadic argument.
    pub first_variadic_arg: Option<u32>,
    /// Whether `errno` and the like are captured.
    pub capture_call_state: bool,
    /// For a critical call, whether it may access the heap.
    pub critical: Option<bool>,
}
