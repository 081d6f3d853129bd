/* compactor.c: see compactor.h. The unit of work is a chunk, and each step is over before the next begins:
 *
 *   survey   count each chunk's live bytes
 *   plan     give each chunk a destination: a running sum, and the one step that is not parallel within a group
 *   tabulate give each block a destination
 *   prepare  update the roots, and the objects that straddle chunks, while their headers are still in place
 *   slide    update all other objects, and move everything
 *   clear    forget the marks
 *
 * Invariant: all the objects that start in one block go to one space, and none goes to a higher address. */
#include "kit/compactor.h"

#include "kit/moving.h"

#define PREFETCH_DISTANCE_BYTES 1024
#define CHUNKS_PER_LIGHT_TASK 8

typedef struct Chunk {
    CompactedSpace *space;
    Range source;
    Range inner;                /* what is left of `source` without the straddlers */
    Object *entering, *leaving; /* the straddler that starts before `source`, and the one that starts in it */
    size_t overhang_bytes;      /* the part of `leaving` in later chunks, which must go to the same space */
    size_t live_bytes;

    Range destination;
    CompactedSpace *target;       /* where `destination` starts */
    bool is_split;                /* it ends in another space */
    struct Chunk *first_obstacle; /* the first chunk whose source the destination may overlap */
    _Atomic bool is_vacated;      /* its source may be overwritten */
} Chunk;

/* All that it takes to find a new address. A worker's copy, which no store to the heap can alias, stays
 * in registers. */
typedef struct Forwarding {
    MarkBitmap bitmap;
    SideTable destinations;
    char *dense_end; /* there is no garbage below this, so nothing there moves */
} Forwarding;

typedef struct Compaction {
    RootVisitor root_visitor;
    Forwarding forwarding;
    Marker *marker;
    Encoding encoding;
    CompactedSpace *spaces;
    Chunk *chunks;
    size_t chunk_count;
    size_t *group_starts; /* each group's first space, then the count of spaces */
    size_t *space_starts; /* each space's first chunk, then the count of chunks */
    size_t group_count;
    char **stages; /* by worker: a buffer of CHUNK_BYTES, once it has needed one */
    _Atomic size_t moved_bytes;
} Compaction;

Compactor compactor_create(Range heap) { return (Compactor){side_table_create_dense(heap, sizeof(char *))}; }
void compactor_destroy(Compactor *compactor) { side_table_destroy(&compactor->destinations); }

ALWAYS_INLINE char **destination_of_block(const Forwarding *forwarding, const void *address) {
    return side_table_entry(&forwarding->destinations, address, sizeof(char *));
}

ALWAYS_INLINE char *new_address(const Forwarding *forwarding, const void *object) {
    return *destination_of_block(forwarding, object) + mark_bitmap_bytes_before(&forwarding->bitmap, object);
}

static char *end_of(Object *object) { return (char *)object + object_bytes(object); }

/* ---- Steps ---- */

typedef void Action(Compaction *compaction, unsigned worker, size_t index);

typedef struct Step {
    Job job;
    Compaction *compaction;
    Action *act;
    size_t count, batch;
} Step;

static void do_batch(Job *job, unsigned worker, size_t task) {
    const Step *step = CONTAINER_OF(job, Step, job);
    for (size_t i = task * step->batch; i < size_min((task + 1) * step->batch, step->count); i++)
        step->act(step->compaction, worker, i);
}

static void run_step(Compaction *compaction, Action *act, size_t count, size_t batch) {
    Step step = {{.task_count = (count + batch - 1) / batch, .do_task = do_batch}, compaction, act, count, batch};
    gang_run(compaction->marker->team.gang, &step.job);
}

/* ---- Survey ---- */

static void divide(Compaction *compaction, size_t space_count) {
    size_t most_chunks = 0;
    for (size_t i = 0; i < space_count; i++)
        most_chunks += range_bytes(compaction->spaces[i].used) / CHUNK_BYTES + 2;
    compaction->chunks = native_allocate(MEMORY_COLLECTOR, most_chunks * sizeof(Chunk));
    compaction->group_starts = native_allocate(MEMORY_COLLECTOR, (space_count + 1) * sizeof(size_t));
    compaction->space_starts = native_allocate(MEMORY_COLLECTOR, (space_count + 1) * sizeof(size_t));

    for (size_t i = 0; i < space_count; i++) {
        CompactedSpace *space = &compaction->spaces[i];
        space->live_bytes = 0;
        space->new_top = space->home ? space->home : space->is_pinned ? space->used.end : space->used.start;
        if (i == 0 || space->starts_group)
            compaction->group_starts[compaction->group_count++] = i;
        for (char *start = space->used.start, *end; start < space->used.end; start = end) {
            end = address_min((char *)align_up((uintptr_t)start + 1, CHUNK_BYTES), space->used.end);
            compaction->chunks[compaction->chunk_count++] = (Chunk){.space = space, .source = {start, end}};
        }
        compaction->space_starts[i + 1] = compaction->chunk_count;
    }
    compaction->group_starts[compaction->group_count] = space_count;
}

COUNTS_BITS static void survey(Compaction *compaction, unsigned worker, size_t index) {
    Chunk *chunk = &compaction->chunks[index];
    Range source = chunk->source;
    Object *entering = marker_straddler(compaction->marker, source.start);
    Object *leaving = marker_straddler(compaction->marker, source.end);
    chunk->entering = entering;
    chunk->leaving = leaving != entering ? leaving : NULL;
    chunk->inner.start = entering ? address_min(end_of(entering), source.end) : source.start;
    chunk->inner.end = chunk->leaving ? (char *)chunk->leaving : source.end;
    chunk->overhang_bytes = chunk->leaving ? (size_t)(end_of(leaving) - source.end) : 0;
    chunk->live_bytes = mark_bitmap_count_bytes(&compaction->forwarding.bitmap, source);
    chunk->is_vacated = chunk->live_bytes == 0;
}

static char *find_dense_end(const Compaction *compaction) {
    const CompactedSpace *first = compaction->spaces;
    if (first->home && first->home < first->used.start)
        return first->used.start;
    for (size_t i = 0; i < compaction->space_starts[1]; i++)
        if (compaction->chunks[i].live_bytes < range_bytes(compaction->chunks[i].source))
            return mark_bitmap_next_hole(&compaction->forwarding.bitmap, compaction->chunks[i].source).start;
    return compaction->spaces[0].used.end;
}

/* ---- Plan ---- */

static size_t room_in(const CompactedSpace *space) {
    return space->is_pinned ? 0 : (size_t)(space->end - space->new_top);
}

/* To change spaces between two objects takes their sizes. At worst, the search for room ends at their own space.
 * Tabulates the chunk's blocks, and returns the space that is then being filled. */
COUNTS_BITS static CompactedSpace *plan_by_objects(const Forwarding *forwarding, const Chunk *chunk,
                                                   CompactedSpace *filling) {
    const MarkBitmap *bitmap = &forwarding->bitmap;
    char *end = chunk->source.end;
    filling->new_top += chunk->inner.start - chunk->source.start;
    for (char *next = mark_bitmap_next(bitmap, (Range){chunk->inner.start, end}); next < end;) {
        char *first = next;
        size_t bytes = 0;
        while (next < end && block_start(next) == block_start(first)) {
            bytes += object_bytes((Object *)next);
            next = mark_bitmap_next(bitmap, (Range){end_of((Object *)next), end});
        }
        while (room_in(filling) < bytes)
            filling++;
        *destination_of_block(forwarding, first) = filling->new_top - mark_bitmap_bytes_before(bitmap, first);
        filling->new_top += bytes;
    }
    filling->new_top -= chunk->overhang_bytes;
    return filling;
}

static void plan_group(Compaction *compaction, unsigned worker, size_t group) {
    size_t first_space = compaction->group_starts[group], end_space = compaction->group_starts[group + 1];
    CompactedSpace *filling = &compaction->spaces[first_space];
    Chunk *obstacle = &compaction->chunks[compaction->space_starts[first_space]];
    for (Chunk *chunk = obstacle; chunk < &compaction->chunks[compaction->space_starts[end_space]]; chunk++) {
        chunk->space->live_bytes += chunk->live_bytes;
        if (chunk->space->is_pinned) {
            chunk->destination = chunk->source;
            chunk->target = chunk->space;
            chunk->first_obstacle = chunk;
            continue;
        }
        if (chunk->space->home)
            filling = chunk->space;
        chunk->target = filling;
        chunk->destination.start = filling->new_top;
        chunk->is_split = !filling->home && chunk->live_bytes + chunk->overhang_bytes > room_in(filling);
        if (chunk->is_split)
            filling = plan_by_objects(&compaction->forwarding, chunk, filling);
        else
            filling->new_top += chunk->live_bytes;
        chunk->destination.end = filling->new_top;
        while (obstacle < chunk && obstacle->source.end <= chunk->destination.start)
            obstacle++;
        chunk->first_obstacle = obstacle;
    }
}

COUNTS_BITS static void tabulate(Compaction *compaction, unsigned worker, size_t index) {
    const Chunk *chunk = &compaction->chunks[index];
    Forwarding forwarding = compaction->forwarding;
    if (chunk->is_split || chunk->live_bytes == 0)
        return;
    char *destination = chunk->destination.start;
    for (char *block = chunk->source.start; block < chunk->source.end; block += BLOCK_BYTES) {
        *destination_of_block(&forwarding, block) = destination;
        destination += mark_bitmap_block_bytes(&forwarding.bitmap, block);
    }
}

/* ---- Updating references ---- */

ALWAYS_INLINE bool may_move(void *context, Object *target) {
    const Forwarding *forwarding = context;
    return (char *)target >= forwarding->dense_end;
}

ALWAYS_INLINE void update_slot(void *forwarding, Slot slot, Object *target) {
    slot_store(slot, (Object *)new_address(forwarding, target));
}

ALWAYS_INLINE void update_object(Encoding encoding, Forwarding *forwarding, Object *object, Window window) {
    scan_object((Scanner){encoding, may_move, update_slot, forwarding, NULL}, object, window);
}

COUNTS_BITS static void update_roots(RootVisitor *visitor, Object **const roots[], size_t count) {
    const Compaction *compaction = CONTAINER_OF(visitor, Compaction, root_visitor);
    for (size_t i = 0; i < count; i++)
        *roots[i] = (Object *)new_address(&compaction->forwarding, *roots[i]);
}

static void prepare_roots(Compaction *compaction, unsigned worker, size_t part) {
    if (part == 0)
        host_visit_weak_roots(&compaction->root_visitor);
    else
        host_visit_root_part(part - 1, &compaction->root_visitor);
}

/* The space that holds a destination, given one that is not after it. */
ALWAYS_INLINE CompactedSpace *space_of(CompactedSpace *space, const char *destination) {
    while (UNLIKELY(destination >= space->end))
        space++;
    return space;
}

COUNTS_BITS static void update_part(const Compaction *compaction, Object *object, Range part) {
    Forwarding forwarding = compaction->forwarding;
    Window window = {(size_t)(part.start - (char *)object), (size_t)(part.end - (char *)object)};
    WITH_CONSTANT_ENCODING(compaction->encoding, update_object, &forwarding, object, window);
}

COUNTS_BITS static void prepare_straddlers(Compaction *compaction, unsigned worker, size_t index) {
    const Chunk *chunk = &compaction->chunks[index];
    if (chunk->entering)
        update_part(compaction, chunk->entering, (Range){chunk->source.start, chunk->inner.start});
    if (!chunk->leaving)
        return;
    update_part(compaction, chunk->leaving, (Range){chunk->inner.end, chunk->source.end});
    char *destination = new_address(&compaction->forwarding, chunk->leaving);
    ObjectStarts *starts = space_of(chunk->target, destination)->starts;
    if (starts)
        object_starts_record(starts, destination, object_bytes(chunk->leaving));
}

/* ---- Slide ---- */

typedef struct Slide {
    Forwarding forwarding;
    CompactedSpace *target;
    uintptr_t detour; /* from each destination to where its bytes are put for now */
    size_t moved_bytes;
} Slide;

ALWAYS_INLINE char *put_for(const Slide *slide, const char *destination) {
    return (char *)((uintptr_t)destination + slide->detour);
}

ALWAYS_INLINE void slide_part(Slide *slide, Range part, char *destination) {
    if (destination == part.start)
        return;
    memmove(put_for(slide, destination), part.start, range_bytes(part));
    slide->moved_bytes += range_bytes(part);
}

/* Slides the adjacent live objects that start at `rest.start` and in its block, as one piece. Returns their end. */
ALWAYS_INLINE char *slide_run(Encoding encoding, Slide *slide, Range rest) {
    char *first = rest.start, *destination = new_address(&slide->forwarding, first);
    slide->target = space_of(slide->target, destination);
    ObjectStarts *starts = slide->target->starts;

    char *next = first;
    for (const char *end = address_min(mark_bitmap_run_end(&slide->forwarding.bitmap, first), rest.end); next < end;) {
        size_t bytes = object_bytes((Object *)next);
        update_object(encoding, &slide->forwarding, (Object *)next, WHOLE_OBJECT);
        if (starts)
            object_starts_record(starts, destination + (next - first), bytes);
        next += bytes;
    }
    if (destination != first) {
        object_move((Object *)first, object_mark((Object *)first), put_for(slide, destination), (size_t)(next - first));
        slide->moved_bytes += (size_t)(next - first);
    }
    return next;
}

ALWAYS_INLINE void slide_objects(Encoding encoding, Slide *slide, Range rest) {
    while ((rest.start = mark_bitmap_next(&slide->forwarding.bitmap, rest)) < rest.end) {
        __builtin_prefetch(rest.start + PREFETCH_DISTANCE_BYTES);
        rest.start = slide_run(encoding, slide, rest);
    }
}

/* Puts the chunk's live bytes at `memory`, which is its destination or stands in for it. */
COUNTS_BITS static void slide_to(Compaction *compaction, Chunk *chunk, const char *memory) {
    Slide slide = {compaction->forwarding, chunk->target, (uintptr_t)memory - (uintptr_t)chunk->destination.start, 0};
    slide_part(&slide, (Range){chunk->source.start, chunk->inner.start}, chunk->destination.start);
    WITH_CONSTANT_ENCODING(compaction->encoding, slide_objects, &slide, chunk->inner);
    if (chunk->leaving)
        slide_part(&slide, (Range){chunk->inner.end, chunk->source.end},
                   new_address(&slide.forwarding, chunk->leaving));
    compaction->moved_bytes += slide.moved_bytes;
    chunk->is_vacated = true;
}

/* An earlier chunk that still has live bytes in this one's destination, or NULL. */
static Chunk *find_obstacle(const Chunk *chunk) {
    for (Chunk *other = chunk->first_obstacle; other < chunk && other->source.start < chunk->destination.end; other++)
        if (!other->is_vacated)
            return other;
    return NULL;
}

static void await_destination(const Chunk *chunk) {
    for (const Chunk *obstacle; (obstacle = find_obstacle(chunk)) != NULL;)
        gang_await(&obstacle->is_vacated);
}

/* Where there is little garbage, each chunk slides onto the one before, and waiting for it would leave one worker
 * working. So a chunk whose way is blocked goes to a stage in the worker's cache, which frees its own source. */
static void slide_chunk(Compaction *compaction, unsigned worker, size_t index) {
    Chunk *chunk = &compaction->chunks[index];
    if (chunk->live_bytes == 0)
        return;
    if (chunk->is_split || !find_obstacle(chunk)) {
        await_destination(chunk);
        slide_to(compaction, chunk, chunk->destination.start);
        return;
    }
    char **stage = &compaction->stages[worker];
    if (!*stage)
        *stage = native_resize(MEMORY_COLLECTOR, NULL, CHUNK_BYTES);
    slide_to(compaction, chunk, *stage);
    await_destination(chunk);
    memcpy(chunk->destination.start, *stage, chunk->live_bytes);
}

static void clear(Compaction *compaction, unsigned worker, size_t index) {
    if (compaction->chunks[index].live_bytes > 0)
        marker_clear(compaction->marker, compaction->chunks[index].source);
}

size_t compactor_compact(Compactor *compactor, Marker *marker, Encoding encoding, CompactedSpace spaces[],
                         size_t count) {
    Compaction compaction = {
        .root_visitor = {update_roots},
        .forwarding = {.bitmap = marker->bitmap, .destinations = compactor->destinations},
        .marker = marker,
        .encoding = encoding,
        .spaces = spaces,
        .stages = native_allocate(MEMORY_COLLECTOR, marker->team.size * sizeof(char *)),
    };
    host_phase_begin("Compact");
    host_phase_begin("Plan");
    divide(&compaction, count);
    run_step(&compaction, survey, compaction.chunk_count, CHUNKS_PER_LIGHT_TASK);
    compaction.forwarding.dense_end = find_dense_end(&compaction);
    run_step(&compaction, plan_group, compaction.group_count, 1);
    for (const CompactedSpace *space = spaces; space < spaces + count; space++)
        address_space_commit((Range){space->home ? space->home : space->used.end, space->new_top}); /* if it grows */
    run_step(&compaction, tabulate, compaction.chunk_count, CHUNKS_PER_LIGHT_TASK);
    host_phase_next("Update Roots");
    run_step(&compaction, prepare_roots, 1 + host_root_part_count(), 1);
    host_phase_next("Slide");
    run_step(&compaction, prepare_straddlers, compaction.chunk_count, CHUNKS_PER_LIGHT_TASK);
    run_step(&compaction, slide_chunk, compaction.chunk_count, 1);
    host_phase_next("Clear Marks");
    run_step(&compaction, clear, compaction.chunk_count, CHUNKS_PER_LIGHT_TASK);
    host_phase_end();

    for (unsigned worker = 0; worker < marker->team.size; worker++)
        native_free(compaction.stages[worker]);
    native_free(compaction.stages);
    native_free(compaction.chunks);
    native_free(compaction.group_starts);
    native_free(compaction.space_starts);
    host_phase_end();
    return compaction.moved_bytes;
}
