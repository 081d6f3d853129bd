/* card_table.h: the remembered set behind POST_STORE_CARD, and finding the references on its dirty cards.
 * The barrier dirties cards anywhere in the heap. Only those of the space that is scanned mean anything. */
#pragma once

#include "kit/card_search.h"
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

#define CARDS_PER_BATCH 256

typedef struct CardBatch {
    const ObjectStarts *starts;
    char *end; /* of what is searched: the last card may reach beyond it */
    size_t card_count;
    char *cards[CARDS_PER_BATCH];
} CardBatch;

/* Dirty cards are usually far apart, where the processor cannot guess the next. So a search fetches this far ahead. */
#define CARD_PREFETCH_DISTANCE 8

ALWAYS_INLINE void card_prefetch(const ObjectStarts *starts, const char *card) {
    __builtin_prefetch(object_starts_entry(starts, card));
#pragma GCC unroll 8
    for (size_t offset = 0; offset < CARD_BYTES; offset += CACHE_LINE_BYTES)
        __builtin_prefetch(card + offset);
}

/* Cleans the next batch of dirty cards in `unsearched`, which starts on a card, and advances past them. A card that
 * reaches beyond its end stays dirty, for the sake of what may be put there. False if there were none. */
bool card_table_take_dirty(CardTable *table, Range *unsearched, CardBatch *batch);

ALWAYS_INLINE void card_batch_search(Encoding encoding, const CardBatch *batch, Range targets, Unswept unswept,
                                     Tracer *tracer, TargetFilter *wants) {
    CardSearch search = {batch->starts, targets, unswept};
    for (size_t i = 0; i < size_min(CARD_PREFETCH_DISTANCE, batch->card_count); i++)
        card_prefetch(batch->starts, batch->cards[i]);
    for (size_t i = 0; i < batch->card_count; i++) {
        if (i + CARD_PREFETCH_DISTANCE < batch->card_count)
            card_prefetch(batch->starts, batch->cards[i + CARD_PREFETCH_DISTANCE]);
        card_search(&search, (Scanner){encoding, wants, tracer_add_edge, tracer, NULL},
                    (Range){batch->cards[i], address_min(batch->cards[i] + CARD_BYTES, batch->end)});
    }
}

/* Adds the batch's wanted slots to the tracer's work, as card_search finds them, referents included. The cards are
 * clean by now, so the tracer's step must dirty again the card of each slot that is still to be remembered. */
ALWAYS_INLINE void card_batch_sift(const CardBatch *batch, Range targets, Unswept unswept, Tracer *tracer,
                                   TargetFilter *wants) {
    WITH_CONSTANT_ENCODING(tracer->encoding, card_batch_search, batch, targets, unswept, tracer, wants);
}
