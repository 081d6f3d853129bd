/* card_table.h: the remembered set behind POST_STORE_CARD, and finding the references on its dirty cards.
 * The barrier dirties cards anywhere in the heap. Only those of the space that is scanned mean anything. */
#pragma once

#include "kit/mark_bitmap.h"
#include "kit/object_starts.h"
#include "kit/tracer.h"

typedef struct CardTable {
    SideTable cards;
    ObjectStarts starts;
    /* Optional: a second table of Cards, dirtied wherever scanning cleans this one. It lets a concurrent marker learn
     * of stores whose cards a young collection has used up (Printezis and Detlefs, 2000). */
    SideTable *mod_union;
} CardTable;

/* `scanned` is the part of `heap` whose cards are traced from. It holds a run of recorded objects and gaps. */
CardTable card_table_create(Range heap, Range scanned);
void card_table_destroy(CardTable *table);

static inline Barriers card_table_barriers(const CardTable *table) {
    return (Barriers){.post_store = POST_STORE_CARD, .card_base = table->cards.base};
}
ALWAYS_INLINE Card *card_table_card(const CardTable *table, const char *address) {
    return card_for(table->cards.base, address);
}
ALWAYS_INLINE void card_dirty(Card *card) {
    _Atomic Card *shared = (_Atomic Card *)card;
    atomic_store_explicit(shared, CARD_DIRTY, memory_order_relaxed);
}

static inline void card_table_fill(CardTable *table, Range range, Card value, Gang *gang) {
    side_table_fill_together(&table->cards, range, sizeof(Card), value, gang);
}

/* ---- Scanning. Workers may scan different cards at once, while nothing is being put in their gaps. ---- */

/* A few adjacent cards, and the object or gap that covers their first byte. */
typedef struct CardRun {
    Range range;
    Object *first;
} CardRun;

/* Dirty cards are found and prefetched a batch at a time. */
#define CARD_RUNS_PER_BATCH 32
#define LONGEST_CARD_RUN_BYTES (4 * CARD_BYTES)

typedef struct CardBatch {
    size_t count, card_count;
    CardRun runs[CARD_RUNS_PER_BATCH];
} CardBatch;

/* Cleans the next batch of dirty cards in `unsearched`, which starts on a card, and advances past them. A card that
 * reaches beyond its end stays dirty, for the sake of what may be put there. False if there were none. */
bool card_table_take_dirty(CardTable *table, Range *unsearched, CardBatch *batch);

/* Scans the slots that lie in the run, but for those of dead objects, whose memory it does not read. */
ALWAYS_INLINE void card_run_scan(Scanner scanner, CardRun run, Unswept unswept) {
    for (char *address = (char *)run.first; address < run.range.end;) {
        Object *object = (Object *)address;
        if (unswept_is_dead(unswept, object)) {
            address = mark_bitmap_next(unswept.marks, (Range){address, address_min(run.range.end, unswept.range.end)});
        } else if (UNLIKELY(mark_is_gap(object_mark(object)))) {
            address += mark_gap_bytes(object_mark(object));
        } else {
            Window window = {(size_t)(address_max(run.range.start, address) - address),
                             (size_t)(run.range.end - address)};
            address += object_bytes(object);
            scan_object(scanner, object, window);
        }
    }
}

/* Which slots of a dirty card are wanted cannot be predicted, so they are sifted without a branch: each is written
 * above the top of the stack, and the top moves over those that are to stay. */
typedef struct Sieve {
    TargetFilter *wants;
    void *context;
    Work *top;
} Sieve;

ALWAYS_INLINE bool sieve_takes_any(void *context, Object *target) { return true; }

ALWAYS_INLINE void sieve_sift(void *context, Slot slot, Object *target) {
    Sieve *sieve = context;
    *sieve->top = (Work){target, slot.address};
    sieve->top += sieve->wants(sieve->context, target);
}

ALWAYS_INLINE void sieve_sift_batch(Encoding encoding, Sieve *sieve, const CardBatch *batch, Unswept unswept) {
    for (size_t i = 0; i < batch->count; i++)
        card_run_scan((Scanner){encoding, sieve_takes_any, sieve_sift, sieve, NULL}, batch->runs[i], unswept);
}

/* Adds the batch's wanted slots to the tracer's work. Referents count as ordinary slots. The cards are clean by now, so
 * the tracer's step must dirty again the card of each slot that is still to be remembered. */
ALWAYS_INLINE void card_batch_sift(const CardBatch *batch, Unswept unswept, Tracer *tracer, TargetFilter *wants,
                                   void *context) {
    WorkStack *edges = &tracer->edges.own;
    work_stack_reserve(edges, batch->count * LONGEST_CARD_RUN_BYTES / encoding_bytes(ENCODING_NARROW));
    Sieve sieve = {wants, context, edges->top};
    WITH_CONSTANT_ENCODING(tracer->encoding, sieve_sift_batch, &sieve, batch, unswept);
    edges->top = sieve.top;
}
