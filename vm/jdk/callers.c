/* callers.c: see callers.h. */
#include "vm/jdk/callers.h"

#include "vm/interpreter/frames.h"
#include "vm/jdk/entry.h"
#include "vm/loader/arrays.h"

/* ---- Callers ---- */

Class *caller_class(const Thread *thread) {
    size_t depth = 0; /* getCallerClass is at 0, and the method that wants to know at 1 */
    FOR_EACH_FRAME(frame, thread)
        if (depth++ > 1 && !method_is_transparent(frame->method))
            return frame->method->holder;
    return NULL;
}

JNIEXPORT jclass JVM_GetCallerClass(JNIEnv *env) {
    ENTER(env);
    return LOCAL(mirror_or_null(caller_class(thread)));
}

JNIEXPORT jobjectArray JVM_GetClassContext(JNIEnv *env) {
    ENTER(env);
    Handle first = thread->handle_top;
    FOR_EACH_FRAME(frame, thread)
        if (!method_is_transparent(frame->method) && !(frame->method->flags & ACC_NATIVE) && handles_reserve(thread, 1))
            handle_new(thread, class_mirror(frame->method->holder));
    return LOCAL(array_of_handles(thread, KNOWN_Class, first));
}

JNIEXPORT jobject JVM_LatestUserDefinedLoader(JNIEnv *env) {
    ENTER(env);
    FOR_EACH_FRAME(frame, thread) {
        const Class *cls = frame->method->holder;
        if (!loader_is_builtin(cls->loader) && !cls->skips_access_checks)
            return LOCAL(root_load(cls->loader->object));
    }
    return NULL;
}

/* ---- Access control ---- */

/* AccessController.executePrivileged's parameters, which it keeps live across its action. */
enum { PRIVILEGED_CONTEXT = 1, PRIVILEGED_CALLER = 2 };

static void add_domain(Thread *thread, Handle first, Object *domain) {
    if (domain && (thread->handle_top == first || thread->handle_top[-1] != domain) && handles_reserve(thread, 1))
        handle_new(thread, domain);
}

JNIEXPORT jobject JVM_GetStackAccessControlContext(JNIEnv *env, jclass unused) {
    ENTER(env);
    Handle privileged_context = handle_new(thread, NULL), first = thread->handle_top;
    bool is_privileged = false;
    FOR_EACH_FRAME(frame, thread) {
        Object *mirror = class_mirror(frame->method->holder);
        is_privileged =
            frame->method->holder == KNOWN(AccessController) && frame->method->name == SYMBOL("executePrivileged");
        if (is_privileged) {
            *privileged_context = frame_register(frame, PRIVILEGED_CONTEXT).object;
            mirror = frame_register(frame, PRIVILEGED_CALLER).object;
        }
        add_domain(thread, first, mirror ? GET_OBJECT(mirror, Class, protectionDomain) : NULL);
        if (is_privileged)
            break;
    }
    bool has_domains = thread->handle_top != first;
    if (!has_domains && is_privileged && !*privileged_context)
        return NULL;
    Handle domains = handle_new(thread, has_domains ? array_of_handles(thread, KNOWN_ProtectionDomain, first) : NULL);
    Object *context = thread->exception ? NULL : known_instance_new(thread, KNOWN_AccessControlContext);
    if (!context)
        return NULL;
    SET_OBJECT(context, AccessControlContext, context, *domains);
    SET_OBJECT(context, AccessControlContext, privilegedContext, *privileged_context);
    FIELD(bool, context, AccessControlContext, isPrivileged) = is_privileged;
    FIELD(bool, context, AccessControlContext, isAuthorized) = true;
    return LOCAL(context);
}

JNIEXPORT jobject JVM_GetInheritedAccessControlContext(JNIEnv *env, jclass unused) {
    ENTER(env);
    return LOCAL(GET_OBJECT(thread->object, Thread, inheritedAccessControlContext));
}
