/* swept_test.c: the generational heap with an old generation that is swept, so that workers promote into its holes.
 * The collector here marks in a pause after every few young collections, and leaves the sweep to whoever wants a hole.
 */
#include "kit/generational_heap.h"
#include "tests/collectors/suite.h"

#define SCAVENGES_PER_MARKING 3

typedef struct Swept {
    GenerationalHeap heap;
    FreeListSpace holes;
    SideTable mod_union;
    Range marked[4];
    unsigned scavenges;
} Swept;

static Swept *swept(const Collector *collector) { return CONTAINER_OF(collector, Swept, heap.base); }

static void clear_marks(Swept *self) {
    for (size_t i = 0; i < COUNT_OF(self->marked); i++)
        if (self->marked[i].start)
            marker_clear(&self->heap.marker, self->marked[i]);
}

static void mark_and_begin_sweep(Swept *self) {
    Generations *spaces = &self->heap.spaces;
    host_collection_begin(COLLECTION_FULL);
    clear_marks(self);
    marker_mark_heap(&self->heap.marker, self->heap.base.encoding);
    host_free_dead_classes();
    self->marked[0] = space_used(&spaces->old);
    self->marked[1] = space_used(&spaces->from);
    self->marked[2] = space_used(&spaces->eden);
    self->marked[3] = space_used(&spaces->to);
    free_list_space_begin_sweep(&self->holes, (Unswept){&self->heap.marker.bitmap, self->marked[0]});
    free_list_space_expect(&self->holes, range_bytes(self->marked[0]) -
                                             mark_bitmap_count_bytes(&self->heap.marker.bitmap, self->marked[0]));
    card_table_fill(&spaces->cards, self->marked[0], CARD_DIRTY, self->heap.gang); /* for the pending references */
    host_collection_end(&(CollectionWork){0});
}

static Outcome collect(Collector *collector, const CollectionRequest *request) {
    Swept *self = swept(collector);
    if (generational_should_scavenge(&self->heap, request)) {
        host_collection_begin(COLLECTION_YOUNG);
        Scavenge scavenge = generational_scavenge(&self->heap);
        host_collection_end(&scavenge.result.work);
        if (scavenge.was_enough && ++self->scavenges % SCAVENGES_PER_MARKING == 0)
            mark_and_begin_sweep(self);
        if (scavenge.was_enough)
            return OUTCOME_COLLECTED;
    }
    free_list_space_begin_sweep(&self->holes, (Unswept){0});
    clear_marks(self);
    return generational_collect(collector, &(CollectionRequest){EFFORT_FULL, request->failed_bytes});
}

static Collector *create(const HeapConfig *config, const char **error) {
    Collector *collector = generational_create(&swept_type, sizeof(Swept), parallel_worker_count(), config, error);
    if (!collector)
        return NULL;
    Swept *self = swept(collector);
    Generations *spaces = &self->heap.spaces;
    self->holes =
        free_list_space_create((FreeListConfig){gang_size(self->heap.gang), &spaces->cards.starts, .poisons = true});
    self->mod_union = side_table_create(spaces->old.extent, sizeof(Card));
    spaces->holes = &self->holes;
    spaces->cards.mod_union = &self->mod_union;
    return collector;
}

static void destroy(Collector *collector) {
    free_list_space_destroy(&swept(collector)->holes);
    side_table_destroy(&swept(collector)->mod_union);
    generational_destroy(collector);
}

const CollectorType swept_type = {
    .name = "swept",
    .create = create,
    .destroy = destroy,
    .allocate = generational_allocate,
    .take_buffer = generational_take_buffer,
    .collect = collect,
    .usage = generational_usage,
    .holds = generational_holds,
    .check_slot = generational_check_slot,
};

/* ---- The tests ---- */

static void test_promotion_fills_holes_among_objects_whose_cards_are_being_scanned(void) {
    mock_set_option(&option_max_tenuring_threshold, 0);
    start_heap(24 * MIB);
    const Space *old = &swept(mock_vm.collector)->heap.spaces.old;
    Handle table = mock_root(mock_new_array(10000)), list = mock_root(NULL);
    uint64_t random = 1;
    while (mock_vm.promoted_bytes < 3 * space_max_capacity(old)) {
        for (int i = 0; i < 5000; i++) {
            *list = NULL;
            list_push_bytes(list, random_next(&random) % 600);
            size_t index = random_next(&random) % mock_field_count(*table);
            Object *former = mock_get(*table, index);
            if (former && random_next(&random) % 2)
                mock_set(former, 0, *list);
            else
                mock_set(*table, index, *list);
        }
        mock_collect(EFFORT_USUAL);
    }
    size_t damaged = 0;
    for (size_t i = 0; i < mock_field_count(*table); i++)
        damaged += !list_is_intact(mock_get(*table, i));
    CU_ASSERT_EQUAL(damaged, 0);
    CU_ASSERT_EQUAL(mock_vm.full_collections,
                    swept(mock_vm.collector)->scavenges / SCAVENGES_PER_MARKING); /* none compacted */
}

static void test_cleaned_card_is_kept_in_the_mod_union_table(void) {
    start_heap(4 * MIB);
    Handle array = mock_root(mock_new_array(1000));
    mock_collect(EFFORT_FULL);
    mock_set(*array, 500, *array);
    mock_collect(EFFORT_USUAL);
    const Swept *self = swept(mock_vm.collector);
    CU_ASSERT_EQUAL(*card_table_card(&self->heap.spaces.cards, mock_field(*array, 500).address), CARD_CLEAN);
    CU_ASSERT_EQUAL(*card_for(self->mod_union.base, mock_field(*array, 500).address), CARD_DIRTY);
    CU_ASSERT_EQUAL(*card_for(self->mod_union.base, mock_field(*array, 0).address), CARD_CLEAN);
}

const CU_TestInfo swept_tests[] = {
    TEST(promotion_fills_holes_among_objects_whose_cards_are_being_scanned),
    TEST(cleaned_card_is_kept_in_the_mod_union_table),
    CU_TEST_INFO_NULL,
};
