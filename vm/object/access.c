/* access.c: see access.h. */
#include "vm/object/access.h"

#include "vm/base/options.h"
#include "vm/base/watch.h"

AccessMode access_mode;
Barriers access_barriers;
HeaderSizes header_sizes;
const AccessObserver *access_observer;

/* For all but a plain load or store. An instrument may wrap the slow paths in `access_barriers`, but not these. */
static Barriers own_barriers;

void access_configure(const Collector *collector) {
    header_sizes = options.UseCompressedClassPointers.flag ? (HeaderSizes){INSTANCE_HEADER_BYTES, ARRAY_HEADER_BYTES}
                                                           : (HeaderSizes){16, 24};
    Barriers barriers = own_barriers = access_barriers = collector->barriers;
    access_mode = (AccessMode){collector->encoding, barriers.load, barriers.pre_store, barriers.post_store};
}

Object *reference_load_with_barrier(Object *holder, size_t offset) {
    return load_barrier(&own_barriers, access_mode.load, holder, slot_in(holder, offset, access_mode.encoding));
}

static Object *observed_load(Object *holder, size_t offset) {
    if (LIKELY(!access_observer))
        return reference_load(holder, offset);
    access_observer->load(holder, offset);
    return access_load(access_mode, holder, offset);
}

static void observe_store(Object *holder, size_t offset, Object *value) {
    if (UNLIKELY(access_observer))
        access_observer->store(holder, offset, value);
}

void reference_store(Object *holder, size_t offset, Object *value) {
    observe_store(holder, offset, value);
    access_store(access_mode, holder, offset, value);
}

Object *reference_exchange(Object *holder, size_t offset, Object *expected, Object *value) {
    Slot slot = slot_in(holder, offset, access_mode.encoding);
    for (;;) {
        /* The load barrier gives the object's present address, whichever of its addresses the bits encode. If it
         * heals the slot, the bits no longer match and the loop goes round again. */
        uint64_t bits = slot_load_bits(slot);
        Object *found = observed_load(holder, offset);
        fence_after_volatile_load();
        if (found != expected)
            return found;
        if (slot_load_bits(slot) != bits || reference_decode(slot.encoding, bits) != found)
            continue;
        observe_store(holder, offset, value);
        staged_before_store(NULL, access_mode, WORD_OF(holder), WORD_OF(slot.address), WORD_OF(found), WORD_OF(value));
        if (slot_replace_bits(slot, bits, reference_encode(slot.encoding, value))) {
            staged_after_store(NULL, access_mode, WORD_OF(holder), WORD_OF(slot.address), WORD_OF(found),
                               WORD_OF(value));
            return found;
        }
    }
}

/* What was only weakly reachable when a snapshot was taken is not in it, unless it is added now. */
static Object *weakly_loaded(Object *object, bool keep_alive) {
    if (keep_alive && access_mode.pre_store == PRE_STORE_SNAPSHOT)
        snapshot_barrier(&own_barriers, object);
    return object;
}

Object *referent_load(Object *reference, bool keep_alive) {
    size_t offset = object_shape(reference)->referent_offset;
    if (!own_barriers.on_weak_load)
        return weakly_loaded(reference_load(reference, offset), keep_alive);
    return own_barriers.on_weak_load(reference, slot_in(reference, offset, access_mode.encoding), keep_alive);
}

Object *weak_root_load(Root *root, bool keep_alive) {
    Slot slot = slot_of_root(root_cell(root));
    if (!own_barriers.on_weak_load)
        return weakly_loaded(slot_load(slot), keep_alive);
    return own_barriers.on_weak_load(NULL, slot, keep_alive);
}

void referent_clear(Object *reference) {
    Slot slot = slot_in(reference, object_shape(reference)->referent_offset, access_mode.encoding);
    if (access_mode.pre_store == PRE_STORE_FIELD_LOG)
        field_log_barrier(&own_barriers, slot);
    slot_store(slot, NULL);
}

Value value_load(Object *holder, size_t offset, Type type) {
    if (type != TYPE_REFERENCE)
        return primitive_load((char *)((uintptr_t)holder + offset), type);
    const Shape *shape = object_shape(holder);
    bool is_referent = shape->kind == SHAPE_REFERENCE && offset == shape->referent_offset;
    return object_value(is_referent ? referent_load(holder, true) : observed_load(holder, offset));
}

void value_store(Object *holder, size_t offset, Type type, Value value) {
    if (type == TYPE_REFERENCE)
        reference_store(holder, offset, value.object);
    else
        primitive_store((char *)((uintptr_t)holder + offset), type, value);
}

static bool copies_in_bulk(void) {
    if (own_barriers.before_copy && own_barriers.after_copy)
        return true;
    return access_mode.encoding != ENCODING_CUSTOM && access_mode.load != LOAD_BARRIER_CALL &&
           access_mode.pre_store != PRE_STORE_CALL && access_mode.post_store != POST_STORE_CALL;
}

/* A processor moves each aligned slot of one of these whole. */
typedef uint32_t __attribute__((vector_size(16), aligned(4))) SlotVector;

/* memmove may tear a slot, and another thread would then load half of an address. */
ALWAYS_INLINE void move_slots(Slot to, Slot from, size_t count) {
    size_t lanes = sizeof(SlotVector) >> encoding_shift(to.encoding), vectors = count / lanes;
    volatile SlotVector *to_vectors = (SlotVector *)to.address, *from_vectors = (SlotVector *)from.address;
    if ((uintptr_t)to.address - (uintptr_t)from.address >= count << encoding_shift(to.encoding)) {
#pragma GCC unroll 4
        for (size_t i = 0; i < vectors; i++)
            to_vectors[i] = from_vectors[i];
        for (size_t i = vectors * lanes; i < count; i++)
            slot_store_bits(slot_advance(to, i), slot_load_bits(slot_advance(from, i)));
    } else {
        for (size_t i = count; i-- > vectors * lanes;)
            slot_store_bits(slot_advance(to, i), slot_load_bits(slot_advance(from, i)));
#pragma GCC unroll 4
        for (size_t i = vectors; i--;)
            to_vectors[i] = from_vectors[i];
    }
}

#define WIDE_SLOTS_PER_LINE (CACHE_LINE_BYTES / sizeof(uint64_t))

ALWAYS_INLINE bool line_has_bad_colour(Slot first) {
    uint64_t bits = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < WIDE_SLOTS_PER_LINE; i++)
        bits |= slot_load_bits(slot_advance(first, i));
    return bits & reference_colours.bad;
}

/* Afterwards the slots' bits are fit to be copied as they are. */
ALWAYS_INLINE void heal_slots(LoadBarrier kind, Slot from, size_t count) {
    for (size_t i = 0; i < count;) {
        size_t end = size_min(i + WIDE_SLOTS_PER_LINE, count);
        if (kind == LOAD_BARRIER_COLOUR && end - i == WIDE_SLOTS_PER_LINE &&
            !line_has_bad_colour(slot_advance(from, i)))
            i = end;
        for (; i < end; i++)
            load_barrier(&own_barriers, kind, NULL, slot_advance(from, i));
    }
}

static void keep_overwritten(Slot to, size_t count) {
    for (size_t i = 0; i < count; i++)
        snapshot_barrier(&own_barriers, slot_load(slot_advance(to, i)));
}

/* Skips the slots of a word of the table that is clear, as all of a young array's are. */
static void log_fields(Slot to, size_t count) {
    const size_t span = (size_t)64 * FIELD_LOG_UNIT;
    for (char *end = slot_advance(to, count).address; to.address < end;) {
        char *first = (char *)align_down((uintptr_t)to.address, span);
        if (!__atomic_load_n((uint64_t *)unlogged_byte(own_barriers.unlogged_base, first), __ATOMIC_ACQUIRE))
            to.address = first + span;
        for (; to.address < address_min(first + span, end); to = slot_advance(to, 1))
            field_log_barrier(&own_barriers, to);
    }
}

static void dirty_cards(Slot to, size_t count) {
    Card *last = card_for(own_barriers.card_base, slot_advance(to, count - 1).address);
    for (Card *card = card_for(own_barriers.card_base, to.address); card <= last; card++) {
        if (access_mode.post_store == POST_STORE_CARD)
            __atomic_store_n(card, CARD_DIRTY, __ATOMIC_RELEASE);
        else if (card_is_clean(card))
            own_barriers.remember(card);
    }
}

static void copy_in_bulk(Object *holder, Slot to, Slot from, size_t count) {
    if (access_mode.load == LOAD_BARRIER_COLOUR)
        heal_slots(LOAD_BARRIER_COLOUR, (Slot){from.address, ENCODING_COLOURED}, count);
    if (access_mode.load == LOAD_BARRIER_FORWARDING && *own_barriers.is_forwarding)
        heal_slots(LOAD_BARRIER_FORWARDING, from, count);
    if (access_mode.pre_store == PRE_STORE_SNAPSHOT && *own_barriers.is_marking)
        keep_overwritten(to, count);
    if (access_mode.pre_store == PRE_STORE_FIELD_LOG)
        log_fields(to, count);
    if (own_barriers.before_copy)
        own_barriers.before_copy(holder, to, from, count);
    atomic_thread_fence(memory_order_release);
    if (to.encoding == ENCODING_NARROW)
        move_slots((Slot){to.address, ENCODING_NARROW}, (Slot){from.address, ENCODING_NARROW}, count);
    else
        move_slots((Slot){to.address, ENCODING_WIDE}, (Slot){from.address, ENCODING_WIDE}, count);
    if (own_barriers.after_copy)
        own_barriers.after_copy(holder, to, count);
    if (access_mode.post_store == POST_STORE_CARD || access_mode.post_store == POST_STORE_REGION)
        dirty_cards(to, count);
}

void elements_copy(Object *to, size_t to_index, Object *from, size_t from_index, size_t count) {
    if (!count)
        return;
    if (copies_in_bulk()) {
        Encoding encoding = access_mode.encoding;
        if (UNLIKELY(access_observer))
            access_observer->copy(count);
        watch_bytes(array_slot(from, from_index, encoding).address, count << encoding_shift(encoding));
        watch_bytes(array_slot(to, to_index, encoding).address, count << encoding_shift(encoding));
        copy_in_bulk(to, array_slot(to, to_index, encoding), array_slot(from, from_index, encoding), count);
        return;
    }
    bool backwards = to == from && to_index > from_index;
    for (size_t done = 0; done < count; done++) {
        size_t i = backwards ? count - 1 - done : done;
        element_store(to, to_index + i, observed_load(from, element_offset(access_mode, from_index + i)));
    }
}

static bool has_reference_at(const Shape *shape, size_t offset) {
    if (LIKELY(offset < SHAPE_NEAR_BYTES))
        return shape->near_references >> offset / SHAPE_NEAR_UNIT & 1;
    for (size_t i = 0; i < shape->far_reference_count; i++)
        if (shape->far_references[i] == offset)
            return true;
    return false;
}

/* Primitives go a word at a time where they can, which tears none. */
static void copy_fields(Object *copy, Object *original, const Shape *shape) {
    for (size_t offset = header_sizes.instance_bytes; offset < shape->base_bytes;) {
        if (has_reference_at(shape, offset)) {
            reference_store(copy, offset, observed_load(original, offset));
            offset += encoding_bytes(access_mode.encoding);
            continue;
        }
        bool is_whole_word = offset % sizeof(uint64_t) == 0 && !has_reference_at(shape, offset + sizeof(uint32_t));
        Type type = is_whole_word ? TYPE_LONG : TYPE_INT;
        primitive_store((char *)copy + offset, type, primitive_load((char *)original + offset, type));
        offset += (size_t)1 << type_shift(type);
    }
}

void object_copy_contents(Object *copy, Object *original) {
    Class *cls = class_of(original);
    if (cls->shape.kind == SHAPE_REFERENCE_ARRAY) {
        elements_copy(copy, 0, original, 0, array_length(original));
    } else if (cls->shape.kind == SHAPE_PRIMITIVE_ARRAY) {
        heap_memmove(array_elements(copy), array_elements(original), object_bytes(original) - header_sizes.array_bytes);
    } else {
        watch_bytes(original, object_bytes(original));
        watch_bytes(copy, object_bytes(original));
        copy_fields(copy, original, &cls->shape);
    }
}
