package calls;

import static calls.Call.add;
import static calls.Call.keep;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import sun.misc.Unsafe;

/** Core reflection, arrays, proxies and Unsafe. */
final class Reflection {
    private static final ClassLoader LOADER = ClassLoader.getSystemClassLoader();
    private static final Module MODULE = LOADER.getUnnamedModule();
    private static final InvocationHandler HANDLER = (proxy, method, values) -> null;
    private static final jdk.internal.misc.Unsafe INTERNAL = jdk.internal.misc.Unsafe.getUnsafe();

    @SuppressWarnings({"deprecation", "removal"})
    static void addCalls() throws Exception {
        Field theUnsafe = Unsafe.class.getDeclaredField("theUnsafe");
        theUnsafe.setAccessible(true);
        Unsafe unsafe = (Unsafe) theUnsafe.get(null);

        add("Class.forName(String)", s -> keep(Class.forName(s.name)));
        add("Class.forName(String, boolean, ClassLoader)", s -> keep(Class.forName(s.name, false, LOADER)));
        add("Class.forName(Module, String)", s -> keep(Class.forName(MODULE, s.name)));
        add("Class.getFields", s -> keep(s.type.getFields()));
        add("Class.getDeclaredFields", s -> keep(s.type.getDeclaredFields()));
        add("Class.getMethods", s -> keep(s.type.getMethods()));
        add("Class.getDeclaredMethods", s -> keep(s.type.getDeclaredMethods()));
        add("Class.getConstructors", s -> keep(s.type.getConstructors()));
        add("Class.getDeclaredConstructors", s -> keep(s.type.getDeclaredConstructors()));
        add("Class.getClasses", s -> keep(s.type.getClasses()));
        add("Class.getDeclaredClasses", s -> keep(s.type.getDeclaredClasses()));
        add("Class.getRecordComponents", s -> keep(s.type.getRecordComponents()));
        add("Class.getPermittedSubclasses", s -> keep(s.type.getPermittedSubclasses()));
        add("Class.getNestMembers", s -> keep(s.type.getNestMembers()));
        add("Class.getSigners", s -> keep(s.type.getSigners()));
        add("Class.getEnclosingMethod", s -> keep(s.classInMethod.getEnclosingMethod()));
        add("Class.getEnclosingConstructor", s -> keep(s.classInConstructor.getEnclosingConstructor()));
        add("Class.getField", s -> keep(s.type.getField("anInt")));
        add("Class.getDeclaredField", s -> keep(s.type.getDeclaredField("anInt")));
        add("Class.getMethod", s -> keep(s.type.getMethod("count")));
        add("Class.getDeclaredMethod", s -> keep(s.type.getDeclaredMethod("count")));
        add("Class.getConstructor", s -> keep(s.type.getConstructor(int.class)));
        add("Class.getDeclaredConstructor", s -> keep(s.type.getDeclaredConstructor(int.class)));
        add("Class.newInstance", s -> keep(s.type.newInstance()));
        add("Class.arrayType", s -> keep(s.type.arrayType()));
        add("Constructor.newInstance", s -> keep(s.constructor.newInstance()));
        add("Method.invoke", s -> keep(s.method.invoke(s.model)));
        add("accessible Method.invoke", s -> keep(s.accessibleMethod.invoke(s.model)));
        add("InvocationHandler.invokeDefault", s -> keep(InvocationHandler.invokeDefault(s.proxy, s.defaultMethod)));
        add("Field.get", s -> keep(s.reference.get(s.model)));
        add("Field.getBoolean", s -> keep(s.aBoolean.getBoolean(s.model)));
        add("Field.getByte", s -> keep(s.aByte.getByte(s.model)));
        add("Field.getChar", s -> keep(s.aChar.getChar(s.model)));
        add("Field.getShort", s -> keep(s.aShort.getShort(s.model)));
        add("Field.getInt", s -> keep(s.anInt.getInt(s.model)));
        add("Field.getLong", s -> keep(s.aLong.getLong(s.model)));
        add("Field.getFloat", s -> keep(s.aFloat.getFloat(s.model)));
        add("Field.getDouble", s -> keep(s.aDouble.getDouble(s.model)));
        add("Field.set", s -> s.reference.set(s.model, s));
        add("Field.setBoolean", s -> s.aBoolean.setBoolean(s.model, true));
        add("Field.setByte", s -> s.aByte.setByte(s.model, (byte) 1));
        add("Field.setChar", s -> s.aChar.setChar(s.model, 'a'));
        add("Field.setShort", s -> s.aShort.setShort(s.model, (short) 1));
        add("Field.setInt", s -> s.anInt.setInt(s.model, 1));
        add("Field.setLong", s -> s.aLong.setLong(s.model, 1));
        add("Field.setFloat", s -> s.aFloat.setFloat(s.model, 1));
        add("Field.setDouble", s -> s.aDouble.setDouble(s.model, 1));
        add("Array.newInstance(Class, int)", s -> keep(Array.newInstance(s.type, 1)));
        add("Array.newInstance(Class, int[])", s -> keep(Array.newInstance(s.type, 1, 1)));
        add("ArrayList.toArray", s -> keep(s.list.toArray(s.emptyArray)));
        add("Arrays.copyOf", s -> keep(Arrays.copyOf(s.emptyArray, 1)));
        add("Proxy.getProxyClass", s -> keep(Proxy.getProxyClass(LOADER, s.faces)));
        add("Proxy.newProxyInstance", s -> keep(Proxy.newProxyInstance(LOADER, s.faces, HANDLER)));
        add("Unsafe.allocateInstance", s -> keep(unsafe.allocateInstance(s.type)));
        add("Unsafe.objectFieldOffset", s -> keep(unsafe.objectFieldOffset(s.anInt)));
        add("Unsafe.staticFieldOffset", s -> keep(unsafe.staticFieldOffset(s.shared)));
        add("Unsafe.staticFieldBase", s -> keep(unsafe.staticFieldBase(s.shared)));
        add("internal Unsafe.allocateInstance", s -> keep(INTERNAL.allocateInstance(s.type)));
        add("internal Unsafe.objectFieldOffset(Field)", s -> keep(INTERNAL.objectFieldOffset(s.anInt)));
        add("internal Unsafe.objectFieldOffset(Class, String)", s -> keep(INTERNAL.objectFieldOffset(s.type, "anInt")));
        add("internal Unsafe.staticFieldOffset", s -> keep(INTERNAL.staticFieldOffset(s.shared)));
    }
}
