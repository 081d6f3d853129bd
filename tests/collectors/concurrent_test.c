/* concurrent_test.c: the collectors that move objects beside the mutators. Each test holds a cycle at some stage, and
 * acts as a mutator there. The heap is large enough that no other cycle starts, unless the test fills it. */
#include "shenandoah/shenandoah.h"
#include "tests/collectors/suite.h"
#include "zgc/colours.h"

#define HEAP_BYTES (8 * MIB)

/* What each collector calls the same moment of its cycle. */
typedef struct Moments {
    const char *marking, *end_of_marking, *judging, *moving;
} Moments;

static Moments moments(void) {
    if (mock_vm.collector->type == &zgc_type)
        return (Moments){"Concurrent Mark", "Mark End", "Concurrent Process Non-Strong References",
                         "Concurrent Relocate"};
    return (Moments){"Concurrent marking", "Final Mark", "Concurrent weak references", "Concurrent evacuation"};
}

static void run_cycle_until(const char *moment) {
    mock_hold_pause(moment);
    concurrent_heap_request_cycle(mock_vm.collector, &(CycleRequest){EFFORT_USUAL, "Test"});
    mock_await_held_pause();
}

/* A node that holds another, alone in their segment but for garbage. */
static Handle new_pair(void) {
    Handle holder = mock_root(mock_new_node());
    Object *node = mock_new_node();
    mock_set(*holder, 0, node);
    return holder;
}

/* Leaves a heap with no room for the mutators, in which half of each segment is garbage. */
static Handle fill_and_thin(void) {
    Handle list = mock_root(NULL);
    list_grow(list, 200, SIZE_MAX);
    list_thin(*list, 2);
    return list;
}

static Handle sparse_list(void) {
    Handle list = mock_root(NULL);
    list_grow(list, 100, MIB);
    list_thin(*list, 8);
    return list;
}

static void use_up_room_for_copies(void) {
    Segments *segments = &concurrent_heap->segments;
    for (Range taken; (taken = segments_take_for_copies(segments, OBJECT_LEAST_BYTES, KIB)).start;)
        gap_format(taken, NULL);
}

/* ---- Both ---- */

static void test_load_moves_the_object_and_heals_the_slot(void) {
    start_heap(HEAP_BYTES);
    Handle holder = new_pair();
    Object *original = mock_get(*holder, 0);
    Mark mark = mark_with_state(object_mark(original), MARK_LOCKED);
    object_set_mark(original, mark);
    run_cycle_until(moments().moving);
    CU_ASSERT_PTR_EQUAL(slot_load(mock_field(*holder, 0)), original);
    Object *copy = mock_get(*holder, 0);
    CU_ASSERT_PTR_NOT_EQUAL(copy, original);
    CU_ASSERT_PTR_EQUAL(slot_load(mock_field(*holder, 0)), copy);
    CU_ASSERT_EQUAL(object_mark(copy), mark);
    mock_set(copy, 1, *holder);
    finish_cycle();
    CU_ASSERT_PTR_EQUAL(mock_get(*holder, 0), copy);
    CU_ASSERT_PTR_EQUAL(mock_get(copy, 1), *holder);
    CU_ASSERT_FALSE(concurrent_heap_holds(mock_vm.collector, original));
}

static void test_object_that_is_hidden_from_the_marker_survives(void) {
    start_heap(HEAP_BYTES);
    Handle holder = new_pair(), hiding_place = mock_root(NULL);
    uint32_t id = mock_id(mock_get(*holder, 0));
    run_cycle_until(moments().marking);
    *hiding_place = mock_new_node();
    mock_set(*hiding_place, 0, mock_get(*holder, 0));
    mock_set(*holder, 0, NULL);
    finish_cycle();
    CU_ASSERT_EQUAL(mock_id(mock_get(*hiding_place, 0)), id);
}

static void test_referent_that_is_got_while_marking_survives_but_the_pause_does_not_trace_it_all(void) {
    start_heap(HEAP_BYTES);
    Handle list = mock_root(NULL);
    list_grow(list, 10, MIB);
    Handle weak = mock_root(mock_new_reference(STRENGTH_WEAK, list));
    *list = NULL;
    run_cycle_until(moments().end_of_marking);
    *list = mock_referent(*weak);
    finish_cycle();
    CU_ASSERT_EQUAL(mock_tally(moments().end_of_marking), 2);
    CU_ASSERT_PTR_EQUAL(mock_referent(*weak), *list);
    CU_ASSERT_TRUE(*list && list_is_intact(*list));
}

static void test_dead_referent_is_hidden_before_it_is_cleared(void) {
    start_heap(HEAP_BYTES);
    Handle dead = mock_root(mock_new_node()), finalizable = mock_root(mock_new_node()),
           live = mock_root(mock_new_node());
    Handle to_dead = mock_root(mock_new_reference(STRENGTH_WEAK, dead));
    Handle to_finalizable = mock_root(mock_new_reference(STRENGTH_WEAK, finalizable));
    Handle phantom = mock_root(mock_new_reference(STRENGTH_PHANTOM, finalizable));
    Handle to_live = mock_root(mock_new_reference(STRENGTH_WEAK, live));
    mock_root(mock_new_reference(STRENGTH_FINAL, finalizable));
    *dead = *finalizable = NULL;
    run_cycle_until(moments().judging);
    CU_ASSERT_TRUE(
        slot_load_bits(slot_in(*to_dead, object_shape(*to_dead)->referent_offset, mock_vm.collector->encoding)));
    CU_ASSERT_PTR_NULL(mock_referent(*to_dead));
    CU_ASSERT_PTR_NULL(mock_referent(*to_finalizable));
    CU_ASSERT_PTR_NOT_NULL(mock_referent(*phantom));
    CU_ASSERT_PTR_EQUAL(mock_referent(*to_live), *live);
    finish_cycle();
}

static void test_object_that_is_got_after_it_was_marked_for_a_finalizer_is_strongly_live(void) {
    start_heap(HEAP_BYTES);
    Handle holder = new_pair(), child = mock_root(mock_get(*holder, 0));
    Handle to_holder = mock_root(mock_new_reference(STRENGTH_WEAK, holder));
    Handle to_child = mock_root(mock_new_reference(STRENGTH_WEAK, child));
    mock_root(mock_new_reference(STRENGTH_FINAL, holder));
    *holder = *child = NULL;
    run_cycle_until(moments().end_of_marking);
    *holder = mock_referent(*to_holder);
    *child = mock_get(*holder, 0);
    mock_set(*holder, 0, NULL);
    finish_cycle();
    CU_ASSERT_PTR_EQUAL(mock_referent(*to_child), *child);
    CU_ASSERT_PTR_NULL(mock_take_pending());
}

static void test_verifier_catches_an_object_that_marking_has_missed(void) {
    start_heap(HEAP_BYTES);
    Handle holder = mock_root(mock_new_node());
    Object *garbage = mock_new_node();
    run_cycle_until(moments().judging);
    slot_store(mock_field(*holder, 0), garbage);
    CU_ASSERT_TRUE(fault_mentions("live object unmarked"));
    slot_store(mock_field(*holder, 0), NULL);
    finish_cycle();
}

static void test_heap_grows_with_live_data_and_shrinks_again(void) {
    start_growing_heap(2 * MIB, 64 * MIB);
    Handle list = mock_root(NULL);
    list_grow(list, 1000, 8 * MIB);
    mock_collect(EFFORT_FULL);
    CU_ASSERT_TRUE(mock_usage().capacity_bytes >= 16 * MIB);
    *list = NULL;
    for (int i = 0; i < 10; i++)
        mock_collect(EFFORT_FULL);
    CU_ASSERT_EQUAL(mock_usage().capacity_bytes, 2 * MIB);
}

static void test_scattered_survivors_leave_room_for_a_large_object(void) {
    start_heap(HEAP_BYTES);
    Handle list = fill_and_thin();
    CU_ASSERT_PTR_NOT_NULL(mock_new_bytes(HEAP_BYTES / 3));
    CU_ASSERT_TRUE(list_is_intact(*list));
}

static void test_cycle_reports_what_it_moves_as_copied(void) {
    start_heap(HEAP_BYTES);
    sparse_list();
    mock_collect(EFFORT_USUAL);
    CU_ASSERT_EQUAL(mock_vm.copied_bytes, mock_verify().object_bytes);
    mock_collect(EFFORT_FULL);
    CU_ASSERT_EQUAL(mock_vm.copied_bytes, mock_tally("relocated_bytes"));
}

const CU_TestInfo concurrent_tests[] = {
    TEST(load_moves_the_object_and_heals_the_slot),
    TEST(object_that_is_hidden_from_the_marker_survives),
    TEST(referent_that_is_got_while_marking_survives_but_the_pause_does_not_trace_it_all),
    TEST(dead_referent_is_hidden_before_it_is_cleared),
    TEST(object_that_is_got_after_it_was_marked_for_a_finalizer_is_strongly_live),
    TEST(verifier_catches_an_object_that_marking_has_missed),
    TEST(heap_grows_with_live_data_and_shrinks_again),
    TEST(scattered_survivors_leave_room_for_a_large_object),
    TEST(cycle_reports_what_it_moves_as_copied),
    CU_TEST_INFO_NULL,
};

/* ---- Shenandoah ---- */

static void test_pause_finishes_the_cycle_from_wherever_it_is(void) {
    const char *const pauses[] = {"Init Mark", "Final Mark", "Init Update Refs", "Final Update Refs"};
    const char *const points[] = {"Outside of Cycle", "Mark", "Evacuation", "Update Refs"};
    start_heap(HEAP_BYTES);
    for (size_t i = 0; i < COUNT_OF(pauses); i++) {
        Handle list = sparse_list();
        run_cycle_until(pauses[i]);
        mock_collect_in_pause(EFFORT_USUAL);
        finish_cycle();
        CU_ASSERT_EQUAL(mock_tally(points[i]), 1);
        CU_ASSERT_EQUAL(mock_vm.copied_bytes, mock_tally("relocated_bytes"));
        CU_ASSERT_TRUE(list_is_intact(*list));
        CU_ASSERT_TRUE(mock_usage().used_bytes < MIB / 2);
        *list = NULL;
    }
    CU_ASSERT_EQUAL(mock_tally("Degenerated GC"), COUNT_OF(pauses));
}

static void test_full_collection_in_the_middle_of_a_cycle_leaves_only_what_is_live(void) {
    start_heap(HEAP_BYTES);
    Handle list = sparse_list();
    run_cycle_until("Init Update Refs");
    mock_collect_in_pause(EFFORT_FULL);
    finish_cycle();
    CU_ASSERT_TRUE(list_is_intact(*list));
    CU_ASSERT_EQUAL(mock_usage().used_bytes, mock_verify().object_bytes);
}

static void test_object_stays_if_there_is_no_room_for_its_copy(void) {
    start_heap(HEAP_BYTES);
    Handle list = sparse_list();
    run_cycle_until("Concurrent evacuation");
    use_up_room_for_copies();
    CU_ASSERT_TRUE(list_is_intact(*list));
    finish_cycle();
    CU_ASSERT_TRUE(mock_tally("failed_evacuations") > 0);
    CU_ASSERT_TRUE(mock_vm.copied_bytes < mock_tally("relocated_bytes"));
    mock_collect(EFFORT_FULL);
    CU_ASSERT_TRUE(list_is_intact(*list));
    CU_ASSERT_TRUE(mock_usage().used_bytes < MIB / 2);
}

static void test_mutator_that_outruns_the_cycle_is_paced_and_then_stopped(void) {
    mock_set_option(&option_shenandoah_pacing_max_delay, 0);
    start_heap(HEAP_BYTES);
    run_cycle_until("Final Mark");
    churn(HEAP_BYTES / 4);
    CU_ASSERT_EQUAL(mock_tally("Pacing"), 0);
    churn(HEAP_BYTES / 2);
    CU_ASSERT_TRUE(mock_tally("Pacing") > 0);
    CU_ASSERT_EQUAL(mock_tally("Degenerated GC"), 0);
    churn(HEAP_BYTES / 2);
    CU_ASSERT_TRUE(mock_tally("Degenerated GC") > 0);
    finish_cycle();
}

static void test_humongous_objects_move_if_there_are_no_spare_addresses(void) {
    start_heap(32 * MIB);
    concurrent_heap->segments.granule_count = concurrent_heap->segments.most_used;
    check_large_survivors_make_way();
    CU_ASSERT_TRUE(mock_tally("Moving humongous objects") > 0);
}

const CU_TestInfo shenandoah_tests[] = {
    TEST(humongous_objects_move_if_there_are_no_spare_addresses),
    TEST(pause_finishes_the_cycle_from_wherever_it_is),
    TEST(full_collection_in_the_middle_of_a_cycle_leaves_only_what_is_live),
    TEST(object_stays_if_there_is_no_room_for_its_copy),
    TEST(mutator_that_outruns_the_cycle_is_paced_and_then_stopped),
    CU_TEST_INFO_NULL,
};

/* ---- ZGC ---- */

static void test_page_is_reused_while_a_slot_still_points_into_it(void) {
    start_heap(HEAP_BYTES);
    Handle holder = new_pair();
    Object *original = mock_get(*holder, 0);
    uint32_t id = mock_id(original);
    mock_collect(EFFORT_USUAL);
    churn(16 * KIB);
    CU_ASSERT_TRUE(concurrent_heap_holds(mock_vm.collector, original));
    CU_ASSERT_PTR_EQUAL(slot_load(mock_field(*holder, 0)), original);
    mock_collect(EFFORT_USUAL); /* marking remaps the slot, and then the object moves again */
    CU_ASSERT_EQUAL(mock_id(mock_get(*holder, 0)), id);
}

static void test_full_heap_stalls_the_mutator(void) {
    start_heap(HEAP_BYTES);
    Handle list = fill_and_thin();
    CU_ASSERT_TRUE(mock_tally("Allocation Stall") > 0);
    churn(2 * HEAP_BYTES);
    CU_ASSERT_TRUE(list_is_intact(*list));
    CU_ASSERT_EQUAL(mock_vm.full_collections, 0);
}

/* The mutator has to compact the pages that it loads from, and the worker the first of the rest. */
static void test_page_is_relocated_in_place_if_there_is_no_room(void) {
    start_heap(HEAP_BYTES);
    Handle list = sparse_list();
    run_cycle_until("Concurrent Relocate");
    use_up_room_for_copies();
    Object *node = *list;
    for (int i = 0; i < 200; i++)
        node = mock_get(node, 0);
    CU_ASSERT_TRUE(mock_tally("Relocation Stall") > 0);
    use_up_room_for_copies();
    uint64_t by_mutator = mock_tally("pages_relocated_in_place");
    finish_cycle();
    CU_ASSERT_TRUE(by_mutator > 0 && mock_tally("pages_relocated_in_place") > by_mutator);
    CU_ASSERT_TRUE(list_is_intact(*list));
}

static void test_each_size_of_object_has_its_size_of_page(void) {
    start_heap(2 * GIB);
    const size_t lengths[] = {200 * KIB, 3 * MIB, 5 * MIB}, page_bytes[] = {2 * MIB, 32 * MIB, 6 * MIB};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        Handle array = mock_root(mock_new_bytes(lengths[i]));
        const Object *original = *array;
        CU_ASSERT_EQUAL(segment_bytes(segment_at(&concurrent_heap->segments, original)), page_bytes[i]);
        mock_collect(EFFORT_FULL);
        CU_ASSERT_EQUAL(*array == original, i == SIZE_LARGE);
    }
}

static void test_verifier_catches_a_colour_that_would_never_be_remapped(void) {
    start_heap(HEAP_BYTES);
    Handle holder = new_pair();
    slot_store_bits(mock_field(*holder, 0), (uintptr_t)mock_get(*holder, 0) | COLOUR_MARKED_EVEN);
    CU_ASSERT_TRUE(fault_mentions("colour"));
}

const CU_TestInfo zgc_tests[] = {
    TEST(page_is_reused_while_a_slot_still_points_into_it),       TEST(full_heap_stalls_the_mutator),
    TEST(page_is_relocated_in_place_if_there_is_no_room),         TEST(each_size_of_object_has_its_size_of_page),
    TEST(verifier_catches_a_colour_that_would_never_be_remapped), CU_TEST_INFO_NULL,
};
