package calls;

import static calls.Call.add;
import static calls.Call.keep;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import sun.reflect.ReflectionFactory;

/** Object streams, and the factory that serialization libraries use. */
final class Serialization {
    private static final ReflectionFactory FACTORY = ReflectionFactory.getReflectionFactory();

    private static final class Resolver extends ObjectInputStream {
        Resolver() throws IOException {}

        @Override
        public Class<?> resolveClass(ObjectStreamClass description) throws IOException, ClassNotFoundException {
            return super.resolveClass(description);
        }
    }

    private static Object read(byte[] bytes) throws IOException, ClassNotFoundException {
        return new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject();
    }

    /** Goes through a handle, since older JDKs could not compile the call. */
    private static void addIfPresent(String method) throws ReflectiveOperationException {
        if (Runtime.version().feature() >= 24) {
            MethodType type = MethodType.methodType(MethodHandle.class, Class.class);
            MethodHandle call = MethodHandles.lookup().bind(FACTORY, method, type);
            add("ReflectionFactory." + method, s -> keep((MethodHandle) call.invokeExact(s.type)));
        }
    }

    static void addCalls() throws Exception {
        Resolver resolver = new Resolver();
        Constructor<?> root = Object.class.getConstructor();

        add("ObjectStreamClass.lookup", s -> keep(ObjectStreamClass.lookup(s.type)));
        add("ObjectOutputStream.writeObject", s -> keep(Subject.serialize(s.model)));
        add("ObjectInputStream.resolveClass", s -> keep(resolver.resolveClass(s.streamClass)));
        add("ObjectInputStream.readObject", s -> keep(read(s.serializedModel)));
        add("SerializedLambda.readResolve", s -> keep(read(s.serializedLambda)));
        add("ReflectionFactory.newConstructorForExternalization",
                s -> keep(FACTORY.newConstructorForExternalization(s.type)));
        add("ReflectionFactory.readObjectForSerialization", s -> keep(FACTORY.readObjectForSerialization(s.type)));
        add("ReflectionFactory.readObjectNoDataForSerialization",
                s -> keep(FACTORY.readObjectNoDataForSerialization(s.type)));
        add("ReflectionFactory.writeObjectForSerialization", s -> keep(FACTORY.writeObjectForSerialization(s.type)));
        add("ReflectionFactory.readResolveForSerialization", s -> keep(FACTORY.readResolveForSerialization(s.type)));
        add("ReflectionFactory.writeReplaceForSerialization", s -> keep(FACTORY.writeReplaceForSerialization(s.type)));
        add("ReflectionFactory.newConstructorForSerialization(Class)",
                s -> keep(FACTORY.newConstructorForSerialization(s.type)));
        add("ReflectionFactory.newConstructorForSerialization(Class, Constructor)",
                s -> keep(FACTORY.newConstructorForSerialization(s.type, root)));
        addIfPresent("defaultReadObjectForSerialization");
        addIfPresent("defaultWriteObjectForSerialization");
    }
}
