//! The rows. Their order has no meaning.

use crate::Caller::{Direct, DirectUnlessSecured, Unfiltered, Walked};
use crate::Moment::{Around, Entry, Exit, Return};
use crate::Value::{Field, Null, Parameter, This};
use crate::{Caller, Meaning, Moment, Operands, Probe, Target, Value};

const CLASS: Target = Target::Method("java/lang/Class");
const METHOD: Target = Target::Method("java/lang/reflect/Method");
const CONSTRUCTOR: Target = Target::Method("java/lang/reflect/Constructor");
const FIELD: Target = Target::Method("java/lang/reflect/Field");
const ARRAY: Target = Target::Method("java/lang/reflect/Array");
const PROXY: Target = Target::Method("java/lang/reflect/Proxy");
const INVOCATION_HANDLER: Target = Target::Method("java/lang/reflect/InvocationHandler");
const LOOKUP: Target = Target::Method("java/lang/invoke/MethodHandles$Lookup");
const HANDLE_PROXIES: Target = Target::Method("java/lang/invoke/MethodHandleProxies");
const METHOD_TYPE: Target = Target::Method("java/lang/invoke/MethodType");
const SERIALIZED_LAMBDA: Target = Target::Method("java/lang/invoke/SerializedLambda");
const UNSAFE: Target = Target::Method("sun/misc/Unsafe");
const INTERNAL_UNSAFE: Target = Target::Method("jdk/internal/misc/Unsafe");
const INTERNAL_UNSAFE_CALLS: Target = Target::Calls(INTERNAL_UNSAFE.class());
const LOADER: Target = Target::Method("java/lang/ClassLoader");
const ANY_LOADER: Target = Target::Overridable(LOADER.class());
const OTHER_LOADERS: Target = Target::Overrides(LOADER.class());
const BUILTIN_LOADER: Target = Target::Method("jdk/internal/loader/BuiltinClassLoader");
const LAYER_LOADER: Target = Target::Method("jdk/internal/loader/Loader");
const ZIP_FILE: Target = Target::Method("java/util/zip/ZipFile");
const BUNDLE: Target = Target::Method("java/util/ResourceBundle");
const STREAM_CLASS: Target = Target::Method("java/io/ObjectStreamClass");
const OBJECT_INPUT: Target = Target::Method("java/io/ObjectInputStream");
const FACTORY: Target = Target::Method("sun/reflect/ReflectionFactory");
const LINKER: Target = Target::Method("jdk/internal/foreign/abi/AbstractLinker");

const FIRST: Value = Parameter(0);
const SECOND: Value = Parameter(1);
const THIRD: Value = Parameter(2);

const fn class(class: Value) -> Operands {
    Operands::Lookup(class, Null, Null)
}

const fn name(name: Value) -> Operands {
    Operands::Lookup(Null, name, Null)
}

/// How the rows of one family behave.
#[derive(Clone, Copy)]
struct Family(Meaning, Moment, Operands, Caller);

impl Family {
    const fn at(self, target: Target, method: &'static str, descriptor: &'static str) -> Probe {
        let Family(meaning, moment, operands, caller) = self;
        Probe { target, method, descriptor, adapter: None, since: 17, moment, operands, meaning, caller }
    }
}

impl Probe {
    const fn taking(self, operands: Operands) -> Probe {
        Probe { operands, ..self }
    }

    const fn when(self, moment: Moment) -> Probe {
        Probe { moment, ..self }
    }

    const fn adapted(self, descriptor: &'static str) -> Probe {
        Probe { adapter: Some(descriptor), ..self }
    }

    const fn since(self, since: u32) -> Probe {
        Probe { since, ..self }
    }

    const fn privileged(self) -> Probe {
        Probe { caller: DirectUnlessSecured, ..self }
    }
}

const BY_NAME: Family = Family(Meaning::ClassByName, Around, name(FIRST), Direct);
const LOAD_CLASS: Family = Family(Meaning::LoadClass, Around, Operands::Loader(FIRST, Null), Direct);
const QUERY: Family = Family(Meaning::Query, Entry, class(This), Direct);
const ENCLOSING: Family = Family(Meaning::Enclosing, Return, class(This), Direct);
const GET_FIELD: Family = Family(Meaning::FieldLookup, Exit, Operands::Lookup(This, FIRST, Null), Direct);
const GET_METHOD: Family = Family(Meaning::MethodLookup, Exit, Operands::Lookup(This, FIRST, SECOND), Direct);
const GET_CONSTRUCTOR: Family = Family(Meaning::MethodLookup, Exit, Operands::Lookup(This, Null, FIRST), Direct);
const NEW_INSTANCE: Family = Family(Meaning::NewInstance, Entry, class(This), DirectUnlessSecured);
const USE: Family = Family(Meaning::Use, Entry, Operands::Member, Direct);
const UNREFLECT: Family = Family(Meaning::Unreflect, Entry, Operands::Reflected(FIRST), Direct);
const OFFSET: Family = Family(Meaning::FieldOffset, Entry, Operands::Reflected(FIRST), Direct);
const ALLOCATE: Family = Family(Meaning::Allocate, Entry, class(FIRST), Direct);
const ARRAY_OF: Family = Family(Meaning::ArrayOf, Entry, class(FIRST), Direct);
const MATRIX: Family = Family(Meaning::Array, Return, Operands::ResultClass, Direct);
const NEW_PROXY: Family = Family(Meaning::Proxy, Return, Operands::Lookup(Null, Null, SECOND), Direct);
const HANDLE_PROXY: Family = Family(Meaning::HandleProxy, Entry, class(FIRST), Walked);
const FIND_METHOD: Family = Family(Meaning::MethodHandle, Exit, Operands::Handle(FIRST, SECOND, THIRD), Direct);
const FIND_FIELD: Family = Family(Meaning::FieldHandle, Exit, Operands::Lookup(FIRST, SECOND, Null), Direct);
const DESCRIPTOR: Family = Family(Meaning::MethodType, Return, name(FIRST), DirectUnlessSecured);
const RESOURCE: Family = Family(Meaning::Resource, Exit, Operands::Loader(FIRST, Null), Unfiltered);
const IN_MODULE: Family = Family(Meaning::Resource, Exit, Operands::Loader(SECOND, FIRST), Unfiltered);
const ZIP_ENTRY: Family = Family(Meaning::ZipEntry, Exit, Operands::ZipEntry(FIRST), Unfiltered);
const GET_BUNDLE: Family = Family(Meaning::Bundle, Exit, Operands::Bundle(THIRD, Parameter(3)), Unfiltered);
const SERIAL: Family = Family(Meaning::Serializable, Entry, class(FIRST), Unfiltered);
const RESOLVE: Family = Family(Meaning::StreamClass, Entry, Operands::StreamClass(FIRST), Unfiltered);
const LAMBDA: Family =
    Family(Meaning::SerializedLambda, Entry, class(Field("capturingClass", "Ljava/lang/Class;")), Unfiltered);
const SERIAL_NEW: Family = Family(Meaning::SerializationConstructor, Exit, class(FIRST), Unfiltered);
const DOWNCALL: Family = Family(Meaning::Downcall, Return, Operands::Foreign(Null, FIRST, SECOND), Unfiltered);
const UPCALL: Family = Family(Meaning::Upcall, Return, Operands::Foreign(FIRST, SECOND, Null), Unfiltered);

const CLASS_BY_NAME: &str = "(Ljava/lang/String;)Ljava/lang/Class;";
const CLASSES: &str = "()[Ljava/lang/Class;";
const FIELDS: &str = "()[Ljava/lang/reflect/Field;";
const METHODS: &str = "()[Ljava/lang/reflect/Method;";
const CONSTRUCTORS: &str = "()[Ljava/lang/reflect/Constructor;";
const FIELD_BY_NAME: &str = "(Ljava/lang/String;)Ljava/lang/reflect/Field;";
const METHOD_BY_NAME: &str = "(Ljava/lang/String;[Ljava/lang/Class;)Ljava/lang/reflect/Method;";
const CONSTRUCTOR_BY_TYPES: &str = "([Ljava/lang/Class;)Ljava/lang/reflect/Constructor;";
const OFFSET_OF_FIELD: &str = "(Ljava/lang/reflect/Field;)J";
const BASE_OF_FIELD: &str = "(Ljava/lang/reflect/Field;)Ljava/lang/Object;";
const INSTANCE_OF_CLASS: &str = "(Ljava/lang/Class;)Ljava/lang/Object;";
const HANDLE_OF_CLASS: &str = "(Ljava/lang/Class;)Ljava/lang/invoke/MethodHandle;";
const CONSTRUCTOR_OF_CLASS: &str = "(Ljava/lang/Class;)Ljava/lang/reflect/Constructor;";
const HANDLE_OF_FIELD: &str = "(Ljava/lang/reflect/Field;)Ljava/lang/invoke/MethodHandle;";
const METHOD_HANDLE: &str =
    "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/MethodHandle;";
const FIELD_HANDLE: &str = "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/Class;)Ljava/lang/invoke/MethodHandle;";
const VAR_HANDLE: &str = "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/Class;)Ljava/lang/invoke/VarHandle;";
const URL: &str = "(Ljava/lang/String;)Ljava/net/URL;";
const URLS: &str = "(Ljava/lang/String;)Ljava/util/Enumeration;";
const URL_IN_MODULE: &str = "(Ljava/lang/String;Ljava/lang/String;)Ljava/net/URL;";

/// Every probed method.
pub const PROBES: &[Probe] = &[
    BY_NAME.at(CLASS, "forName", CLASS_BY_NAME).adapted("(Ljava/lang/String;Ljava/lang/Class;)Ljava/lang/Class;"),
    BY_NAME
        .at(CLASS, "forName", "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;")
        .adapted("(Ljava/lang/String;ZLjava/lang/ClassLoader;Ljava/lang/Class;)Ljava/lang/Class;"),
    BY_NAME
        .at(CLASS, "forName", "(Ljava/lang/Module;Ljava/lang/String;)Ljava/lang/Class;")
        .adapted("(Ljava/lang/Module;Ljava/lang/String;Ljava/lang/Class;)Ljava/lang/Class;")
        .taking(name(SECOND))
        .privileged(),
    BY_NAME.at(LOOKUP, "findClass", CLASS_BY_NAME).privileged(),
    BY_NAME.at(LOADER, "findSystemClass", CLASS_BY_NAME).privileged(),
    LOAD_CLASS.at(ANY_LOADER, "loadClass", CLASS_BY_NAME),
    // Structure
    QUERY.at(CLASS, "getFields", FIELDS),
    QUERY.at(CLASS, "getDeclaredFields", FIELDS),
    QUERY.at(CLASS, "getMethods", METHODS),
    QUERY.at(CLASS, "getDeclaredMethods", METHODS),
    QUERY.at(CLASS, "getConstructors", CONSTRUCTORS),
    QUERY.at(CLASS, "getDeclaredConstructors", CONSTRUCTORS),
    Probe { caller: Walked, ..QUERY.at(CLASS, "getClasses", CLASSES) },
    QUERY.at(CLASS, "getDeclaredClasses", CLASSES),
    QUERY.at(CLASS, "getRecordComponents", "()[Ljava/lang/reflect/RecordComponent;"),
    QUERY.at(CLASS, "getPermittedSubclasses", CLASSES),
    QUERY.at(CLASS, "getNestMembers", CLASSES),
    ENCLOSING.at(CLASS, "getEnclosingMethod", "()Ljava/lang/reflect/Method;"),
    ENCLOSING.at(CLASS, "getEnclosingConstructor", "()Ljava/lang/reflect/Constructor;"),
    GET_FIELD.at(CLASS, "getField", FIELD_BY_NAME),
    GET_FIELD.at(CLASS, "getDeclaredField", FIELD_BY_NAME),
    GET_METHOD.at(CLASS, "getMethod", METHOD_BY_NAME),
    GET_METHOD.at(CLASS, "getDeclaredMethod", METHOD_BY_NAME),
    GET_CONSTRUCTOR.at(CLASS, "getConstructor", CONSTRUCTOR_BY_TYPES),
    GET_CONSTRUCTOR.at(CLASS, "getDeclaredConstructor", CONSTRUCTOR_BY_TYPES),
    // Native, and so without code to weave, until JDK 24.
    QUERY.at(CLASS, "getSigners", "()[Ljava/lang/Object;").since(24),
    QUERY.at(Target::Calls(CLASS.class()), "getSigners", "()[Ljava/lang/Object;").taking(class(FIRST)),
    // Use of members
    NEW_INSTANCE.at(CLASS, "newInstance", "()Ljava/lang/Object;"),
    USE.at(CONSTRUCTOR, "newInstance", "([Ljava/lang/Object;)Ljava/lang/Object;"),
    USE.at(METHOD, "invoke", "(Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;")
        .adapted("(Ljava/lang/Object;[Ljava/lang/Object;Ljava/lang/Class;)Ljava/lang/Object;"),
    USE.at(
        INVOCATION_HANDLER,
        "invokeDefault",
        "(Ljava/lang/Object;Ljava/lang/reflect/Method;[Ljava/lang/Object;)Ljava/lang/Object;",
    )
    .taking(Operands::Reflected(SECOND)),
    USE.at(FIELD, "get", "(Ljava/lang/Object;)Ljava/lang/Object;"),
    USE.at(FIELD, "getBoolean", "(Ljava/lang/Object;)Z"),
    USE.at(FIELD, "getByte", "(Ljava/lang/Object;)B"),
    USE.at(FIELD, "getChar", "(Ljava/lang/Object;)C"),
    USE.at(FIELD, "getShort", "(Ljava/lang/Object;)S"),
    USE.at(FIELD, "getInt", "(Ljava/lang/Object;)I"),
    USE.at(FIELD, "getLong", "(Ljava/lang/Object;)J"),
    USE.at(FIELD, "getFloat", "(Ljava/lang/Object;)F"),
    USE.at(FIELD, "getDouble", "(Ljava/lang/Object;)D"),
    USE.at(FIELD, "set", "(Ljava/lang/Object;Ljava/lang/Object;)V"),
    USE.at(FIELD, "setBoolean", "(Ljava/lang/Object;Z)V"),
    USE.at(FIELD, "setByte", "(Ljava/lang/Object;B)V"),
    USE.at(FIELD, "setChar", "(Ljava/lang/Object;C)V"),
    USE.at(FIELD, "setShort", "(Ljava/lang/Object;S)V"),
    USE.at(FIELD, "setInt", "(Ljava/lang/Object;I)V"),
    USE.at(FIELD, "setLong", "(Ljava/lang/Object;J)V"),
    USE.at(FIELD, "setFloat", "(Ljava/lang/Object;F)V"),
    USE.at(FIELD, "setDouble", "(Ljava/lang/Object;D)V"),
    // Arrays and proxies
    ARRAY_OF.at(CLASS, "arrayType", "()Ljava/lang/Class;").taking(class(This)),
    ARRAY_OF.at(ARRAY, "newInstance", "(Ljava/lang/Class;I)Ljava/lang/Object;"),
    MATRIX.at(ARRAY, "newInstance", "(Ljava/lang/Class;[I)Ljava/lang/Object;"),
    NEW_PROXY.at(PROXY, "getProxyClass", "(Ljava/lang/ClassLoader;[Ljava/lang/Class;)Ljava/lang/Class;"),
    NEW_PROXY.at(
        PROXY,
        "newProxyInstance",
        "(Ljava/lang/ClassLoader;[Ljava/lang/Class;Ljava/lang/reflect/InvocationHandler;)Ljava/lang/Object;",
    ),
    // Unsafe
    ALLOCATE.at(UNSAFE, "allocateInstance", INSTANCE_OF_CLASS),
    ALLOCATE.at(INTERNAL_UNSAFE_CALLS, "allocateInstance", INSTANCE_OF_CLASS),
    OFFSET.at(UNSAFE, "objectFieldOffset", OFFSET_OF_FIELD),
    OFFSET.at(UNSAFE, "staticFieldOffset", OFFSET_OF_FIELD),
    OFFSET.at(UNSAFE, "staticFieldBase", BASE_OF_FIELD),
    OFFSET.at(INTERNAL_UNSAFE, "objectFieldOffset", OFFSET_OF_FIELD),
    OFFSET.at(INTERNAL_UNSAFE, "staticFieldOffset", OFFSET_OF_FIELD),
    OFFSET
        .at(INTERNAL_UNSAFE, "objectFieldOffset", "(Ljava/lang/Class;Ljava/lang/String;)J")
        .taking(Operands::Lookup(FIRST, SECOND, Null))
        .when(Return),
    // Handles
    FIND_METHOD.at(LOOKUP, "findStatic", METHOD_HANDLE),
    FIND_METHOD.at(LOOKUP, "findVirtual", METHOD_HANDLE),
    FIND_METHOD.at(
        LOOKUP,
        "findSpecial",
        "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/invoke/MethodType;Ljava/lang/Class;)Ljava/lang/invoke/MethodHandle;",
    ),
    FIND_METHOD
        .at(LOOKUP, "findConstructor", "(Ljava/lang/Class;Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/MethodHandle;")
        .taking(Operands::Handle(FIRST, Null, SECOND)),
    FIND_METHOD
        .at(
            LOOKUP,
            "bind",
            "(Ljava/lang/Object;Ljava/lang/String;Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/MethodHandle;",
        )
        .taking(Operands::Bound(FIRST, SECOND, THIRD)),
    FIND_FIELD.at(LOOKUP, "findGetter", FIELD_HANDLE),
    FIND_FIELD.at(LOOKUP, "findSetter", FIELD_HANDLE),
    FIND_FIELD.at(LOOKUP, "findStaticGetter", FIELD_HANDLE),
    FIND_FIELD.at(LOOKUP, "findStaticSetter", FIELD_HANDLE),
    FIND_FIELD.at(LOOKUP, "findVarHandle", VAR_HANDLE),
    FIND_FIELD.at(LOOKUP, "findStaticVarHandle", VAR_HANDLE),
    UNREFLECT.at(LOOKUP, "unreflect", "(Ljava/lang/reflect/Method;)Ljava/lang/invoke/MethodHandle;"),
    UNREFLECT.at(
        LOOKUP,
        "unreflectSpecial",
        "(Ljava/lang/reflect/Method;Ljava/lang/Class;)Ljava/lang/invoke/MethodHandle;",
    ),
    UNREFLECT.at(LOOKUP, "unreflectConstructor", "(Ljava/lang/reflect/Constructor;)Ljava/lang/invoke/MethodHandle;"),
    UNREFLECT.at(LOOKUP, "unreflectGetter", HANDLE_OF_FIELD),
    UNREFLECT.at(LOOKUP, "unreflectSetter", HANDLE_OF_FIELD),
    UNREFLECT.at(LOOKUP, "unreflectVarHandle", "(Ljava/lang/reflect/Field;)Ljava/lang/invoke/VarHandle;"),
    HANDLE_PROXY.at(
        HANDLE_PROXIES,
        "asInterfaceInstance",
        "(Ljava/lang/Class;Ljava/lang/invoke/MethodHandle;)Ljava/lang/Object;",
    ),
    DESCRIPTOR.at(
        METHOD_TYPE,
        "fromMethodDescriptorString",
        "(Ljava/lang/String;Ljava/lang/ClassLoader;)Ljava/lang/invoke/MethodType;",
    ),
    // Resources. The static and the streaming methods of `ClassLoader` lead to these.
    RESOURCE.at(ANY_LOADER, "getResource", URL),
    // Only the loader's own code could say whether the enumeration is empty.
    RESOURCE.at(ANY_LOADER, "getResources", URLS).when(Entry),
    RESOURCE.at(OTHER_LOADERS, "getResourceAsStream", "(Ljava/lang/String;)Ljava/io/InputStream;"),
    IN_MODULE.at(ANY_LOADER, "findResource", URL_IN_MODULE),
    IN_MODULE.at(BUILTIN_LOADER, "findResource", URL_IN_MODULE),
    IN_MODULE.at(BUILTIN_LOADER, "findResourceAsStream", "(Ljava/lang/String;Ljava/lang/String;)Ljava/io/InputStream;"),
    IN_MODULE.at(LAYER_LOADER, "findResource", URL_IN_MODULE),
    RESOURCE.at(LAYER_LOADER, "getResource", URL),
    RESOURCE.at(LAYER_LOADER, "getResources", URLS).when(Entry),
    ZIP_ENTRY.at(ZIP_FILE, "getEntry", "(Ljava/lang/String;)Ljava/util/zip/ZipEntry;"),
    GET_BUNDLE.at(
        BUNDLE,
        "getBundleImpl",
        "(Ljava/lang/Module;Ljava/lang/Module;Ljava/lang/String;Ljava/util/Locale;Ljava/util/ResourceBundle$Control;)Ljava/util/ResourceBundle;",
    ),
    // Serialization. The descriptor's constructor would fire for the first user of a class alone.
    SERIAL.at(STREAM_CLASS, "lookup", "(Ljava/lang/Class;Z)Ljava/io/ObjectStreamClass;"),
    SERIAL.at(FACTORY, "newConstructorForExternalization", CONSTRUCTOR_OF_CLASS),
    SERIAL.at(FACTORY, "readObjectForSerialization", HANDLE_OF_CLASS),
    SERIAL.at(FACTORY, "readObjectNoDataForSerialization", HANDLE_OF_CLASS),
    SERIAL.at(FACTORY, "writeObjectForSerialization", HANDLE_OF_CLASS),
    SERIAL.at(FACTORY, "readResolveForSerialization", HANDLE_OF_CLASS),
    SERIAL.at(FACTORY, "writeReplaceForSerialization", HANDLE_OF_CLASS),
    SERIAL.at(FACTORY, "defaultReadObjectForSerialization", HANDLE_OF_CLASS).since(24),
    SERIAL.at(FACTORY, "defaultWriteObjectForSerialization", HANDLE_OF_CLASS).since(24),
    SERIAL_NEW.at(FACTORY, "newConstructorForSerialization", CONSTRUCTOR_OF_CLASS),
    SERIAL_NEW
        .at(
            FACTORY,
            "newConstructorForSerialization",
            "(Ljava/lang/Class;Ljava/lang/reflect/Constructor;)Ljava/lang/reflect/Constructor;",
        )
        .taking(Operands::Construction(FIRST, SECOND)),
    RESOLVE.at(OBJECT_INPUT, "resolveClass", "(Ljava/io/ObjectStreamClass;)Ljava/lang/Class;"),
    LAMBDA.at(SERIALIZED_LAMBDA, "readResolve", "()Ljava/lang/Object;"),
    // Foreign functions, a preview in JDK 21
    DOWNCALL
        .at(
            LINKER,
            "downcallHandle0",
            "(Ljava/lang/foreign/FunctionDescriptor;[Ljava/lang/foreign/Linker$Option;)Ljava/lang/invoke/MethodHandle;",
        )
        .since(21),
    UPCALL
        .at(
            LINKER,
            "upcallStub",
            "(Ljava/lang/invoke/MethodHandle;Ljava/lang/foreign/FunctionDescriptor;Ljava/lang/foreign/Arena;[Ljava/lang/foreign/Linker$Option;)Ljava/lang/foreign/MemorySegment;",
        )
        .since(21),
];

/// JDK classes that use reflection objects all the time, and never hand one of them out.
pub const OWNERS: &[&str] = &["java.io.ObjectStreamClass", "java.lang.reflect.Proxy"];

/// JDK classes that call probed methods only on their own caller's behalf, so that an access made
/// through one of them is that caller's. A `*` at the end of a name stands for any text.
pub const CONDUITS: &[&str] = &[
    // Reflection and method handles
    "java.lang.invoke.DelegatingMethodHandle$Holder",
    "java.lang.invoke.DirectMethodHandle$Holder",
    "java.lang.invoke.Invokers$Holder",
    "java.lang.invoke.LambdaForm$BMH/*",
    "java.lang.invoke.LambdaForm$DMH/*",
    "java.lang.invoke.LambdaForm$MH/*",
    "java.lang.invoke.MethodHandle",
    "java.lang.invoke.MethodHandleImpl$AsVarargsCollector",
    "java.lang.reflect.Method",
    "jdk.internal.reflect.DelegatingMethodAccessorImpl",
    "jdk.internal.reflect.DirectMethodHandleAccessor",
    "jdk.internal.reflect.DirectMethodHandleAccessor$NativeAccessor",
    "jdk.internal.reflect.GeneratedMethodAccessor*",
    "jdk.internal.reflect.NativeMethodAccessorImpl",
    // Lookups by description
    "java.lang.constant.DirectMethodHandleDescImpl",
    "java.lang.constant.MethodTypeDescImpl",
    "java.lang.constant.ReferenceClassDescImpl",
    "java.lang.invoke.ConstantBootstraps",
    "java.lang.invoke.InfoFromMemberName*",
    "java.lang.invoke.VarHandle$VarHandleDesc",
    "jdk.internal.constant.ArrayClassDescImpl",
    "jdk.internal.constant.ClassOrInterfaceDescImpl",
    "jdk.internal.constant.DirectMethodHandleDescImpl",
    "jdk.internal.constant.MethodTypeDescImpl",
    "jdk.internal.constant.ReferenceClassDescImpl",
];
