/* Makes a JVM with the options that are its arguments, and runs faults.Tour in it. */
#include <jni.h>

int main(int count, char **arguments) {
    JavaVMOption options[count];
    for (int i = 1; i < count; i++) {
        options[i - 1].optionString = arguments[i];
    }
    JavaVMInitArgs settings = {JNI_VERSION_10, count - 1, options, JNI_FALSE};
    JavaVM *vm;
    JNIEnv *env;
    if (JNI_CreateJavaVM(&vm, (void **) &env, &settings) != JNI_OK) {
        return 1;
    }

    jclass second = (*env)->FindClass(env, "faults/Subjects$Second");
    (*env)->GetFieldID(env, second, "count", "I");
    jclass tour = (*env)->FindClass(env, "faults/Tour");
    jmethodID run = (*env)->GetStaticMethodID(env, tour, "main", "([Ljava/lang/String;)V");
    (*env)->CallStaticVoidMethod(env, tour, run, NULL);
    return (*env)->ExceptionCheck(env) || (*vm)->DestroyJavaVM(vm) != JNI_OK;
}
