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

/* The C library skips clean cards with the widest vectors there are. Where there is one dirty card there tend to be
 * more, in no pattern, so the next few are sifted without a branch. */
#define CARDS_PER_GULP 32

bool card_table_take_dirty(CardTable *table, Range *unsearched, CardBatch *batch) {
    const Card *first = card_table_card(table, unsearched->start);
    size_t card_count = align_up(range_bytes(*unsearched), CARD_BYTES) / CARD_BYTES, next = 0, count = 0;
    while (next < card_count && count + CARDS_PER_GULP <= CARDS_PER_BATCH) {
        const Card *dirty = memchr(first + next, CARD_DIRTY, card_count - next);
        next = dirty ? (size_t)(dirty - first) : card_count;
        for (size_t end = size_min(next + CARDS_PER_GULP, card_count); next < end; next++) {
            batch->cards[count] = unsearched->start + next * CARD_BYTES;
            count += first[next] == CARD_DIRTY;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (table->mod_union)
            card_dirty(card_for(table->mod_union->base, batch->cards[i]));
        if (batch->cards[i] + CARD_BYTES <= unsearched->end)
            *card_table_card(table, batch->cards[i]) = CARD_CLEAN;
    }
    unsearched->start = address_min(unsearched->start + next * CARD_BYTES, unsearched->end);
    batch->starts = &table->starts;
    batch->end = unsearched->end;
    batch->card_count = count;
    return count > 0;
}
