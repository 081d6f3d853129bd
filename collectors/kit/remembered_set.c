/* remembered_set.c: see remembered_set.h. The table is probed linearly, and is at most half full. */
#include "kit/remembered_set.h"

#include "kit/pages.h"

#define LEAST_CAPACITY 16
#define GOLDEN_MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)

static _Atomic size_t total_capacity;

static CardGroup group_of(const RememberedSet *set, size_t card) {
    size_t run = card >> set->run_shift;
    return (CardGroup){(uint32_t)(run / CARDS_PER_GROUP), UINT32_C(1) << run % CARDS_PER_GROUP};
}

/* The group's entry, or the unused one where it belongs. */
static CardGroup *find(const RememberedSet *set, uint32_t number) {
    for (size_t i = number * GOLDEN_MULTIPLIER >> 32;; i++) {
        CardGroup *entry = &set->groups[i & (set->capacity - 1)];
        if (!entry->members || entry->number == number)
            return entry;
    }
}

static void grow(RememberedSet *set) {
    CardGroup *former = set->groups;
    size_t former_capacity = set->capacity;
    set->capacity = size_max(2 * former_capacity, LEAST_CAPACITY);
    total_capacity += set->capacity - former_capacity;
    set->groups = native_allocate(MEMORY_COLLECTOR, set->capacity * sizeof(CardGroup));
    for (size_t i = 0; i < former_capacity; i++)
        if (former[i].members)
            *find(set, former[i].number) = former[i];
    native_free(former);
}

/* Requires room. */
static void insert(RememberedSet *set, size_t card) {
    CardGroup added = group_of(set, card), *entry = find(set, added.number);
    set->group_count += !entry->members;
    set->card_count += (size_t) !(entry->members & added.members) << set->run_shift;
    *entry = (CardGroup){added.number, entry->members | added.members};
}

static void insert_run(void *set, size_t first_card, size_t count) { insert(set, first_card); }

static void coarsen(RememberedSet *set) {
    RememberedSet former = {.groups = set->groups, .capacity = set->capacity, .run_shift = set->run_shift};
    set->groups = native_allocate(MEMORY_COLLECTOR, set->capacity * sizeof(CardGroup));
    set->group_count = set->card_count = 0;
    set->run_shift++;
    remembered_set_visit(&former, insert_run, set);
    native_free(former.groups);
}

static bool should_coarsen(const RememberedSet *set, RememberedBudget budget) {
    return set->capacity * sizeof(CardGroup) >= budget.each_bytes &&
           total_capacity * sizeof(CardGroup) >= budget.all_bytes && CARD_BYTES << set->run_shift < SPACE_ALIGNMENT;
}

void remembered_set_add(RememberedSet *set, size_t card, RememberedBudget budget) {
    mutex_lock(&set->lock);
    while (2 * set->group_count >= set->capacity)
        (should_coarsen(set, budget) ? coarsen : grow)(set);
    insert(set, card);
    mutex_unlock(&set->lock);
}

bool remembered_set_contains(const RememberedSet *set, size_t card) {
    CardGroup sought = group_of(set, card);
    return set->capacity && (find(set, sought.number)->members & sought.members);
}

void remembered_set_clear(RememberedSet *set) {
    if (!set->groups)
        return;
    total_capacity -= set->capacity;
    native_free(set->groups);
    set->groups = NULL;
    set->capacity = set->group_count = set->card_count = 0;
    set->run_shift = 0;
}

void remembered_sets_report_size(void) {
    static Metric bytes = {"remembered_set_bytes", "bytes", METRIC_GAUGE};
    host_measure(&bytes, total_capacity * sizeof(CardGroup));
}
