/* stack_traces.c: the natives that look at the stack: traces, StackWalker, callers and access-control contexts. */
#include "vm/jdk/stack_traces.h"

#include "vm/jdk/classes.h"
#include "vm/jdk/method_handles.h"
#include "vm/loader/dynamic.h"

/* ---- StackTraceElement ---- */

static Symbol *method_source_file(const Method *method) {
    const ClassFile *file = method->holder->file;
    return attribute_utf8(file, file->attributes, SYMBOL("SourceFile"));
}

/* -2 for a native method, and -1 if it is not known. */
static int32_t method_line_number(const Method *method, uint32_t bytecode_index) {
    CodeAttribute code = method_code(method);
    return method->flags & ACC_NATIVE ? -2 : code_line_number(method->holder->file, &code, bytecode_index);
}

char *traced_frame_describe(TracedFrame frame) {
    const Method *method = traced_method(frame);
    Symbol *file = method_source_file(method);
    int32_t line = method_line_number(method, frame.bytecode_index);
    const Module *module = method->holder->package->module;
    char *text = text_format("%s.%s(", class_name(method->holder), method->name->text);
    if (module->name)
        text_append(&text, "%s%s%s/", module->name->text, module->version ? "@" : "",
                    module->version ? module->version->text : "");
    text_append(&text, "%s", method->flags & ACC_NATIVE ? "Native Method" : file ? file->text : "Unknown Source");
    text_append(&text, line >= 0 ? ":%d)" : ")", line);
    return text;
}

static Object *interned_class_name(Thread *thread, const Class *cls) {
    Object *name = GET_OBJECT(class_mirror(cls), Class, name);
    return name ? name : class_intern_name(thread, cls);
}

static void fill_element(Thread *thread, Handle element, const Method *method, uint32_t bytecode_index) {
    const Class *cls = method->holder;
    const Module *module = cls->package->module;
    Object *loader = root_load(cls->loader->object);
    SET_OBJECT(*element, StackTraceElement, classLoaderName, loader ? GET_OBJECT(loader, ClassLoader, name) : NULL);
    SET_OBJECT(*element, StackTraceElement, declaringClassObject, class_mirror(cls));
    FIELD(int32_t, *element, StackTraceElement, lineNumber) = method_line_number(method, bytecode_index);
    FILL(element, StackTraceElement, declaringClass, interned_class_name(thread, cls));
    FILL(element, StackTraceElement, methodName, string_of_symbol(thread, method->name));
    FILL(element, StackTraceElement, fileName, string_of_symbol(thread, method_source_file(method)));
    FILL(element, StackTraceElement, moduleName, string_of_symbol(thread, module->name));
    FILL(element, StackTraceElement, moduleVersion, string_of_symbol(thread, module->version));
}

void stack_snapshot_take(Thread *thread, StackSnapshot *snapshot, const Thread *target, size_t limit) {
    const Metaspace *kept = NULL;
    FOR_EACH_FRAME(frame, target) {
        const Method *method = frame->method;
        if (snapshot->count == limit)
            break;
        if (method->is_hidden)
            continue;
        VECTOR_PUSH(snapshot, traced_frame(frame));
        if (method->holder->metaspace->is_mortal && method->holder->metaspace != kept) {
            handle_new(thread, class_mirror(method->holder));
            kept = method->holder->metaspace;
        }
    }
}

Object *stack_snapshot_elements(Thread *thread, const StackSnapshot *snapshot) {
    HANDLE_SCOPE(thread);
    Handle elements = handle_new(thread, known_array_new(thread, KNOWN_StackTraceElement, (int32_t)snapshot->count));
    Handle element = handle_new(thread, NULL);
    for (size_t i = 0; i < snapshot->count && !thread->exception; i++) {
        if (!(*element = known_instance_new(thread, KNOWN_StackTraceElement)))
            break;
        element_store(*elements, i, *element);
        fill_element(thread, element, traced_method(snapshot->items[i]), snapshot->items[i].bytecode_index);
    }
    return thread->exception ? NULL : *elements;
}

JNIEXPORT void JVM_FillInStackTrace(JNIEnv *env, jthrowable throwable) {
    ENTER(env);
    backtrace_fill(thread, jni_handle(thread, throwable));
}

JNIEXPORT void JVM_InitStackTraceElementArray(JNIEnv *env, jobjectArray elements, jthrowable throwable) {
    ENTER(env);
    for (int32_t i = 0; i < array_length(jni_object(elements)) && !thread->exception; i++) {
        TracedFrame frame = backtrace_frame(jni_object(throwable), i);
        HANDLE_SCOPE(thread);
        Handle element = handle_new(thread, element_load(jni_object(elements), i));
        fill_element(thread, element, traced_method(frame), frame.bytecode_index);
    }
}

JNIEXPORT void JVM_InitStackTraceElement(JNIEnv *env, jobject element, jobject frame_info) {
    ENTER(env);
    Object *info = jni_object(frame_info);
    fill_element(thread, (Handle)element, member_name_method(GET_OBJECT(info, StackFrameInfo, memberName)),
                 FIELD(int32_t, info, StackFrameInfo, bci));
}

/* ---- StackWalker ---- */

enum { WALK_CLASSES_ONLY = 0x2, WALK_FOR_CALLER_CLASS = 0x4, WALK_SHOW_HIDDEN = 0x20, WALK_LIVE_FRAMES = 0x100 };

/* Its address is the anchor by which Java asks for more. */
typedef struct StackWalk {
    Frame *next;
} StackWalk;

static bool is_walker_class(const Class *cls) {
    Symbol *base = SYMBOL("java/lang/StackStreamFactory$AbstractStackWalker");
    return cls == KNOWN(StackWalker) || cls->name == base || (cls->super && cls->super->name == base);
}

static jint fill_batch(Thread *thread, StackWalk *walk, jlong mode, jint count, jint start, jobjectArray frames) {
    jint end = start;
    for (; walk->next && end < start + count; walk->next = frame_caller(thread, walk->next)) {
        Method *method = walk->next->method;
        if (method->is_hidden && (!(mode & WALK_SHOW_HIDDEN) || mode & WALK_FOR_CALLER_CLASS))
            continue;
        if (mode & WALK_FOR_CALLER_CLASS && end == start && method->is_caller_sensitive) {
            throw_new(thread, KNOWN_UnsupportedOperationException,
                      "StackWalker::getCallerClass called from @CallerSensitive '%s' method", method->name->text);
            break;
        }
        if (mode & WALK_CLASSES_ONLY) {
            element_store(jni_object(frames), end++, class_mirror(method->holder));
            continue;
        }
        Object *info = element_load(jni_object(frames), end++);
        member_name_set_method(GET_OBJECT(info, StackFrameInfo, memberName), method->holder, (Callee){method, false});
        FIELD(int32_t, info, StackFrameInfo, bci) = frame_bytecode_index(walk->next);
    }
    return end;
}

JNIEXPORT jobject JVM_CallStackWalk(JNIEnv *env, jobject walker, jlong mode, jint skipped, jint count, jint start,
                                    jobjectArray frames) {
    ENTER(env);
    if (mode & WALK_LIVE_FRAMES)
        return THROW(thread, UnsupportedOperationException, "Midden does not show the locals of live stack frames");
    StackWalk walk = {frame_at_or_above(thread, thread->frame)};
    Class *walker_class = walk.next->method->holder;
    while (walk.next && is_walker_class(walk.next->method->holder))
        walk.next = frame_caller(thread, walk.next);
    for (jint i = 0; walk.next && i < skipped; i++)
        walk.next = frame_caller(thread, walk.next);
    jint end = fill_batch(thread, &walk, mode, count, start, frames);
    if (thread->exception)
        return NULL;
    Method *consume = class_find_method(walker_class, SYMBOL("doStackWalk"), SYMBOL("(JIIII)Ljava/lang/Object;"));
    return LOCAL(call_java(thread, consume,
                           (Value[]){object_value(jni_object(walker)), long_value((intptr_t)&walk), NO_VALUE,
                                     int_value(skipped), int_value(count), int_value(start), int_value(end)})
                     .object);
}

JNIEXPORT jint JVM_MoreStackWalk(JNIEnv *env, jobject walker, jlong mode, jlong anchor, jint count, jint start,
                                 jobjectArray frames) {
    ENTER(env);
    return fill_batch(thread, (StackWalk *)anchor, mode, count, start, frames);
}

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
        if (!method_is_transparent(frame->method) && !(frame->method->flags & ACC_NATIVE))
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
    if (domain && (thread->handle_top == first || thread->handle_top[-1] != domain))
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
            *privileged_context = frame->slots[PRIVILEGED_CONTEXT].object;
            mirror = frame->slots[PRIVILEGED_CALLER].object;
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
