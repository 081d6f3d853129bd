/* tracing_test.c: every collector keeps what is reachable, as it was, and nothing else. */
#include "tests/collectors/suite.h"

static void make_ring(Handle ring, size_t nodes) {
    Handle first = mock_root(*ring = mock_new_node());
    for (size_t i = 1; i < nodes; i++) {
        Object *node = mock_new_node();
        mock_set(node, 0, *ring);
        *ring = node;
    }
    mock_set(*first, 0, *ring);
    *first = NULL;
}

/* Gives each field a node of its own, and returns the first one's identity. */
static uint32_t fill_with_nodes(Handle holder) {
    for (size_t i = 0; i < mock_field_count(*holder); i++) {
        Object *node = mock_new_node();
        mock_set(*holder, i, node);
    }
    return mock_id(mock_get(*holder, 0));
}

static bool holds_nodes_from(Object *holder, uint32_t first_id) {
    for (size_t i = 0; i < mock_field_count(holder); i++)
        if (mock_id(mock_get(holder, i)) != first_id + i)
            return false;
    return true;
}

/* Once with the holder new, and once with it as old as an object gets. */
static void check_every_field_is_traced(Object *object) {
    Handle holder = mock_root(object);
    for (int round = 0; round < 2; round++) {
        churn(KIB);
        uint32_t first_id = fill_with_nodes(holder);
        mock_collect(EFFORT_USUAL);
        CU_ASSERT_TRUE(holds_nodes_from(*holder, first_id));
        mock_collect(EFFORT_FULL);
        CU_ASSERT_TRUE(holds_nodes_from(*holder, first_id));
    }
}

static void test_rooted_cycle_survives_and_unrooted_cycle_dies(void) {
    start_heap(4 * MIB);
    Handle dropped = mock_root(NULL), kept = mock_root(NULL);
    make_ring(dropped, 5);
    make_ring(kept, 3);
    Handle watch = mock_weak_root(*dropped);
    *dropped = NULL;
    mock_collect(EFFORT_FULL);
    CU_ASSERT_PTR_EQUAL(mock_get(mock_get(mock_get(*kept, 0), 0), 0), *kept);
    CU_ASSERT_PTR_NULL(*watch);
    CU_ASSERT_TRUE(usage_agrees_with(3 * object_bytes(*kept)));
}

static void test_shared_object_stays_one_object(void) {
    start_heap(4 * MIB);
    Handle shared = mock_root(mock_new_node()), alias = mock_root(*shared), holder = mock_root(mock_new_node());
    mock_set(*holder, 0, *shared);
    mock_set(*holder, 1, *shared);
    mock_collect(EFFORT_USUAL);
    CU_ASSERT_PTR_EQUAL(*alias, *shared);
    CU_ASSERT_PTR_EQUAL(mock_get(*holder, 0), *shared);
    CU_ASSERT_PTR_EQUAL(mock_get(*holder, 1), *shared);
}

static void test_fields_beyond_the_near_map_are_traced(void) {
    start_heap(4 * MIB);
    check_every_field_is_traced(mock_new_record());
}

static void test_static_fields_are_traced(void) {
    start_heap(4 * MIB);
    check_every_field_is_traced(mock_new_mirror(601));
}

static void test_huge_array_is_traced_to_its_end(void) {
    start_heap(16 * MIB);
    check_every_field_is_traced(mock_new_array(100003));
}

static void test_objects_of_every_small_size_move_intact(void) {
    start_heap(4 * MIB);
    Handle list = mock_root(NULL);
    for (size_t length = 0; length < 600; length++) {
        list_push_bytes(list, length);
        if (length % 50 == 0)
            mock_new_bytes(0); /* so that compaction moves objects by less than their size */
    }
    mock_collect(EFFORT_USUAL);
    CU_ASSERT_TRUE(list_is_intact(*list));
    mock_collect(EFFORT_FULL);
    CU_ASSERT_TRUE(list_is_intact(*list));
}

static void test_lock_bits_and_hash_survive_moves(void) {
    start_heap(4 * MIB);
    for (MarkState state = MARK_UNLOCKED; state < MARK_FORWARDED; state++) {
        Mark mark = mark_with_state((Mark)MARK_HASH_MASK << MARK_HASH_SHIFT, state);
        Handle object = mock_root(mock_new_node());
        object_set_mark(*object, mark);
        mock_collect(EFFORT_USUAL);
        mock_collect(EFFORT_FULL);
        CU_ASSERT_EQUAL(mark_with_age(object_mark(*object), 0), mark);
    }
}

/* Whichever field is visited first, the teeth of one comb pile up on the work list. */
static void test_long_combs_need_no_recursion(void) {
    const size_t joints = 100000;
    start_heap(64 * MIB);
    for (size_t spine = 0; spine < MOCK_NODE_FIELDS; spine++) {
        Handle comb = mock_root(NULL);
        for (size_t i = 0; i < joints; i++) {
            Object *joint = mock_new_node();
            mock_set(joint, spine, *comb);
            *comb = joint;
            Object *tooth = mock_new_node();
            mock_set(*comb, 1 - spine, tooth);
        }
    }
    mock_collect(EFFORT_USUAL);
    mock_collect(EFFORT_FULL);
    CU_ASSERT_EQUAL(mock_verify().object_count, 4 * joints);
}

/* Workers meet at every leaf, from different directions. */
static void test_objects_that_many_arrays_share_are_copied_once(void) {
    const size_t length = 20000, ways = 6;
    start_heap(32 * MIB);
    Handle arrays = mock_root(mock_new_array(ways)), leaves = mock_root(mock_new_array(length));
    uint32_t first_id = fill_with_nodes(leaves);
    for (size_t way = 0; way < ways; way++) {
        Object *array = mock_new_array(length);
        mock_set(*arrays, way, array);
        for (size_t i = 0; i < length; i++)
            mock_set(array, way % 2 ? length - 1 - i : i, mock_get(*leaves, i));
    }
    for (Effort effort = EFFORT_USUAL; effort <= EFFORT_FULL; effort++) {
        mock_collect(effort);
        CU_ASSERT_EQUAL(mock_verify().object_count, 2 + ways + length);
        CU_ASSERT_TRUE(holds_nodes_from(mock_get(*arrays, 0), first_id));
    }
}

static void test_weak_root_follows_the_live_and_forgets_the_dead(void) {
    start_heap(4 * MIB);
    for (Effort effort = EFFORT_USUAL; effort <= EFFORT_FULL; effort++) {
        Handle to_dead = mock_weak_root(mock_new_node());
        Handle live = mock_root(mock_new_node()), to_live = mock_weak_root(*live);
        mock_collect(effort);
        CU_ASSERT_PTR_NULL(*to_dead);
        CU_ASSERT_PTR_EQUAL(*to_live, *live);
    }
}

const CU_TestInfo tracing_tests[] = {
    TEST(rooted_cycle_survives_and_unrooted_cycle_dies),
    TEST(shared_object_stays_one_object),
    TEST(fields_beyond_the_near_map_are_traced),
    TEST(static_fields_are_traced),
    TEST(huge_array_is_traced_to_its_end),
    TEST(objects_of_every_small_size_move_intact),
    TEST(lock_bits_and_hash_survive_moves),
    TEST(long_combs_need_no_recursion),
    TEST(objects_that_many_arrays_share_are_copied_once),
    TEST(weak_root_follows_the_live_and_forgets_the_dead),
    CU_TEST_INFO_NULL,
};
