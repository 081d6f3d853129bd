/* verifier.c: a running VM defines the input in a new loader, links it, and translates each method. None is run.
 * Whatever goes wrong must be a LinkageError, or the SecurityException of a class that claims to be the JDK's. */
#include "tests/fuzz/target.h"
#include "vm/jdk/entry.h"
#include "vm/loader/define.h"

static JNIEnv *env;
static jclass loader_class;
static jmethodID loader_constructor;

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    JavaVM *vm;
    JavaVMOption given[] = {{.optionString = "-Xmx128m"}, {.optionString = "-XX:MaxJavaStackTraceDepth=1"}};
    if (JNI_CreateJavaVM(&vm, (void **)&env, &(JavaVMInitArgs){JNI_VERSION_10, COUNT_OF(given), given, JNI_FALSE}))
        fatal("the VM did not start");
    loader_class = (*env)->FindClass(env, "java/security/SecureClassLoader");
    loader_constructor = (*env)->GetMethodID(env, loader_class, "<init>", "(Ljava/lang/ClassLoader;)V");
    return 0;
}

static void load(jobject loader, Bytes bytes) {
    ENTER(env);
    Class *cls = class_define(thread, &(ClassSource){.bytes = bytes, .loader = loader_of(jni_object(loader))});
    if (cls && class_link(thread, cls))
        FOR_EACH_METHOD(method, cls)
            if (method_code(method).bytecode.data && !thread->exception)
                translate(thread, method);
    Object *thrown = thread_take_exception(thread);
    if (thrown && !IS_A(thrown, LinkageError) && !IS_A(thrown, SecurityException))
        fatal("%s was thrown", class_name(class_of(thrown)));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    jobject loader = (*env)->NewObject(env, loader_class, loader_constructor, NULL);
    load(loader, (Bytes){data, size});
    (*env)->DeleteLocalRef(env, loader);
    return 0;
}
