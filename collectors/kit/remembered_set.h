/* remembered_set.h: a set of card numbers, such as those of the cards that point into a region.
 * It is a hash table of small bitmaps, so it takes a word for a lone card and two bits for each of a run. Each set has
 * its own lock, which only adding takes. Zeroed memory is an empty set. */
#pragma once

#include <midden/report.h>

#define CARDS_PER_GROUP 32

typedef struct CardGroup {
    uint32_t number;  /* of its first card, over CARDS_PER_GROUP */
    uint32_t members; /* a bit for each card. None is set in an unused entry */
} CardGroup;

typedef struct RememberedSet {
    Mutex lock;
    CardGroup *groups;
    size_t capacity, group_count, card_count;
} RememberedSet;

/* For any thread. */
void remembered_set_add(RememberedSet *set, size_t card);

/* ---- While nobody is adding ---- */

bool remembered_set_contains(const RememberedSet *set, size_t card);

/* Frees its memory too. */
void remembered_set_clear(RememberedSet *set);

/* Gives the host the size of them all. */
void remembered_sets_report_size(void);

ALWAYS_INLINE void remembered_set_visit(const RememberedSet *set, void (*visit)(void *context, size_t card),
                                        void *context) {
    for (size_t i = 0; i < set->capacity; i++)
        for (uint32_t members = set->groups[i].members; members; members &= members - 1)
            visit(context, (size_t)set->groups[i].number * CARDS_PER_GROUP + (size_t)__builtin_ctz(members));
}
