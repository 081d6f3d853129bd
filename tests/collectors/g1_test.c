/* g1_test.c: G1's paths, one at a time. A cycle starts only when a test asks, and a young pause promotes everything. */
#include "g1/g1.h"
#include "tests/collectors/suite.h"

#define HEAP_BYTES (32 * MIB)
#define REGION_BYTES (256 * KIB)

static G1 *g1(void) { return g1_of(mock_vm.collector); }

static void start(void) {
    mock_set_option(&option_g1_region_size, REGION_BYTES);
    mock_set_option(&option_g1_initiating_occupancy, 100);
    mock_set_option(&option_max_tenuring_threshold, 0);
    start_heap(HEAP_BYTES);
}

static void collect_young(void) { mock_collect(EFFORT_USUAL); }
static void collect_fully(void) { mock_collect(EFFORT_FULL); }

static void run_cycle_until(const char *pause) {
    mock_hold_pause(pause);
    background_request(&g1()->cycle.background);
    mock_await_held_pause();
}

static Handle tenured(Object *object) {
    Handle handle = mock_root(object);
    collect_young();
    return handle;
}

/* ---- Remembered sets ---- */

static void test_verifier_catches_a_dropped_region_barrier(void) {
    start();
    Handle old = tenured(mock_new_node());
    Object *young = mock_new_node();
    slot_store(mock_field(*old, 0), young);
    CU_ASSERT_TRUE(fault_mentions("missing card or remembered-set entry"));
    mock_set(*old, 0, young);
    CU_ASSERT_STRING_EQUAL(mock_verify().fault, "");
}

static void test_barrier_ignores_null_young_holders_and_the_same_region(void) {
    start();
    Handle old = tenured(mock_new_node());
    mock_set(*old, 0, *old);
    mock_set(*old, 1, NULL);
    Object *young = mock_new_node();
    mock_set(young, 0, *old);
    collect_young();
    CU_ASSERT_EQUAL(mock_tally("scanned_cards"), 0);
}

static void test_refinement_moves_cards_to_the_remembered_set(void) {
    mock_set_option(&option_g1_refinement_threshold, 0);
    start();
    size_t stride = CARD_BYTES / encoding_bytes(mock_vm.collector->encoding);
    Handle array = tenured(mock_new_array(LOG_CAPACITY * stride));
    Object *young = mock_new_node();
    uint32_t id = mock_id(young);
    for (size_t i = 0; i < LOG_CAPACITY; i++)
        mock_set(*array, i * stride, young);
    while (g1()->refinement.background.is_busy)
        yield_processor();
    CU_ASSERT_EQUAL(region_at(&g1()->regions, young)->remembered.card_count, LOG_CAPACITY);
    CU_ASSERT_EQUAL(*card_table_card(&g1()->regions.cards, mock_field(*array, 0).address), CARD_CLEAN);
    collect_young();
    CU_ASSERT_EQUAL(mock_tally("scanned_cards"), LOG_CAPACITY);
    CU_ASSERT_EQUAL(mock_id(mock_get(*array, stride)), id);
}

/* ---- Marking ---- */

/* An old weak reference to an old node that nothing else holds. */
static Handle weakly_held_node(void) {
    Handle node = mock_root(mock_new_node()), reference = mock_root(mock_new_reference(STRENGTH_WEAK, node));
    collect_fully();
    *node = NULL;
    return reference;
}

static void test_cycle_clears_references_and_weak_roots_and_unloads_classes(void) {
    start();
    Handle loader = mock_root(mock_new_node()), weak_root = mock_weak_root(*loader), reference = weakly_held_node();
    const Shape *shape = mock_define_class(*loader);
    *loader = NULL;
    run_cycle();
    CU_ASSERT_PTR_NULL(mock_referent(*reference));
    CU_ASSERT_PTR_EQUAL(mock_take_pending(), *reference);
    CU_ASSERT_PTR_NULL(*weak_root);
    CU_ASSERT_TRUE(mock_class_is_freed(shape));
}

static void test_referent_that_is_read_during_marking_survives(void) {
    start();
    Handle reference = weakly_held_node();
    run_cycle_until("G1 Remark");
    Handle node = mock_root(mock_referent(*reference));
    finish_cycle();
    CU_ASSERT_PTR_NOT_NULL(*node);
    CU_ASSERT_PTR_EQUAL(mock_referent(*reference), *node);
}

/* Hides an old node from the marker, which has traced all else, and leaves it where only a barrier can tell of it. */
static void hide_node_until_cleanup(bool runs_barrier) {
    start();
    mock_vm.verifies = false;
    Handle holder = mock_root(mock_new_node()), node = mock_root(mock_new_node());
    collect_fully();
    Object *hidden = *node;
    *node = NULL;
    run_cycle_until("G1 Remark");
    slot_store(mock_field(*holder, 0), hidden);
    if (runs_barrier)
        mock_set(*holder, 0, hidden);
    mock_hold_pause("G1 Cleanup");
    mock_await_held_pause();
}

static void test_overwritten_reference_is_marked(void) {
    hide_node_until_cleanup(true);
    CU_ASSERT_STRING_EQUAL(mock_verify().fault, "");
    finish_cycle();
}

static void test_verifier_catches_a_dropped_snapshot_barrier(void) {
    hide_node_until_cleanup(false);
    CU_ASSERT_TRUE(fault_mentions("live object unmarked after remark"));
    finish_cycle();
}

static void test_full_collection_abandons_the_cycle_and_the_next_is_sound(void) {
    start();
    Handle list = mock_root(NULL);
    list_grow(list, 100, 4 * MIB);
    run_cycle_until("G1 Remark");
    list_thin(*list, 2);
    collect_fully();
    finish_cycle();
    CU_ASSERT_EQUAL(mock_tally("Remark"), 0);
    run_cycle();
    CU_ASSERT_EQUAL(mock_tally("Cleanup"), 1);
    CU_ASSERT_TRUE(list_is_intact(*list));
}

/* ---- Reclaiming old regions ---- */

static void test_remark_frees_regions_with_nothing_live(void) {
    start();
    Handle list = mock_root(NULL);
    list_grow(list, 100, 4 * MIB);
    collect_young();
    *list = NULL;
    run_cycle();
    CU_ASSERT_TRUE(mock_tally("freed_regions") >= 4 * MIB / REGION_BYTES);
    CU_ASSERT_EQUAL(mock_usage().used_bytes, 0);
}

static void test_mixed_pauses_take_the_emptiest_regions_first(void) {
    mock_set_option(&option_g1_heap_waste_percent, 0);
    start();
    Handle dense = mock_root(NULL), sparse = mock_root(NULL);
    list_grow(dense, 100, 6 * MIB);
    collect_young();
    list_grow(sparse, 100, 6 * MIB);
    collect_young();
    list_thin(*dense, 2);
    list_thin(*sparse, 20);
    run_cycle();
    collect_young();
    CU_ASSERT_EQUAL(mock_tally("Prepare Mixed"), 1);

    size_t copied_before = mock_vm.copied_bytes;
    collect_young();
    CU_ASSERT_TRUE(mock_tally("old_regions") > 0);
    CU_ASSERT_TRUE(mock_vm.copied_bytes - copied_before < mock_tally("old_regions") * REGION_BYTES / 10);
    while (g1()->policy.stage == STAGE_MIXED)
        collect_young();
    CU_ASSERT_TRUE(mock_usage().used_bytes < 5 * MIB);
    CU_ASSERT_TRUE(list_is_intact(*dense) && list_is_intact(*sparse));
    CU_ASSERT_EQUAL(mock_vm.full_collections, 0);
}

static void test_old_objects_that_a_mixed_pause_copies_are_not_promoted_again(void) {
    mock_set_option(&option_g1_heap_waste_percent, 0);
    start();
    Handle list = mock_root(NULL);
    size_t young_bytes = list_grow(list, 100, 4 * MIB);
    collect_young();
    list_thin(*list, 4);
    run_cycle();
    while (g1()->policy.stage != STAGE_YOUNG_ONLY)
        collect_young();
    CU_ASSERT_TRUE(mock_vm.copied_bytes > young_bytes);
    CU_ASSERT_EQUAL(mock_vm.promoted_bytes, young_bytes);
}

static void test_humongous_objects_move_as_a_last_resort(void) {
    start_heap(16 * MIB);
    check_large_survivors_make_way();
    CU_ASSERT_TRUE(mock_tally("Moving humongous objects") > 0);
}

static void test_young_pause_reclaims_only_the_humongous_arrays_that_nothing_holds(void) {
    start();
    Handle old = tenured(mock_new_node()), rooted = mock_root(mock_new_bytes(MIB));
    Object *held = mock_new_bytes(MIB);
    mock_set(*old, 0, held);
    Handle dead = mock_weak_root(mock_new_bytes(MIB));
    for (int i = 0; i < 2; i++) /* the first uses up the remembered set */
        collect_young();
    CU_ASSERT_EQUAL(mock_tally("reclaimed_humongous"), 1);
    CU_ASSERT_PTR_NULL(*dead);
    CU_ASSERT_PTR_EQUAL(mock_get(*old, 0), held);
    *rooted = NULL;
    mock_set(*old, 0, NULL);
    collect_young();
    CU_ASSERT_EQUAL(mock_tally("reclaimed_humongous"), 3);
}

static void test_cycle_tracks_again_the_arrays_that_a_full_collection_kept(void) {
    start();
    Handle array = mock_root(mock_new_bytes(MIB));
    collect_fully();
    run_cycle();
    *array = NULL;
    collect_young();
    CU_ASSERT_EQUAL(mock_tally("reclaimed_humongous"), 1);
}

/* ---- Failure ---- */

static void test_evacuation_failure_during_marking_leaves_a_sound_heap(void) {
    start();
    run_cycle_until("G1 Remark");
    Handle list = mock_root(NULL);
    churn(8 * HEAP_BYTES); /* teaches the policy that nothing survives */
    while (mock_vm.failed_promotions == 0)
        list_grow(list, 100, REGION_BYTES);
    CU_ASSERT_EQUAL(mock_tally("To-space exhausted"), 1);
    finish_cycle();
    CU_ASSERT_TRUE(list_is_intact(*list));
}

static void test_full_collection_fills_the_heap_and_makes_room_among_scattered_survivors(void) {
    start();
    Handle list = mock_root(NULL);
    CU_ASSERT_TRUE(list_grow(list, 1000, SIZE_MAX) > HEAP_BYTES / 100 * 98);
    list_thin(*list, 10);
    CU_ASSERT_PTR_NOT_NULL(mock_new_bytes(HEAP_BYTES / 4 * 3));
    CU_ASSERT_TRUE(list_is_intact(*list));
}

/* ---- The policy, given made-up measurements ---- */

static size_t eden_after_pauses(uint64_t pause_ns) {
    EvacuationReport report = {.result.work.copied_bytes = MIB, .young_bytes = 4 * MIB, .trace_ns = pause_ns};
    for (int i = 0; i < 40; i++)
        policy_observe_evacuation(&g1()->policy, &report, pause_ns, 0);
    return g1()->policy.eden_regions * REGION_BYTES;
}

static void test_eden_is_as_large_as_the_pause_goal_allows(void) {
    mock_set_option(&option_g1_pause_goal_millis, 10);
    start();
    size_t eden_bytes = eden_after_pauses(5 * NS_PER_MS);
    CU_ASSERT_TRUE(eden_bytes >= 7 * MIB && eden_bytes <= 8 * MIB);
    CU_ASSERT_EQUAL(eden_after_pauses(1000), HEAP_BYTES / REGION_BYTES * 60 / 100 * REGION_BYTES);
    CU_ASSERT_EQUAL(eden_after_pauses(NS_PER_SECOND), HEAP_BYTES / REGION_BYTES * 5 / 100 * REGION_BYTES);
}

const CU_TestInfo g1_tests[] = {
    TEST(verifier_catches_a_dropped_region_barrier),
    TEST(barrier_ignores_null_young_holders_and_the_same_region),
    TEST(refinement_moves_cards_to_the_remembered_set),
    TEST(cycle_clears_references_and_weak_roots_and_unloads_classes),
    TEST(referent_that_is_read_during_marking_survives),
    TEST(overwritten_reference_is_marked),
    TEST(verifier_catches_a_dropped_snapshot_barrier),
    TEST(full_collection_abandons_the_cycle_and_the_next_is_sound),
    TEST(remark_frees_regions_with_nothing_live),
    TEST(mixed_pauses_take_the_emptiest_regions_first),
    TEST(old_objects_that_a_mixed_pause_copies_are_not_promoted_again),
    TEST(humongous_objects_move_as_a_last_resort),
    TEST(young_pause_reclaims_only_the_humongous_arrays_that_nothing_holds),
    TEST(cycle_tracks_again_the_arrays_that_a_full_collection_kept),
    TEST(evacuation_failure_during_marking_leaves_a_sound_heap),
    TEST(full_collection_fills_the_heap_and_makes_room_among_scattered_survivors),
    TEST(eden_is_as_large_as_the_pause_goal_allows),
    CU_TEST_INFO_NULL,
};
