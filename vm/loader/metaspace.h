/* metaspace.h: the metadata that lives and dies together: a loader's, or one hidden class's. Thread-safe.
 *
 * What keeps it alive is all in the heap. An instance keeps its class's mirror (Shape.anchor), and so does a frame.
 * A mirror keeps its loader, and a loader keeps every class and module that it has defined or initiated, but for
 * hidden classes that may die alone. C code that holds a Class across a safepoint needs one of these to hold. */
#pragma once

#include "vm/thread/thread.h"

typedef struct Metaspace {
    struct Loader *loader;
    bool is_mortal;
    bool is_dead; /* unlinked, and about to be freed */
    Root *owner;  /* the class root of the loader or mirror that it dies with; NULL until there is one */
    Mutex lock;   /* guards the rest */
    Arena arena;
    size_t counted_bytes; /* its share of the totals */
    Class *first_class;
    VECTOR(char *) blocks; /* in class space */
    VECTOR(ClassFile *) files;
    VECTOR(Symbol *) symbols; /* held, beside those in the files */
} Metaspace;

Metaspace *metaspace_create(struct Loader *loader, bool is_mortal);

/* From now on, it dies when that root is cleared. */
void metaspace_set_owner(Metaspace *metaspace, Root *owner);

/* A class is built in a draft, which only its thread knows of, so that a definition that fails leaves nothing behind.
 * One that succeeds has set the class's `metaspace` to `home`, which then takes over all that the draft holds.
 * Each of the last two ends the draft. */
Metaspace *metaspace_draft(struct Loader *loader, bool is_mortal);
void metaspace_adopt(Metaspace *home, Metaspace *draft);
void metaspace_discard(Metaspace *metaspace);

/* Where its roots belong. */
static inline RootTable *metaspace_roots(const Metaspace *metaspace) {
    return metaspace->is_mortal ? &class_roots : &strong_roots;
}

/* Zeroed. */
void *metaspace_allocate(Metaspace *metaspace, size_t bytes) __attribute__((returns_nonnull));
void *metaspace_copy(Metaspace *metaspace, const void *source, size_t bytes) __attribute__((returns_nonnull));
#define METASPACE_NEW(metaspace, Type, count) ((Type *)metaspace_allocate(metaspace, sizeof(Type) * (count)))

/* A symbol that lasts as long as the metaspace. */
Symbol *metaspace_symbol(Metaspace *metaspace, const char *text);

/* Copies the bytes and parses them. NULL on failure. */
ClassFile *metaspace_parse(Metaspace *metaspace, Bytes bytes, const char *source_name, bool trusted, ParseError *error);

/* Zeroed memory in class space. If that is full even after a collection, throws OutOfMemoryError. */
void *metaspace_allocate_low(Thread *thread, Metaspace *metaspace, size_t bytes);

/* The draft's one class, empty, followed in class space by its vtable and its methods. */
Class *metaspace_new_class(Thread *thread, Metaspace *draft, size_t vtable_capacity, size_t method_count);

/* Before a class is defined: collects if dead classes may have piled up, and throws at MaxMetaspaceSize or `ulimit`. */
bool metaspace_make_room(Thread *thread, size_t bytes);

/* For the collector, at any time. The first makes every metaspace whose owner has been cleared impossible to find.
 * The second frees those with their loaders, and must wait until each mutator has passed a safepoint. */
void metaspaces_unlink_dead(void);
void metaspaces_free_dead(void);

/* Totals, for the management beans. */
typedef struct MetaspaceTotals {
    _Atomic size_t bytes, loaded_classes, unloaded_classes;
} MetaspaceTotals;

extern MetaspaceTotals metaspace_totals;
