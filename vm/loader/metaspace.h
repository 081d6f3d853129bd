/* metaspace.h: the metadata that lives and dies together: a loader's, or one hidden class's. Thread-safe. */
#pragma once

#include "vm/object/class.h"

typedef struct Metaspace {
    Mutex lock;
    Arena arena;
} Metaspace;

Metaspace *metaspace_create(void);

/* Zeroed. */
void *metaspace_allocate(Metaspace *metaspace, size_t bytes) __attribute__((returns_nonnull));
void *metaspace_copy(Metaspace *metaspace, const void *source, size_t bytes) __attribute__((returns_nonnull));
#define METASPACE_NEW(metaspace, Type, count) ((Type *)metaspace_allocate(metaspace, sizeof(Type) * (count)))

/* An empty class, followed in class space by its vtable and its methods. */
Class *metaspace_new_class(Metaspace *metaspace, size_t vtable_capacity, size_t method_count);

/* Totals, for the management beans. */
typedef struct MetaspaceTotals {
    _Atomic size_t bytes, loaded_classes, unloaded_classes;
} MetaspaceTotals;

extern MetaspaceTotals metaspace_totals;
