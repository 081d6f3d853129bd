/* barriers.c: the slow paths of Shenandoah's load barriers, and the visitors of its deferred roots. Together they keep
 * the invariant of evacuation.h. Any thread calls them, and none waits for a pause. */
#include "evacuation.h"

static Object *heal(Slot slot, uint64_t bits) {
    Object *object = evacuate(shenandoah_of(concurrent_heap), reference_decode(slot.encoding, bits), NULL);
    slot_replace_bits(slot, bits, reference_encode(slot.encoding, object));
    return object;
}

static Object *on_weak_load(Object *holder, Slot slot, bool keep_alive) {
    Shenandoah *self = shenandoah_of(concurrent_heap);
    const ConcurrentMarker *marker = &self->heap.marker;
    bool was_judging = marker->is_judging;
    Object *object = slot_load(slot);
    if (!object || (holder && concurrent_marker_hides(marker, was_judging, holder, slot, object)))
        return NULL;
    if (keep_alive && marker->snapshot.is_active)
        concurrent_heap_keep(object);
    return forward(self, object);
}

static void move_roots(RootVisitor *visitor, Object **const roots[], size_t count) {
    Shenandoah *self = CONTAINER_OF(visitor, Shenandoah, root_mover);
    for (size_t i = 0; i < count; i++)
        *roots[i] = forward(self, *roots[i]);
}

static void move_or_clear_roots(RootVisitor *visitor, Object **const roots[], size_t count) {
    Shenandoah *self = CONTAINER_OF(visitor, Shenandoah, weak_root_mover);
    for (size_t i = 0; i < count; i++) {
        bool is_live = concurrent_marker_has_reached(&self->heap.marker, *roots[i], STRENGTH_PHANTOM);
        slot_publish(slot_of_root(roots[i]), is_live ? forward(self, *roots[i]) : NULL);
    }
}

void shenandoah_install_barriers(Shenandoah *self) {
    const Segments *segments = &self->heap.segments;
    self->root_mover.visit = move_roots;
    self->weak_root_mover.visit = move_or_clear_roots;
    self->heap.base.barriers = (Barriers){
        .load = LOAD_BARRIER_FORWARDING,
        .is_forwarding = &self->is_forwarding,
        .condemned_base = (uintptr_t)self->condemned - ((uintptr_t)segments->range.start >> segments->shift),
        .condemned_shift = segments->shift,
        .heal = heal,
        .on_weak_load = on_weak_load,
    };
    snapshot_install(&self->heap.marker.snapshot, &self->heap.base.barriers, concurrent_heap_keep);
}
