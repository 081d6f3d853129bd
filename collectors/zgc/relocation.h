/* relocation.h: moves the objects of ZGC's chosen pages. Where each went is kept in a table on the side, so a page is
 * free as soon as it is empty. The tables last until the next marking has remapped every slot. */
#pragma once

#include "kit/concurrent_heap.h"

/* An entry packs an object's offset in its page with its copy's in the heap, both in words. 0 is an empty one. */
#define FORWARDING_FROM_BITS 23

typedef struct Forwarding {
    Segment *page;  /* until it is done */
    Range objects;  /* where they were */
    unsigned shift; /* leaves as many bits of a hash as index the entries */
    size_t mask;
    /* A thread counts itself in while it reads the page. Whoever closes the page waits for none to be left, and then
     * frees or compacts it. Once that is done, every object has its entry. */
    _Atomic unsigned reader_count;
    _Atomic bool is_closed, is_done;
    _Atomic uint64_t entries[];
} Forwarding;

typedef struct Relocation {
    ConcurrentHeap *heap;
    char *base;
    unsigned granule_shift;
    Forwarding **by_granule;
    Forwarding **all;
    size_t count;
} Relocation;

Relocation relocation_create(ConcurrentHeap *heap);
void relocation_destroy(Relocation *self);

/* While no slot is out of date: drops the last cycle's tables, and makes empty ones for the heap's `relocating`. */
void relocation_reset(Relocation *self);
void relocation_install(Relocation *self);

/* For a worker: moves all that is left in the page, and frees it. */
void relocation_empty_page(Relocation *self, Segment *page, Range *copy_buffer);

/* ---- For any thread. The object's address is one from before this relocation began ---- */

ALWAYS_INLINE Forwarding *forwarding_of(const Relocation *self, const Object *object) {
    return self->by_granule[(size_t)((const char *)object - self->base) >> self->granule_shift];
}

ALWAYS_INLINE uint64_t forwarding_key(const Forwarding *forwarding, const Object *object) {
    return (uint64_t)((const char *)object - forwarding->objects.start) / OBJECT_ALIGNMENT + 1;
}
ALWAYS_INLINE size_t forwarding_first_probe(const Forwarding *forwarding, uint64_t key) {
    return key * UINT64_C(0x9e3779b97f4a7c15) >> forwarding->shift;
}
ALWAYS_INLINE bool forwarding_entry_has_key(uint64_t entry, uint64_t key) {
    return entry % (UINT64_C(1) << FORWARDING_FROM_BITS) == key;
}
ALWAYS_INLINE Object *forwarding_entry_copy(const Relocation *self, uint64_t entry) {
    return (Object *)(self->base + (entry >> FORWARDING_FROM_BITS) * OBJECT_ALIGNMENT);
}

/* The object's copy, or NULL if it has none yet. */
ALWAYS_INLINE Object *forwarding_find(const Relocation *self, const Forwarding *forwarding, const Object *object) {
    uint64_t key = forwarding_key(forwarding, object);
    for (size_t probe = forwarding_first_probe(forwarding, key);; probe++) {
        uint64_t entry = atomic_load_explicit(&forwarding->entries[probe & forwarding->mask], memory_order_acquire);
        if (LIKELY(forwarding_entry_has_key(entry, key)))
            return forwarding_entry_copy(self, entry);
        if (!entry)
            return NULL;
    }
}

Object *relocation_move(Relocation *self, Forwarding *forwarding, Object *object);

/* The address that the object has from now on. It is moved first if need be. */
ALWAYS_INLINE Object *relocation_forward(Relocation *self, Object *object) {
    Forwarding *forwarding = forwarding_of(self, object);
    if (!forwarding)
        return object;
    Object *copy = forwarding_find(self, forwarding, object);
    return LIKELY(copy) ? copy : relocation_move(self, forwarding, object);
}
