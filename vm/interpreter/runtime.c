/* runtime.c: see runtime.h. */
#include "vm/interpreter/runtime.h"

#include "vm/interpreter/exhaustion.h"
#include "vm/interpreter/probes.h"
#include "vm/loader/access_check.h"
#include "vm/loader/calls.h"
#include "vm/loader/dispatch.h"
#include "vm/thread/monitor.h"

#define MOST_ARRAY_LENGTH (INT32_MAX - 2)

void throw_null_pointer(Thread *thread) { throw_new(thread, KNOWN_NullPointerException, NULL); }
void throw_divide_by_zero(Thread *thread) { throw_new(thread, KNOWN_ArithmeticException, "/ by zero"); }

void throw_not_owner(Thread *thread) {
    throw_new(thread, KNOWN_IllegalMonitorStateException, "current thread is not owner");
}

void throw_out_of_bounds(Thread *thread, int32_t index, int32_t length) {
    throw_new(thread, KNOWN_ArrayIndexOutOfBoundsException, "Index %d out of bounds for length %d", index, length);
}

void throw_array_store(Thread *thread, const Class *stored) {
    throw_new(thread, KNOWN_ArrayStoreException, "%s", class_name(stored));
}

void throw_class_cast(Thread *thread, const Class *actual, const Class *wanted) {
    OWNED char *origins = classes_describe_origins(actual, wanted);
    throw_new(thread, KNOWN_ClassCastException, "class %s cannot be cast to class %s (%s)", class_name(actual),
              class_name(wanted), origins);
}

Object *array_new_checked(Thread *thread, const Class *cls, int32_t length) {
    if (length < 0)
        return THROW(thread, NegativeArraySizeException, "%d", length);
    if (length <= MOST_ARRAY_LENGTH)
        return array_new(thread, cls, length);
    throw_out_of_memory(thread, EXHAUSTED_ARRAY_LENGTH);
    return NULL;
}

Object *multi_array_new(Thread *thread, const Class *cls, const int32_t *lengths, size_t dimensions) {
    for (size_t i = 0; i < dimensions; i++)
        if (lengths[i] < 0)
            return array_new_checked(thread, cls, lengths[i]);
    HANDLE_SCOPE(thread);
    Handle array = handle_new(thread, array_new_checked(thread, cls, lengths[0]));
    for (int32_t i = 0; *array && dimensions > 1 && i < lengths[0]; i++) {
        Object *element = multi_array_new(thread, cls->component, lengths + 1, dimensions - 1);
        if (!element)
            return NULL;
        element_store(*array, i, element);
    }
    return *array;
}

void register_finalizer(Thread *thread, Handle object) {
    CALL(thread, Finalizer, "register", "(Ljava/lang/Object;)V", object_value(*object));
}

Object *multi_array_of_values(Thread *thread, const Class *cls, const Value *counts, size_t dimensions) {
    int32_t lengths[MOST_DIMENSIONS] = {0};
    for (size_t i = 0; i < dimensions; i++)
        lengths[i] = counts[i].i;
    return multi_array_new(thread, cls, lengths, dimensions);
}

void run_slowly(Thread *thread) {
    const Frame *frame = thread->frame;
    const Site *site = frame_site(frame);
    Value *a = &frame->slots[frame->pc->a], *b = &frame->slots[frame->pc->b];
    const Class *cls = (const Class *)(uintptr_t)frame->pc->address;
    Object *made = NULL;
    switch (site->opcode) {
    case OP_link: /* a `new` of a class that is still being initialised */
    case OP_new: made = instance_new(thread, cls); break;
    case OP_new_array: made = array_new_checked(thread, cls, b->i); break;
    case OP_construct: register_finalizer(thread, &b->object); break;
    case OP_check_cast: throw_class_cast(thread, class_of(b->object), cls); break;
    case OP_call_checked:
        throw_not_implemented(thread, class_of(b->object), (Class *)frame->method->holder->resolved[frame->pc->c]);
        break;
    case OP_call_checked_special:
        throw_new(thread, KNOWN_IllegalAccessError,
                  "Receiver class %s must be the current class or a subtype of interface %s",
                  class_name(class_of(b->object)), class_name(frame->method->holder));
        break;
    case OP_store_reference: throw_array_store(thread, class_of(a->object)); break;
    case OP_monitor_enter: monitor_enter(thread, &b->object); break;
    case OP_monitor_exit:
        if (!monitor_exit(thread, b->object))
            throw_not_owner(thread);
        break;
    default:
        made = multi_array_of_values(thread, cls, b, frame->method->code->bytecode.data[site->bytecode_index + 3]);
        break;
    }
    if (made)
        *a = object_value(made);
}

/* ---- Unwinding ---- */

/* No class needs loading: see load_catch_types. */
static bool is_caught_as(const Class *thrown, const Class *catcher, Symbol *type) {
    for (const Class *cls = thrown; type && cls; cls = cls->super)
        if (cls->name == type)
            if (cls->loader == catcher->loader || text_after(type->text, "java/") ||
                loader_find_loaded(catcher->loader, type) == cls)
                return true;
    return !type;
}

Catch *find_catch(const Method *method, uint32_t instruction, const Class *thrown) {
    const Code *code = method->code;
    for (Catch *catch = code->catches; catch != code->catches + code->catch_count; catch ++)
        if (instruction >= catch->start && instruction < catch->end &&
            is_caught_as(thrown, method->holder, catch->type))
            return catch;
    return NULL;
}

const Instruction *unwind(Thread *thread) {
    for (Frame *frame = thread->frame; frame->method; thread->frame = ++frame) {
        if (is_stub(frame->pc))
            continue;
        if (probes.counts)
            probes_uncount(thread, frame);
        const Code *code = frame->method->code;
        uint32_t index = frame->pc - code->instructions;
        Catch *catch = find_catch(frame->method, index, class_of(thread->exception));
        if (catch) {
            catch->has_run = true;
            frame->slots[code->stack_base] = object_value(thread_take_exception(thread));
            return &code->instructions[catch->target];
        }
        if (holds_own_lock(frame->method, index))
            monitor_exit(thread, frame->slots[code_lock_register(code)].object);
    }
    return &stubs[OP_leave];
}
