#include <jni.h>

JNIEXPORT jint JNICALL Java_bound_Native_answer(JNIEnv *env, jclass owner) { return 40; }

static jint two(JNIEnv *env, jclass owner) { return 2; }

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    JNIEnv *env;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    JNINativeMethod method = {"answer", "()I", (void *)two};
    (*env)->RegisterNatives(env, (*env)->FindClass(env, "registered/Native"), &method, 1);
    return JNI_VERSION_1_8;
}
