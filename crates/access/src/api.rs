//! The APIs that make dynamic accesses, grouped by the shape of their arguments.
//!
//! Each is declared once, with its name for people and the tracer and function under which a trace
//! file records it. APIs that share a function need the same facts; the first one stands for all
//! when a trace is read.

/// What an API is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ApiNames {
    /// The name for people, such as `Class.forName`.
    pub label: &'static str,
    /// The `tracer` of its trace records.
    pub tracer: &'static str,
    /// The `function` of its trace records.
    pub function: &'static str,
}

macro_rules! apis {
    ($($(#[$doc:meta])* $group:ident { $($api:ident = $label:literal, $tracer:ident $function:literal;)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $group {
            $(#[doc = concat!("`", $label, "`")] $api,)*
        }

        impl $group {
            /// Every API of this group.
            pub const ALL: &[Self] = &[$(Self::$api),*];

            /// What the API is called.
            pub const fn names(self) -> ApiNames {
                match self {
                    $(Self::$api => ApiNames {
                        label: $label,
                        tracer: stringify!($tracer),
                        function: $function,
                    },)*
                }
            }

            /// The API that a trace record stands for.
            pub fn from_trace(tracer: &str, function: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|api| {
                    let names = api.names();
                    names.function == function && names.tracer == tracer
                })
            }
        }
    )*};
}

apis! {
    /// An API that is given the name of a class.
    NameApi {
        ForName = "Class.forName", reflect "forName";
        ArrayType = "Class.arrayType", reflect "forName";
        LookupFindClass = "Lookup.findClass", reflect "findClass";
        LoadClass = "ClassLoader.loadClass", reflect "loadClass";
        FindSystemClass = "ClassLoader.findSystemClass", reflect "findSystemClass";
        ResolveClass = "ObjectInputStream.resolveClass", serialization "ObjectInputStream.readClassDescriptor";
        JniFindClass = "JNI FindClass", jni "FindClass";
        JniDefineClass = "JNI DefineClass", jni "DefineClass";
    }

    /// An API that concerns a class as a whole.
    ClassApi {
        GetFields = "Class.getFields", reflect "getFields";
        GetDeclaredFields = "Class.getDeclaredFields", reflect "getDeclaredFields";
        GetMethods = "Class.getMethods", reflect "getMethods";
        GetDeclaredMethods = "Class.getDeclaredMethods", reflect "getDeclaredMethods";
        GetConstructors = "Class.getConstructors", reflect "getConstructors";
        GetDeclaredConstructors = "Class.getDeclaredConstructors", reflect "getDeclaredConstructors";
        GetClasses = "Class.getClasses", reflect "getClasses";
        GetDeclaredClasses = "Class.getDeclaredClasses", reflect "getDeclaredClasses";
        GetRecordComponents = "Class.getRecordComponents", reflect "getRecordComponents";
        GetPermittedSubclasses = "Class.getPermittedSubclasses", reflect "getPermittedSubclasses";
        GetNestMembers = "Class.getNestMembers", reflect "getNestMembers";
        GetSigners = "Class.getSigners", reflect "getSigners";
        NewInstance = "Class.newInstance", reflect "newInstance";
        NewArray = "Array.newInstance", reflect "newInstance";
        AllocateInstance = "Unsafe.allocateInstance", reflect "allocateInstance";
        AsInterfaceInstance = "MethodHandleProxies.asInterfaceInstance", reflect "asInterfaceInstance";
        Serialize = "ObjectStreamClass.lookup", serialization "ObjectStreamClass.<init>";
        ReadLambda = "SerializedLambda.readResolve", serialization "SerializedLambda.readResolve";
        JniAllocObject = "JNI AllocObject", jni "AllocObject";
        JniNewObjectArray = "JNI NewObjectArray", jni "NewObjectArray";
        JniThrowNew = "JNI ThrowNew", jni "ThrowNew";
    }

    /// An API that concerns a field, known by its name.
    FieldApi {
        GetField = "Class.getField", reflect "getField";
        GetDeclaredField = "Class.getDeclaredField", reflect "getDeclaredField";
        Get = "Field.get", reflect "accessField";
        Set = "Field.set", reflect "accessField";
        ObjectFieldOffset = "Unsafe.objectFieldOffset", reflect "accessField";
        StaticFieldOffset = "Unsafe.staticFieldOffset", reflect "accessField";
        StaticFieldBase = "Unsafe.staticFieldBase", reflect "accessField";
        ObjectFieldOffsetByName = "Unsafe.objectFieldOffset", reflect "objectFieldOffset";
        FindGetter = "Lookup.findGetter", reflect "findFieldHandle";
        FindSetter = "Lookup.findSetter", reflect "findFieldHandle";
        FindStaticGetter = "Lookup.findStaticGetter", reflect "findFieldHandle";
        FindStaticSetter = "Lookup.findStaticSetter", reflect "findFieldHandle";
        FindVarHandle = "Lookup.findVarHandle", reflect "findFieldHandle";
        FindStaticVarHandle = "Lookup.findStaticVarHandle", reflect "findFieldHandle";
        GetStaticFinal = "ConstantBootstraps.getStaticFinal", reflect "findFieldHandle";
        UnreflectGetter = "Lookup.unreflectGetter", reflect "unreflectField";
        UnreflectSetter = "Lookup.unreflectSetter", reflect "unreflectField";
        UnreflectVarHandle = "Lookup.unreflectVarHandle", reflect "unreflectField";
        JniFromReflected = "JNI FromReflectedField", jni "FromReflectedField";
        JniToReflected = "JNI ToReflectedField", jni "ToReflectedField";
    }

    /// An API that concerns a method or constructor, known by its name and parameter types.
    MethodApi {
        GetMethod = "Class.getMethod", reflect "getMethod";
        GetDeclaredMethod = "Class.getDeclaredMethod", reflect "getDeclaredMethod";
        GetConstructor = "Class.getConstructor", reflect "getConstructor";
        GetDeclaredConstructor = "Class.getDeclaredConstructor", reflect "getDeclaredConstructor";
        Invoke = "Method.invoke", reflect "invokeMethod";
        NewInstance = "Constructor.newInstance", reflect "invokeConstructor";
        FindVirtual = "Lookup.findVirtual", reflect "findMethodHandle";
        FindStatic = "Lookup.findStatic", reflect "findMethodHandle";
        FindSpecial = "Lookup.findSpecial", reflect "findMethodHandle";
        Bind = "Lookup.bind", reflect "findMethodHandle";
        FindConstructor = "Lookup.findConstructor", reflect "findConstructorHandle";
        Unreflect = "Lookup.unreflect", reflect "invokeMethod";
        UnreflectSpecial = "Lookup.unreflectSpecial", reflect "invokeMethod";
        UnreflectConstructor = "Lookup.unreflectConstructor", reflect "invokeConstructor";
    }

    /// An API that concerns a member known by its name and JVM descriptor.
    DescriptorApi {
        GetEnclosingMethod = "Class.getEnclosingMethod", reflect "getEnclosingMethod";
        GetEnclosingConstructor = "Class.getEnclosingConstructor", reflect "getEnclosingConstructor";
        JniGetMethodId = "JNI GetMethodID", jni "GetMethodID";
        JniGetStaticMethodId = "JNI GetStaticMethodID", jni "GetStaticMethodID";
        JniGetFieldId = "JNI GetFieldID", jni "GetFieldID";
        JniGetStaticFieldId = "JNI GetStaticFieldID", jni "GetStaticFieldID";
        JniFromReflectedMethod = "JNI FromReflectedMethod", jni "FromReflectedMethod";
        JniToReflectedMethod = "JNI ToReflectedMethod", jni "ToReflectedMethod";
    }

    /// An API that makes a proxy class.
    ProxyApi {
        NewProxyInstance = "Proxy.newProxyInstance", reflect "newProxyInstance";
        GetProxyClass = "Proxy.getProxyClass", reflect "getProxyClass";
        MethodHandleProxy = "MethodHandleProxies.asInterfaceInstance", reflect "newMethodHandleProxyInstance";
    }

    /// An API that looks for a resource.
    ResourceApi {
        GetResource = "ClassLoader.getResource", reflect "getResource";
        GetResourceAsStream = "ClassLoader.getResourceAsStream", reflect "getResourceAsStream";
        GetResources = "ClassLoader.getResources", reflect "getResources";
        GetSystemResource = "ClassLoader.getSystemResource", reflect "getSystemResource";
        GetSystemResourceAsStream = "ClassLoader.getSystemResourceAsStream", reflect "getSystemResourceAsStream";
        GetSystemResources = "ClassLoader.getSystemResources", reflect "getSystemResources";
        FindResource = "Class.getResource", reflect "findResource";
        FindResourceAsStream = "Module.getResourceAsStream", reflect "findResourceAsStream";
        ZipEntry = "ZipFile.getEntry", reflect "getEntry";
    }
}
