/* zgc.c: the Z Garbage Collector (Lidén and Karlsson, 2018), with one generation.
 *
 * Invariant: a running mutator holds only present addresses, and during marking only objects that are marked or logged.
 * The load barrier sees to both, and to a slot's colour, so that it stops at each slot once in a phase. A slot that
 * nobody loads stays out of date until the next marking passes it. Roots have no colour: each is visited once. */
#include "colours.h"
#include "kit/concurrent_stages.h"
#include "relocation.h"

/* HotSpot's page sizes, in a heap that has room for enough of them. */
#define MOST_GRANULE_BYTES (2 * MIB)
#define GRANULES_WANTED 512
#define MOST_MEDIUM_GRANULES 16
#define FEWEST_MEDIUM_GRANULES 8
#define FEWEST_MEDIUM_PAGES 32
#define FEWEST_OBJECTS_PER_PAGE 8

/* What a forwarding entry can address, with the heap's spare addresses. */
#define MOST_HEAP_BYTES ((size_t)4 << 40)

static Option option_zgc_fragmentation_limit = {"ZFragmentationLimit",
                                                "percentage of garbage above which a page may be relocated",
                                                .kind = OPTION_NUMBER, .most = 100, .number = 25};
static Option option_zgc_allocation_spike_tolerance = {
    "ZAllocationSpikeTolerance", "start a cycle in time for this many times the expected allocation",
    .kind = OPTION_NUMBER, .most = 100, .number = 2};

typedef struct Zgc {
    ConcurrentHeap heap;
    Relocation relocation;
    uint64_t marked;     /* the colour of the latest marking */
    uint64_t stale;      /* that of the marking before the latest relocation: such a reference may be out of date */
    size_t chosen_bytes; /* live in the pages to relocate */
    RootVisitor root_mover, root_judge;
} Zgc;

extern const CollectorType zgc_type;

ALWAYS_INLINE Zgc *zgc_of(const ConcurrentHeap *heap) { return CONTAINER_OF(heap, Zgc, heap); }

static void set_good_colour(uint64_t good) { reference_colours = (Colours){good, COLOUR_MASK & ~good}; }

/* ---- Barriers ---- */

ALWAYS_INLINE Object *remap(Zgc *self, uint64_t bits) {
    Object *object = reference_decode(ENCODING_COLOURED, bits);
    return bits & self->stale ? relocation_forward(&self->relocation, object) : object;
}

/* A slot that has changed has a colour that is at least as good. */
ALWAYS_INLINE Object *recolour(Zgc *self, Slot slot, uint64_t bits, uint64_t colour) {
    Object *object = remap(self, bits);
    slot_replace_bits((Slot){slot.address, ENCODING_COLOURED}, bits, (uintptr_t)object | colour);
    return object;
}

static Object *heal(Slot slot, uint64_t bits) {
    Zgc *self = zgc_of(concurrent_heap);
    Object *object = recolour(self, slot, bits, reference_colours.good);
    if (self->heap.marker.snapshot.is_active)
        concurrent_heap_keep(object);
    return object;
}

static Object *on_weak_load(Object *holder, Slot slot, bool keep_alive) {
    Zgc *self = zgc_of(concurrent_heap);
    const ConcurrentMarker *marker = &self->heap.marker;
    bool was_judging = marker->is_judging;
    uint64_t bits = slot_load_bits(slot);
    Object *object = reference_decode(slot.encoding, bits);
    if (!holder && object && keep_alive && marker->snapshot.is_active)
        concurrent_heap_keep(object);
    if (!holder || !(bits & reference_colours.bad))
        return object;
    if (concurrent_marker_hides(marker, was_judging, holder, slot, object))
        return NULL;
    if (keep_alive && marker->snapshot.is_active && !self->heap.has_revived)
        self->heap.has_revived = true;
    return keep_alive ? heal(slot, bits) : remap(self, bits);
}

/* ---- Marking ---- */

ALWAYS_INLINE Object *load_strongly(void *tracer, Slot slot) {
    uint64_t bits = slot_load_bits(slot);
    return bits & reference_colours.bad ? recolour(zgc_of(concurrent_heap), slot, bits, reference_colours.good)
                                        : reference_decode(ENCODING_COLOURED, bits);
}

static Object *load_weakly(void *tracer, Slot slot) {
    Zgc *self = zgc_of(concurrent_heap);
    uint64_t bits = slot_load_bits(slot);
    return bits && !(bits & self->marked) ? recolour(self, slot, bits, self->marked | COLOUR_REMAPPED)
                                          : reference_decode(ENCODING_COLOURED, bits);
}

static void trace(Tracer *tracer, Object **const roots[], size_t count) {
    marking_loop(ENCODING_COLOURED, tracer, marking_wants, load_strongly);
}

static void clear_dead_roots(RootVisitor *visitor, Object **const roots[], size_t count) {
    const Zgc *self = CONTAINER_OF(visitor, Zgc, root_judge);
    for (size_t i = 0; i < count; i++)
        if (!concurrent_marker_has_reached(&self->heap.marker, *roots[i], STRENGTH_PHANTOM))
            *roots[i] = NULL;
}

static Progress mark_start(ConcurrentHeap *heap) {
    Zgc *self = zgc_of(heap);
    self->marked ^= COLOUR_MARKED_EVEN | COLOUR_MARKED_ODD;
    set_good_colour(self->marked);
    concurrent_marker_begin(&heap->marker);
    return STAGE_DONE;
}

static Progress mark_end(ConcurrentHeap *heap) {
    if (!concurrent_marker_finish(&heap->marker))
        return STAGE_BACK;
    host_defer_roots(NULL, &zgc_of(heap)->root_judge, CLASS_ROOTS_WEAK);
    return STAGE_DONE;
}

static Progress process_non_strong(ConcurrentHeap *heap) {
    if (stage_visit_roots(heap) == STAGE_UNFINISHED)
        return STAGE_UNFINISHED;
    concurrent_marker_process_references(&heap->marker);
    return stage_unlink_classes(heap);
}

/* ---- Relocation ---- */

static void move_roots(RootVisitor *visitor, Object **const roots[], size_t count) {
    Zgc *self = CONTAINER_OF(visitor, Zgc, root_mover);
    for (size_t i = 0; i < count; i++)
        *roots[i] = relocation_forward(&self->relocation, *roots[i]);
}

static Progress reset_relocation_set(ConcurrentHeap *heap) {
    relocation_reset(&zgc_of(heap)->relocation);
    return STAGE_DONE;
}

static Progress select_relocation_set(ConcurrentHeap *heap) {
    Zgc *self = zgc_of(heap);
    concurrent_marker_tally(&heap->marker);
    self->chosen_bytes = concurrent_heap_choose(heap, (unsigned)option_zgc_fragmentation_limit.number, SIZE_MAX);
    stage_free_empty_segments(heap);
    relocation_install(&self->relocation);
    return STAGE_DONE;
}

/* This is the cycle's last pause, so it answers for the copying that follows. */
static Progress relocate_start(ConcurrentHeap *heap) {
    Zgc *self = zgc_of(heap);
    heap->unreported_copied_bytes += self->chosen_bytes;
    self->stale = self->marked;
    set_good_colour(COLOUR_REMAPPED);
    host_defer_roots(&self->root_mover, &self->root_mover, CLASS_ROOTS_STRONG);
    return STAGE_DONE;
}

static void empty_page(ConcurrentHeap *heap, Segment *page, Range *copy_buffer) {
    relocation_empty_page(&zgc_of(heap)->relocation, page, copy_buffer);
}

static Progress relocate(ConcurrentHeap *heap) {
    if (stage_visit_roots(heap) == STAGE_UNFINISHED ||
        concurrent_heap_for_each(heap, &heap->relocating, empty_page) == STAGE_UNFINISHED)
        return STAGE_UNFINISHED;
    host_free_dead_classes();
    return STAGE_DONE;
}

static const CycleStage stages[] = {
    {CONCURRENTLY, "Concurrent Mark Free", stage_reset_marks},
    {IN_PAUSE, "Mark Start", mark_start},
    {CONCURRENTLY, "Concurrent Mark", stage_mark},
    {IN_PAUSE, "Mark End", mark_end},
    {CONCURRENTLY, "Concurrent Process Non-Strong References", process_non_strong},
    {CONCURRENTLY, "Concurrent Reset Relocation Set", reset_relocation_set},
    {CONCURRENTLY, "Concurrent Select Relocation Set", select_relocation_set},
    {IN_PAUSE, "Relocate Start", relocate_start},
    {CONCURRENTLY, "Concurrent Relocate", relocate},
    {0},
};

/* ---- Verification ---- */

static Object *peek(const Collector *collector, Object *holder, Slot slot) {
    const Zgc *self = zgc_of(concurrent_heap_of(collector));
    uint64_t bits = slot_load_bits(slot);
    Object *object = slot_load(slot);
    if (!range_contains(collector->heap, object))
        return object;
    const Forwarding *forwarding = bits & self->stale ? forwarding_of(&self->relocation, object) : NULL;
    Object *copy = forwarding ? forwarding_find(&self->relocation, forwarding, object) : NULL;
    return concurrent_marker_peek(&self->heap.marker, holder, slot, copy ? copy : object);
}

static const char *check_slot(const Collector *collector, Object *holder, Slot slot) {
    const Zgc *self = zgc_of(concurrent_heap_of(collector));
    uint64_t colour = slot_load_bits(slot) & COLOUR_MASK;
    bool is_marking = self->heap.marker.snapshot.is_active;
    if (!colour || (!is_marking && colour & ~(self->marked | COLOUR_REMAPPED)))
        return "reference with a colour that no barrier would remap";
    if (self->heap.marker.is_judging && !(colour & self->marked))
        return "reference that marking has not remapped";
    return concurrent_marker_check(&self->heap.marker, slot_load(slot));
}

/* ---- Setting up ---- */

/* Without medium pages, a small one takes whatever fits. */
static SegmentSizes page_sizes(size_t heap_bytes) {
    size_t granule_bytes = granule_bytes_for(heap_bytes, GRANULES_WANTED, SPACE_ALIGNMENT, MOST_GRANULE_BYTES);
    size_t medium = size_min(heap_bytes / granule_bytes / FEWEST_MEDIUM_PAGES, MOST_MEDIUM_GRANULES);
    if (medium < FEWEST_MEDIUM_GRANULES)
        return (SegmentSizes){granule_bytes, 0, {granule_bytes, 0}, .large_objects_never_move = true};
    size_t most_small = granule_bytes / FEWEST_OBJECTS_PER_PAGE;
    return (SegmentSizes){granule_bytes, medium, {most_small, medium * most_small}, .large_objects_never_move = true};
}

static Collector *create(const HeapConfig *config, const char **error) {
    HeapConfig wide = *config;
    wide.prefer_narrow = false;
    Zgc *self = native_allocate(MEMORY_COLLECTOR, sizeof *self);
    *error = "Java heap too large: zgc takes up to 4 TB";
    if (config->max_bytes > MOST_HEAP_BYTES ||
        !segments_create(&self->heap.segments, &wide, page_sizes(config->max_bytes), error)) {
        native_free(self);
        return NULL;
    }
    *error = NULL;
    concurrent_heap_create(&self->heap, &zgc_type, config, ENCODING_COLOURED,
                           (CyclePlan){
                               .thread_name = "ZDriver",
                               .cycle_name = "Garbage Collection",
                               .pool_name = "ZHeap",
                               .stages = stages,
                               .loops = {trace, load_weakly},
                               .headroom_percent = 100 * (unsigned)option_zgc_allocation_spike_tolerance.number,
                               .least_free_percent = 5,
                               .first_free_percent = 70,
                               .size_cause = "High Usage",
                               .rate_cause = "Allocation Rate",
                               .first_cause = "Warmup",
                           });
    self->relocation = relocation_create(&self->heap);
    self->root_mover.visit = move_roots;
    self->root_judge.visit = clear_dead_roots;
    self->marked = self->stale = COLOUR_MARKED_ODD;
    set_good_colour(COLOUR_REMAPPED);
    self->heap.base.barriers = (Barriers){.load = LOAD_BARRIER_COLOUR, .heal = heal, .on_weak_load = on_weak_load};
    if (background_start(&self->heap.background, error))
        return &self->heap.base;
    zgc_type.destroy(&self->heap.base);
    return NULL;
}

static void destroy(Collector *collector) {
    Zgc *self = zgc_of(concurrent_heap_of(collector));
    background_close(&self->heap.background);
    relocation_destroy(&self->relocation);
    concurrent_heap_destroy(&self->heap);
    native_free(self);
}

static Option *const options[] = {
    &option_zgc_fragmentation_limit,
    &option_zgc_allocation_spike_tolerance,
    &option_parallel_gc_threads,
    &option_conc_gc_threads,
    NULL,
};

const CollectorType zgc_type = {
    .name = "zgc",
    .log_name = "The Z Garbage Collector",
    .flag = "UseZGC",
    .summary = "coloured references: marks and relocates concurrently, and reuses a page as soon as it is empty",
    .full_bean_name = "ZGC Cycles",
    .step_bean_name = "ZGC Pauses",
    .bean_style = BEAN_STYLE_CYCLES,
    .log_style = LOG_STYLE_PERCENTAGE,
    .options = options,
    .create = create,
    .destroy = destroy,
    .pace = concurrent_heap_pace,
    .stall = concurrent_heap_stall,
    .check_slot = check_slot,
    .peek = peek,
    CONCURRENT_HEAP_FUNCTIONS,
};
