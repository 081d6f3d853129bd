/* calls.c: see calls.h. */
#include "vm/loader/calls.h"

#include "vm/base/messages.h"
#include "vm/loader/dispatch.h"

Value call_java_virtual(Thread *thread, Method *method, const Value *arguments) {
    Method *selected = select_method(thread, class_of(arguments[0].object), method);
    return selected ? call_java(thread, selected, arguments) : NO_VALUE;
}

Class *known_class_initialized(Thread *thread, KnownClass known) {
    Class *cls = known_class(thread, known);
    return cls && class_initialize(thread, cls) ? cls : NULL;
}

Method *known_method(Thread *thread, KnownClass known, Symbol *name, Symbol *descriptor) {
    Class *cls = known_class_initialized(thread, known);
    Method *method = cls ? class_find_method(cls, name, descriptor) : NULL;
    if (cls && !method)
        return THROW(thread, NoSuchMethodError, "%s.%s%s", class_name(cls), name->text, descriptor->text);
    return method;
}

Object *known_instance_new(Thread *thread, KnownClass known) {
    Class *cls = known_class_initialized(thread, known);
    return cls ? instance_new(thread, cls) : NULL;
}

/* ---- Exceptions ---- */

void throw_class(Thread *thread, Class *cls, const char *message) {
    HANDLE_SCOPE(thread);
    thread->exception = NULL;
    Symbol *descriptor = message ? SYMBOL("(Ljava/lang/String;)V") : SYMBOL("()V");
    Method *constructor = class_find_method(cls, SYMBOL("<init>"), descriptor);
    if (!constructor) {
        throw_new(thread, KNOWN_NoSuchMethodError, "%s.<init>%s", class_name(cls), descriptor->text);
        return;
    }
    Handle text = handle_new(thread, class_initialize(thread, cls) ? string_new(thread, message) : NULL);
    Handle exception = handle_new(thread, thread->exception ? NULL : instance_new(thread, cls));
    if (*exception)
        call_java(thread, constructor, (Value[]){object_value(*exception), object_value(*text)});
    if (!thread->exception)
        thread->exception = *exception;
}

__attribute__((format(printf, 3, 0))) static void throw_formatted(Thread *thread, KnownClass known, const char *format,
                                                                  va_list arguments) {
    OWNED char *message = format ? text_format_list(format, arguments) : NULL;
    if (!KNOWN(Throwable))
        exit_during_initialization("%s: %s", known_class_name(known)->text, message ? message : "");
    thread->exception = NULL;
    Class *cls = known_class(thread, known);
    if (cls)
        throw_class(thread, cls, message);
}

void throw_new(Thread *thread, KnownClass known, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    throw_formatted(thread, known, format, arguments);
    va_end(arguments);
}

void throw_caused(Thread *thread, KnownClass known, const char *format, ...) {
    HANDLE_SCOPE(thread);
    Handle cause = handle_new(thread, thread->exception);
    va_list arguments;
    va_start(arguments, format);
    throw_formatted(thread, known, format, arguments);
    va_end(arguments);
    if (*cause && thread->exception && class_of(thread->exception) == known_classes[known])
        SET_OBJECT(thread->exception, Throwable, cause, *cause);
}
