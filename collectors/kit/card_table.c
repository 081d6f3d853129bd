/* card_table.c: see card_table.h. */
#include "kit/card_table.h"

#include <string.h>

CardTable card_table_create(Range heap, Range scanned) {
    return (CardTable){.cards = side_table_create(heap, sizeof(Card)), .starts = object_starts_create(scanned)};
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
    char *address = range.start, *end = address_min(range.start + LONGEST_CARD_RUN_BYTES, range.end);
    for (; address < end && *card_table_card(table, address) == CARD_DIRTY; address += CARD_BYTES) {
        if (table->mod_union)
            card_dirty(card_for(table->mod_union->base, address));
        if (address + CARD_BYTES > range.end)
            return range.end;
        *card_table_card(table, address) = CARD_CLEAN;
    }
    return address;
}

bool card_table_take_dirty(CardTable *table, Range *unsearched, CardBatch *batch) {
    size_t bytes = 0;
    batch->count = 0;
    while (batch->count < CARD_RUNS_PER_BATCH) {
        char *start = find_dirty(table, *unsearched);
        if (!start) {
            unsearched->start = unsearched->end;
            break;
        }
        unsearched->start = clean_run(table, (Range){start, unsearched->end});
        Object *first = object_starts_find(&table->starts, start);
        batch->runs[batch->count++] = (CardRun){{start, unsearched->start}, first};
        bytes += (size_t)(unsearched->start - start);

        /* Dirty cards are usually far apart, where the processor cannot guess the next. */
        __builtin_prefetch(first);
        for (size_t offset = 0; offset < CARD_BYTES; offset += CACHE_LINE_BYTES)
            __builtin_prefetch(start + offset);
    }
    batch->card_count = align_up(bytes, CARD_BYTES) / CARD_BYTES;
    return batch->count > 0;
}
