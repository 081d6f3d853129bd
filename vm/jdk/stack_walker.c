/* stack_walker.c: StackWalker's natives. Java takes the frames in batches, all from within one call of
 * JVM_CallStackWalk. */
#include "vm/interpreter/frames.h"
#include "vm/jdk/entry.h"
#include "vm/jdk/live_frames.h"
#include "vm/jdk/method_handles.h"

enum { WALK_CLASSES_ONLY = 0x2, WALK_FOR_CALLER_CLASS = 0x4, WALK_SHOW_HIDDEN = 0x20, WALK_LIVE_FRAMES = 0x100 };

/* Its address is the anchor by which Java asks for more. */
typedef struct StackWalk {
    JavaFrame next;
} StackWalk;

static bool is_walker_class(const Class *cls) {
    Symbol *base = SYMBOL("java/lang/StackStreamFactory$AbstractStackWalker");
    return cls == KNOWN(StackWalker) || cls->name == base || (cls->super && cls->super->name == base);
}

static jint fill_batch(Thread *thread, StackWalk *walk, jlong mode, jint count, jint start, jobjectArray frames) {
    jint end = start;
    for (; walk->next.method && end < start + count && !thread->exception; frame_to_caller(&walk->next)) {
        Method *method = walk->next.method;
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
        HANDLE_SCOPE(thread);
        Handle info = handle_new(thread, element_load(jni_object(frames), end++));
        member_name_set_method(GET_OBJECT(*info, StackFrameInfo, memberName), method->holder, (Callee){method, false});
        FIELD(int32_t, *info, StackFrameInfo, bci) = frame_bytecode_index(&walk->next);
        if (mode & WALK_LIVE_FRAMES)
            live_frame_fill(thread, info, &walk->next);
    }
    return end;
}

JNIEXPORT jobject JVM_CallStackWalk(JNIEnv *env, jobject walker, jlong mode, jint skipped, jint count, jint start,
                                    jobjectArray frames) {
    ENTER(env);
    StackWalk walk = {frame_innermost(thread)};
    Class *walker_class = thread->frame->method->holder;
    while (walk.next.method && is_walker_class(walk.next.method->holder))
        frame_to_caller(&walk.next);
    for (jint i = 0; walk.next.method && i < skipped; i++)
        frame_to_caller(&walk.next);
    jint end = fill_batch(thread, &walk, mode, count, start, frames);
    if (thread->exception)
        return NULL;
    Method *consume = class_find_method(walker_class, SYMBOL("doStackWalk"), SYMBOL("(JIIII)Ljava/lang/Object;"));
    return LOCAL(call_java(thread, consume,
                           (Value[]){object_value(jni_object(walker)), LONG_ARGUMENT((intptr_t)&walk),
                                     int_value(skipped), int_value(count), int_value(start), int_value(end)})
                     .object);
}

JNIEXPORT jint JVM_MoreStackWalk(JNIEnv *env, jobject walker, jlong mode, jlong anchor, jint count, jint start,
                                 jobjectArray frames) {
    ENTER(env);
    return fill_batch(thread, (StackWalk *)anchor, mode, count, start, frames);
}
