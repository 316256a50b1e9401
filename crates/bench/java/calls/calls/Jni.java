package calls;

import static calls.Call.add;
import static calls.Call.keep;

import java.lang.reflect.Field;
import java.lang.reflect.Method;

/** The JNI functions. Each figure includes one call of a native method. */
final class Jni {
    private static native void prepare(int subject, Class<?> type, String internalName);

    private static native Class<?> findClass(int subject);

    private static native long getMethodId(Class<?> type);

    private static native long getStaticMethodId(Class<?> type);

    private static native long getFieldId(Class<?> type);

    private static native long getStaticFieldId(Class<?> type);

    private static native Object allocObject(Class<?> type);

    private static native Object newObjectArray(Class<?> type);

    private static native void throwNew(Class<?> type);

    private static native long fromReflectedMethod(Method method);

    private static native long fromReflectedField(Field field);

    private static native Object toReflectedMethod(int subject, Class<?> type);

    private static native Object toReflectedField(int subject, Class<?> type);

    @SuppressWarnings("restricted")
    static void addCalls(Subject[] subjects) {
        System.loadLibrary("calls");
        for (Subject s : subjects) {
            prepare(s.number, s.type, s.name.replace('.', '/'));
        }
        add("JNI FindClass", s -> keep(findClass(s.number)));
        add("JNI GetMethodID", s -> keep(getMethodId(s.type)));
        add("JNI GetStaticMethodID", s -> keep(getStaticMethodId(s.type)));
        add("JNI GetFieldID", s -> keep(getFieldId(s.type)));
        add("JNI GetStaticFieldID", s -> keep(getStaticFieldId(s.type)));
        add("JNI AllocObject", s -> keep(allocObject(s.type)));
        add("JNI NewObjectArray", s -> keep(newObjectArray(s.type)));
        add("JNI ThrowNew", s -> throwNew(s.failure));
        add("JNI FromReflectedMethod", s -> keep(fromReflectedMethod(s.method)));
        add("JNI FromReflectedField", s -> keep(fromReflectedField(s.anInt)));
        add("JNI ToReflectedMethod", s -> keep(toReflectedMethod(s.number, s.type)));
        add("JNI ToReflectedField", s -> keep(toReflectedField(s.number, s.type)));
    }
}
