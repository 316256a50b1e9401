package calls;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;

/** One copy of the model, with all the arguments that the calls need made beforehand. */
final class Subject {
    final int number;
    final String name, descriptor, bundle, resource;
    final Class<?> type, face, failure, classInMethod, classInConstructor;
    final Class<?>[] faces;
    final Model model;
    final Object proxy;
    final Object[] emptyArray;
    final List<Object> list = new ArrayList<>();
    final MethodHandles.Lookup lookup;
    final MethodHandle one;
    final Constructor<?> constructor, filteredConstructor;
    final Method method, accessibleMethod, defaultMethod, filteredMethod;
    final Field shared, reference, aBoolean, aByte, aChar, aShort, anInt, aLong, aFloat, aDouble, filteredField;
    final ObjectStreamClass streamClass;
    final byte[] serializedModel, serializedLambda;

    Subject(int number) throws Exception {
        this.number = number;
        name = "calls.Model%05d".formatted(number);
        descriptor = "(L" + name.replace('.', '/') + ";)V";
        bundle = "calls.Bundle%05d".formatted(number);
        resource = bundle.replace('.', '/') + ".properties";

        type = Class.forName(name);
        constructor = type.getConstructor();
        model = (Model) constructor.newInstance();
        face = model.face();
        failure = model.failure();
        faces = new Class<?>[] {face};
        proxy = Proxy.newProxyInstance(type.getClassLoader(), faces, (self, called, values) -> null);
        classInMethod = model.classInMethod();
        classInConstructor = model.classInConstructor();
        emptyArray = model.emptyArray();
        list.add(proxy);

        lookup = model.lookup();
        one = lookup.findStatic(type, "one", MethodType.methodType(int.class));
        method = type.getMethod("count");
        accessibleMethod = type.getMethod("count");
        accessibleMethod.setAccessible(true);
        defaultMethod = face.getMethod("rest");
        shared = type.getField("shared");
        reference = type.getField("reference");
        aBoolean = type.getField("aBoolean");
        aByte = type.getField("aByte");
        aChar = type.getField("aChar");
        aShort = type.getField("aShort");
        anInt = type.getField("anInt");
        aLong = type.getField("aLong");
        aFloat = type.getField("aFloat");
        aDouble = type.getField("aDouble");
        filteredConstructor = type.getConstructor(int.class);
        filteredMethod = type.getMethod("forFiltered");
        filteredField = type.getField("forFiltered");

        streamClass = ObjectStreamClass.lookup(type);
        serializedModel = serialize(model);
        serializedLambda = serialize(model.lambda());
    }

    static byte[] serialize(Object object) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(object);
        }
        return bytes.toByteArray();
    }
}
