/* side_table.c: see side_table.h. */
#include "kit/side_table.h"

#include "kit/pages.h"

#include <midden/platform.h>
#include <string.h>

static _Atomic size_t total_bytes;

size_t side_tables_bytes(void) { return total_bytes; }

SideTable side_table_create(Range covered, size_t entry_bytes) {
    size_t bytes = (range_bytes(covered) / BLOCK_BYTES + 1) * entry_bytes;
    Range memory = address_space_reserve_table(covered, BLOCK_BYTES, entry_bytes);
    total_bytes += bytes;
    return (SideTable){(uintptr_t)memory.start - (uintptr_t)covered.start / BLOCK_BYTES * entry_bytes, memory, bytes};
}

SideTable side_table_create_dense(Range covered, size_t entry_bytes) {
    SideTable table = side_table_create(covered, entry_bytes);
    if (range_bytes(table.memory) > 2 * HUGE_PAGE_BYTES)
        pages_prefer_huge(table.memory);
    return table;
}

void side_table_destroy(SideTable *table) {
    total_bytes -= table->bytes;
    address_space_release(table->memory);
}

void side_table_fill(SideTable *table, Range range, size_t entry_bytes, uint8_t value) {
    size_t blocks = range_bytes((Range){block_start(range.start), block_ceiling(range.end)}) / BLOCK_BYTES;
    char *entries = side_table_entry(table, range.start, entry_bytes);
    address_space_commit((Range){entries, entries + blocks * entry_bytes});
    memset(entries, value, blocks * entry_bytes);
}

/* Filling less than this takes no longer than waking a worker. */
#define LEAST_SHARED_FILL_BYTES (256 * KIB)

typedef struct Fill {
    Job job;
    SideTable *table;
    Stripes stripes;
    size_t entry_bytes;
    uint8_t value;
} Fill;

static void fill_stripe(Job *job, unsigned worker, size_t task) {
    const Fill *fill = CONTAINER_OF(job, Fill, job);
    side_table_fill(fill->table, stripes_at(&fill->stripes, task), fill->entry_bytes, fill->value);
}

void side_table_fill_together(SideTable *table, Range range, size_t entry_bytes, uint8_t value, Gang *gang) {
    if (range_bytes(range) / BLOCK_BYTES * entry_bytes < LEAST_SHARED_FILL_BYTES)
        gang = NO_GANG;
    Stripes stripes = stripes_divide(range, gang);
    Fill fill = {{.task_count = stripes.count, .do_task = fill_stripe}, table, stripes, entry_bytes, value};
    gang_run(gang, &fill.job);
}
