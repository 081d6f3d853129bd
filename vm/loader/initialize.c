/* initialize.c: see initialize.h. */
#include "vm/loader/initialize.h"

#include "vm/loader/calls.h"
#include "vm/loader/constraints.h"
#include "vm/loader/mirror.h"
#include "vm/loader/verifier/verifier.h"
#include "vm/thread/safepoint.h"

/* One lock serves all classes: it is held only to change a state. */
static Mutex lock;
static Condition finished;

/* Threads may link a class at the same time: each step can be repeated. */
bool class_link(Thread *thread, Class *cls) {
    if (cls->state >= CLASS_LINKED)
        return true;
    if (cls->super && !class_link(thread, cls->super))
        return false;
    for (size_t i = 0; i < cls->interface_count; i++)
        if (!class_link(thread, cls->interfaces[i]))
            return false;
    if (!verify_class(thread, cls) || !constrain_overrides(thread, cls))
        return false;
    ClassState loaded = CLASS_LOADED;
    atomic_compare_exchange_strong(&cls->state, &loaded, CLASS_LINKED);
    return true;
}

/* Waits for any other initialising thread. Returns the state that it then found; if CLASS_LINKED, the job is ours. */
static ClassState claim(Thread *thread, Class *cls) {
    thread_enter_safe(thread);
    mutex_lock(&lock);
    while (cls->state == CLASS_INITIALIZING && cls->initializer != thread)
        condition_wait(&finished, &lock);
    ClassState state = cls->state;
    if (state == CLASS_LINKED) {
        cls->initializer = thread;
        cls->state = CLASS_INITIALIZING;
    }
    mutex_unlock(&lock);
    thread_leave_safe(thread);
    return state;
}

static void finish(Class *cls, ClassState state) {
    mutex_lock(&lock);
    cls->state = state;
    condition_broadcast(&finished);
    mutex_unlock(&lock);
}

static bool assign_constant_values(Thread *thread, Class *cls) {
    const ClassFile *file = cls->file;
    FOR_EACH_FIELD(field, cls) {
        ConstantIndex index =
            field_is_static(field) ? attribute_index(file, field_info(field).attributes, SYMBOL("ConstantValue")) : 0;
        if (!index)
            continue;
        Value value = long_value((int64_t)file->constants[index].bits);
        if (field->type == TYPE_REFERENCE && !(value.object = string_of_symbol(thread, constant_text(file, index))))
            return false;
        value_store(class_mirror(cls), field->offset, field->type, value);
    }
    return true;
}

static bool declares_default_method(const Class *interface) {
    FOR_EACH_METHOD(method, interface)
        if (!(method->flags & (ACC_ABSTRACT | ACC_STATIC)))
            return true;
    return false;
}

static bool awaits_initialization(const Class *interface) {
    return interface && !class_is_initialized(interface) && declares_default_method(interface);
}

/* Asked first, because a few dozen interfaces can have billions of paths through them. */
static bool has_superinterface_to_initialize(const Class *cls) {
    for (size_t i = 0; i <= cls->implementation_mask; i++)
        if (awaits_initialization(cls->implementations[i].interface))
            return true;
    return false;
}

static bool initialize_superinterfaces(Thread *thread, const Class *cls) {
    if (!cls->interface_count || !has_superinterface_to_initialize(cls))
        return true;
    for (size_t i = 0; i < cls->interface_count; i++) {
        Class *interface = cls->interfaces[i];
        if (!initialize_superinterfaces(thread, interface) ||
            (awaits_initialization(interface) && !class_initialize(thread, interface)))
            return false;
    }
    return true;
}

static bool initialize_supertypes(Thread *thread, const Class *cls) {
    return class_is_interface(cls) || !cls->super ||
           (class_initialize(thread, cls->super) && initialize_superinterfaces(thread, cls));
}

/* Keeps a summary of the pending exception, as the cause of later failures. The exception itself could hold anything.
 */
static void record_failure(Thread *thread, Class *cls) {
    HANDLE_SCOPE(thread);
    Handle failure = handle_new(thread, thread->exception);
    OWNED char *message = string_text(GET_OBJECT(*failure, Throwable, detailMessage));
    OWNED char *thread_name = thread->object ? string_text(GET_OBJECT(thread->object, Thread, name)) : NULL;
    throw_new(thread, KNOWN_ExceptionInInitializerError, "Exception %s%s%s [in thread \"%s\"]",
              class_name(class_of(*failure)), message ? ": " : "", message ? message : "",
              thread_name ? thread_name : "");
    Handle summary = handle_new(thread, thread_take_exception(thread));
    if (IS_A(*summary, ExceptionInInitializerError)) {
        SET_OBJECT(*summary, Throwable, backtrace, GET_OBJECT(*failure, Throwable, backtrace));
        FIELD(int32_t, *summary, Throwable, depth) = FIELD(int32_t, *failure, Throwable, depth);
        cls->initialization_error = class_add_constants(thread, cls, summary, 1);
    }
    thread->exception = *failure;
}

static bool run_initializer(Thread *thread, Class *cls) {
    Method *initializer = class_find_method(cls, SYMBOL("<clinit>"), SYMBOL("()V"));
    if (assign_constant_values(thread, cls) && initialize_supertypes(thread, cls) && initializer)
        call_java(thread, initializer, NULL);
    if (!thread->exception) {
        finish(cls, CLASS_INITIALIZED);
        return true;
    }
    record_failure(thread, cls);
    finish(cls, CLASS_FAILED);
    if (!IS_A(thread->exception, Error))
        throw_caused(thread, KNOWN_ExceptionInInitializerError, NULL);
    return false;
}

bool class_initialize_slowly(Thread *thread, Class *cls) {
    if (cls->state == CLASS_INITIALIZING && cls->initializer == thread)
        return true;
    if (!class_link(thread, cls))
        return false;
    switch (claim(thread, cls)) {
    case CLASS_LINKED: return run_initializer(thread, cls);
    case CLASS_FAILED:
        thread->exception =
            cls->initialization_error == NO_CONSTANT ? NULL : class_constant(cls, cls->initialization_error);
        throw_caused(thread, KNOWN_NoClassDefFoundError, "Could not initialize class %s", class_name(cls));
        return false;
    default: return true;
    }
}
