/* added_barrier.c: see added_barrier.h. A barrier's table lasts as long as the process. */
#include "kit/added_barrier.h"

#include "kit/side_table.h"

#include <string.h>

Option option_add_barrier = {"AddBarrier", "a barrier to run for its cost alone: card", .kind = OPTION_TEXT};

static const char *add_card(Collector *collector) {
    Barriers *barriers = &collector->barriers;
    if (barriers->post_store == POST_STORE_CARD)
        return NULL;
    if (barriers->post_store != POST_STORE_NONE)
        return "AddBarrier=card cannot be combined with this collector's own post-store barrier";
    if (!collector->heap.start)
        return "AddBarrier=card needs a collector that says where its heap is";
    barriers->post_store = POST_STORE_CARD;
    barriers->card_base = side_table_create(collector->heap, sizeof(Card)).base;
    return NULL;
}

const char *added_barrier_install(Collector *collector) {
    if (!option_add_barrier.given)
        return NULL;
    return strcmp(option_add_barrier.text, "card") == 0 ? add_card(collector)
                                                        : "Unknown AddBarrier: the choice is card";
}
