/* The native half of calls.Jni. */
#include <jni.h>
#include <stdint.h>

#define NATIVE(result, name, ...) \
    JNIEXPORT result JNICALL Java_calls_Jni_##name(JNIEnv *env, jclass self, __VA_ARGS__)

static struct {
    char name[32];
    jmethodID method;
    jfieldID field;
} subjects[1000];

NATIVE(void, prepare, jint subject, jclass type, jstring name) {
    (*env)->GetStringUTFRegion(env, name, 0, (*env)->GetStringLength(env, name), subjects[subject].name);
    subjects[subject].method = (*env)->GetMethodID(env, type, "count", "()I");
    subjects[subject].field = (*env)->GetFieldID(env, type, "anInt", "I");
}

NATIVE(jclass, findClass, jint subject) {
    return (*env)->FindClass(env, subjects[subject].name);
}

NATIVE(jlong, getMethodId, jclass type) {
    return (intptr_t) (*env)->GetMethodID(env, type, "count", "()I");
}

NATIVE(jlong, getStaticMethodId, jclass type) {
    return (intptr_t) (*env)->GetStaticMethodID(env, type, "one", "()I");
}

NATIVE(jlong, getFieldId, jclass type) {
    return (intptr_t) (*env)->GetFieldID(env, type, "anInt", "I");
}

NATIVE(jlong, getStaticFieldId, jclass type) {
    return (intptr_t) (*env)->GetStaticFieldID(env, type, "shared", "Ljava/lang/Object;");
}

NATIVE(jobject, allocObject, jclass type) {
    return (*env)->AllocObject(env, type);
}

NATIVE(jobject, newObjectArray, jclass type) {
    return (*env)->NewObjectArray(env, 1, type, NULL);
}

NATIVE(void, throwNew, jclass type) {
    (*env)->ThrowNew(env, type, "failed");
    (*env)->ExceptionClear(env);
}

NATIVE(jlong, fromReflectedMethod, jobject method) {
    return (intptr_t) (*env)->FromReflectedMethod(env, method);
}

NATIVE(jlong, fromReflectedField, jobject field) {
    return (intptr_t) (*env)->FromReflectedField(env, field);
}

NATIVE(jobject, toReflectedMethod, jint subject, jclass type) {
    return (*env)->ToReflectedMethod(env, type, subjects[subject].method, JNI_FALSE);
}

NATIVE(jobject, toReflectedField, jint subject, jclass type) {
    return (*env)->ToReflectedField(env, type, subjects[subject].field, JNI_FALSE);
}
