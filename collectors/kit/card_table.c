/* card_table.c: see card_table.h. */
#include "kit/card_table.h"

#include <string.h>

/* Bounds the edges that one batch of runs can add to the tracer's stack. */
#define LONGEST_RUN_BYTES (4 * CARD_BYTES)
#define CACHE_LINE_BYTES 64

CardTable card_table_create(Range heap, Range scanned) {
    return (CardTable){side_table_create(heap, sizeof(Card)), object_starts_create(scanned)};
}

void card_table_destroy(CardTable *table) {
    side_table_destroy(&table->cards);
    object_starts_destroy(&table->starts);
}

/* The start of the range's first dirty card, or NULL. The C library searches with the widest vectors there are. */
static char *find_dirty(const CardTable *table, Range range) {
    const Card *first = card_table_card(table, range.start);
    const Card *dirty = memchr(first, CARD_DIRTY, align_up(range_bytes(range), CARD_BYTES) / CARD_BYTES);
    return dirty ? range.start + (size_t)(dirty - first) * CARD_BYTES : NULL;
}

/* Cleans the run of dirty cards at the start of the range, and returns where it ends. */
static char *clean_run(CardTable *table, Range range) {
    char *address = range.start;
    while (address < range.start + LONGEST_RUN_BYTES && *card_table_card(table, address) == CARD_DIRTY) {
        if (address + CARD_BYTES > range.end)
            return range.end;
        *card_table_card(table, address) = CARD_CLEAN;
        address += CARD_BYTES;
    }
    return address;
}

size_t card_table_take_dirty(CardTable *table, Range *unsearched, DirtyRun runs[DIRTY_RUN_BATCH]) {
    size_t count = 0;
    while (count < DIRTY_RUN_BATCH) {
        char *start = find_dirty(table, *unsearched);
        if (!start) {
            unsearched->start = unsearched->end;
            break;
        }
        unsearched->start = clean_run(table, (Range){start, unsearched->end});
        Object *first_object = object_starts_find(&table->starts, start);
        runs[count++] = (DirtyRun){{start, unsearched->start}, first_object};

        /* Dirty cards are usually far apart, where the processor cannot guess the next. */
        __builtin_prefetch(first_object);
        for (size_t offset = 0; offset < CARD_BYTES; offset += CACHE_LINE_BYTES)
            __builtin_prefetch(start + offset);
    }
    return count;
}
