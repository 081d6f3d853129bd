/* boxes.c: see boxes.h. */
#include "vm/loader/boxes.h"

#include "vm/loader/calls.h"

static const struct {
    Type type;
    KnownClass box;
} boxes[] = {
    {TYPE_INT, KNOWN_Integer},    {TYPE_LONG, KNOWN_Long},   {TYPE_BOOLEAN, KNOWN_Boolean}, {TYPE_DOUBLE, KNOWN_Double},
    {TYPE_CHAR, KNOWN_Character}, {TYPE_FLOAT, KNOWN_Float}, {TYPE_BYTE, KNOWN_Byte},       {TYPE_SHORT, KNOWN_Short},
};

static size_t boxed_offset(const Class *cls) { return class_find_field(cls, SYMBOL("value"), NULL)->offset; }

Object *box(Thread *thread, Type type, Value value) {
    for (size_t i = 0; i < COUNT_OF(boxes); i++) {
        if (boxes[i].type != type)
            continue;
        Object *object = known_instance_new(thread, boxes[i].box);
        if (object)
            value_store(object, boxed_offset(class_of(object)), type, value);
        return object;
    }
    return type == TYPE_VOID ? NULL : value.object;
}

Type unbox(Object *object, Value *value) {
    for (size_t i = 0; object && i < COUNT_OF(boxes); i++) {
        if (class_of(object) == known_classes[boxes[i].box]) {
            *value = value_load(object, boxed_offset(class_of(object)), boxes[i].type);
            return boxes[i].type;
        }
    }
    return TYPE_VOID;
}
