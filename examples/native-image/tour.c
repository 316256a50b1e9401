#include <jni.h>

JNIEXPORT jint JNICALL Java_Tour_countInC(JNIEnv *env, jclass tour, jobject counter) {
    jclass type = (*env)->FindClass(env, "Tour$Counter");
    jfieldID count = type ? (*env)->GetFieldID(env, type, "count", "I") : NULL;
    jmethodID twice = count ? (*env)->GetMethodID(env, type, "twice", "(I)I") : NULL;
    return twice ? (*env)->CallIntMethod(env, counter, twice, (*env)->GetIntField(env, counter, count) + 1) : 0;
}
