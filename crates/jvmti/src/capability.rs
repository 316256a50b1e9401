//! What an agent asks of the JVM: a version, capabilities and events.

/// A version of JVMTI. From 9 on it is the JDK's feature version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    /// The major number.
    pub major: u16,
    /// The minor number.
    pub minor: u8,
}

impl Version {
    /// What JDK 7 and 8 offer.
    pub const V1_2: Version = Version { major: 1, minor: 2 };
    /// Adds modules.
    pub const V9: Version = Version { major: 9, minor: 0 };

    pub(crate) fn to_raw(self) -> i32 {
        0x3000_0000 | i32::from(self.major) << 16 | i32::from(self.minor) << 8
    }

    pub(crate) fn from_raw(raw: i32) -> Version {
        Version {
            major: (raw >> 16 & 0xFFF) as u16,
            minor: (raw >> 8) as u8,
        }
    }
}

/// Declares an enum whose values, under the given names, are those of `jvmti.h`.
macro_rules! header_enum {
    ($(#[$doc:meta])* $enum:ident { $($name:ident = $value:literal as $c_name:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $enum {
            $(#[doc = concat!("`", stringify!($c_name), "`")] $name = $value,)*
        }

        #[cfg(test)]
        impl $enum {
            pub(crate) const NAMES: &[(&str, $enum)] = &[$((stringify!($c_name), $enum::$name)),*];
        }
    };
}

header_enum! {
    /// An ability that must be asked for, mostly at load. Some slow the whole JVM down, above all
    /// breakpoints and local variables.
    Capability {
        TagObjects = 0 as can_tag_objects,
        GetBytecodes = 3 as can_get_bytecodes,
        GetSourceFileName = 11 as can_get_source_file_name,
        GetLineNumbers = 12 as can_get_line_numbers,
        AccessLocalVariables = 14 as can_access_local_variables,
        GenerateBreakpointEvents = 19 as can_generate_breakpoint_events,
        GenerateAllClassHookEvents = 26 as can_generate_all_class_hook_events,
        GenerateNativeMethodBindEvents = 30 as can_generate_native_method_bind_events,
        GetConstantPool = 35 as can_get_constant_pool,
        RetransformClasses = 37 as can_retransform_classes,
        RetransformAnyClass = 38 as can_retransform_any_class,
        GenerateEarlyVmStart = 41 as can_generate_early_vmstart,
        SupportVirtualThreads = 44 as can_support_virtual_threads,
    }
}

header_enum! {
    /// An event, delivered to the [`Agent`](crate::Agent) method of the same name once it is
    /// [enabled](crate::Jvmti::enable). The three of the VM's life cycle are on from the start.
    Event {
        VmInit = 50 as JVMTI_EVENT_VM_INIT,
        VmDeath = 51 as JVMTI_EVENT_VM_DEATH,
        ThreadStart = 52 as JVMTI_EVENT_THREAD_START,
        ThreadEnd = 53 as JVMTI_EVENT_THREAD_END,
        ClassFileLoad = 54 as JVMTI_EVENT_CLASS_FILE_LOAD_HOOK,
        ClassLoad = 55 as JVMTI_EVENT_CLASS_LOAD,
        ClassPrepare = 56 as JVMTI_EVENT_CLASS_PREPARE,
        VmStart = 57 as JVMTI_EVENT_VM_START,
        Breakpoint = 62 as JVMTI_EVENT_BREAKPOINT,
        NativeMethodBind = 67 as JVMTI_EVENT_NATIVE_METHOD_BIND,
    }
}
