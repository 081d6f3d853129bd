/* sizing_test.c: how a heap grows, and gives memory back, under the policies that all collectors share. */
#include "tests/collectors/suite.h"
#include "vm/heap/sizing.h"

static void test_garbage_does_not_grow_the_heap(void) {
    start_growing_heap(2 * MIB, 64 * MIB);
    size_t capacity = mock_usage().capacity_bytes;
    CU_ASSERT_TRUE(capacity <= 2 * MIB);
    churn(16 * MIB);
    CU_ASSERT_TRUE(collection_count() >= 8);
    CU_ASSERT_EQUAL(mock_usage().capacity_bytes, capacity);
}

static void test_heap_grows_geometrically_with_live_data(void) {
    start_growing_heap(2 * MIB, 256 * MIB);
    Handle list = mock_root(NULL);
    CU_ASSERT_TRUE(list_grow(list, 1000, 16 * MIB) >= 16 * MIB);
    CU_ASSERT_TRUE(list_is_intact(*list));
    CU_ASSERT_TRUE(mock_vm.full_collections <= 6);
    CU_ASSERT_TRUE(mock_usage().capacity_bytes <= 64 * MIB);
}

static void test_heap_shrinks_back_when_live_data_dies(void) {
    start_growing_heap(2 * MIB, 64 * MIB);
    size_t capacity = mock_usage().capacity_bytes;
    Handle list = mock_root(NULL);
    list_grow(list, 1000, 8 * MIB);
    *list = NULL;
    for (int i = 0; i < 6; i++)
        mock_collect(EFFORT_FULL);
    CU_ASSERT_EQUAL(mock_usage().capacity_bytes, capacity);
}

static void test_one_collection_makes_room_for_an_object_larger_than_the_heap_is_yet(void) {
    start_growing_heap(2 * MIB, 64 * MIB);
    CU_ASSERT_PTR_NOT_NULL(mock_new_bytes(20 * MIB));
    CU_ASSERT_EQUAL(collection_count(), 1);
}

static void test_impossible_request_fails_without_growing_the_heap(void) {
    start_growing_heap(2 * MIB, 64 * MIB);
    size_t capacity = mock_usage().capacity_bytes;
    CU_ASSERT_PTR_NULL(mock_new_bytes(65 * MIB));
    CU_ASSERT_EQUAL(mock_usage().capacity_bytes, capacity);
}

/* Returns the resident bytes at the peak. */
static size_t grow_and_let_die(void) {
    start_growing_heap(2 * MIB, 128 * MIB);
    Handle list = mock_root(NULL);
    list_grow(list, 4000, 40 * MIB);
    size_t peak_bytes = resident_bytes();
    *list = NULL;
    for (int i = 0; i < 8; i++)
        mock_collect(EFFORT_FULL);
    return peak_bytes;
}

static void test_memory_goes_back_to_the_system_when_live_data_dies(void) {
    CU_ASSERT_TRUE(grow_and_let_die() >= 40 * MIB);
    CU_ASSERT_TRUE(resident_bytes() <= 16 * MIB); /* each space keeps a huge page or two */
}

static void test_grow_only_policy_keeps_its_capacity(void) {
    mock_set_text_option(&option_heap_size_policy, "grow-only");
    grow_and_let_die();
    CU_ASSERT_TRUE(mock_usage().capacity_bytes >= 40 * MIB);
}

static void test_maximum_policy_grows_to_the_limit_at_once(void) {
    mock_set_text_option(&option_heap_size_policy, "maximum");
    start_growing_heap(2 * MIB, 64 * MIB);
    mock_collect(EFFORT_FULL);
    CU_ASSERT_EQUAL(mock_usage().capacity_bytes, mock_usage().limit_bytes);
}

static void test_full_collection_unloads_classes(void) {
    start_heap(4 * MIB);
    const Shape *shape = mock_define_class(mock_new_node());
    mock_collect(EFFORT_FULL);
    CU_ASSERT_TRUE(mock_class_is_freed(shape));
}

const CU_TestInfo sizing_tests[] = {
    TEST(full_collection_unloads_classes),
    TEST(garbage_does_not_grow_the_heap),
    TEST(heap_grows_geometrically_with_live_data),
    TEST(heap_shrinks_back_when_live_data_dies),
    TEST(one_collection_makes_room_for_an_object_larger_than_the_heap_is_yet),
    TEST(impossible_request_fails_without_growing_the_heap),
    TEST(memory_goes_back_to_the_system_when_live_data_dies),
    TEST(grow_only_policy_keeps_its_capacity),
    TEST(maximum_policy_grows_to_the_limit_at_once),
    CU_TEST_INFO_NULL,
};
