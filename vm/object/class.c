#include "vm/object/class.h"

/* It ends at 1 GB, which leaves a heap of 31 GB room for narrow references. */
#define CLASS_SPACE_BYTES (768 * MIB)

/* Sizes are rounded up to one of eight steps between powers of two, and each size has a list of freed blocks. */
#define STEP_BITS 3

typedef struct FreeBlock {
    struct FreeBlock *next;
} FreeBlock;

static struct {
    Mutex lock;
    Range all;
    size_t used_bytes;
    FreeBlock *free_blocks[64][2 << STEP_BITS];
} space;

void class_space_reserve(void) { space.all = address_space_reserve(CLASS_SPACE_BYTES, SHAPE_ADDRESS_LIMIT); }

static FreeBlock **free_list_for(size_t *bytes) {
    unsigned shift = size_max(63 - __builtin_clzll(*bytes), 4 + STEP_BITS) - STEP_BITS;
    size_t steps = (*bytes - 1) >> shift;
    *bytes = (steps + 1) << shift;
    return &space.free_blocks[shift][steps];
}

void *class_space_allocate(size_t bytes) {
    FreeBlock **list = free_list_for(&bytes);
    mutex_lock(&space.lock);
    void *memory = *list;
    if (memory) {
        *list = (*list)->next;
        memset(memory, 0, bytes);
    } else if (bytes <= range_bytes(space.all) - space.used_bytes) {
        memory = space.all.start + space.used_bytes;
        space.used_bytes += bytes;
    } else {
        fatal("class space is full, at %zu bytes", space.used_bytes);
    }
    mutex_unlock(&space.lock);
    return memory;
}

void class_space_free(void *memory, size_t bytes) {
    FreeBlock **list = free_list_for(&bytes), *block = memory;
    mutex_lock(&space.lock);
    *(Shape *)memory = (Shape){0};
    block->next = *list;
    *list = block;
    mutex_unlock(&space.lock);
}

Range class_space(void) { return (Range){space.all.start, space.all.start + space.used_bytes}; }

Class *class_element(Class *cls) {
    while (cls->component)
        cls = cls->component;
    return cls;
}

char *class_descriptor(const Class *cls) {
    if (class_is_primitive(cls))
        return text_format("%c", cls->type);
    return text_format(class_is_array(cls) ? "%s" : "L%s;", cls->name->text);
}

Field *class_find_field(const Class *cls, Symbol *name, Symbol *descriptor) {
    FOR_EACH_FIELD(field, cls)
        if (field->name == name && (!descriptor || field->descriptor == descriptor))
            return field;
    return NULL;
}

Method *class_find_method(const Class *cls, Symbol *name, Symbol *descriptor) {
    for (uint32_t probe = name->hash; cls->method_count; probe++) {
        uint16_t position = cls->method_index[probe & cls->method_index_mask];
        if (!position)
            break;
        Method *method = &cls->methods[position - 1];
        if (method->name == name && (!descriptor || method->descriptor == descriptor))
            return method;
    }
    return NULL;
}

bool class_is_distant_subtype(const Class *cls, const Class *super) {
    if (class_is_array(super))
        return class_is_array(cls) && class_is_subtype(cls->component, super->component);
    while (cls && cls != super)
        cls = cls->super;
    return cls != NULL;
}

static Class *primitive_classes['Z' - 'A' + 1];

Class *primitive_class(Type type) { return primitive_classes[type - 'A']; }
void primitive_class_record(Class *cls) { primitive_classes[cls->type - 'A'] = cls; }
