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

/* Traces from the slots that point into `condemned` and lie on dirty cards of `objects`, which starts on a card.
 * Referents count as ordinary slots. The cards are cleaned first, so the tracer's step must dirty again the card of
 * each slot that is still to be remembered. It may promote objects to just beyond `objects`. */
void card_table_trace(CardTable *table, Range objects, Range condemned, Tracer *tracer);
