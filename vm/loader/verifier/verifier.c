/* verifier.c: chooses between our type checker and the JDK's libverify, which infers types for older class files. */
#include "vm/loader/verifier/verifier.h"

#include "vm/base/options.h"
#include "vm/loader/boot_path.h"
#include "vm/loader/calls.h"
#include "vm/loader/verifier/checker.h"
#include "vm/thread/safepoint.h"

#include <dlfcn.h>

typedef enum __attribute__((packed)) Inference {
    INFERENCE_REJECTED,
    INFERENCE_ACCEPTED,
    INFERENCE_OUT_OF_MEMORY,
    INFERENCE_MALFORMED,
} Inference;

typedef Inference InferTypes(void *env, Handle mirror, char *message, int32_t capacity, int32_t major_version);

/* libverify is a JNI library, and asks about the class through vm/jdk/old_verifier.c.
 * If it is giving a second opinion, and agrees, the type checker's `complaint` stands. */
static bool infer_types(Thread *thread, Class *cls, const char *complaint) {
    static InferTypes *_Atomic infer;
    if (!infer)
        infer = (InferTypes *)dlsym(jdk_library("verify"), "VerifyClassForMajorVersion");
    HANDLE_SCOPE(thread);
    Handle mirror = handle_new(thread, class_mirror(cls)), outer_floor = thread->local_floor;
    char message[2 * KIB] = "";
    thread->local_floor = thread->handle_top;
    thread_enter_safe(thread);
    Inference inference = infer(&thread->jni, mirror, message, sizeof message, cls->file->major_version);
    thread_leave_safe(thread);
    thread->local_floor = outer_floor;
    if (inference != INFERENCE_ACCEPTED && !thread->exception)
        throw_new(thread,
                  inference == INFERENCE_REJECTED    ? KNOWN_VerifyError
                  : inference == INFERENCE_MALFORMED ? KNOWN_ClassFormatError
                                                     : KNOWN_OutOfMemoryError,
                  "%s", complaint ? complaint : message);
    return !thread->exception;
}

static bool is_exempt(const Class *cls) {
    const Option *wanted =
        cls->loader == &boot_loader ? &options.BytecodeVerificationLocal : &options.BytecodeVerificationRemote;
    return !wanted->flag || cls->skips_access_checks || !cls->super;
}

bool verify_class(Thread *thread, Class *cls) {
    if (is_exempt(cls))
        return true;
    if (cls->file->major_version < JAVA_6)
        return infer_types(thread, cls, NULL);
    Rejection rejection = check_methods(thread, cls);
    OWNED char *message = rejection.message;
    if (!message)
        return !thread->exception;
    if (cls->file->major_version == JAVA_6 && rejection.kind != REJECTED_STACK_MAP)
        return infer_types(thread, cls, message);
    throw_new(thread, rejection.kind == REJECTED_CODE ? KNOWN_VerifyError : KNOWN_ClassFormatError, "%s", message);
    return false;
}
