/* metaspace.c: see metaspace.h. */
#include "vm/loader/metaspace.h"

#include "vm/base/memory_limits.h"
#include "vm/base/options.h"
#include "vm/base/upcalls.h"
#include "vm/heap/collect.h"
#include "vm/loader/constraints.h"
#include "vm/loader/mirror.h"
#include "vm/object/class_space.h"
#include "vm/observe/log.h"

MetaspaceTotals metaspace_totals;

static struct {
    Mutex lock;
    VECTOR(Metaspace *) owned;
    _Atomic size_t bytes;
    _Atomic size_t bytes_after_collection;
} mortals;

Metaspace *metaspace_create(Loader *loader, bool is_mortal) {
    Metaspace *metaspace = native_allocate(MEMORY_METADATA, sizeof *metaspace);
    *metaspace = (Metaspace){.loader = loader, .is_mortal = is_mortal, .arena.purpose = MEMORY_METADATA};
    return metaspace;
}

void metaspace_set_owner(Metaspace *metaspace, Root *owner) {
    metaspace->owner = owner;
    if (!metaspace->is_mortal)
        return;
    mutex_lock(&mortals.lock);
    VECTOR_PUSH(&mortals.owned, metaspace);
    mutex_unlock(&mortals.lock);
}

/* `bytes` wraps round to take some away. */
static void count_bytes(Metaspace *metaspace, size_t bytes) {
    metaspace->counted_bytes += bytes;
    metaspace_totals.bytes += bytes;
    if (metaspace->is_mortal)
        mortals.bytes += bytes;
}

static void unlock_and_count(Metaspace *metaspace, size_t arena_bytes_before) {
    if (metaspace->arena.bytes != arena_bytes_before)
        count_bytes(metaspace, metaspace->arena.bytes - arena_bytes_before);
    mutex_unlock(&metaspace->lock);
}

void *metaspace_allocate(Metaspace *metaspace, size_t bytes) {
    mutex_lock(&metaspace->lock);
    size_t before = metaspace->arena.bytes;
    void *memory = arena_allocate(&metaspace->arena, bytes);
    unlock_and_count(metaspace, before);
    return memory;
}

void *metaspace_copy(Metaspace *metaspace, const void *source, size_t bytes) {
    void *copy = metaspace_allocate(metaspace, bytes);
    return bytes ? memcpy(copy, source, bytes) : copy;
}

Symbol *metaspace_symbol(Metaspace *metaspace, const char *text) {
    Symbol *symbol = symbol_of(text);
    mutex_lock(&metaspace->lock);
    VECTOR_PUSH(&metaspace->symbols, symbol);
    mutex_unlock(&metaspace->lock);
    return symbol;
}

ClassFile *metaspace_parse(Metaspace *metaspace, Bytes bytes, const char *source_name, bool trusted,
                           ParseError *error) {
    mutex_lock(&metaspace->lock);
    size_t before = metaspace->arena.bytes;
    ClassFile *file = ARENA_NEW(&metaspace->arena, ClassFile, 1);
    VECTOR_PUSH(&metaspace->files, file);

    bool parsed = classfile_parse(file, bytes, &metaspace->arena, source_name, trusted, error);
    unlock_and_count(metaspace, before);
    return parsed ? file : NULL;
}

static void collect_classes(Thread *thread, Effort effort) {
    heap_collect(thread, effort, effort == EFFORT_FULL ? "Metadata GC Threshold" : "Metadata GC Clear Soft References");
    mortals.bytes_after_collection = mortals.bytes;
}

void *metaspace_allocate_low(Thread *thread, Metaspace *metaspace, size_t bytes) {
    char *memory = class_space_allocate(bytes);
    for (Effort effort = EFFORT_FULL; !memory && effort <= EFFORT_LAST_RESORT; effort++) {
        collect_classes(thread, effort);
        memory = class_space_allocate(bytes);
    }
    if (!memory) {
        upcalls.throw_out_of_memory(thread, EXHAUSTED_CLASS_SPACE);
        return NULL;
    }
    mutex_lock(&metaspace->lock);
    VECTOR_PUSH(&metaspace->blocks, memory);
    count_bytes(metaspace, bytes);
    mutex_unlock(&metaspace->lock);
    return memory;
}

Class *metaspace_new_class(Thread *thread, Metaspace *draft, size_t vtable_capacity, size_t method_count) {
    size_t bytes = sizeof(Class) + vtable_capacity * sizeof(Method *) + method_count * sizeof(Method);
    Class *cls = draft->first_class = metaspace_allocate_low(thread, draft, bytes);
    if (!cls)
        return NULL;
    cls->metaspace = draft;
    cls->methods = (Method *)&cls->vtable[vtable_capacity];
    cls->method_count = method_count;
    cls->type = TYPE_REFERENCE;
    cls->initialization_error = NO_CONSTANT;
    return cls;
}

/* ---- Limits ---- */

static bool is_over_limit(size_t bytes) {
    return metaspace_totals.bytes + bytes > options.MaxMetaspaceSize.number || !cushion_refill_third();
}

bool metaspace_make_room(Thread *thread, size_t bytes) {
    bool is_due = mortals.bytes > size_max(options.MetaspaceSize.number, 2 * mortals.bytes_after_collection);
    for (Effort effort = EFFORT_FULL; is_due || is_over_limit(bytes); effort++, is_due = false) {
        if (effort > EFFORT_LAST_RESORT) {
            upcalls.throw_out_of_memory(thread, EXHAUSTED_METASPACE);
            return false;
        }
        collect_classes(thread, effort);
    }
    return true;
}

/* ---- Drafts ---- */

/* Frees the structure, but not what it lists. */
static void forget(Metaspace *metaspace) {
    count_bytes(metaspace, -metaspace->counted_bytes);
    VECTOR_FREE(&metaspace->files);
    VECTOR_FREE(&metaspace->symbols);
    VECTOR_FREE(&metaspace->blocks);
    native_free(metaspace);
}

Metaspace *metaspace_draft(Loader *loader, bool is_mortal) {
    Metaspace *draft = metaspace_create(loader, is_mortal);
    draft->arena.is_exact = true;
    return draft;
}

void metaspace_adopt(Metaspace *home, Metaspace *draft) {
    Class *cls = draft->first_class;
    mutex_lock(&home->lock);
    arena_absorb(&home->arena, &draft->arena);
    count_bytes(home, draft->counted_bytes);
    FOR_EACH(file, &draft->files)
        VECTOR_PUSH(&home->files, *file);
    FOR_EACH(symbol, &draft->symbols)
        VECTOR_PUSH(&home->symbols, *symbol);
    FOR_EACH(block, &draft->blocks)
        VECTOR_PUSH(&home->blocks, *block);
    cls->next_in_metaspace = home->first_class;
    home->first_class = cls;
    mutex_unlock(&home->lock);
    metaspace_totals.loaded_classes += cls->file != NULL;
    forget(draft);
}

void metaspace_discard(Metaspace *metaspace) {
    for (Class *cls = metaspace->first_class; cls; cls = cls->next_in_metaspace)
        if (cls->mirror)
            root_remove(cls->mirror);
    FOR_EACH(file, &metaspace->files)
        for (size_t index = 1; index < (*file)->constant_count; index++)
            if ((*file)->tags[index] == CONSTANT_UTF8)
                symbol_release(constant_utf8(*file, index));
    FOR_EACH(symbol, &metaspace->symbols)
        symbol_release(*symbol);
    FOR_EACH(block, &metaspace->blocks)
        class_space_free(*block);
    arena_free(&metaspace->arena);
    forget(metaspace);
}

/* ---- Unloading ---- */

static void unload(Metaspace *metaspace) {
    for (Class *cls = metaspace->first_class; cls; cls = cls->next_in_metaspace) {
        if (!cls->file)
            continue;
        metaspace_totals.unloaded_classes++;
        log_write(LOG_INFO, TAG(class) | TAG(unload), uptime_ns(), "unloading class %s %p", class_name(cls),
                  (void *)cls);
    }
    metaspace_discard(metaspace);
}

static VECTOR(Metaspace *) dead;
static VECTOR(Loader *) dead_loaders;

void metaspaces_unlink_dead(void) {
    mutex_lock(&mortals.lock);
    FOR_EACH(metaspace, &mortals.owned) {
        if (root_load((*metaspace)->owner))
            continue;
        (*metaspace)->is_dead = true;
        VECTOR_PUSH(&dead, *metaspace);
        if (*metaspace == (*metaspace)->loader->metaspace)
            VECTOR_PUSH(&dead_loaders, (*metaspace)->loader);
    }
    VECTOR_REMOVE_IF(&mortals.owned, metaspace, !root_load((*metaspace)->owner));
    mutex_unlock(&mortals.lock);
    if (dead_loaders.count) {
        constraints_forget_dead_loaders();
        modules_forget_dead_loaders();
    }
}

void metaspaces_free_dead(void) {
    FOR_EACH(loader, &dead_loaders)
        loader_free(*loader);
    FOR_EACH(metaspace, &dead)
        unload(*metaspace);
    if (dead.count)
        class_space_trim();
    dead.count = dead_loaders.count = 0;
}
