/* serial.c: a generational collector on one thread, with the design of HotSpot's Serial: the young generation is
 * scavenged, and the whole heap is marked and compacted. It is the kit's generational heap, with nothing changed. */
#include "kit/generational_heap.h"

extern const CollectorType serial_type;

static Collector *create(const HeapConfig *config, const char **error) {
    static const char *const pool_names[] = {"Eden Space", "Survivor Space", "Tenured Gen"};
    return generational_create(&serial_type, sizeof(GenerationalHeap), 1, pool_names, config, error);
}

const CollectorType serial_type = {
    .name = "serial",
    .log_name = "Serial",
    .flag = "UseSerialGC",
    .young_bean_name = "Copy",
    .full_bean_name = "MarkSweepCompact",
    .young_log_name = "DefNew",
    .old_log_name = "Tenured",
    .summary = "generational, on one thread: copies the young generation, and compacts the whole heap",
    .options = (Option *const[]){GENERATION_OPTIONS, NULL},
    .create = create,
    .collect = generational_collect,
    GENERATIONAL_FUNCTIONS,
};
