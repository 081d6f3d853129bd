/* card_table.h: the remembered set behind POST_STORE_CARD, and tracing from it.
 * The barrier dirties cards anywhere in the heap. Only those of the space that is scanned mean anything. */
#pragma once

#include "kit/object_starts.h"
#include "kit/tracer.h"

typedef struct CardTable {
    SideTable cards;
    ObjectStarts starts;
} CardTable;

/* `scanned` is the part of `heap` whose cards are traced from. It holds a gapless run of recorded objects. */
CardTable card_table_create(Range heap, Range scanned);
void card_table_destroy(CardTable *table);

static inline Barriers card_table_barriers(const CardTable *table) {
    return (Barriers){.post_store = POST_STORE_CARD, .card_base = table->cards.base};
}
ALWAYS_INLINE Card *card_table_card(const CardTable *table, const char *address) {
    return card_for(table->cards.base, address);
}
static inline void card_table_fill(CardTable *table, Range range, Card value) {
    side_table_fill(&table->cards, range, sizeof(Card), value);
}

/* A few adjacent cards that were dirty. */
typedef struct DirtyRun {
    Range range;
    Object *first_object;
} DirtyRun;

#define DIRTY_RUN_BATCH 32

/* Finds the next dirty cards in `unsearched`, which starts on a card, cleans them, and advances past them.
 * A card that reaches beyond the end stays dirty, for the sake of what is being promoted there. Returns 0 at the end.
 */
size_t card_table_take_dirty(CardTable *table, Range *unsearched, DirtyRun runs[DIRTY_RUN_BATCH]);

ALWAYS_INLINE void dirty_runs_scan(Encoding encoding, const DirtyRun runs[], size_t count, Tracer *tracer,
                                   TargetFilter *wants) {
    Scanner scanner = {encoding, wants, tracer_add_edge, tracer, NULL};
    for (const DirtyRun *run = runs; run < runs + count; run++) {
        char *address = (char *)run->first_object;
        for (size_t from = (size_t)(run->range.start - address); address < run->range.end; from = 0) {
            Object *object = (Object *)address;
            Window window = {from, (size_t)(run->range.end - address)};
            address += object_bytes(object);
            scan_object(scanner, object, window);
        }
    }
}

/* Traces from the slots on the range's dirty cards, referents included, and cleans those cards.
 * The tracer's step must dirty again the card of each slot that is still to be remembered. */
ALWAYS_INLINE void card_table_trace(CardTable *table, Range range, Tracer *tracer, TargetFilter *wants) {
    DirtyRun runs[DIRTY_RUN_BATCH];
    for (size_t count; (count = card_table_take_dirty(table, &range, runs)) != 0;) {
        WITH_CONSTANT_ENCODING(tracer->encoding, dirty_runs_scan, runs, count, tracer, wants);
        tracer_drain(tracer);
    }
}
