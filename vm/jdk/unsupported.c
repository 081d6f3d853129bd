/* unsupported.c: the natives of what Midden leaves out. Each says that its feature is off, or refuses. */
#include "vm/jdk/builtin_classes.h"
#include "vm/jdk/entry.h"

Value refuse_call(Thread *thread, Value *arguments) {
    const Method *method = thread->frame->method;
    return object_value(THROW(thread, UnsupportedOperationException, "Midden does not support %s.%s",
                              class_name(method->holder), method->name->text));
}

/* ---- Class-data sharing, which is always off ---- */

JNIEXPORT jboolean JVM_IsSharingEnabled(JNIEnv *env) { return JNI_FALSE; }
JNIEXPORT jboolean JVM_IsCDSDumpingEnabled(JNIEnv *env) { return JNI_FALSE; }
JNIEXPORT jboolean JVM_IsDumpingClassList(JNIEnv *env) { return JNI_FALSE; }
JNIEXPORT void JVM_InitializeFromArchive(JNIEnv *env, jclass cls) {}

/* Zero leaves the order of Set.of and Map.of to the clock, as on HotSpot. */
JNIEXPORT jlong JVM_GetRandomSeedForDumping(void) { return 0; }

/* Java never calls these, but the JDK's libraries bind all their imports when they load. */
#define UNSUPPORTED(name)                               \
    JNIEXPORT jobject name(JNIEnv *env) {               \
        ENTER(env);                                     \
        return LOCAL(refuse_call(thread, NULL).object); \
    }

UNSUPPORTED(JVM_DefineArchivedModules)
UNSUPPORTED(JVM_DumpClassListToFile)
UNSUPPORTED(JVM_DumpDynamicArchive)
UNSUPPORTED(JVM_LogLambdaFormInvoker)
UNSUPPORTED(JVM_LookupLambdaProxyClassFromArchive)
UNSUPPORTED(JVM_RegisterLambdaProxyClassForArchiving)

/* ---- The incubator modules' natives ---- */

/* Errors, since most of these run in static initialisers, which would wrap anything else. */
static Value refuse_vectors(Thread *thread, Value *arguments) {
    return object_value(THROW(thread, UnsatisfiedLinkError, "Midden does not support jdk.incubator.vector"));
}

static Value refuse_foreign(Thread *thread, Value *arguments) {
    return object_value(
        THROW(thread, UnsatisfiedLinkError, "Midden does not support jdk.incubator.foreign's linker or shared scopes"));
}

const BuiltinClass incubator_builtins[] = {
    {"jdk/internal/misc/ScopedMemoryAccess",
     BUILTINS({"registerNatives", NULL, do_nothing}, {"closeScope0", NULL, refuse_foreign})},
    {"jdk/internal/foreign/abi/ProgrammableInvoker", BUILTINS({"registerNatives", NULL, refuse_foreign})},
    {"jdk/internal/foreign/abi/ProgrammableUpcallHandler", BUILTINS({"registerNatives", NULL, refuse_foreign})},
    {"jdk/internal/vm/vector/VectorSupport", BUILTINS({"registerNatives", NULL, refuse_vectors})},
    {0},
};
