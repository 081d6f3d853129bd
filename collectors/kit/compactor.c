/* compactor.c: see compactor.h.
 * Invariant: all the objects that start in one block go to one space, and none goes to a higher address. */
#include "kit/compactor.h"

#include "kit/moving.h"
#include "kit/scan.h"

#define PREFETCH_DISTANCE_BYTES 1024

typedef struct Compaction {
    RootVisitor root_visitor;
    MarkBitmap bitmap;
    SideTable destinations;
    char *dense_end;         /* there is no garbage below this, so nothing there moves */
    CompactedSpace *filling; /* the space that objects are going to */
    size_t moved_bytes;
} Compaction;

Compactor compactor_create(Range heap) { return (Compactor){side_table_create(heap, sizeof(char *))}; }
void compactor_destroy(Compactor *compactor) { side_table_destroy(&compactor->destinations); }

ALWAYS_INLINE char **destination_of_block(const Compaction *compaction, const void *address) {
    return side_table_entry(&compaction->destinations, address, sizeof(char *));
}

ALWAYS_INLINE Object *new_address(const Compaction *compaction, const Object *object) {
    char *block = *destination_of_block(compaction, object);
    return (Object *)(block + mark_bitmap_bytes_before(&compaction->bitmap, object));
}

/* ---- Planning: filling in the table ---- */

static size_t room_in(const CompactedSpace *target) { return (size_t)(target->space->extent.end - target->new_top); }

/* Reads only the bitmap, and supposes that the space being filled can take all of `source`. Returns the live bytes. */
COUNTS_BITS static size_t plan_by_blocks(const Compaction *compaction, Range source) {
    size_t live_bytes = 0;
    for (char *block = source.start; block < source.end; block += BLOCK_BYTES) {
        *destination_of_block(compaction, block) = compaction->filling->new_top + live_bytes;
        live_bytes += mark_bitmap_block_bytes(&compaction->bitmap, block);
    }
    return live_bytes;
}

/* To change spaces between two objects takes their sizes. At worst, the search for room ends at `source` itself. */
static void plan_by_objects(Compaction *compaction, Range source) {
    const MarkBitmap *bitmap = &compaction->bitmap;
    for (char *next = mark_bitmap_next(bitmap, source); next < source.end;) {
        char *first = next;
        size_t bytes = 0;
        while (next < source.end && block_start(next) == block_start(first)) {
            size_t size = object_bytes((Object *)next);
            bytes += size;
            next = mark_bitmap_next(bitmap, (Range){next + size, source.end});
        }
        while (room_in(compaction->filling) < bytes)
            compaction->filling++;
        *destination_of_block(compaction, first) =
            compaction->filling->new_top - mark_bitmap_bytes_before(bitmap, first);
        compaction->filling->new_top += bytes;
    }
}

static char *find_dense_end(const MarkBitmap *bitmap, Range used) {
    char *block = used.start;
    while (block < used.end && *mark_bitmap_word(bitmap, block) == UINT64_MAX)
        block += BLOCK_BYTES;
    return block;
}

/* ---- Sliding ---- */

ALWAYS_INLINE bool may_move(void *context, Object *target) {
    const Compaction *compaction = context;
    return (char *)target >= compaction->dense_end;
}

ALWAYS_INLINE void update_slot(void *compaction, Slot slot, Object *target) {
    slot_store(slot, new_address(compaction, target));
}

COUNTS_BITS static void update_roots(RootVisitor *visitor, Object **const roots[], size_t count) {
    const Compaction *compaction = CONTAINER_OF(visitor, Compaction, root_visitor);
    for (size_t i = 0; i < count; i++)
        *roots[i] = new_address(compaction, *roots[i]);
}

/* Slides the adjacent live objects that start at `first` and in its block, as one piece. Returns where they ended. */
ALWAYS_INLINE char *slide_run(Encoding encoding, Compaction *compaction, char *first) {
    char *destination = (char *)new_address(compaction, (Object *)first);
    while (UNLIKELY(destination >= compaction->filling->space->extent.end))
        compaction->filling++;
    ObjectStarts *starts = destination != first ? compaction->filling->starts : NULL;

    char *next = first;
    for (const char *run_end = mark_bitmap_run_end(&compaction->bitmap, first); next < run_end;) {
        size_t bytes = object_bytes((Object *)next);
        scan_object((Scanner){encoding, may_move, update_slot, compaction, NULL}, (Object *)next, WHOLE_OBJECT);
        if (starts)
            object_starts_record(starts, destination + (next - first), bytes);
        next += bytes;
    }
    if (destination != first) {
        object_move((Object *)first, destination, (size_t)(next - first));
        compaction->moved_bytes += (size_t)(next - first);
    }
    return next;
}

ALWAYS_INLINE void slide_objects(Encoding encoding, Compaction *compaction, Range source) {
    while ((source.start = mark_bitmap_next(&compaction->bitmap, source)) < source.end) {
        __builtin_prefetch(source.start + PREFETCH_DISTANCE_BYTES);
        source.start = slide_run(encoding, compaction, source.start);
    }
}

COUNTS_BITS static void slide(Compaction *shared, Encoding encoding, Range source) {
    Compaction compaction = *shared; /* a copy that no store to the heap can alias stays in registers */
    WITH_CONSTANT_ENCODING(encoding, slide_objects, &compaction, source);
    *shared = compaction;
}

size_t compactor_compact(Compactor *compactor, MarkBitmap *bitmap, Encoding encoding, CompactedSpace spaces[],
                         size_t count) {
    Compaction compaction = {
        .root_visitor = {update_roots},
        .bitmap = *bitmap,
        .destinations = compactor->destinations,
        .dense_end = find_dense_end(bitmap, space_used(spaces[0].space)),
        .filling = spaces,
    };
    for (size_t i = 0; i < count; i++) {
        Range used = space_used(spaces[i].space);
        spaces[i].new_top = used.start;
        spaces[i].live_bytes = plan_by_blocks(&compaction, used);
        if (spaces[i].live_bytes <= room_in(compaction.filling))
            compaction.filling->new_top += spaces[i].live_bytes;
        else
            plan_by_objects(&compaction, used);
    }

    visit_strong_roots(&compaction.root_visitor);
    host_visit_weak_roots(&compaction.root_visitor);
    compaction.filling = spaces;
    for (size_t i = 0; i < count; i++)
        slide(&compaction, encoding, space_used(spaces[i].space));

    for (size_t i = 0; i < count; i++) {
        mark_bitmap_clear(bitmap, space_used(spaces[i].space));
        space_set_top(spaces[i].space, spaces[i].new_top);
    }
    return compaction.moved_bytes;
}
