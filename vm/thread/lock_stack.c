/* lock_stack.c: see lock_stack.h. The index is a hash table whose chains run through the entries, latest first. */
#include "vm/thread/lock_stack.h"

#include "vm/thread/monitor.h"

#define MOST_UNINDEXED_ENTRIES 32

static uint32_t *chain_of(const LockStack *locks, uint32_t hash) { return &locks->chains[hash % locks->chain_count]; }

static void drop_index(LockStack *locks) {
    VECTOR_REMOVE_IF(locks, held, !held->object);
    native_free(locks->chains);
    *locks = (LockStack){.items = locks->items, .count = locks->count, .capacity = locks->capacity};
}

static void index_all(LockStack *locks) {
    if (locks->count > locks->chain_count) {
        drop_index(locks);
        locks->chain_count = 2 * locks->count;
        locks->chains = native_allocate(MEMORY_RUNTIME, locks->chain_count * sizeof *locks->chains);
    }
    while (locks->indexed_count < locks->count) {
        HeldLock *held = &locks->items[locks->indexed_count++];
        uint32_t *chain = chain_of(locks, identity_hash(CONTAINER_OF(locks, Thread, locks), held->object));
        held->older = *chain;
        *chain = locks->indexed_count;
    }
}

/* The link that leads to the object's latest indexed entry, or else the end of its chain. */
static uint32_t *link_to(const LockStack *locks, const Object *object) {
    uint32_t *link = chain_of(locks, mark_hash(object_mark(object)));
    while (*link && locks->items[*link - 1].object != object)
        link = &locks->items[*link - 1].older;
    return link;
}

HeldLock *lock_stack_find(LockStack *locks, Object *object) {
    size_t floor = size_max(locks->indexed_count, locks->count - size_min(locks->count, MOST_UNINDEXED_ENTRIES));
    for (size_t i = locks->count; i-- > floor;)
        if (locks->items[i].object == object)
            return &locks->items[i];
    if (floor > locks->indexed_count)
        index_all(locks);
    uint32_t position = locks->indexed_count ? *link_to(locks, object) : 0;
    return position ? &locks->items[position - 1] : NULL;
}

void lock_stack_remove(LockStack *locks, HeldLock *held) {
    if (held >= locks->items + locks->indexed_count) {
        locks->count--;
        memmove(held, held + 1, (locks->items + locks->count - held) * sizeof *held);
    } else {
        *link_to(locks, held->object) = held->older;
        held->object = NULL;
        locks->gap_count++;
    }
    for (; locks->count && !locks->items[locks->count - 1].object; locks->gap_count--)
        locks->indexed_count = --locks->count;
    if (locks->gap_count > locks->count / 2)
        drop_index(locks);
}

void lock_stack_free(LockStack *locks) {
    VECTOR_FREE(locks);
    native_free(locks->chains);
}
