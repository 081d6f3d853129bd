/* refcount_test.c: what counting frees by itself, and what it leaves to the backup trace. */
#include "tests/collectors/suite.h"

static void count_references(void) {
    size_t traces = mock_vm.full_collections;
    mock_collect(EFFORT_USUAL);
    CU_ASSERT_EQUAL(mock_vm.full_collections, traces);
}

static void test_acyclic_garbage_is_freed_one_object_at_a_time_with_no_trace(void) {
    start_heap(4 * MIB);
    Handle tree = tree_new(10);
    size_t node_bytes = object_bytes(*tree);
    count_references();
    Handle watch = mock_weak_root(mock_get(mock_get(*tree, 0), 1));
    mock_set(*tree, 0, NULL);
    count_references();
    CU_ASSERT_EQUAL(mock_tally("freed_objects"), 511);
    CU_ASSERT_TRUE(usage_agrees_with(512 * node_bytes));
    CU_ASSERT_PTR_NULL(*watch);
    *tree = NULL;
    count_references();
    CU_ASSERT_TRUE(usage_agrees_with(0));
}

static void test_heap_is_used_many_times_over_with_no_trace(void) {
    start_heap(4 * MIB);
    Handle lists = mock_root(mock_new_array(16)), list = mock_root(NULL);
    for (size_t round = 0; round < 400; round++) {
        *list = NULL;
        CU_ASSERT_TRUE_FATAL(list_grow(list, round % 3 ? 100 : 30000, 100 * KIB) >= 100 * KIB);
        mock_set(*lists, round % 16, *list);
    }
    CU_ASSERT_TRUE(mock_vm.young_collections > 10 && mock_vm.full_collections == 0);
}

static void test_stores_to_one_field_coalesce(void) {
    start_heap(4 * MIB);
    Handle holder = mock_root(mock_new_node());
    mock_set(*holder, 0, mock_new_node());
    count_references();
    uint64_t increments = mock_tally("increments");
    for (int i = 0; i < 1000; i++)
        mock_set(*holder, 0, mock_new_node());
    count_references();
    CU_ASSERT_EQUAL(mock_tally("logged_fields"), 1);
    CU_ASSERT_EQUAL(mock_tally("increments") - increments, 2); /* the field's and the root's */
    CU_ASSERT_EQUAL(mock_tally("decrements"), 2);
    CU_ASSERT_EQUAL(mock_tally("freed_objects"), 1);
}

static void test_cycles_pile_up_until_a_trace_is_due(void) {
    start_heap(4 * MIB);
    Handle list = mock_root(NULL);
    size_t garbage_bytes = 0;
    for (int round = 0; round < 100 && mock_vm.full_collections == 0; round++) {
        CU_ASSERT_TRUE(usage_agrees_with(garbage_bytes));
        list_push_bytes(list, 100 * KIB);
        mock_set(*list, 0, *list);
        garbage_bytes += object_bytes(*list) + object_bytes(mock_get(*list, 1));
        mock_collect(EFFORT_USUAL);
        *list = NULL;
        mock_collect(EFFORT_USUAL);
    }
    CU_ASSERT_TRUE(garbage_bytes > 2 * MIB && mock_tally("Backup Trace") == 1);
    CU_ASSERT_TRUE(usage_agrees_with(0));
}

static void test_stuck_count_holds_its_object_until_a_trace_restores_it(void) {
    start_heap(4 * MIB);
    Handle array = mock_root(mock_new_array(40));
    Handle watches[] = {mock_weak_root(mock_new_node()), mock_weak_root(mock_new_node())};
    for (size_t i = 0; i < 40; i++)
        mock_set(*array, i, *watches[i % 2]);
    count_references();
    CU_ASSERT_EQUAL(mock_tally("stuck_counts"), 2);
    for (size_t i = 1; i < 40; i++)
        mock_set(*array, i, NULL);
    count_references();
    CU_ASSERT_PTR_NOT_NULL(*watches[1]);
    mock_collect(EFFORT_FULL);
    CU_ASSERT_TRUE(*watches[0] && !*watches[1]);
    mock_set(*array, 0, NULL);
    count_references();
    CU_ASSERT_PTR_NULL(*watches[0]);
}

static void test_counted_referent_is_cleared_by_a_trace_or_freed_with_its_reference(void) {
    start_heap(4 * MIB);
    Handle referent = mock_root(NULL), weak = mock_root(NULL);
    for (int keeps_reference = 0; keeps_reference < 2; keeps_reference++) {
        Handle watch = mock_weak_root(*referent = mock_new_node());
        *weak = mock_new_reference(STRENGTH_WEAK, referent);
        count_references();
        *referent = NULL;
        count_references();
        CU_ASSERT_TRUE(*watch && mock_referent(*weak) == *watch);
        *weak = keeps_reference ? *weak : NULL;
        mock_collect(keeps_reference ? EFFORT_FULL : EFFORT_USUAL);
        CU_ASSERT_PTR_NULL(*watch);
        CU_ASSERT_PTR_EQUAL(mock_take_pending(), *weak);
    }
}

static void test_reference_that_is_queued_outlives_a_holder_that_dies_in_the_same_pause(void) {
    start_heap(4 * MIB);
    Handle holder = mock_root(mock_new_node());
    count_references();
    Handle referent = mock_root(mock_new_node());
    mock_set(*holder, 0, mock_new_reference(STRENGTH_WEAK, referent));
    uint32_t id = mock_id(mock_get(*holder, 0));
    *holder = *referent = NULL;
    count_references();
    CU_ASSERT_EQUAL(mock_id(mock_take_pending()), id);
    count_references();
    CU_ASSERT_TRUE(usage_agrees_with(0));
}

static void test_verifier_catches_a_store_that_is_not_logged(void) {
    start_heap(4 * MIB);
    Handle holder = mock_root(mock_new_record());
    count_references();
    slot_store(mock_field(*holder, 0), mock_new_node());
    CU_ASSERT_TRUE(fault_mentions("neither counted nor logged"));
}

static void test_log_that_overflows_is_dropped_for_a_trace(void) {
    start_heap(4 * MIB);
    size_t length = 200000;
    Handle array = mock_root(mock_new_array(length)), node = mock_root(mock_new_node());
    count_references();
    for (size_t i = 0; i < length; i++)
        mock_set(*array, i, *node);
    Handle watch = mock_weak_root(*node);
    *node = NULL;
    mock_collect(EFFORT_USUAL);
    CU_ASSERT_EQUAL(mock_vm.full_collections, 1);
    CU_ASSERT_EQUAL(mock_tally("logged_fields"), length);
    CU_ASSERT_PTR_NOT_NULL(*watch);
    count_references();
}

static void test_long_array_releases_every_element(void) {
    start_heap(4 * MIB);
    size_t length = 10001;
    Handle array = mock_root(mock_new_array(length));
    for (size_t i = 0; i < length; i++)
        mock_set(*array, i, mock_new_node());
    count_references();
    *array = NULL;
    count_references();
    CU_ASSERT_EQUAL(mock_tally("freed_objects"), length + 1);
}

const CU_TestInfo refcount_tests[] = {
    TEST(log_that_overflows_is_dropped_for_a_trace),
    TEST(long_array_releases_every_element),
    TEST(acyclic_garbage_is_freed_one_object_at_a_time_with_no_trace),
    TEST(heap_is_used_many_times_over_with_no_trace),
    TEST(stores_to_one_field_coalesce),
    TEST(cycles_pile_up_until_a_trace_is_due),
    TEST(stuck_count_holds_its_object_until_a_trace_restores_it),
    TEST(counted_referent_is_cleared_by_a_trace_or_freed_with_its_reference),
    TEST(reference_that_is_queued_outlives_a_holder_that_dies_in_the_same_pause),
    TEST(verifier_catches_a_store_that_is_not_logged),
    CU_TEST_INFO_NULL,
};
