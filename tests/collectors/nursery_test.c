/* nursery_test.c: the copying nursery and its field-logging barrier, over any mature space. */
#include "kit/generations.h"
#include "kit/large_space.h"
#include "tests/collectors/suite.h"

static HeapUsage nursery_usage(void) {
    HeapPool pools[MOST_HEAP_POOLS];
    mock_vm.collector->type->pools(mock_vm.collector, pools);
    return pools[0].usage;
}

static void test_young_garbage_needs_no_full_collection(void) {
    start_heap(8 * MIB);
    Handle list = mock_root(NULL);
    size_t live_bytes = list_grow(list, 100, MIB);
    churn(32 * MIB);
    for (int i = 0; i < 200; i++)
        mock_new_bytes(10 * LARGE_OBJECT_BYTES);
    CU_ASSERT_EQUAL(mock_vm.full_collections, 0);
    CU_ASSERT_EQUAL(mock_vm.promoted_bytes, live_bytes);
    CU_ASSERT_TRUE(list_is_intact(*list));
}

static void test_each_old_field_is_logged_once_between_collections_and_no_young_one(void) {
    start_heap(8 * MIB);
    Handle array = mock_root(mock_new_array(1000));
    mock_set(*array, 0, *array);
    for (uint64_t round = 0; round < 3; round++) {
        mock_collect(round == 1 ? EFFORT_FULL : EFFORT_USUAL);
        CU_ASSERT_EQUAL(mock_tally("logged_fields"), 300 * round);
        for (size_t i = 0; i < 900; i++) {
            Object *node = mock_new_node();
            mock_set(node, 0, node);
            mock_set(*array, i % 300, node);
        }
    }
}

static void test_nursery_shrinks_as_the_mature_space_fills_until_a_full_collection(void) {
    start_heap(16 * MIB);
    Handle list = mock_root(NULL);
    size_t first_bytes = nursery_usage().capacity_bytes, last_bytes = first_bytes;
    CU_ASSERT_TRUE(first_bytes > mock_usage().capacity_bytes / 2);
    for (int round = 0; round < 100 && mock_vm.full_collections == 0; round++) {
        last_bytes = nursery_usage().capacity_bytes;
        list_grow(list, 100, 256 * KIB);
        mock_collect(EFFORT_USUAL);
        *list = NULL;
    }
    CU_ASSERT_TRUE(mock_vm.full_collections == 1 && mock_vm.young_collections > 10 && mock_vm.failed_promotions == 0);
    CU_ASSERT_TRUE(last_bytes < first_bytes / 2 && nursery_usage().capacity_bytes > first_bytes * 9 / 10);
}

static void test_max_new_size_bounds_the_nursery_but_no_object(void) {
    mock_set_option(&option_max_new_size, MIB);
    start_heap(32 * MIB);
    churn(10 * MIB);
    CU_ASSERT_EQUAL(mock_vm.young_collections, 10);
    CU_ASSERT_PTR_NOT_NULL(mock_new_bytes(8 * MIB));
    CU_ASSERT_EQUAL(mock_vm.full_collections, 0);
}

static void test_verifier_catches_a_store_that_is_not_logged(void) {
    start_heap(4 * MIB);
    Handle old = mock_root(mock_new_record());
    mock_collect(EFFORT_FULL);
    Object *young = mock_new_node();
    slot_store(mock_field(*old, 0), young);
    CU_ASSERT_TRUE(fault_mentions("missing log entry"));
    mock_set(*old, 0, young);
    CU_ASSERT_STRING_EQUAL(mock_verify().fault, "");
}

const CU_TestInfo nursery_tests[] = {
    TEST(young_garbage_needs_no_full_collection),
    TEST(each_old_field_is_logged_once_between_collections_and_no_young_one),
    TEST(nursery_shrinks_as_the_mature_space_fills_until_a_full_collection),
    TEST(max_new_size_bounds_the_nursery_but_no_object),
    TEST(verifier_catches_a_store_that_is_not_logged),
    CU_TEST_INFO_NULL,
};

/* ---- Over a space that can adopt the nursery's pages ---- */

static void test_large_object_is_promoted_where_it_is(void) {
    start_heap(4 * MIB);
    Object *array = mock_new_array(LARGE_OBJECT_BYTES);
    Handle root = mock_root(array);
    for (size_t round = 0; round < 2; round++) {
        Object *node = mock_new_node();
        uint32_t id = mock_id(node);
        mock_set(array, LARGE_OBJECT_BYTES - 1, node);
        mock_collect(EFFORT_USUAL);
        CU_ASSERT_PTR_EQUAL_FATAL(*root, array);
        CU_ASSERT_EQUAL(mock_id(mock_get(array, LARGE_OBJECT_BYTES - 1)), id);
    }
}

static void test_survivors_that_overrun_the_copy_reserve_are_promoted_where_they_are(void) {
    start_heap(8 * MIB);
    churn(64 * MIB); /* after which few survivors are expected */
    mock_collect(EFFORT_USUAL);
    Handle list = mock_root(NULL);
    size_t live_bytes = list_grow(list, 100, 6 * MIB);
    mock_collect(EFFORT_USUAL);
    CU_ASSERT_TRUE(mock_vm.failed_promotions == 1 && mock_vm.full_collections == 1);
    CU_ASSERT_TRUE(usage_agrees_with(live_bytes) && list_is_intact(*list));
}

static void test_objects_are_born_old_when_only_holes_are_left(void) {
    start_heap(4 * MIB);
    Handle list = mock_root(NULL), more = mock_root(NULL);
    list_grow(list, 1000, SIZE_MAX);
    list_thin(*list, 2);
    mock_collect(EFFORT_FULL);
    uint64_t born_old_bytes = mock_tally("born_old_bytes");
    CU_ASSERT_TRUE(list_grow(more, 8, SIZE_MAX) > MIB);
    CU_ASSERT_TRUE(mock_tally("born_old_bytes") > born_old_bytes);
    CU_ASSERT_TRUE(list_is_intact(*list) && list_is_intact(*more));
}

const CU_TestInfo adoption_tests[] = {
    TEST(large_object_is_promoted_where_it_is),
    TEST(survivors_that_overrun_the_copy_reserve_are_promoted_where_they_are),
    TEST(objects_are_born_old_when_only_holes_are_left),
    CU_TEST_INFO_NULL,
};
