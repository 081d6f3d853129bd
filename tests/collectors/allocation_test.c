/* allocation_test.c: how a heap grows, shrinks, fills and recovers. */
#include "tests/collectors/suite.h"

static size_t collections(void) { return mock_vm.young_collections + mock_vm.full_collections; }

static void test_garbage_does_not_grow_the_heap(void) {
    start_growing_heap(2 * MIB, 64 * MIB);
    size_t capacity = mock_usage().capacity_bytes;
    CU_ASSERT_TRUE(capacity <= 2 * MIB);
    churn(16 * MIB);
    CU_ASSERT_TRUE(collections() >= 8);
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
    CU_ASSERT_EQUAL(collections(), 1);
}

static void test_impossible_request_fails_without_growing_the_heap(void) {
    start_growing_heap(2 * MIB, 64 * MIB);
    size_t capacity = mock_usage().capacity_bytes;
    CU_ASSERT_PTR_NULL(mock_new_bytes(65 * MIB));
    CU_ASSERT_EQUAL(mock_usage().capacity_bytes, capacity);
}

static void test_heap_fills_to_its_limit_and_recovers(void) {
    start_growing_heap(2 * MIB, 4 * MIB);
    size_t limit = mock_usage().limit_bytes;
    Handle list = mock_root(NULL);
    for (size_t length = 40; length <= 40000; length *= 10) {
        CU_ASSERT_TRUE(list_grow(list, length, SIZE_MAX) >= limit - 3 * (length + KIB));
        CU_ASSERT_TRUE(list_is_intact(*list));
        *list = NULL;
    }
}

static void test_heap_beyond_the_narrow_limit_has_wide_references(void) {
    start_growing_heap(2 * MIB, NARROW_ADDRESS_LIMIT + GIB);
    CU_ASSERT_NOT_EQUAL(mock_vm.collector->encoding, ENCODING_NARROW);
    Handle list = mock_root(NULL);
    list_grow(list, 100, 2 * MIB);
    mock_collect(EFFORT_FULL);
    CU_ASSERT_TRUE(list_is_intact(*list));
}

const CU_TestInfo allocation_tests[] = {
    TEST(garbage_does_not_grow_the_heap),
    TEST(heap_grows_geometrically_with_live_data),
    TEST(heap_shrinks_back_when_live_data_dies),
    TEST(one_collection_makes_room_for_an_object_larger_than_the_heap_is_yet),
    TEST(impossible_request_fails_without_growing_the_heap),
    TEST(heap_fills_to_its_limit_and_recovers),
    TEST(heap_beyond_the_narrow_limit_has_wide_references),
    CU_TEST_INFO_NULL,
};

static void test_epsilon_fills_its_maximum_once_and_never_collects(void) {
    start_growing_heap(2 * MIB, 8 * MIB);
    CU_ASSERT_EQUAL(mock_usage().capacity_bytes, 2 * MIB);
    Handle list = mock_root(NULL);
    CU_ASSERT_TRUE(list_grow(list, 100, SIZE_MAX) > 7 * MIB);
    CU_ASSERT_TRUE(list_is_intact(*list));
    CU_ASSERT_STRING_EQUAL(mock_verify().fault, "");
    *list = NULL;
    CU_ASSERT_PTR_NULL(mock_new_bytes(KIB));
    CU_ASSERT_EQUAL(mock_usage().capacity_bytes, 8 * MIB);
}

const CU_TestInfo epsilon_tests[] = {TEST(epsilon_fills_its_maximum_once_and_never_collects), CU_TEST_INFO_NULL};
