/* op_objects.h: fields, elements, allocation, type tests and locks. */
#pragma once

#include "vm/interpreter/machine.h"
#include "vm/loader/mirror.h"
#include "vm/thread/monitor.h"

ALWAYS_INLINE Value read_value(AccessMode mode, Object *holder, size_t offset, Type type) {
    return type == TYPE_REFERENCE ? object_value(access_load(mode, holder, offset))
                                  : primitive_load((char *)holder + offset, type);
}

ALWAYS_INLINE void write_value(AccessMode mode, Object *holder, size_t offset, Type type, Value value) {
    if (type == TYPE_REFERENCE)
        access_store(mode, holder, offset, value.object);
    else
        primitive_store((char *)holder + offset, type, value);
}

/* ---- Fields: `b` is the object, and `address` the offset ---- */

ALWAYS_INLINE bool get_field(Machine *m, AccessMode mode, Type type, bool is_volatile) {
    Object *object = B.object;
    REQUIRE_NOT_NULL(m, object);
    Value value = read_value(mode, object, m->pc->address, type);
    if (is_volatile)
        fence_after_volatile_load();
    return yield(m, value);
}

ALWAYS_INLINE bool put_field(Machine *m, AccessMode mode, Type type, bool is_volatile) {
    Object *object = B.object;
    REQUIRE_NOT_NULL(m, object);
    if (is_volatile)
        fence_before_volatile_store();
    write_value(mode, object, m->pc->address, type, A);
    if (is_volatile)
        fence_after_volatile_store();
    return next(m);
}

#define FIELD_OPERATION(verb, name, type)                                   \
    OPERATION(verb##_##name) { return verb##_field(m, mode, type, false); } \
    OPERATION(verb##_##name##_volatile) { return verb##_field(m, mode, type, true); }

FIELD_OPERATION(get, byte, TYPE_BYTE)
FIELD_OPERATION(get, char, TYPE_CHAR)
FIELD_OPERATION(get, short, TYPE_SHORT)
FIELD_OPERATION(get, int, TYPE_INT)
FIELD_OPERATION(get, long, TYPE_LONG)
FIELD_OPERATION(get, reference, TYPE_REFERENCE)
FIELD_OPERATION(put, boolean, TYPE_BOOLEAN)
FIELD_OPERATION(put, byte, TYPE_BYTE)
FIELD_OPERATION(put, short, TYPE_SHORT)
FIELD_OPERATION(put, int, TYPE_INT)
FIELD_OPERATION(put, long, TYPE_LONG)
FIELD_OPERATION(put, reference, TYPE_REFERENCE)

OPERATION(get_referent) {
    REQUIRE_NOT_NULL(m, B.object);
    return yield(m, object_value(referent_load(B.object, true)));
}

OPERATION(mirror) { return yield(m, object_value(access_mirror(mode, class_operand(m)))); }
OPERATION(constant) { return yield(m, object_value(class_constant_in(mode, m->frame->method->holder, m->pc->number))); }

/* ---- Elements: `b` is the array, `c` the index, and `d` the size of the header ---- */

OPERATION(array_length) {
    REQUIRE_NOT_NULL(m, B.object);
    return yield(m, int_value(array_length(B.object)));
}

ALWAYS_INLINE bool access_element(Machine *m, AccessMode mode, Type type, unsigned shift, bool is_store) {
    Object *array = B.object;
    uint32_t index = C.i;
    REQUIRE_NOT_NULL(m, array);
    if (UNLIKELY(index >= (uint32_t)array_length(array)))
        return divert(m, OP_out_of_bounds);
    size_t offset = m->pc->d + ((size_t)index << shift);
    if (!is_store)
        return yield(m, read_value(mode, array, offset, type));
    Value value = A;
    const Class *component = class_of(array)->component;
    if (type == TYPE_REFERENCE && value.object && UNLIKELY(!class_is_subtype(class_of(value.object), component)))
        return divert(m, OP_run_slowly);
    if (type == TYPE_BYTE && component->type == TYPE_BOOLEAN)
        value.i &= 1;
    write_value(mode, array, offset, type, value);
    return next(m);
}

OPERATION(load_byte) { return access_element(m, mode, TYPE_BYTE, 0, false); }
OPERATION(load_char) { return access_element(m, mode, TYPE_CHAR, 1, false); }
OPERATION(load_short) { return access_element(m, mode, TYPE_SHORT, 1, false); }
OPERATION(load_int) { return access_element(m, mode, TYPE_INT, 2, false); }
OPERATION(load_long) { return access_element(m, mode, TYPE_LONG, 3, false); }
OPERATION(load_reference) { return access_element(m, mode, TYPE_REFERENCE, encoding_shift(mode.encoding), false); }
OPERATION(store_byte) { return access_element(m, mode, TYPE_BYTE, 0, true); }
OPERATION(store_short) { return access_element(m, mode, TYPE_SHORT, 1, true); }
OPERATION(store_int) { return access_element(m, mode, TYPE_INT, 2, true); }
OPERATION(store_long) { return access_element(m, mode, TYPE_LONG, 3, true); }
OPERATION(store_reference) { return access_element(m, mode, TYPE_REFERENCE, encoding_shift(mode.encoding), true); }

/* ---- Types ---- */

OPERATION(null_check) {
    REQUIRE_NOT_NULL(m, B.object);
    return next(m);
}

OPERATION(check_cast) {
    Object *object = B.object;
    return !object || LIKELY(class_is_subtype(class_of(object), class_operand(m))) ? next(m) : divert(m, OP_run_slowly);
}

OPERATION(instance_of) {
    Object *object = B.object;
    return yield(m, int_value(object && class_is_subtype(class_of(object), class_operand(m))));
}

/* ---- Allocation ---- */

OPERATION(new) {
    const Class *cls = class_operand(m);
    Word object;
    bool is_made = staged_try_new(NULL, WORD_OF(m->thread), WORD_OF(cls), WORD_OF(cls->shape.base_bytes), &object);
    return is_made ? yield(m, object_value((Object *)object.bits)) : divert(m, OP_run_slowly);
}

OPERATION(new_array) {
    const Class *cls = class_operand(m);
    Word array;
    bool is_made = staged_try_new_array(NULL, WORD_OF(m->thread), WORD_OF(cls), WORD_OF(cls->shape.element_shift),
                                        WORD_OF((uint32_t)B.i), &array);
    return is_made ? yield(m, object_value((Object *)array.bits)) : divert(m, OP_run_slowly);
}

/* Object's constructor. */
OPERATION(construct) { return UNLIKELY(class_of(B.object)->has_finalizer) ? divert(m, OP_run_slowly) : next(m); }

/* ---- Locks ---- */

OPERATION(monitor_enter) {
    REQUIRE_NOT_NULL(m, B.object);
    return monitor_try_enter(NULL, WORD_OF(m->thread), WORD_OF(B.object), WORD_OF(m->frame)) ? next(m)
                                                                                             : divert(m, OP_run_slowly);
}

OPERATION(monitor_exit) {
    REQUIRE_NOT_NULL(m, B.object);
    return monitor_try_exit(NULL, WORD_OF(m->thread), WORD_OF(B.object)) ? next(m) : divert(m, OP_run_slowly);
}
