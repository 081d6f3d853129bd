/* reference_natives.c: the natives of java.lang.ref.Reference. None of them keeps a referent alive.
 * ReferenceQueue has none, but its methods are watched. */
#include "vm/heap/consumers.h"
#include "vm/heap/pending.h"
#include "vm/jdk/builtin_classes.h"
#include "vm/jdk/entry.h"

static Value refers_to(Thread *thread, Value *arguments) {
    return int_value(referent_load(arguments[0].object, false) == arguments[1].object);
}

JNIEXPORT jboolean JVM_ReferenceRefersTo(JNIEnv *env, jobject reference, jobject object) {
    ENTER(env);
    return refers_to(thread, (Value[]){object_value(jni_object(reference)), object_value(jni_object(object))}).i;
}

JNIEXPORT jboolean JVM_PhantomReferenceRefersTo(JNIEnv *env, jobject reference, jobject object) {
    return JVM_ReferenceRefersTo(env, reference, object);
}

JNIEXPORT void JVM_ReferenceClear(JNIEnv *env, jobject reference) {
    ENTER(env);
    referent_clear(jni_object(reference));
}

JNIEXPORT void JVM_WaitForReferencePendingList(JNIEnv *env) {
    ENTER(env);
    heap_await_pending_references(thread);
}

JNIEXPORT jboolean JVM_HasReferencePendingList(JNIEnv *env) {
    ENTER(env);
    return heap_has_pending_references();
}

JNIEXPORT jobject JVM_GetAndClearReferencePendingList(JNIEnv *env) {
    ENTER(env);
    return LOCAL(heap_take_pending_references());
}

/* ---- Shortcuts that only watch, and leave the work to the bytecode ---- */

static Answer watch_enqueue(const Value *arguments) {
    consumers_note_enqueue(arguments[0].object);
    return (Answer){0};
}

static Answer watch_remove(const Value *arguments) {
    consumers_note_remove(arguments[0].object);
    return (Answer){0};
}

static Answer watch_really_poll(const Value *arguments) {
    consumers_note_poll(arguments[0].object);
    return (Answer){0};
}

const BuiltinClass reference_builtins[] = {
    {"java/lang/ref/Reference", BUILTINS({"refersTo0", NULL, refers_to})},
    {"java/lang/ref/ReferenceQueue",
     BUILTINS({"enqueue", NULL, .shortcut = watch_enqueue, SHORTCUT_WATCHES},
              {"remove", "(J)Ljava/lang/ref/Reference;", .shortcut = watch_remove, SHORTCUT_WATCHES},
              {"reallyPoll", NULL, .shortcut = watch_really_poll, SHORTCUT_WATCHES})},
    {0},
};
