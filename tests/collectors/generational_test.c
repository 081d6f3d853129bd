/* generational_test.c: tenuring, cards, and what happens when the old generation runs out. */
#include "kit/generations.h"
#include "tests/collectors/suite.h"

/* Only an old object stays where it is in a young collection. */
static bool is_old(Handle object) {
    Object *before = *object;
    mock_collect(EFFORT_USUAL);
    return *object == before;
}

static size_t collections_until_promotion(size_t most) {
    size_t count = 0;
    for (; count < most && mock_vm.promoted_bytes == 0; count++)
        mock_collect(EFFORT_USUAL);
    return count;
}

static bool card_is_dirty(Slot slot) {
    return *card_for(mock_vm.collector->barriers.card_base, slot.address) == CARD_DIRTY;
}

static void test_object_is_promoted_at_the_tenuring_threshold(void) {
    const unsigned thresholds[] = {0, 1, 3, MARK_AGE_LIMIT};
    for (size_t i = 0; i < COUNT_OF(thresholds); i++) {
        mock_set_option(&option_max_tenuring_threshold, thresholds[i]);
        start_with_old(4 * MIB);
        Handle object = mock_root(mock_new_node());
        CU_ASSERT_EQUAL(collections_until_promotion(40), thresholds[i] + 1);
        CU_ASSERT_TRUE(is_old(object));
        mock_vm_stop();
    }
}

static void test_threshold_above_the_greatest_age_never_promotes(void) {
    mock_set_option(&option_max_tenuring_threshold, MARK_AGE_LIMIT + 1);
    start_with_old(4 * MIB);
    Handle object = mock_root(mock_new_node());
    CU_ASSERT_EQUAL(collections_until_promotion(40), 40);
    CU_ASSERT_EQUAL(mark_age(object_mark(*object)), MARK_AGE_LIMIT);
}

static void test_threshold_drops_when_survivors_pass_the_target_ratio(void) {
    for (unsigned ratio = 50; ratio <= 90; ratio += 40) {
        mock_set_option(&option_target_survivor_ratio, ratio);
        start_with_old(4 * MIB);
        list_grow(mock_root(NULL), 100, 180 * KIB); /* 70% of a survivor space */
        CU_ASSERT_EQUAL(collections_until_promotion(40), ratio < 70 ? 2 : MARK_AGE_LIMIT + 1);
        mock_vm_stop();
    }
}

static void test_survivors_that_do_not_fit_are_promoted(void) {
    start_with_old(4 * MIB);
    size_t bytes = list_grow(mock_root(NULL), 100, MIB);
    mock_collect(EFFORT_USUAL);
    CU_ASSERT_TRUE(mock_vm.promoted_bytes >= bytes - 256 * KIB && mock_vm.promoted_bytes < bytes);
    CU_ASSERT_EQUAL(mock_vm.full_collections, 0);
}

static void test_object_is_born_old_from_the_pretenure_threshold_up(void) {
    mock_set_option(&option_pretenure_size_threshold, 1000);
    start_with_old(4 * MIB);
    CU_ASSERT_FALSE(is_old(mock_root(mock_new_bytes(992 - ARRAY_HEADER_BYTES))));
    CU_ASSERT_TRUE(is_old(mock_root(mock_new_bytes(1000 - ARRAY_HEADER_BYTES))));
}

static void test_object_larger_than_eden_is_born_old(void) {
    start_with_old(4 * MIB);
    CU_ASSERT_TRUE(is_old(mock_root(mock_new_bytes(3 * MIB))));
    CU_ASSERT_EQUAL(collection_count(), 1);
}

static void test_card_stays_dirty_only_while_its_target_is_young(void) {
    mock_set_option(&option_max_tenuring_threshold, 1);
    start_with_old(4 * MIB);
    Handle array = mock_root(mock_new_array(10000));
    mock_collect(EFFORT_FULL);
    Object *node = mock_new_node();
    uint32_t id = mock_id(node);
    mock_set(*array, 5000, node);
    mock_collect(EFFORT_USUAL);
    CU_ASSERT_TRUE(card_is_dirty(mock_field(*array, 5000)));
    mock_collect(EFFORT_USUAL);
    CU_ASSERT_FALSE(card_is_dirty(mock_field(*array, 5000)));
    CU_ASSERT_EQUAL(mock_id(mock_get(*array, 5000)), id);
}

static void test_promoted_reference_remembers_its_young_referent(void) {
    start_with_old(4 * MIB);
    mock_set_option(&option_max_tenuring_threshold, 1);
    Handle referent = mock_root(mock_new_node()), weak = mock_root(mock_new_reference(STRENGTH_WEAK, referent));
    object_set_mark(*weak, mark_with_age(object_mark(*weak), MARK_AGE_LIMIT));
    mock_collect(EFFORT_USUAL);
    CU_ASSERT_EQUAL(mock_vm.promoted_bytes, object_bytes(*weak));
    mock_collect(EFFORT_USUAL);
    CU_ASSERT_PTR_EQUAL(mock_referent(*weak), *referent);
}

static void test_failed_promotion_falls_back_to_compaction_and_keeps_marks(void) {
    start_with_old(MIB);
    Handle list = mock_root(NULL);
    list_grow(list, 100, 900 * KIB);
    mock_collect(EFFORT_FULL);
    *list = NULL; /* the old generation is now nearly full of garbage */
    for (int i = 0; i < 12; i++)
        mock_collect(EFFORT_USUAL); /* and nothing is expected to be promoted */

    size_t bytes = list_grow(list, 100, 900 * KIB);
    for (Object *node = *list; node; node = mock_get(node, 0))
        object_set_mark(node, mark_with_state(object_mark(node), MARK_LOCKED));
    mock_collect(EFFORT_USUAL);
    CU_ASSERT_EQUAL(mock_vm.failed_promotions, 1);
    CU_ASSERT_EQUAL(mock_usage().used_bytes, bytes);
    CU_ASSERT_TRUE(list_is_intact(*list));
    size_t unlocked = 0;
    for (Object *node = *list; node; node = mock_get(node, 0))
        unlocked += mark_state(object_mark(node)) != MARK_LOCKED;
    CU_ASSERT_EQUAL(unlocked, 0);
}

static void test_live_data_overflows_into_the_young_generation_and_scavenging_resumes(void) {
    start_with_old(MIB);
    Handle list = mock_root(NULL);
    CU_ASSERT_TRUE(list_grow(list, 100, 2 * MIB) >= 2 * MIB);
    churn(8 * MIB);
    CU_ASSERT_TRUE(list_is_intact(*list));
    CU_ASSERT_TRUE(mock_vm.failed_promotions <= 1);

    *list = NULL;
    churn(8 * MIB);
    size_t full_collections = mock_vm.full_collections;
    churn(8 * MIB);
    CU_ASSERT_EQUAL(mock_vm.full_collections, full_collections);
}

static void test_pretenured_objects_use_eden_when_the_old_generation_is_full(void) {
    mock_set_option(&option_pretenure_size_threshold, KIB);
    start_with_old(MIB);
    CU_ASSERT_TRUE(list_grow(mock_root(NULL), 10 * KIB, SIZE_MAX) > 3 * MIB);
}

static void test_pools_add_up_to_the_heap(void) {
    start_with_old(4 * MIB);
    list_grow(mock_root(NULL), 100, 3 * MIB);
    HeapPool pools[MOST_HEAP_POOLS];
    size_t count = mock_vm.collector->type->pools(mock_vm.collector, pools), used_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        CU_ASSERT_TRUE(pools[i].usage.used_bytes > 0);
        used_bytes += pools[i].usage.used_bytes;
    }
    CU_ASSERT_EQUAL(used_bytes, mock_usage().used_bytes);
}

const CU_TestInfo generational_tests[] = {
    TEST(pools_add_up_to_the_heap),
    TEST(object_is_promoted_at_the_tenuring_threshold),
    TEST(threshold_above_the_greatest_age_never_promotes),
    TEST(threshold_drops_when_survivors_pass_the_target_ratio),
    TEST(survivors_that_do_not_fit_are_promoted),
    TEST(object_is_born_old_from_the_pretenure_threshold_up),
    TEST(object_larger_than_eden_is_born_old),
    TEST(card_stays_dirty_only_while_its_target_is_young),
    TEST(promoted_reference_remembers_its_young_referent),
    TEST(failed_promotion_falls_back_to_compaction_and_keeps_marks),
    TEST(live_data_overflows_into_the_young_generation_and_scavenging_resumes),
    TEST(pretenured_objects_use_eden_when_the_old_generation_is_full),
    CU_TEST_INFO_NULL,
};
