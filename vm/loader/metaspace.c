#include "vm/loader/metaspace.h"

MetaspaceTotals metaspace_totals;

Metaspace *metaspace_create(void) {
    Metaspace *metaspace = native_allocate(MEMORY_METADATA, sizeof *metaspace);
    metaspace->arena.purpose = MEMORY_METADATA;
    return metaspace;
}

void *metaspace_allocate(Metaspace *metaspace, size_t bytes) {
    mutex_lock(&metaspace->lock);
    void *memory = arena_allocate(&metaspace->arena, bytes);
    mutex_unlock(&metaspace->lock);
    return memory;
}

void *metaspace_copy(Metaspace *metaspace, const void *source, size_t bytes) {
    void *copy = metaspace_allocate(metaspace, bytes);
    return bytes ? memcpy(copy, source, bytes) : copy;
}

Class *metaspace_new_class(Metaspace *metaspace, size_t vtable_capacity, size_t method_count) {
    Class *cls = class_space_allocate(sizeof *cls + vtable_capacity * sizeof(Method *) + method_count * sizeof(Method));
    cls->metaspace = metaspace;
    cls->methods = (Method *)&cls->vtable[vtable_capacity];
    cls->method_count = method_count;
    cls->type = TYPE_REFERENCE;
    cls->initialization_error = -1;
    return cls;
}
