/* allocation_test.c: how a heap fills and recovers. */
#include "tests/collectors/suite.h"

/* The least share of the heap's limit that lists of some sizes fill, one after the other, in percent. */
static size_t fill_and_recover(void) {
    start_growing_heap(2 * MIB, 8 * MIB);
    size_t limit = mock_usage().limit_bytes, least = limit;
    Handle list = mock_root(NULL);
    for (size_t length = 40; length <= 40000; length *= 10) {
        least = size_min(least, list_grow(list, length, SIZE_MAX) + 3 * length);
        CU_ASSERT_TRUE(list_is_intact(*list));
        *list = NULL;
    }
    return least * 100 / limit;
}

static void test_heap_fills_and_recovers(void) { CU_ASSERT_TRUE(fill_and_recover() >= 50); }

static void test_heap_makes_room_for_a_large_object_and_refuses_an_impossible_one(void) {
    start_growing_heap(2 * MIB, 64 * MIB);
    CU_ASSERT_PTR_NOT_NULL(mock_new_bytes(20 * MIB));
    CU_ASSERT_PTR_NULL(mock_new_bytes(65 * MIB));
    CU_ASSERT_PTR_NOT_NULL(mock_new_bytes(20 * MIB));
}

static void test_sparse_heap_of_100_gb_has_wide_references(void) {
    start_growing_heap(2 * MIB, 100 * GIB);
    CU_ASSERT_NOT_EQUAL(mock_vm.collector->encoding, ENCODING_NARROW);
    Handle list = mock_root(NULL), tree = tree_new(16);
    list_grow(list, 100, 2 * MIB);
    for (Effort effort = EFFORT_USUAL; effort <= EFFORT_FULL; effort++) {
        mock_collect(effort);
        CU_ASSERT_TRUE(list_is_intact(*list));
        CU_ASSERT_EQUAL(tree_count_nodes(*tree), (1 << 16) - 1);
    }
}

const CU_TestInfo allocation_tests[] = {
    TEST(heap_fills_and_recovers),
    TEST(heap_makes_room_for_a_large_object_and_refuses_an_impossible_one),
    TEST(sparse_heap_of_100_gb_has_wide_references),
    CU_TEST_INFO_NULL,
};

/* ---- Collectors that can move everything ---- */

static void test_heap_fills_to_its_limit(void) { CU_ASSERT_TRUE(fill_and_recover() >= 99); }

static void test_scattered_survivors_leave_room_for_a_large_object(void) {
    start_heap(16 * MIB);
    size_t limit = mock_usage().limit_bytes;
    Handle list = mock_root(NULL);
    list_grow(list, 100, SIZE_MAX);
    list_thin(*list, 10);
    CU_ASSERT_PTR_NOT_NULL(mock_new_bytes(limit / 2));
    CU_ASSERT_TRUE(list_is_intact(*list));
}

const CU_TestInfo compaction_tests[] = {
    TEST(heap_fills_to_its_limit),
    TEST(scattered_survivors_leave_room_for_a_large_object),
    CU_TEST_INFO_NULL,
};

static void test_survivors_keep_their_order_and_leave_no_gap(void) {
    start_heap(8 * MIB);
    Handle list = mock_root(NULL);
    list_grow(list, 100, 2 * MIB);
    list_thin(*list, 3);
    mock_collect(EFFORT_FULL);
    char *end = mock_vm.collector->heap.start + mock_usage().used_bytes;
    for (Object *node = *list; node && (char *)node + object_bytes(node) + object_bytes(mock_get(node, 1)) == end;
         node = mock_get(node, 0))
        end = (char *)node;
    CU_ASSERT_PTR_EQUAL(end, mock_vm.collector->heap.start);
}

const CU_TestInfo sliding_tests[] = {TEST(survivors_keep_their_order_and_leave_no_gap), CU_TEST_INFO_NULL};

/* ---- Epsilon ---- */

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
