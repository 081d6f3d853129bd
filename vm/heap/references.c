/* references.c: decides the fate of the soft, weak, final and phantom references that a collector discovers.
 * It learns what is live only by asking the collector, and its stores bypass the mutators' barriers. */
#include "vm/heap/references.h"

Object *references_pending;

static ReferenceLayout fields;
static _Atomic int64_t soft_expiry; /* a concurrent marker reads it at any time */
static atomic_bool condemns_soft;
static _Atomic size_t queued_counts[STRENGTH_PHANTOM + 1];

void references_configure(ReferenceLayout layout) { fields = layout; }
void references_expire_soft_before(int64_t timestamp) { soft_expiry = timestamp; }

void host_condemn_soft_references(bool is_on) { condemns_soft = is_on; }

size_t references_take_queued_count(Strength strength) { return atomic_exchange(&queued_counts[strength], 0); }

static Strength strength_of(const Object *reference) { return object_shape(reference)->strength; }
static Slot field_of(Object *reference, uint32_t offset) { return slot_in(reference, offset, fields.encoding); }
static Slot referent_of(Object *reference) { return field_of(reference, object_shape(reference)->referent_offset); }

static bool has_fired(Object *reference) {
    return strength_of(reference) == STRENGTH_FINAL && slot_load_bits(field_of(reference, fields.next_offset));
}

static bool acts_as_strong(Object *reference) {
    switch (strength_of(reference)) {
    case STRENGTH_STRONG: return true;
    case STRENGTH_SOFT:
        return !condemns_soft && *(int64_t *)((char *)reference + fields.timestamp_offset) >= soft_expiry;
    default: return has_fired(reference);
    }
}

bool host_discover_reference(ReferenceList *list, Object *reference) {
    if (acts_as_strong(reference))
        return false;
    reference_list_add(list, reference);
    return true;
}

static void store(Liveness *liveness, Object *reference, Slot slot, Object *value) {
    slot_store(slot, value);
    if (value && liveness->stored)
        liveness->stored(liveness, reference, slot);
}

static void make_pending(Liveness *liveness, Object *reference) {
    store(liveness, reference, field_of(reference, fields.discovered_offset), references_pending);
    references_pending = reference;
    _Atomic size_t *count = &queued_counts[strength_of(reference)]; /* in a pause, no other thread writes it */
    atomic_store_explicit(count, *count + 1, memory_order_relaxed);
}

/* Points the reference at where its referent is now. False, with nothing changed, if the referent is not live. */
static bool follow_referent(Liveness *liveness, Object *reference) {
    Object *survivor = liveness->survivor(liveness, slot_load(referent_of(reference)));
    if (survivor)
        store(liveness, reference, referent_of(reference), survivor);
    return survivor != NULL;
}

static void clear(Liveness *liveness, Object *reference) {
    slot_store(referent_of(reference), NULL);
    make_pending(liveness, reference);
}

/* A concurrent marker may list a reference twice, or list one that the program then clears. */
static bool is_active(Object *reference) { return slot_load_bits(referent_of(reference)) && !has_fired(reference); }

#define PREFETCH_DISTANCE ((size_t)8)

/* A reference, and when that has had time to arrive, its referent. */
static void prefetch_ahead(const ReferenceList *list, size_t index) {
    if (index + 2 * PREFETCH_DISTANCE >= list->count)
        return;
    __builtin_prefetch(list->references[index + 2 * PREFETCH_DISTANCE]);
    __builtin_prefetch(slot_load(referent_of(list->references[index + PREFETCH_DISTANCE])));
}

/* Settles the references from `first` on that need no more tracing: those whose referent is live, and all that are
 * soft or weak. Leaves in the list the final and phantom references whose referent is dead so far. */
static void settle_soft_and_weak(ReferenceList *list, size_t first, Liveness *liveness) {
    size_t kept = first;
    for (size_t i = first; i < list->count; i++) {
        prefetch_ahead(list, i);
        Object *reference = list->references[i];
        if (!is_active(reference) || follow_referent(liveness, reference))
            continue;
        if (strength_of(reference) <= STRENGTH_WEAK)
            clear(liveness, reference);
        else
            list->references[kept++] = reference;
    }
    list->count = kept;
}

/* A finalizer needs its object, so a final reference is not cleared: `next` shows that it has fired. */
static void retain_for_finalizer(Liveness *liveness, Object *reference) {
    liveness->retain(liveness, reference, referent_of(reference));
    store(liveness, reference, field_of(reference, fields.next_offset), reference);
    make_pending(liveness, reference);
}

void host_process_references(ReferenceList *list, Liveness *liveness) {
    /* All of a round is judged before any of it is retained, so objects that reach one another are finalized together.
     * What the retained objects lead to makes the next round. */
    for (size_t next = 0; next < list->count;) {
        settle_soft_and_weak(list, next, liveness);
        for (size_t round_end = list->count; next < round_end; next++)
            if (strength_of(list->references[next]) == STRENGTH_FINAL && is_active(list->references[next]))
                retain_for_finalizer(liveness, list->references[next]);
    }
    for (size_t i = 0; i < list->count; i++) {
        Object *reference = list->references[i];
        if (strength_of(reference) == STRENGTH_PHANTOM && is_active(reference) && !follow_referent(liveness, reference))
            clear(liveness, reference);
    }
    native_free(list->references);
    *list = (ReferenceList){0};
}

/* ---- Beside the mutators, which may clear a referent at any moment ---- */

/* True if the reference is to be queued. */
static bool judge_reference(Object *reference, Judge *judge) {
    Slot slot = referent_of(reference);
    uint64_t bits = slot_load_bits(slot);
    if (!bits || has_fired(reference) ||
        judge->survives(judge, reference_decode(slot.encoding, bits), strength_of(reference)))
        return false;
    if (strength_of(reference) != STRENGTH_FINAL)
        return slot_replace_bits(slot, bits, 0);
    slot_store(field_of(reference, fields.next_offset), reference);
    return true;
}

void host_judge_references(ReferenceList *list, Judge *judge) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (judge_reference(list->references[i], judge))
            list->references[kept++] = list->references[i];
    list->count = kept;
}

bool references_queue(ReferenceList *list) {
    size_t count = list->count;
    if (count == 0)
        return false;
    for (size_t i = 0; i < count; i++) {
        queued_counts[strength_of(list->references[i])]++;
        if (i > 0)
            slot_store(field_of(list->references[i], fields.discovered_offset), list->references[i - 1]);
    }
    Object *rest = __atomic_load_n(&references_pending, __ATOMIC_SEQ_CST);
    do
        slot_store(field_of(list->references[0], fields.discovered_offset), rest);
    while (!__atomic_compare_exchange_n(&references_pending, &rest, list->references[count - 1], true, __ATOMIC_SEQ_CST,
                                        __ATOMIC_SEQ_CST));
    list->count = 0;
    return true;
}
