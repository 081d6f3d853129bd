/* reference_test.c: soft, weak, final and phantom references. Each test runs once for each kind of collection. */
#include "tests/collectors/suite.h"

#define STALE (-1)

static Handle new_reference(Strength strength, Handle referent) {
    return mock_root(mock_new_reference(strength, referent));
}

static size_t take_all_pending(void) {
    size_t count = 0;
    while (mock_take_pending())
        count++;
    return count;
}

static void under_each_effort(void (*check)(Effort effort)) {
    start_heap(4 * MIB);
    for (Effort effort = EFFORT_USUAL; effort <= EFFORT_FULL; effort++) {
        mock_collect(EFFORT_LAST_RESORT);
        take_all_pending();
        check(effort);
    }
}

/* Defines test_NAME, with the block that follows as its check. */
#define UNDER_EACH_EFFORT(name)                                        \
    static void check_##name(Effort effort);                           \
    static void test_##name(void) { under_each_effort(check_##name); } \
    static void check_##name(Effort effort)

UNDER_EACH_EFFORT(reference_of_any_strength_follows_a_live_referent) {
    for (int strength = STRENGTH_SOFT; strength <= STRENGTH_PHANTOM; strength++) {
        Handle referent = mock_root(mock_new_node()), reference = new_reference(strength, referent);
        mock_set_timestamp(*reference, STALE);
        mock_collect(effort);
        CU_ASSERT_PTR_EQUAL(mock_referent(*reference), *referent);
        CU_ASSERT_PTR_NULL(references_pending);
    }
}

UNDER_EACH_EFFORT(stale_soft_weak_and_phantom_references_are_cleared_and_queued_once) {
    const Strength strengths[] = {STRENGTH_SOFT, STRENGTH_WEAK, STRENGTH_PHANTOM};
    for (size_t i = 0; i < COUNT_OF(strengths); i++) {
        Handle referent = mock_root(mock_new_node()), reference = new_reference(strengths[i], referent);
        mock_set_timestamp(*reference, STALE);
        *referent = NULL;
        mock_collect(effort);
        CU_ASSERT_PTR_NULL(mock_referent(*reference));
        mock_collect(effort);
        CU_ASSERT_PTR_EQUAL(mock_take_pending(), *reference);
        CU_ASSERT_PTR_NULL(references_pending);
    }
}

UNDER_EACH_EFFORT(unreachable_reference_is_not_queued) {
    Handle referent = mock_root(mock_new_node());
    mock_new_reference(STRENGTH_WEAK, referent);
    *referent = NULL;
    mock_collect(effort);
    CU_ASSERT_PTR_NULL(references_pending);
}

UNDER_EACH_EFFORT(fresh_soft_reference_holds_until_the_last_resort) {
    Handle referent = mock_root(mock_new_node());
    Handle soft = new_reference(STRENGTH_SOFT, referent), weak = new_reference(STRENGTH_WEAK, referent);
    uint32_t id = mock_id(*referent);
    *referent = NULL;
    mock_collect(effort);
    CU_ASSERT_EQUAL(mock_id(mock_referent(*soft)), id);
    CU_ASSERT_EQUAL(mock_id(mock_referent(*weak)), id);
    mock_collect(EFFORT_LAST_RESORT);
    CU_ASSERT_PTR_NULL(mock_referent(*soft));
    CU_ASSERT_EQUAL(take_all_pending(), 2);
}

UNDER_EACH_EFFORT(final_reference_keeps_all_that_its_referent_reaches_and_fires_once) {
    Handle list = mock_root(NULL);
    list_grow(list, 10, KIB);
    Handle final = new_reference(STRENGTH_FINAL, list);
    uint32_t id = mock_id(*list);
    *list = NULL;
    mock_collect(effort);
    CU_ASSERT_PTR_EQUAL(mock_take_pending(), *final);
    mock_collect(effort);
    CU_ASSERT_PTR_NULL(references_pending);
    CU_ASSERT_EQUAL(mock_id(mock_referent(*final)), id);
    CU_ASSERT_TRUE(list_is_intact(mock_referent(*final)));
}

UNDER_EACH_EFFORT(weak_clears_before_finalization_and_phantom_after) {
    Handle object = mock_root(mock_new_node()), weak_root = mock_weak_root(*object);
    Handle phantom = new_reference(STRENGTH_PHANTOM, object), final = new_reference(STRENGTH_FINAL, object);
    Handle weak = new_reference(STRENGTH_WEAK, object);
    *object = NULL;
    mock_collect(effort);
    CU_ASSERT_PTR_NULL(mock_referent(*weak));
    CU_ASSERT_PTR_EQUAL(mock_referent(*phantom), mock_referent(*final));
    CU_ASSERT_PTR_EQUAL(*weak_root, mock_referent(*final));
    CU_ASSERT_EQUAL(take_all_pending(), 2);

    *final = NULL;
    mock_collect(EFFORT_FULL); /* it may have been promoted */
    CU_ASSERT_PTR_NULL(*weak_root);
    CU_ASSERT_PTR_EQUAL(mock_take_pending(), *phantom);
}

UNDER_EACH_EFFORT(objects_that_reach_one_another_are_finalized_together) {
    Handle first = mock_root(mock_new_node()), second = mock_root(mock_new_node());
    mock_set(*first, 0, *second);
    mock_set(*second, 0, *first);
    new_reference(STRENGTH_FINAL, first);
    new_reference(STRENGTH_FINAL, second);
    *first = *second = NULL;
    mock_collect(effort);
    CU_ASSERT_EQUAL(take_all_pending(), 2);
}

UNDER_EACH_EFFORT(references_found_through_a_finalizable_object_are_processed) {
    Handle live = mock_root(mock_new_node()), dead = mock_root(mock_new_node()), holder = mock_root(mock_new_array(4));
    Handle final = new_reference(STRENGTH_FINAL, holder), also_finalizable = mock_root(mock_new_node());
    uint32_t finalizable_id = mock_id(*also_finalizable);
    const Strength strengths[] = {STRENGTH_WEAK, STRENGTH_WEAK, STRENGTH_PHANTOM, STRENGTH_FINAL};
    const Handle referents[] = {live, dead, dead, also_finalizable};
    for (size_t i = 0; i < COUNT_OF(strengths); i++) {
        Object *reference = mock_new_reference(strengths[i], referents[i]);
        mock_set(*holder, i, reference);
    }
    *dead = *holder = *also_finalizable = NULL;
    mock_collect(effort);
    Object *array = mock_referent(*final);
    CU_ASSERT_PTR_EQUAL(mock_referent(mock_get(array, 0)), *live);
    CU_ASSERT_PTR_NULL(mock_referent(mock_get(array, 1)));
    CU_ASSERT_PTR_NULL(mock_referent(mock_get(array, 2)));
    CU_ASSERT_EQUAL(mock_id(mock_referent(mock_get(array, 3))), finalizable_id);
    CU_ASSERT_EQUAL(take_all_pending(), 4);
}

static void test_soft_references_give_way_before_memory_runs_out(void) {
    start_heap(4 * MIB);
    Handle block = mock_root(NULL), cache = mock_root(mock_new_array(200));
    for (size_t i = 0; i < mock_field_count(*cache); i++) {
        *block = mock_new_bytes(100 * KIB);
        Object *soft = mock_new_reference(STRENGTH_SOFT, block);
        CU_ASSERT_TRUE_FATAL(*block && soft);
        mock_set(*cache, i, soft);
    }
    CU_ASSERT_PTR_NULL(mock_referent(mock_get(*cache, 0)));
}

const CU_TestInfo reference_tests[] = {
    TEST(reference_of_any_strength_follows_a_live_referent),
    TEST(stale_soft_weak_and_phantom_references_are_cleared_and_queued_once),
    TEST(unreachable_reference_is_not_queued),
    TEST(fresh_soft_reference_holds_until_the_last_resort),
    TEST(final_reference_keeps_all_that_its_referent_reaches_and_fires_once),
    TEST(weak_clears_before_finalization_and_phantom_after),
    TEST(objects_that_reach_one_another_are_finalized_together),
    TEST(references_found_through_a_finalizable_object_are_processed),
    TEST(soft_references_give_way_before_memory_runs_out),
    CU_TEST_INFO_NULL,
};
