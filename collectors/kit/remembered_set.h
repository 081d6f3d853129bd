/* remembered_set.h: a set of card numbers, such as those of the cards that point into a region.
 * It is a hash table of small bitmaps, so it takes a word for a lone card and two bits for each of a run. Each set has
 * its own lock, which only adding takes. Zeroed memory is an empty set.
 *
 * If every part of a heap points into every region, the sets together grow as the square of its size. So past a budget
 * a large set is coarsened instead: each bit then stands for a run of cards, which are all taken to be members. */
#pragma once

#include <midden/report.h>

#define CARDS_PER_GROUP 32

typedef struct CardGroup {
    uint32_t number;  /* of its first run of cards, over CARDS_PER_GROUP */
    uint32_t members; /* a bit for each run. None is set in an unused entry */
} CardGroup;

typedef struct RememberedSet {
    Mutex lock;
    CardGroup *groups;
    size_t capacity, group_count, card_count;
    unsigned run_shift; /* log2 of the cards in a run */
} RememberedSet;

/* A set is coarsened when it would grow past both. */
typedef struct RememberedBudget {
    size_t each_bytes, all_bytes;
} RememberedBudget;

/* For any thread. */
void remembered_set_add(RememberedSet *set, size_t card, RememberedBudget budget);

/* ---- While nobody is adding ---- */

bool remembered_set_contains(const RememberedSet *set, size_t card);

/* Frees its memory too. */
void remembered_set_clear(RememberedSet *set);

/* Gives the host the size of them all. */
void remembered_sets_report_size(void);

/* A run is aligned to its length, and lies within one multiple of SPACE_ALIGNMENT and the next. */
ALWAYS_INLINE void remembered_set_visit(const RememberedSet *set,
                                        void (*visit)(void *context, size_t first_card, size_t count), void *context) {
    unsigned shift = set->run_shift;
    for (size_t i = 0; i < set->capacity; i++) {
        size_t first_run = (size_t)set->groups[i].number * CARDS_PER_GROUP;
        for (uint32_t members = set->groups[i].members; members; members &= members - 1)
            visit(context, (first_run + (size_t)__builtin_ctz(members)) << shift, (size_t)1 << shift);
    }
}
