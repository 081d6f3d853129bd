/* heap_map.c: -XX:+RecordHeapMap. The heap's range is cut into cells. Around each collection, a walk from the roots
 * finds how much of each is live; between them, each grant of memory counts as fresh. So any collector can be mapped.
 * A map covers the heap's maximum. Once spare addresses beyond that are used, each cell that it draws merges several.
 */

#include "vm/base/options.h"
#include "vm/base/watch.h"
#include "vm/heap/heap.h"
#include "vm/heap/verifier.h"
#include "vm/observe/trace.h"
#include "vm/profile/profile.h"

#define NO_SPACE (-1)

typedef enum Layer { LAYER_LIVE, LAYER_FRESH, LAYER_COUNT } Layer;

typedef struct Cell {
    _Atomic size_t bytes[LAYER_COUNT][MOST_HEAP_POOLS];
} Cell;

typedef struct DrawnCell {
    int8_t space;
    uint8_t percent[LAYER_COUNT];
} DrawnCell;

typedef struct HeapMap {
    uint64_t id, time_ns;
    Moment moment;
    size_t cell_bytes;
    DrawnCell *cells;
} HeapMap;

static size_t cell_count, cell_bytes, drawn_count, merged_count = 1;
static Cell *cells;
static Pools pools;
static VECTOR(HeapMap) unwritten; /* of the pause under way */

static void add_range(Layer layer, Range range) {
    UNWATCHED;
    size_t pool = heap_pool_of((const Object *)range.start);
    size_t from = range.start - collector->heap.start, end = from + range_bytes(range);
    for (size_t to; from < end; from = to) {
        to = size_min(end, (from / cell_bytes + 1) * cell_bytes);
        cells[from / cell_bytes].bytes[layer][pool] += to - from;
    }
}

static void add_grant(Range range) { add_range(LAYER_FRESH, range); }

static void add_live_object(ObjectVisitor *visitor, Object *object) {
    add_range(LAYER_LIVE, (Range){(char *)object, (char *)object + object_bytes(object)});
}

static bool is_empty(const Cell *cell) {
    for (Layer layer = 0; layer < LAYER_COUNT; layer++)
        for (size_t pool = 0; pool < pools.count; pool++)
            if (cell->bytes[layer][pool])
                return false;
    return true;
}

/* Empties the cells. Their space is the one that has most of them, and percentages round up, so that no object
 * vanishes. */
static DrawnCell draw(size_t first, size_t drawn_bytes) {
    DrawnCell drawn = {NO_SPACE};
    size_t totals[LAYER_COUNT] = {0}, most = 0;
    for (size_t pool = 0; pool < pools.count; pool++) {
        for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
            size_t bytes = 0;
            for (size_t i = first; i < size_min(first + merged_count, cell_count); i++)
                bytes += atomic_exchange(&cells[i].bytes[layer][pool], 0);
            totals[layer] += bytes;
            if (bytes > most)
                most = bytes, drawn.space = (int8_t)pool;
        }
    }
    for (Layer layer = 0; layer < LAYER_COUNT; layer++)
        drawn.percent[layer] = size_min((100 * totals[layer] + drawn_bytes - 1) / drawn_bytes, 100);
    return drawn;
}

static void take_map(uint64_t id, Moment moment) {
    UNWATCHED;
    heap_visit_reachable(collector, &(ObjectVisitor){add_live_object, .skips_weak = true, .peeks = true});
    for (size_t i = merged_count * drawn_count; i < cell_count; i++)
        if (!is_empty(&cells[i]))
            merged_count = i / drawn_count + 1;
    HeapMap map = {id, uptime_ns(), moment, merged_count * cell_bytes,
                   native_allocate(MEMORY_RUNTIME, drawn_count * sizeof(DrawnCell))};
    for (size_t i = 0; i < drawn_count; i++)
        map.cells[i] = draw(i * merged_count, map.cell_bytes);
    VECTOR_PUSH(&unwritten, map);
}

static void write_map(const HeapMap *map) {
    static const char *const layer_names[] = {[LAYER_LIVE] = "live", [LAYER_FRESH] = "fresh"};
    Json *json = trace_begin_record("heap_map");
    json_count(json, "id", map->id);
    json_text(json, "moment", map->moment == BEFORE_COLLECTION ? "before" : "after");
    json_count(json, "time_ns", map->time_ns);
    json_count(json, "cell_bytes", map->cell_bytes);
    json_begin_array(json, "spaces");
    for (size_t pool = 0; pool < pools.count; pool++)
        json_text(json, NULL, pools.items[pool].name);
    json_end_array(json);
    json_begin_array(json, "space");
    for (size_t i = 0; i < drawn_count; i++)
        json_signed(json, NULL, map->cells[i].space);
    json_end_array(json);
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        json_begin_array(json, layer_names[layer]);
        for (size_t i = 0; i < drawn_count; i++)
            json_count(json, NULL, map->cells[i].percent[layer]);
        json_end_array(json);
    }
    json_end_object(json);
}

static void write_maps(const PauseEvent *event) {
    FOR_EACH(map, &unwritten) {
        write_map(map);
        native_free(map->cells);
    }
    unwritten.count = 0;
}

static void cut_cells(const StartEvent *event) {
    size_t heap_bytes = range_bytes(collector->heap), drawn_bytes = size_min(heap_bytes, options.MaxHeapSize.number);
    cell_bytes = (drawn_bytes + options.HeapMapCells.number - 1) / options.HeapMapCells.number;
    if (!cell_bytes)
        fatal("%s does not say where its heap is, so it cannot be mapped", collector->type->name);
    cell_count = (heap_bytes + cell_bytes - 1) / cell_bytes;
    drawn_count = (drawn_bytes + cell_bytes - 1) / cell_bytes;
    cells = native_allocate(MEMORY_RUNTIME, cell_count * sizeof *cells);
    pools = collector->type->pool_of ? heap_pools() : (Pools){1, {{"Heap"}}};
}

const char *heap_map_start(void) {
    static const Sink sink = {.start = cut_cells, .pause = write_maps};
    if (!options.RecordHeapMap.flag)
        return NULL;
    heap_observers.granted = add_grant;
    heap_observers.collecting = take_map;
    events_add_sink(&sink);
    return options.GCTrace.text ? NULL : "-XX:+RecordHeapMap writes to the trace: add -XX:GCTrace=FILE";
}
