/* card_roots.c: see card_roots.h. */
#include "card_roots.h"

#define STRIPES_PER_REGION 8
#define LEAST_CARDS_TO_SHARE 8192 /* waking the workers takes longer than merging fewer */

/* ---- Merging ---- */

/* Its tasks are the remembered sets, and then one for each worker to take logs in. */
typedef struct Merge {
    Job job;
    CardRoots *roots;
    Regions *regions;
    const RegionList *targets;
} Merge;

/* Entries are never taken out of a remembered set, so the card's region may have been freed or reused since. */
ALWAYS_INLINE void merge_cards(const Merge *merge, char *card_start, size_t count) {
    Regions *regions = merge->regions;
    Region *holder = region_at(regions, card_start);
    if (!region_is_tenured(regions, holder) || (roles_at(&regions->map, card_start) & ROLE_CONDEMNED) ||
        card_start >= holder->space.top)
        return;
    const char *end = address_min(card_start + count * CARD_BYTES, holder->space.top);
    for (char *start = card_start; start < end; start += CARD_BYTES)
        card_dirty(card_table_card(&regions->cards, start));
    if (!__atomic_load_n(&holder->scanned_top, __ATOMIC_RELAXED) &&
        !__atomic_exchange_n(&holder->scanned_top, holder->space.top, __ATOMIC_RELAXED))
        region_list_add(&merge->roots->holders, holder);
}

ALWAYS_INLINE void merge_entry(void *context, size_t number, size_t count) {
    const Merge *merge = context;
    merge_cards(merge, regions_numbered_card(merge->regions, number), count);
}

static void merge_task(Job *job, unsigned worker, size_t task) {
    Merge *merge = CONTAINER_OF(job, Merge, job);
    if (task < merge->targets->count) {
        RememberedSet *set = &merge->targets->items[task]->remembered;
        remembered_set_visit(set, merge_entry, merge);
        remembered_set_clear(set);
        return;
    }
    for (Log *log; (log = log_queue_take(&merge->roots->refinement->dirty)) != NULL; native_free(log))
        for (size_t i = 0; i < log->count; i++)
            merge_cards(merge, regions_logged_card(merge->regions, log->entries[i]), 1);
}

void card_roots_merge(CardRoots *self, const RegionList *targets, Gang *gang) {
    size_t cards = self->refinement->dirty.entry_count;
    for (size_t i = 0; i < targets->count; i++)
        cards += targets->items[i]->remembered.card_count;
    Merge merge = {{.task_count = targets->count + gang_size(gang), .do_task = merge_task},
                   self,
                   self->refinement->regions,
                   targets};
    gang_run(cards < LEAST_CARDS_TO_SHARE ? NO_GANG : gang, &merge.job);
    self->source.task_count = self->holders.count * STRIPES_PER_REGION;
}

/* ---- Scanning ---- */

/* Promotion may go on in the same region meanwhile, but above `scanned_top`, which is on a card. */
static void scan_stripe(TraceSource *source, Tracer *tracer, size_t task) {
    CardRoots *self = CONTAINER_OF(source, CardRoots, source);
    Regions *regions = self->refinement->regions;
    const Region *holder = self->holders.items[task / STRIPES_PER_REGION];
    size_t stripe_bytes = regions_bytes(regions, 1) / STRIPES_PER_REGION, card_count = 0;
    char *start = address_min(region_start(holder) + task % STRIPES_PER_REGION * stripe_bytes, holder->scanned_top);
    Range unsearched = {start, address_min(start + stripe_bytes, holder->scanned_top)};
    Range targets = regions_with_roles(regions);
    for (CardBatch batch; card_table_take_dirty(&regions->cards, &unsearched, &batch);) {
        card_batch_sift(&batch, targets, region_unswept(regions, holder), tracer, has_any_role);
        tracer_drain(tracer); /* while the slots are in the cache */
        card_count += batch.card_count;
    }
    if (card_count)
        self->scanned_cards += card_count;
}

size_t card_roots_finish(CardRoots *self) {
    for (size_t i = 0; i < self->holders.count; i++)
        self->holders.items[i]->scanned_top = NULL;
    self->holders.count = 0;
    return atomic_exchange(&self->scanned_cards, 0);
}

CardRoots card_roots_create(Refinement *refinement) {
    return (CardRoots){{.scan = scan_stripe}, refinement, .holders = region_list_create(refinement->regions)};
}

void card_roots_destroy(CardRoots *self) { region_list_destroy(&self->holders); }
