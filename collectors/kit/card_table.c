/* card_table.c: see card_table.h. */
#include "kit/card_table.h"

#include <string.h>

/* Dirty cards are found and prefetched a batch at a time, and the tracer is drained after each batch. */
#define RUNS_PER_BATCH 32
#define LONGEST_RUN_BYTES (4 * CARD_BYTES)
#define MOST_SLOTS_PER_BATCH (RUNS_PER_BATCH * LONGEST_RUN_BYTES / encoding_bytes(ENCODING_NARROW))

/* A few adjacent cards that were dirty. */
typedef struct DirtyRun {
    Range range;
    Object *first_object;
} DirtyRun;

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

/* Cleans the run of dirty cards at the start of the range, and returns where it ends. A card that reaches beyond the
 * range stays dirty, for the sake of what has been promoted there. */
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

/* Cleans the next batch of runs in `unsearched`, and advances past them. Returns how many there were. */
static size_t take_dirty_runs(CardTable *table, Range *unsearched, DirtyRun runs[RUNS_PER_BATCH]) {
    size_t count = 0;
    while (count < RUNS_PER_BATCH) {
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

/* Which slots of a dirty card are condemned cannot be predicted, so they are sifted without a branch: each is written
 * above the top of the stack, and the top moves over those that are to stay. */
typedef struct Sieve {
    Range condemned;
    Work *top;
} Sieve;

ALWAYS_INLINE bool any_target(void *context, Object *target) { return true; }

ALWAYS_INLINE void sift(void *context, Slot slot, Object *target) {
    Sieve *sieve = context;
    *sieve->top = (Work){target, slot.address};
    sieve->top += range_contains(sieve->condemned, target);
}

ALWAYS_INLINE void sift_runs(Encoding encoding, const DirtyRun runs[], size_t count, Range condemned,
                             WorkStack *edges) {
    work_stack_reserve(edges, MOST_SLOTS_PER_BATCH);
    Sieve sieve = {condemned, edges->top};
    for (const DirtyRun *run = runs; run < runs + count; run++) {
        char *address = (char *)run->first_object, *end = run->range.end;
        for (size_t from = (size_t)(run->range.start - address); address < end; from = 0) {
            Object *object = (Object *)address;
            Window window = {from, (size_t)(end - address)};
            address += object_bytes(object);
            scan_object((Scanner){encoding, any_target, sift, &sieve, NULL}, object, window);
        }
    }
    edges->top = sieve.top;
}

void card_table_trace(CardTable *table, Range objects, Range condemned, Tracer *tracer) {
    DirtyRun runs[RUNS_PER_BATCH];
    for (size_t count; (count = take_dirty_runs(table, &objects, runs)) != 0;) {
        WITH_CONSTANT_ENCODING(tracer->encoding, sift_runs, runs, count, condemned, &tracer->edges);
        tracer_drain(tracer);
    }
}
