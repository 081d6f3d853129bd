/* invocation.c: JNI's invocation interface: creating the VM, attaching to it, and destroying it. */
#include "vm/base/embedder.h"
#include "vm/base/messages.h"
#include "vm/boot/arguments.h"
#include "vm/boot/heap_limits.h"
#include "vm/boot/jdk_check.h"
#include "vm/boot/startup.h"
#include "vm/jdk/threads.h"

typedef enum VmState { VM_ABSENT, VM_STARTING, VM_RUNNING, VM_ENDED } VmState;

static _Atomic VmState state;

/* Version 1.1's arguments were other structures. */
static bool has_present_layout(jint version) { return version != JNI_VERSION_1_1 && jni_version_is_supported(version); }

static jint attach(void **env, const JavaVMAttachArgs *arguments, bool is_daemon) {
    if (!current_thread) {
        if (state == VM_ENDED)
            return JNI_ERR;
        if (arguments && !has_present_layout(arguments->version))
            arguments = NULL;
        Thread *thread = thread_attach_current(is_daemon);
        if (!thread)
            return JNI_ENOMEM;
        if (!thread_create_own_object(thread,
                                      arguments && arguments->group ? jni_handle(thread, arguments->group) : NULL,
                                      arguments ? arguments->name : NULL)) {
            thread_finish(thread);
            return JNI_ERR;
        }
        thread_enter_safe(thread);
    }
    *env = &current_thread->jni;
    return JNI_OK;
}

static jint AttachCurrentThread(JavaVM *vm, void **env, void *arguments) { return attach(env, arguments, false); }
static jint AttachCurrentThreadAsDaemon(JavaVM *vm, void **env, void *arguments) {
    return attach(env, arguments, true);
}

static jint DetachCurrentThread(JavaVM *vm) {
    Thread *thread = current_thread;
    if (thread && thread->frame)
        return JNI_ERR;
    if (thread) {
        thread_leave_safe(thread);
        thread_finish(thread);
    }
    return JNI_OK;
}

static jint GetEnv(JavaVM *vm, void **env, jint version) {
    bool is_supported = jni_version_is_supported(version);
    *env = current_thread && is_supported ? &current_thread->jni : NULL;
    return !current_thread ? JNI_EDETACHED : is_supported ? JNI_OK : JNI_EVERSION;
}

static jint DestroyJavaVM(JavaVM *vm) {
    void *env;
    jint attached = attach(&env, &(JavaVMAttachArgs){.version = JNI_VERSION_10, .name = "DestroyJavaVM"}, false);
    /* A full heap leaves no room for a Thread object, or for shutdown hooks; the VM must still end in order. */
    Thread *thread = attached == JNI_OK ? current_thread : state == VM_ENDED ? NULL : thread_attach_current(false);
    if (!thread)
        return JNI_ERR;
    thread_leave_safe(thread);
    thread->exception = NULL;
    threads_await_last(thread);
    if (thread->object)
        CALL(thread, Shutdown, "shutdown", "()V", NO_VALUE);
    state = VM_ENDED;
    heap_shut_down(thread);
    current_thread = NULL;
    return JNI_OK;
}

static const struct JNIInvokeInterface_ invocation_functions = {
    .DestroyJavaVM = DestroyJavaVM,
    .AttachCurrentThread = AttachCurrentThread,
    .DetachCurrentThread = DetachCurrentThread,
    .GetEnv = GetEnv,
    .AttachCurrentThreadAsDaemon = AttachCurrentThreadAsDaemon,
};

static JavaVM the_vm = &invocation_functions;

/* The launcher asks with version 1.1, for a default stack size; refusing leaves it the system's. */
JNIEXPORT jint JNI_GetDefaultJavaVMInitArgs(void *arguments) {
    return has_present_layout(((JavaVMInitArgs *)arguments)->version) ? JNI_OK : JNI_ERR;
}

/* The hooks come first, so that they see the complaints. Another JDK's launcher may pass options that we do not know.
 */
static const CollectorType *read_options(JavaVMInitArgs given) {
    heap_limits_require_room();
    OWNED JavaVMOption *others = native_allocate(MEMORY_RUNTIME, given.nOptions * sizeof *others);
    jint count = 0;
    for (jint i = 0; i < given.nOptions; i++)
        if (!embedder_take_hook(given.options[i].optionString, given.options[i].extraInfo))
            others[count++] = given.options[i];
    OWNED char *objection = jdk_objection();
    if (objection) {
        complain("%s", objection);
        return NULL;
    }
    return arguments_parse(&(JavaVMInitArgs){given.version, count, others, given.ignoreUnrecognized});
}

/* A process has one attempt: options that have been read cannot be taken back. */
JNIEXPORT jint JNI_CreateJavaVM(JavaVM **vm, void **env, void *arguments) {
    VmState before = VM_ABSENT;
    if (JNI_GetDefaultJavaVMInitArgs(arguments) != JNI_OK)
        return JNI_EVERSION;
    if (!atomic_compare_exchange_strong(&state, &before, VM_STARTING))
        return before == VM_ENDED ? JNI_ERR : JNI_EEXIST;
    const CollectorType *type = read_options(*(JavaVMInitArgs *)arguments);
    if (!type) {
        state = VM_ENDED;
        return JNI_EINVAL;
    }
    Thread *thread = vm_start(type, &the_vm);
    state = VM_RUNNING;
    thread_enter_safe(thread);
    *vm = &the_vm;
    *env = &thread->jni;
    return JNI_OK;
}

JNIEXPORT jint JNI_GetCreatedJavaVMs(JavaVM **vms, jsize capacity, jsize *count) {
    bool exists = state == VM_RUNNING;
    if (exists && capacity > 0)
        vms[0] = &the_vm;
    if (count)
        *count = exists;
    return JNI_OK;
}
