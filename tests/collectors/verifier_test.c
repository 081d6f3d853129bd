/* verifier_test.c: plants each kind of fault, and expects the verifier to name it. */
#include "tests/collectors/suite.h"

static void test_verifier_counts_through_referents_but_not_weak_roots(void) {
    start_heap(4 * MIB);
    Handle referent = mock_root(mock_new_node()), weak = mock_root(mock_new_reference(STRENGTH_WEAK, referent));
    size_t bytes = object_bytes(*referent) + object_bytes(*weak);
    *referent = NULL;
    mock_weak_root(mock_new_node());
    Verdict verdict = mock_verify();
    CU_ASSERT_STRING_EQUAL(verdict.fault, "");
    CU_ASSERT_EQUAL(verdict.object_count, 2);
    CU_ASSERT_EQUAL(verdict.object_bytes, bytes);
}

static void test_verifier_catches_a_missed_root(void) {
    start_heap(4 * MIB);
    mock_vm.verifies = false;
    mock_vm.overlooked_root = mock_root(mock_new_node());
    mock_collect(EFFORT_USUAL);
    CU_ASSERT_TRUE(fault_mentions("dangling reference"));
    CU_ASSERT_TRUE(fault_mentions("strong root"));
}

static void test_verifier_catches_a_dangling_weak_root(void) {
    start_heap(4 * MIB);
    Object *dead = mock_new_node();
    mock_collect(EFFORT_FULL);
    mock_weak_root(dead);
    CU_ASSERT_TRUE(fault_mentions("dangling reference"));
    CU_ASSERT_TRUE(fault_mentions("weak root"));
}

static void test_verifier_catches_a_stale_forwarding_pointer_and_gives_its_path(void) {
    start_heap(4 * MIB);
    Handle array = mock_root(mock_new_array(1)), mirror = mock_root(mock_new_mirror(0));
    Object *node = mock_new_node();
    mock_set(*mirror, 0, *array);
    mock_set(*array, 0, node);
    *array = NULL;
    object_set_mark(node, mark_forwarding_to(*mirror));
    CU_ASSERT_TRUE(fault_mentions("stale forwarding pointer"));
    CU_ASSERT_TRUE(fault_mentions("offset 16 of Array"));
    CU_ASSERT_TRUE(fault_mentions("offset 16 of Mirror"));
}

static void test_verifier_catches_a_pointer_into_the_middle_of_an_object(void) {
    start_heap(4 * MIB);
    mock_root((Object *)array_elements(mock_new_bytes(64)));
    CU_ASSERT_TRUE(fault_mentions("no valid shape"));
}

static void test_verifier_catches_an_array_that_overruns_the_heap(void) {
    start_heap(4 * MIB);
    Object *array = *mock_root(mock_new_array(1));
    array_format((char *)array, object_shape(array), INT32_MAX);
    CU_ASSERT_TRUE(fault_mentions("overruns"));
}

static void test_verifier_catches_an_instance_that_outlives_its_class(void) {
    start_heap(4 * MIB);
    const Shape *shape = mock_define_class(mock_new_node());
    mock_root(mock_new_instance(shape));
    *shape->anchor = NULL;
    CU_ASSERT_TRUE(fault_mentions("instance of an unloaded class"));
}

static void test_verifier_shortens_a_long_path(void) {
    start_heap(4 * MIB);
    Handle list = mock_root(NULL);
    list_push_bytes(list, 1);
    Handle last = mock_weak_root(*list);
    for (int i = 0; i < 108; i++)
        list_push_bytes(list, 1);
    object_set_mark(*last, MARK_SELF_FORWARDED);
    CU_ASSERT_TRUE(fault_mentions("stale self-forwarding bit"));
    CU_ASSERT_TRUE(fault_mentions("through 100 more objects\n  held by the strong root"));
}

static void test_reclaimed_memory_is_poisoned(void) {
    start_heap(4 * MIB);
    Object *dead = mock_new_node();
    const Shape *shape = object_shape(dead);
    mock_collect(EFFORT_USUAL);
    CU_ASSERT_PTR_NOT_EQUAL(object_shape(dead), shape);
}

const CU_TestInfo verifier_tests[] = {
    TEST(verifier_counts_through_referents_but_not_weak_roots),
    TEST(verifier_catches_a_missed_root),
    TEST(verifier_catches_a_dangling_weak_root),
    TEST(verifier_catches_a_stale_forwarding_pointer_and_gives_its_path),
    TEST(verifier_catches_a_pointer_into_the_middle_of_an_object),
    TEST(verifier_catches_an_array_that_overruns_the_heap),
    TEST(verifier_catches_an_instance_that_outlives_its_class),
    TEST(verifier_shortens_a_long_path),
    TEST(reclaimed_memory_is_poisoned),
    CU_TEST_INFO_NULL,
};

static void test_verifier_catches_a_dropped_barrier(void) {
    start_heap(4 * MIB);
    Handle old = mock_root(mock_new_record());
    mock_collect(EFFORT_FULL);
    Object *young = mock_new_node();
    slot_store(mock_field(*old, 0), young);
    CU_ASSERT_TRUE(fault_mentions("missing card"));
    CU_ASSERT_TRUE(fault_mentions("offset 16 of Record"));
    mock_set(*old, 0, young);
    CU_ASSERT_STRING_EQUAL(mock_verify().fault, "");
}

const CU_TestInfo card_verifier_tests[] = {TEST(verifier_catches_a_dropped_barrier), CU_TEST_INFO_NULL};
