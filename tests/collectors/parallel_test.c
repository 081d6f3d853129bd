/* parallel_test.c: the parallel collector's ergonomics, on invented times; and that the heap obeys them. */
#include "kit/generational_heap.h"
#include "parallel/ergonomics.h"
#include "tests/collectors/suite.h"

/* ---- The arithmetic ---- */

static const GenerationSizes bounds = {.initial_young = 8 * MIB, .max_young = 96 * MIB};
static uint64_t now_ns;

static Ergonomics start_ergonomics(void) { return ergonomics_create(bounds, now_ns = 0); }

static Interval pause_after(uint64_t mutator_ms, uint64_t pause_ms) {
    now_ns += (mutator_ms + pause_ms) * NS_PER_MS;
    return (Interval){now_ns - pause_ms * NS_PER_MS, now_ns};
}

static void scavenge_often(Ergonomics *ergonomics, uint64_t mutator_ms, uint64_t pause_ms, size_t survivor_bytes) {
    for (int i = 0; i < 100; i++)
        ergonomics_observe_young(ergonomics, pause_after(mutator_ms, pause_ms),
                                 &(EvacuationResult){.work = {.copied_bytes = survivor_bytes}});
}

static void test_young_generation_grows_for_throughput_and_shrinks_for_footprint(void) {
    Ergonomics ergonomics = start_ergonomics();
    scavenge_often(&ergonomics, 10, 1, 0);
    CU_ASSERT_EQUAL(ergonomics.young_bytes, bounds.max_young);
    scavenge_often(&ergonomics, 1000, 1, 0);
    CU_ASSERT_EQUAL(ergonomics.young_bytes, bounds.initial_young);
}

static void test_pause_goal_comes_before_throughput(void) {
    mock_set_option(&option_pause_goal_millis, 5);
    Ergonomics ergonomics = start_ergonomics();
    scavenge_often(&ergonomics, 10, 6, 0);
    CU_ASSERT_TRUE(ergonomics.young_bytes < bounds.initial_young);
    scavenge_often(&ergonomics, 10, 4, 0);
    CU_ASSERT_EQUAL(ergonomics.young_bytes, bounds.max_young);
}

static void test_survivor_spaces_follow_the_survivors_up_to_a_third(void) {
    Ergonomics ergonomics = start_ergonomics();
    scavenge_often(&ergonomics, 10, 1, 16 * MIB);
    CU_ASSERT_EQUAL(ergonomics.survivor_bytes, 18 * MIB);
    scavenge_often(&ergonomics, 10, 1, 60 * MIB);
    CU_ASSERT_EQUAL(ergonomics.survivor_bytes, bounds.max_young / 3);
    scavenge_often(&ergonomics, 10, 1, 0);
    CU_ASSERT_EQUAL(ergonomics.survivor_bytes, generation_survivor_bytes(bounds.max_young));
}

static void test_tenuring_shifts_work_to_the_cheaper_kind_of_collection(void) {
    Ergonomics ergonomics = start_ergonomics();
    scavenge_often(&ergonomics, 10, 1, 0);
    CU_ASSERT_EQUAL(ergonomics.tenuring_threshold, 1);
    for (int i = 0; i < 30; i++) {
        ergonomics_observe_full(&ergonomics, pause_after(10, 50));
        ergonomics_observe_young(&ergonomics, pause_after(10, 1), &(EvacuationResult){0});
    }
    CU_ASSERT_EQUAL(ergonomics.tenuring_threshold, MARK_AGE_LIMIT);
}

/* 0 if it never does. */
static unsigned collections_until_it_gives_up(uint64_t pause_ms, size_t used_percent) {
    Ergonomics ergonomics = start_ergonomics();
    for (unsigned count = 1; count < 100; count++) {
        ergonomics_observe_full(&ergonomics, pause_after(1, pause_ms));
        if (ergonomics_judge_overhead(&ergonomics, &(CollectionRequest){EFFORT_USUAL, KIB},
                                      (HeapUsage){used_percent, 100, 100}) == OUTCOME_OVERHEAD_LIMIT)
            return count;
    }
    return 0;
}

static void test_overhead_limit_takes_five_collections_that_are_both_slow_and_futile(void) {
    CU_ASSERT_EQUAL(collections_until_it_gives_up(100, 99), 5);
    CU_ASSERT_EQUAL(collections_until_it_gives_up(10, 99), 0);
    CU_ASSERT_EQUAL(collections_until_it_gives_up(100, 97), 0);
    mock_set_option(&option_use_gc_overhead_limit, false);
    CU_ASSERT_EQUAL(collections_until_it_gives_up(100, 99), 0);
}

const CU_TestInfo ergonomics_tests[] = {
    TEST(young_generation_grows_for_throughput_and_shrinks_for_footprint),
    TEST(pause_goal_comes_before_throughput),
    TEST(survivor_spaces_follow_the_survivors_up_to_a_third),
    TEST(tenuring_shifts_work_to_the_cheaper_kind_of_collection),
    TEST(overhead_limit_takes_five_collections_that_are_both_slow_and_futile),
    CU_TEST_INFO_NULL,
};

/* ---- The heap. Each test sets a goal that no timing can meet, or needs none. ---- */

static const Generations *spaces(void) { return &generational_heap(mock_vm.collector)->spaces; }

static void test_eden_grows_while_the_throughput_goal_is_missed(void) {
    mock_set_option(&option_gc_time_ratio, UINT64_MAX);
    start_growing_heap(2 * MIB, 48 * MIB);
    churn(32 * MIB);
    CU_ASSERT_EQUAL(space_capacity(&spaces()->eden), generation_eden_bytes(16 * MIB));
    CU_ASSERT_EQUAL(mock_vm.full_collections, 0);
}

static void test_survivor_spaces_take_room_from_eden_and_give_it_back(void) {
    start_heap(48 * MIB);
    size_t usual_eden_bytes = space_capacity(&spaces()->eden);
    Handle list = mock_root(NULL);
    for (int round = 0; round < 4; round++) {
        size_t promoted_bytes = mock_vm.promoted_bytes;
        *list = NULL;
        list_grow(list, 100, 3 * MIB); /* twice what a survivor space starts with */
        mock_collect(EFFORT_USUAL);
        CU_ASSERT_EQUAL(mock_vm.promoted_bytes > promoted_bytes, round == 0);
    }
    CU_ASSERT_TRUE(space_capacity(&spaces()->eden) <= 10 * MIB);
    CU_ASSERT_TRUE(list_is_intact(*list));
    *list = NULL;
    for (int round = 0; round < 8; round++)
        mock_collect(EFFORT_USUAL);
    CU_ASSERT_EQUAL(space_capacity(&spaces()->eden), usual_eden_bytes);
}

static void test_overhead_limit_ends_a_slow_death_and_the_heap_recovers(void) {
    mock_set_option(&option_gc_time_limit, 0);
    mock_set_option(&option_gc_heap_free_limit, 20);
    start_heap(8 * MIB);
    Handle list = mock_root(NULL);
    size_t live_bytes = 0;
    while (list_push_bytes(list, 1000) && mock_new_bytes(20000))
        live_bytes += 1040;
    CU_ASSERT_TRUE(mock_vm.hit_overhead_limit);
    CU_ASSERT_TRUE(live_bytes < mock_usage().limit_bytes / 10 * 9);
    *list = NULL;
    CU_ASSERT_TRUE(list_grow(list, 1000, 4 * MIB) >= 4 * MIB);
}

const CU_TestInfo adaptive_tests[] = {
    TEST(eden_grows_while_the_throughput_goal_is_missed),
    TEST(survivor_spaces_take_room_from_eden_and_give_it_back),
    TEST(overhead_limit_ends_a_slow_death_and_the_heap_recovers),
    CU_TEST_INFO_NULL,
};
