/* scrambled.c: a plug-in that catches a host which bypasses its access API.
 * It is the semispace collector with references that are useless as addresses, and with barriers that check what they
 * are given. Following a raw load faults, a raw store fails its check bits when it is next read, and the codec refuses
 * to encode for a store that no barrier has announced. */
#include "built_in.h"

#include <inttypes.h>
#include <midden/host.h>

/*   bit 63 62 61       48 47                  0
 *       | 1 0 | check    | address ^ SCRAMBLE |      The top bits differ, so this is never a canonical address. */
#define ADDRESS_BITS 48
#define ADDRESS_MASK ((UINT64_C(1) << ADDRESS_BITS) - 1)
#define CHECK_BITS 14
#define TAG (UINT64_C(1) << 63)
#define SCRAMBLE UINT64_C(0x5a5a5a5a5a5d)

static CollectorType scrambled_type;
static const Collector *heap;
static _Thread_local bool collecting;

typedef struct Store {
    const char *slot;
    const Object *value;
} Store;

/* The store that this thread has announced and not yet completed. A failed compare-and-set never completes its own. */
static _Thread_local Store announced;

/* ---- The codec ---- */

static uint64_t scramble(const Object *object) {
    uint64_t address = (uintptr_t)object, check = address * UINT64_C(0x9e3779b97f4a7c15) >> (64 - CHECK_BITS);
    return TAG | check << ADDRESS_BITS | (address ^ SCRAMBLE);
}

static uint64_t encode(Object *object) {
    if (!collecting && announced.value != object)
        fatal("scrambled: a reference to %s is being stored with no barrier", object_shape(object)->name);
    return scramble(object);
}

static Object *decode(uint64_t bits) {
    Object *object = (Object *)((bits & ADDRESS_MASK) ^ SCRAMBLE);
    if (scramble(object) != bits)
        fatal("scrambled: a slot holds %#" PRIx64 ", which is no encoded reference", bits);
    return object;
}

/* ---- The barriers ---- */

static void check_value(const Object *object) {
    if (object && ((uintptr_t)object % OBJECT_ALIGNMENT || !heap->type->holds(heap, object)))
        fatal("scrambled: a barrier met %p, which is no object", (const void *)object);
}

static bool is_reference_offset(const Object *object, size_t offset) {
    const Shape *shape = object_shape(object);
    if (shape->kind == SHAPE_REFERENCE_ARRAY)
        return offset >= ARRAY_HEADER_BYTES && offset < object_bytes(object);
    if (shape->kind == SHAPE_REFERENCE && offset == shape->referent_offset)
        return true;
    size_t statics = shape->base_bytes + sizeof(Extension);
    if (shape->kind == SHAPE_EXTENSIBLE && offset >= statics)
        return (offset - statics) / encoding_bytes(ENCODING_CUSTOM) < object_extension(object)->reference_count;
    for (uint32_t i = 0; i < shape->far_reference_count; i++)
        if (shape->far_references[i] == offset)
            return true;
    return offset < SHAPE_NEAR_BYTES && shape->near_references >> offset / SHAPE_NEAR_UNIT & 1;
}

static void check_place(const Object *holder, Slot slot) {
    if (!holder || slot.encoding != ENCODING_CUSTOM)
        fatal("scrambled: a barrier was given a slot outside the heap");
    check_value(holder);
    size_t offset = (uintptr_t)slot.address - (uintptr_t)holder;
    if (offset % encoding_bytes(ENCODING_CUSTOM) || !is_reference_offset(holder, offset))
        fatal("scrambled: %s has no reference at offset %zu", object_shape(holder)->name, offset);
}

static Object *on_load(Object *holder, Slot slot) {
    bool is_weak_root = !holder && slot.encoding == ENCODING_WIDE;
    if (!is_weak_root)
        check_place(holder, slot);
    Object *value = slot_load(slot);
    check_value(value);
    return value;
}

static void before_store(Object *holder, Slot slot, Object *old_value, Object *new_value) {
    check_place(holder, slot);
    check_value(old_value);
    check_value(new_value);
    announced = (Store){slot.address, new_value};
}

static void after_store(Object *holder, Slot slot, Object *old_value, Object *new_value) {
    if (announced.slot != slot.address || announced.value != new_value)
        fatal("scrambled: a store into %s is not the one that was announced", object_shape(holder)->name);
    announced = (Store){0};
}

/* ---- The collector ---- */

static Outcome collect(Collector *collector, const CollectionRequest *request) {
    collecting = true;
    Outcome outcome = semispace_type.collect(collector, request);
    collecting = false;
    return outcome;
}

static Collector *create(const HeapConfig *config, const char **error) {
    HeapConfig wide = *config;
    wide.prefer_narrow = false; /* so that an address cut to 32 bits is wrong too */
    Collector *collector = semispace_type.create(&wide, error);
    if (!collector)
        return NULL;
    reference_codec = (ReferenceCodec){encode, decode};
    collector->type = &scrambled_type;
    collector->encoding = ENCODING_CUSTOM;
    collector->barriers = (Barriers){
        LOAD_BARRIER_CALL,         PRE_STORE_CALL, POST_STORE_CALL, .on_load = on_load, .before_store = before_store,
        .after_store = after_store};
    heap = collector;
    return collector;
}

__attribute__((constructor)) static void derive_from_semispace(void) {
    scrambled_type = semispace_type;
    scrambled_type.name = "scrambled";
    scrambled_type.log_name = "Scrambled";
    scrambled_type.summary = "semispace, with scrambled references and barriers that check their arguments";
    scrambled_type.create = create;
    scrambled_type.collect = collect;
}

MIDDEN_PLUG_IN(scrambled_type);
