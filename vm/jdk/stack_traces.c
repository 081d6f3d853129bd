/* stack_traces.c: see stack_traces.h. The natives of Throwable and StackTraceElement are here too. */
#include "vm/jdk/stack_traces.h"

#include "vm/jdk/classes.h"
#include "vm/loader/arrays.h"
#include "vm/loader/dynamic.h"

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
    if (module->name) {
        OWNED char *name = module_name_with_version(module);
        text_append(&text, "%s/", name);
    }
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
        if (snapshot->count == limit || !handles_reserve(thread, 1))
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
    fill_element(thread, jni_handle(thread, element), member_name_method(GET_OBJECT(info, StackFrameInfo, memberName)),
                 FIELD(int32_t, info, StackFrameInfo, bci));
}
