package calls;

import static calls.Call.add;
import static calls.Call.keep;

import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodType;

/** Method handles and var handles. */
final class Handles {
    private static final MethodType TO_INT = MethodType.methodType(int.class);
    private static final MethodType TO_VOID = MethodType.methodType(void.class);

    static void addCalls() {
        add("Lookup.findClass", s -> keep(s.lookup.findClass(s.name)));
        add("Lookup.findStatic", s -> keep(s.lookup.findStatic(s.type, "one", TO_INT)));
        add("Lookup.findVirtual", s -> keep(s.lookup.findVirtual(s.type, "count", TO_INT)));
        add("Lookup.findSpecial", s -> keep(s.lookup.findSpecial(s.type, "count", TO_INT, s.type)));
        add("Lookup.findConstructor", s -> keep(s.lookup.findConstructor(s.type, TO_VOID)));
        add("Lookup.bind", s -> keep(s.lookup.bind(s.model, "count", TO_INT)));
        add("Lookup.findGetter", s -> keep(s.lookup.findGetter(s.type, "anInt", int.class)));
        add("Lookup.findSetter", s -> keep(s.lookup.findSetter(s.type, "anInt", int.class)));
        add("Lookup.findVarHandle", s -> keep(s.lookup.findVarHandle(s.type, "anInt", int.class)));
        add("Lookup.findStaticGetter", s -> keep(s.lookup.findStaticGetter(s.type, "shared", Object.class)));
        add("Lookup.findStaticSetter", s -> keep(s.lookup.findStaticSetter(s.type, "shared", Object.class)));
        add("Lookup.findStaticVarHandle", s -> keep(s.lookup.findStaticVarHandle(s.type, "shared", Object.class)));
        add("Lookup.unreflect", s -> keep(s.lookup.unreflect(s.method)));
        add("Lookup.unreflectSpecial", s -> keep(s.lookup.unreflectSpecial(s.method, s.type)));
        add("Lookup.unreflectConstructor", s -> keep(s.lookup.unreflectConstructor(s.constructor)));
        add("Lookup.unreflectGetter", s -> keep(s.lookup.unreflectGetter(s.anInt)));
        add("Lookup.unreflectSetter", s -> keep(s.lookup.unreflectSetter(s.anInt)));
        add("Lookup.unreflectVarHandle", s -> keep(s.lookup.unreflectVarHandle(s.anInt)));
        add("MethodHandleProxies.asInterfaceInstance",
                s -> keep(MethodHandleProxies.asInterfaceInstance(s.face, s.one)));
        add("MethodType.fromMethodDescriptorString",
                s -> keep(MethodType.fromMethodDescriptorString(s.descriptor, null)));
    }
}
