/* access.h: the one way that a mutator reads or writes a reference in the heap. It applies the collector's barriers.
 * Nothing here reaches a safepoint. */
#pragma once

#include "vm/object/class.h"

#include <midden/collector.h>

/* For the definition of a function of <midden/host.h>. */
#define FOR_PLUG_INS __attribute__((visibility("default")))

/* All that decides what code an access runs. Where a mode is a constant, only that code is compiled. */
typedef struct AccessMode {
    Encoding encoding;
    LoadBarrier load;
    PreStoreBarrier pre_store;
    PostStoreBarrier post_store;
} AccessMode;

/* The collector's choices. Constant from before the first class is laid out. */
extern INTERNAL AccessMode access_mode;
extern INTERNAL Barriers access_barriers;

/* Without compressed class pointers, headers are padded to the sizes that HotSpot's then have. */
typedef struct HeaderSizes {
    uint32_t instance_bytes, array_bytes;
} HeaderSizes;
extern INTERNAL HeaderSizes header_sizes;

/* An instrument's view of what the functions below do, but for the VM's loads of its own fields. It comes first. */
typedef struct AccessObserver {
    void (*load)(Object *holder, size_t offset);
    void (*store)(Object *holder, size_t offset, Object *value);
    void (*copy)(size_t count);
} AccessObserver;
extern INTERNAL const AccessObserver *access_observer; /* usually NULL */

void access_configure(const Collector *collector);

/* ---- Staged, for the interpreter's handlers and the compiler. `slot` is an address within `holder`. ---- */

ALWAYS_INLINE Word staged_load(Stage *s, AccessMode mode, Word holder, Word slot) {
    return staged_load_barrier(s, &access_barriers, mode.load, mode.encoding, holder, slot);
}

/* Without a load barrier, no deferred visit changes a root. */
ALWAYS_INLINE Word staged_class_root(Stage *s, AccessMode mode, Word root) {
    if (mode.load != LOAD_BARRIER_NONE)
        staged_root_catch_up(s, root);
    return LOAD_MEMBER(s, root, Root, held);
}

ALWAYS_INLINE void staged_own_barrier(Stage *s, StagedStoreBarrier *staged, Leaf plain, Encoding encoding, Word holder,
                                      Word slot, Word old_value, Word value) {
    if (s && staged)
        staged(s, encoding, holder, slot, old_value, value);
    else
        CALL_LEAF(s, plain, holder, slot, known(s, encoding), old_value, value);
}

ALWAYS_INLINE void staged_before_store(Stage *s, AccessMode mode, Word holder, Word slot, Word old_value, Word value) {
    const Barriers *barriers = &access_barriers;
    if (mode.pre_store == PRE_STORE_SNAPSHOT) {
        RARELY(s, staged_is_marking(s, barriers))
            staged_keep(s, barriers, staged_decode(s, mode.encoding, staged_load_bits(s, mode.encoding, slot)));
    } else if (mode.pre_store == PRE_STORE_FIELD_LOG) {
        staged_field_log_barrier(s, barriers, mode.encoding, slot);
    } else if (mode.pre_store == PRE_STORE_CALL) {
        staged_own_barrier(s, barriers->staged_before_store, (Leaf)barriers->before_store, mode.encoding, holder, slot,
                           old_value, value);
    }
}

ALWAYS_INLINE void staged_after_store(Stage *s, AccessMode mode, Word holder, Word slot, Word old_value, Word value) {
    const Barriers *barriers = &access_barriers;
    if (mode.post_store == POST_STORE_CARD)
        staged_card_barrier(s, barriers, slot);
    else if (mode.post_store == POST_STORE_REGION)
        staged_region_barrier(s, barriers, slot, value);
    else if (mode.post_store == POST_STORE_CALL)
        staged_own_barrier(s, barriers->staged_after_store, (Leaf)barriers->after_store, mode.encoding, holder, slot,
                           old_value, value);
}

/* The store releases, so a thread that finds an object through a race still sees its header and final fields. */
ALWAYS_INLINE void staged_store(Stage *s, AccessMode mode, Word holder, Word slot, Word value) {
    bool wants_old_value = mode.pre_store == PRE_STORE_CALL || mode.post_store == POST_STORE_CALL;
    Word old_value =
        wants_old_value ? staged_decode(s, mode.encoding, staged_load_bits(s, mode.encoding, slot)) : known(s, 0);
    staged_before_store(s, mode, holder, slot, old_value, value);
    atomic_thread_fence(memory_order_release);
    word_store(s, encoding_bytes(mode.encoding), slot, staged_encode(s, mode.encoding, value));
    staged_after_store(s, mode, holder, slot, old_value, value);
}

ALWAYS_INLINE Object *access_load(AccessMode mode, Object *holder, size_t offset) {
    return (Object *)staged_load(NULL, mode, WORD_OF(holder), WORD_OF((char *)holder + offset)).bits;
}
ALWAYS_INLINE void access_store(AccessMode mode, Object *holder, size_t offset, Object *value) {
    staged_store(NULL, mode, WORD_OF(holder), WORD_OF((char *)holder + offset), WORD_OF(value));
}
ALWAYS_INLINE Object *access_mirror(AccessMode mode, const Class *cls) {
    return (Object *)staged_class_root(NULL, mode, WORD_OF(cls->mirror)).bits;
}

ALWAYS_INLINE size_t element_offset(AccessMode mode, size_t index) {
    return header_sizes.array_bytes + (index << encoding_shift(mode.encoding));
}

/* The same in the running mode, for all code but the interpreter's handlers. */
Object *reference_load_with_barrier(Object *holder, size_t offset);
static inline Object *reference_load(Object *holder, size_t offset) {
    return access_mode.load == LOAD_BARRIER_NONE ? slot_load(slot_in(holder, offset, access_mode.encoding))
                                                 : reference_load_with_barrier(holder, offset);
}
void reference_store(Object *holder, size_t offset, Object *value);

static inline Object *element_load(Object *array, size_t index) {
    return reference_load(array, element_offset(access_mode, index));
}
static inline void element_store(Object *array, size_t index, Object *value) {
    reference_store(array, element_offset(access_mode, index), value);
}

/* Returns what the slot held, which is `expected` if `value` was stored. Sequentially consistent. */
Object *reference_exchange(Object *holder, size_t offset, Object *expected, Object *value);

/* A Reference's referent, and a weak root. Without `keep_alive`, the result may only be compared. */
Object *referent_load(Object *reference, bool keep_alive);
Object *weak_root_load(Root *root, bool keep_alive);
/* Unlike a store of null, does not make a snapshot keep the referent. */
void referent_clear(Object *reference);

/* Any field or element, referents included, for callers that have only an offset. A NULL `holder` makes the offset of
 * a primitive an address. */
Value value_load(Object *holder, size_t offset, Type type);
void value_store(Object *holder, size_t offset, Type type, Value value);

/* The ranges may overlap. The caller has checked bounds, and that the elements suit `to`. */
void elements_copy(Object *to, size_t to_index, Object *from, size_t from_index, size_t count);

/* Fills a new object with the fields or elements of `original`, whose class and size it has. */
void object_copy_contents(Object *copy, Object *original);
