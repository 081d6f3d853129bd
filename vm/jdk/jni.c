/* jni.c: JNI's classes, exceptions, references, monitors and direct buffers; and the function table. */
#include "vm/base/embedder.h"
#include "vm/interpreter/frames.h"
#include "vm/interpreter/runtime.h"
#include "vm/jdk/classes.h"
#include "vm/jdk/entry.h"
#include "vm/jdk/jni_table.h"
#include "vm/jdk/threads.h"
#include "vm/thread/monitor.h"

static JavaVM *the_vm;

static jint GetVersion(JNIEnv *env) { return JNI_VERSION_10; }

static jint GetJavaVM(JNIEnv *env, JavaVM **vm) {
    *vm = the_vm;
    return JNI_OK;
}

/* ---- Classes ---- */

static jclass DefineClass(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes, jsize length) {
    return JVM_DefineClassWithSource(env, name, loader, bytes, length, NULL, NULL);
}

/* That of the native method's class; in JNI_OnLoad, of the class that is loading the library. */
static Loader *calling_loader(Thread *thread) {
    const Method *method = frame_innermost(thread).method;
    if (!method)
        return loader_of(
            CALL(thread, ClassLoader, "getSystemClassLoader", "()Ljava/lang/ClassLoader;", NO_VALUE).object);
    if (method->holder != KNOWN(NativeLibraries))
        return method->holder->loader;
    Object *mirror = CALL(thread, NativeLibraries, "getFromClass", "()Ljava/lang/Class;", NO_VALUE).object;
    return mirror ? mirror_class(mirror)->loader : &boot_loader;
}

static jclass FindClass(JNIEnv *env, const char *name) {
    ENTER(env);
    if (!name)
        return THROW(thread, NoClassDefFoundError, "No class name given");
    Loader *loader = calling_loader(thread);
    if (thread->exception)
        return NULL;
    size_t length = strlen(name);
    bool is_descriptor = name[0] == 'L' && name[length - 1] == ';';
    HELD Symbol *symbol = is_descriptor ? symbol_intern(name + 1, length - 2) : symbol_of(name);
    Class *cls = class_load(thread, loader, symbol);
    return cls && class_initialize(thread, cls) ? LOCAL(class_mirror(cls)) : NULL;
}

static jclass GetSuperclass(JNIEnv *env, jclass sub) {
    ENTER(env);
    return LOCAL(class_super_mirror(jni_class(sub)));
}

static jboolean IsAssignableFrom(JNIEnv *env, jclass sub, jclass super) {
    ENTER(env);
    return class_is_subtype(jni_class(sub), jni_class(super));
}

static jclass GetObjectClass(JNIEnv *env, jobject object) {
    ENTER(env);
    return LOCAL(class_mirror(class_of(jni_object(object))));
}

static jboolean IsInstanceOf(JNIEnv *env, jobject object, jclass cls) {
    ENTER(env);
    return !jni_object(object) || object_is_instance(jni_object(object), jni_class(cls));
}

static jobject GetModule(JNIEnv *env, jclass cls) {
    ENTER(env);
    if (!jni_object(cls))
        return THROW(thread, NullPointerException, "class is null");
    if (!IS_A(jni_object(cls), Class))
        return THROW(thread, IllegalArgumentException, "Invalid class");
    return LOCAL(GET_OBJECT(jni_object(cls), Class, module));
}

/* ---- Exceptions ---- */

static jint Throw(JNIEnv *env, jthrowable exception) {
    ENTER(env);
    thread->exception = jni_object(exception);
    return JNI_OK;
}

static jint ThrowNew(JNIEnv *env, jclass cls, const char *message) {
    ENTER(env);
    throw_class(thread, jni_class(cls), message);
    return JNI_OK;
}

/* A collector may change the address, but never whether it is null. */
static jboolean ExceptionCheck(JNIEnv *env) {
    return __atomic_load_n(&thread_of_env(env)->exception, __ATOMIC_RELAXED) != NULL;
}

static jthrowable ExceptionOccurred(JNIEnv *env) {
    if (!ExceptionCheck(env))
        return NULL;
    ENTER(env);
    return LOCAL(*entry.earlier_exception);
}

static void ExceptionClear(JNIEnv *env) {
    ENTER(env);
    entry.earlier_exception = NULL;
}

static void ExceptionDescribe(JNIEnv *env) {
    ENTER(env);
    Handle exception = entry.earlier_exception;
    entry.earlier_exception = NULL;
    if (!exception || IS_A(*exception, ThreadDeath))
        return;
    OWNED char *name = thread_object_name(thread->object);
    fprintf(embedder_stream(stderr), "Exception in thread \"%s\" ", name);
    CALL_VIRTUAL(thread, Throwable, "printStackTrace", "()V", object_value(*exception));
    thread->exception = NULL;
}

static void FatalError(JNIEnv *env, const char *message) {
    fprintf(embedder_stream(stdout), "FATAL ERROR in native method: %s\n", message);
    fflush(stdout);
    abort();
}

/* ---- References. These manage the handle stack themselves, so they do not use ENTER. ---- */

static Thread *begin_running(JNIEnv *env) {
    thread_leave_safe(thread_of_env(env));
    return thread_of_env(env);
}

static jint EnsureLocalCapacity(JNIEnv *env, jint capacity) {
    return capacity >= 0 && capacity + 2 * HANDLE_MARGIN <= handles_left(thread_of_env(env)) ? JNI_OK : JNI_ERR;
}

static jint PushLocalFrame(JNIEnv *env, jint capacity) {
    if (EnsureLocalCapacity(env, capacity) != JNI_OK)
        return JNI_ERR;
    Thread *thread = thread_of_env(env);
    VECTOR_PUSH(&thread->local_frames, thread->local_floor);
    thread->local_floor = thread->handle_top;
    return JNI_OK;
}

static jobject PopLocalFrame(JNIEnv *env, jobject result) {
    Thread *thread = begin_running(env);
    Object *object = jni_object(result);
    if (thread->local_frames.count) {
        thread->handle_top = thread->local_floor;
        thread->local_floor = thread->local_frames.items[--thread->local_frames.count];
    }
    result = object && handles_reserve(thread, 1) ? (jobject)handle_new(thread, object) : NULL;
    thread_enter_safe(thread);
    return result;
}

/* An argument's reference is a frame's slot, which lasts until the method returns anyway. */
static void DeleteLocalRef(JNIEnv *env, jobject reference) {
    Thread *thread = begin_running(env);
    Handle cell = (Handle)reference;
    if (range_contains(thread->handle_stack, cell)) {
        *cell = NULL;
        if (cell + 1 == thread->handle_top && cell >= thread->local_floor)
            thread->handle_top = cell;
        else
            VECTOR_PUSH(&thread->deleted_locals, cell);
    }
    thread_enter_safe(thread);
}

static jobject NewLocalRef(JNIEnv *env, jobject reference) {
    ENTER(env);
    return LOCAL(jni_object(reference));
}

static jobject NewGlobalRef(JNIEnv *env, jobject reference) {
    ENTER(env);
    Object *object = jni_object(reference);
    return object ? jni_reference(root_table_add(&strong_roots, object), GLOBAL_REFERENCE_TAG) : NULL;
}

static void DeleteGlobalRef(JNIEnv *env, jobject reference) {
    ENTER(env);
    if (reference)
        root_remove(jni_root(reference));
}

static jweak NewWeakGlobalRef(JNIEnv *env, jobject reference) {
    ENTER(env);
    Object *object = jni_object(reference);
    return object ? jni_reference(root_table_add(&weak_roots, object), WEAK_REFERENCE_TAG) : NULL;
}

static void DeleteWeakGlobalRef(JNIEnv *env, jweak reference) {
    ENTER(env);
    if (reference)
        root_remove(jni_root(reference));
}

/* Asking whether a weak reference has been cleared must not keep its object alive. */
static const Object *peek(jobject reference) {
    return (uintptr_t)reference & WEAK_REFERENCE_TAG ? weak_root_load(jni_root(reference), false)
                                                     : jni_object(reference);
}

static jboolean IsSameObject(JNIEnv *env, jobject a, jobject b) {
    ENTER(env);
    return peek(a) == peek(b);
}

static jobjectRefType GetObjectRefType(JNIEnv *env, jobject reference) {
    ENTER(env);
    if ((uintptr_t)reference & WEAK_REFERENCE_TAG)
        return JNIWeakGlobalRefType;
    if (range_contains(thread->handle_stack, reference) || range_contains(thread->java_stack, reference))
        return JNILocalRefType;
    return root_table_holds(&strong_roots, jni_root(reference)) ? JNIGlobalRefType : JNIInvalidRefType;
}

/* ---- Monitors ---- */

static jint MonitorEnter(JNIEnv *env, jobject object) {
    ENTER(env);
    if (!jni_object(object)) {
        throw_null_pointer(thread);
        return JNI_ERR;
    }
    monitor_enter(thread, jni_handle(thread, object));
    thread->locks.items[thread->locks.count - 1].frame = 0;
    return JNI_OK;
}

static jint MonitorExit(JNIEnv *env, jobject object) {
    ENTER(env);
    if (!jni_object(object))
        throw_null_pointer(thread);
    else if (!monitor_exit(thread, jni_object(object)))
        throw_not_owner(thread);
    return thread->exception ? JNI_ERR : JNI_OK;
}

/* ---- Direct buffers ---- */

Object *direct_buffer_new(Thread *thread, void *address, int32_t capacity) {
    HANDLE_SCOPE(thread);
    return *CONSTRUCT(thread, DirectByteBuffer, "(JI)V", LONG_ARGUMENT((intptr_t)address), int_value(capacity));
}

static jobject NewDirectByteBuffer(JNIEnv *env, void *address, jlong capacity) {
    ENTER(env);
    return LOCAL(direct_buffer_new(thread, address, (int32_t)capacity));
}

static void *GetDirectBufferAddress(JNIEnv *env, jobject buffer) {
    ENTER(env);
    return IS_A(jni_object(buffer), DirectBuffer) ? FIELD(void *, jni_object(buffer), Buffer, address) : NULL;
}

static jlong GetDirectBufferCapacity(JNIEnv *env, jobject buffer) {
    ENTER(env);
    return IS_A(jni_object(buffer), DirectBuffer) ? FIELD(int32_t, jni_object(buffer), Buffer, capacity) : -1;
}

const struct JNINativeInterface_ *jni_functions(JavaVM *vm) {
#define ADD(name) .name = name
    static struct JNINativeInterface_ table = {
        ADD(GetVersion),
        ADD(GetJavaVM),
        ADD(DefineClass),
        ADD(FindClass),
        ADD(GetSuperclass),
        ADD(IsAssignableFrom),
        ADD(GetObjectClass),
        ADD(IsInstanceOf),
        ADD(GetModule),
        ADD(Throw),
        ADD(ThrowNew),
        ADD(ExceptionCheck),
        ADD(ExceptionOccurred),
        ADD(ExceptionClear),
        ADD(ExceptionDescribe),
        ADD(FatalError),
        ADD(EnsureLocalCapacity),
        ADD(PushLocalFrame),
        ADD(PopLocalFrame),
        ADD(DeleteLocalRef),
        ADD(NewLocalRef),
        ADD(NewGlobalRef),
        ADD(DeleteGlobalRef),
        ADD(NewWeakGlobalRef),
        ADD(DeleteWeakGlobalRef),
        ADD(IsSameObject),
        ADD(GetObjectRefType),
        ADD(MonitorEnter),
        ADD(MonitorExit),
        ADD(NewDirectByteBuffer),
        ADD(GetDirectBufferAddress),
        ADD(GetDirectBufferCapacity),
    };
    the_vm = vm;
    jni_add_member_functions(&table);
    jni_add_array_functions(&table);
    return &table;
}
