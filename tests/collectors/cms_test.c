/* cms_test.c: cycles, what mutators and young collections may do in the middle of one, and the ways in which it fails.
 * No cycle starts unless a test asks for it. Most tests hold it just before remark, when all has been marked once. */
#include "cms/pacer.h"
#include "tests/collectors/suite.h"

#include <string.h>

#define FAILURE "Concurrent Mode Failure"

static void make_all_old(void) { mock_collect(EFFORT_FULL); }

static void mark_until_remark(void) {
    Option usual = option_cms_initiating_occupancy_fraction;
    mock_hold_pause("CMS Final Remark");
    option_cms_initiating_occupancy_fraction.number = 0;
    mock_collect(EFFORT_USUAL);
    option_cms_initiating_occupancy_fraction = usual;
    mock_await_held_pause();
}

/* ---- An undisturbed cycle ---- */

static void test_cycle_frees_old_garbage_and_moves_nothing(void) {
    start_with_old(8 * MIB);
    Handle dropped = mock_root(NULL), kept = mock_root(NULL);
    list_grow(dropped, 100, MIB);
    size_t kept_bytes = list_grow(kept, 100, MIB);
    make_all_old();
    Object *dead = mock_get(*dropped, 1), *live = *kept;
    *dropped = NULL;
    run_cycle();
    CU_ASSERT_EQUAL(mock_usage().used_bytes, kept_bytes);
    CU_ASSERT_EQUAL(mock_tally("concurrently_marked_bytes"), kept_bytes);
    CU_ASSERT_PTR_EQUAL(*kept, live);
    CU_ASSERT_TRUE(list_is_intact(*kept));
    CU_ASSERT_EQUAL(((uint64_t *)dead)[4], POISON);
    CU_ASSERT_EQUAL(mock_vm.full_collections, 1);
    const char *const steps[] = {"Initial Mark", "Concurrent Mark",  "Concurrent Preclean",
                                 "Remark",       "Concurrent Sweep", "Concurrent Reset"};
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        CU_ASSERT_EQUAL(mock_tally(steps[i]), 1);
}

static void test_only_live_young_objects_keep_old_ones(void) {
    start_with_old(8 * MIB);
    Handle kept = mock_root(NULL), dropped = mock_root(NULL), holder = mock_root(mock_new_node());
    size_t kept_bytes = list_grow(kept, 100, 100 * KIB) + object_bytes(*holder);
    list_grow(dropped, 100, 100 * KIB);
    make_all_old();
    list_push_bytes(kept, 1);
    list_push_bytes(dropped, 1);
    mock_set(*holder, 0, *kept);
    *kept = *dropped = NULL;
    run_cycle();
    CU_ASSERT_EQUAL(mock_tally("concurrently_marked_bytes"), kept_bytes);
    CU_ASSERT_EQUAL(mock_tally("remarked_bytes"), 0);
    CU_ASSERT_TRUE(list_is_intact(mock_get(*holder, 0)));
}

static void test_cycle_clears_references_and_weak_roots_and_unloads_classes(void) {
    start_with_old(4 * MIB);
    Handle object = mock_root(mock_new_node()), weak_root = mock_weak_root(*object);
    Handle old = mock_root(mock_new_reference(STRENGTH_WEAK, object));
    const Shape *shape = mock_define_class(*object);
    mock_set(*object, 0, mock_new_instance(shape));
    make_all_old();
    Handle young = mock_root(mock_new_reference(STRENGTH_PHANTOM, object));
    *object = NULL;
    run_cycle();
    CU_ASSERT_TRUE(!mock_referent(*old) && !mock_referent(*young) && !*weak_root);
    CU_ASSERT_TRUE(mock_take_pending() && mock_take_pending() && !mock_take_pending());
    CU_ASSERT_TRUE(mock_class_is_freed(shape));
}

static void test_reference_on_a_dirty_card_fires_once(void) {
    start_with_old(4 * MIB);
    Handle list = mock_root(NULL);
    list_grow(list, 10, KIB);
    Handle final = mock_root(mock_new_reference(STRENGTH_FINAL, list));
    make_all_old();
    *list = NULL;
    mock_set(*final, 0, *final);
    run_cycle();
    CU_ASSERT_PTR_EQUAL(mock_take_pending(), *final);
    CU_ASSERT_PTR_NULL(mock_take_pending());
    CU_ASSERT_TRUE(list_is_intact(mock_referent(*final)));
}

static void test_cycles_start_at_the_initiating_occupancy(void) {
    start_with_old(8 * MIB);
    mock_set_option(&option_cms_initiating_occupancy_fraction, 50);
    mock_hold_pause("CMS Initial Mark");
    Handle list = mock_root(NULL);
    list_grow(list, 100, 3 * MIB);
    mock_collect(EFFORT_USUAL);
    CU_ASSERT_FALSE(pacer_should_start(&(Pacer){generational_heap(mock_vm.collector)}));
    list_grow(list, 100, 2 * MIB);
    mock_collect(EFFORT_USUAL);
    mock_await_held_pause();
    finish_cycle();
    CU_ASSERT_EQUAL(mock_tally("Remark"), 1);
}

/* ---- Changes in the middle of marking ---- */

/* An old list that marking has not found, since only a weak root leads to it, and an old node that it has scanned. */
typedef struct Hiding {
    Handle unmarked, scanned;
} Hiding;

static Hiding hide_a_list(void) {
    start_with_old(4 * MIB);
    Handle list = mock_root(NULL);
    list_grow(list, 100, 10 * KIB);
    Hiding hiding = {mock_weak_root(*list), mock_root(mock_new_node())};
    make_all_old();
    *list = NULL;
    mark_until_remark();
    return hiding;
}

static void expect_list_to_survive(Hiding hiding) {
    finish_cycle();
    CU_ASSERT_TRUE(*hiding.unmarked && list_is_intact(*hiding.unmarked));
    CU_ASSERT_TRUE(mock_tally("remarked_bytes") >= 10 * KIB);
}

static void test_remark_finds_what_a_root_has_gained(void) {
    Hiding hiding = hide_a_list();
    mock_root(*hiding.unmarked);
    expect_list_to_survive(hiding);
}

static void test_remark_finds_what_a_scanned_object_has_gained(void) {
    Hiding hiding = hide_a_list();
    mock_set(*hiding.scanned, 0, *hiding.unmarked);
    expect_list_to_survive(hiding);
}

static void test_store_is_remembered_after_a_young_collection_has_cleaned_its_card(void) {
    Hiding hiding = hide_a_list();
    mock_set(*hiding.scanned, 0, *hiding.unmarked);
    mock_collect(EFFORT_USUAL);
    CU_ASSERT_EQUAL(*card_for(mock_vm.collector->barriers.card_base, mock_field(*hiding.scanned, 0).address),
                    CARD_CLEAN);
    expect_list_to_survive(hiding);
}

static void test_remark_goes_through_objects_that_are_young_or_promoted_or_born_old(void) {
    enum { YOUNG, PROMOTED, BORN_OLD };
    for (int kind = YOUNG; kind <= BORN_OLD; kind++) {
        mock_set_option(&option_max_tenuring_threshold, 0);
        mock_set_option(&option_pretenure_size_threshold, 4 * KIB);
        Hiding hiding = hide_a_list();
        Object *between = mock_new_array(kind == BORN_OLD ? 4 * KIB : 1);
        mock_set(between, 0, *hiding.unmarked);
        mock_set(*hiding.scanned, 0, between);
        if (kind == PROMOTED)
            mock_collect(EFFORT_USUAL);
        expect_list_to_survive(hiding);
        mock_vm_stop();
    }
}

static void test_old_instance_keeps_a_class_whose_anchor_is_young(void) {
    start_with_old(4 * MIB);
    Handle instance = mock_root(NULL), loader = mock_root(mock_new_node());
    const Shape *shape = mock_define_class(*loader);
    *instance = mock_new_instance(shape);
    object_set_mark(*instance, mark_with_age(object_mark(*instance), MARK_AGE_LIMIT));
    *loader = NULL;
    mock_collect(EFFORT_USUAL);
    CU_ASSERT_EQUAL(mock_vm.promoted_bytes, object_bytes(*instance));
    run_cycle();
    CU_ASSERT_FALSE(mock_class_is_freed(shape));
    *instance = NULL;
    run_cycle();
    CU_ASSERT_TRUE(mock_class_is_freed(shape));
}

static void test_reference_that_the_program_clears_is_not_queued(void) {
    start_with_old(4 * MIB);
    Handle object = mock_root(mock_new_node()), weak = mock_root(mock_new_reference(STRENGTH_WEAK, object));
    make_all_old();
    *object = NULL;
    mark_until_remark();
    slot_store(slot_in(*weak, object_shape(*weak)->referent_offset, mock_vm.collector->encoding), NULL);
    finish_cycle();
    CU_ASSERT_PTR_NULL(mock_take_pending());
}

static void test_verifier_catches_a_dropped_barrier_before_remark_and_after(void) {
    Hiding hiding = hide_a_list();
    Verdict verdicts[2];
    mock_vm.next_verdict = verdicts;
    slot_store(mock_field(*hiding.scanned, 0), *hiding.unmarked);
    finish_cycle();
    CU_ASSERT_PTR_NOT_NULL(strstr(verdicts[0].fault, "missing card for a store into a marked object"));
    CU_ASSERT_PTR_NOT_NULL(strstr(verdicts[1].fault, "live object unmarked"));
}

/* ---- The old generation's holes, and failures ---- */

static void test_promotion_fills_holes_among_objects_whose_cards_are_being_scanned(void) {
    mock_set_option(&option_max_tenuring_threshold, 0);
    start_with_old(16 * MIB);
    Handle table = mock_root(mock_new_array(10000)), list = mock_root(NULL);
    uint64_t random = 1;
    for (int round = 1; mock_vm.promoted_bytes < 40 * MIB; round++) {
        for (int i = 0; i < 5000; i++) {
            *list = NULL;
            list_push_bytes(list, random_next(&random) % 600);
            size_t index = random_next(&random) % mock_field_count(*table);
            Object *former = mock_get(*table, index);
            if (former && random_next(&random) % 2)
                mock_set(former, 0, *list);
            else
                mock_set(*table, index, *list);
        }
        mock_collect(EFFORT_USUAL);
        if (round % 3 == 0)
            run_cycle();
    }
    size_t damaged = 0;
    for (size_t i = 0; i < mock_field_count(*table); i++)
        damaged += !list_is_intact(mock_get(*table, i));
    CU_ASSERT_EQUAL(damaged, 0);
    CU_ASSERT_EQUAL(mock_vm.full_collections, 0);
}

static void test_cycle_that_falls_behind_gives_way_to_compaction(void) {
    start_with_old(4 * MIB);
    Handle list = mock_root(NULL);
    list_grow(list, 100, MIB);
    mark_until_remark();
    while (mock_vm.full_collections == 0) {
        *list = NULL;
        list_grow(list, 100, MIB);
        mock_collect(EFFORT_USUAL);
    }
    finish_cycle();
    CU_ASSERT_EQUAL(mock_tally(FAILURE), 1);
    CU_ASSERT_EQUAL(mock_tally("Remark"), 0);
    CU_ASSERT_TRUE(list_is_intact(*list));

    *list = NULL;
    run_cycle();
    CU_ASSERT_EQUAL(mock_tally("concurrently_marked_bytes") + mock_tally("remarked_bytes"), 0);
}

static void test_requested_full_collection_interrupts_a_cycle(void) {
    Hiding hiding = hide_a_list();
    mock_collect(EFFORT_FULL);
    finish_cycle();
    CU_ASSERT_PTR_NULL(*hiding.unmarked);
    CU_ASSERT_EQUAL(mock_tally("Concurrent Mode Interrupted"), 1);
    CU_ASSERT_EQUAL(mock_tally(FAILURE), 0);
}

static void test_promotion_fails_if_every_hole_is_too_small(void) {
    start_with_old(2 * MIB);
    Handle list = mock_root(NULL), large = mock_root(NULL);
    list_grow(list, 100, 2 * MIB - 64 * KIB);
    make_all_old();
    list_thin(*list, 8);
    run_cycle();
    for (int i = 0; i < 12; i++)
        mock_collect(EFFORT_USUAL); /* until little is expected to be promoted */
    list_push_bytes(large, 400 * KIB);
    mock_collect(EFFORT_USUAL);
    CU_ASSERT_EQUAL(mock_vm.failed_promotions, 1);
    CU_ASSERT_EQUAL(mock_vm.full_collections, 2);
    CU_ASSERT_TRUE(list_is_intact(*list) && list_is_intact(*large));
}

static void test_cycle_runs_in_a_sparse_heap_of_100_gigabytes(void) {
    start_growing_heap(32 * MIB, 100 * GIB);
    Handle tree = tree_new(16);
    make_all_old();
    mock_set(*tree, 1, NULL);
    run_cycle();
    CU_ASSERT_EQUAL(tree_count_nodes(*tree), 1 << 15);
    CU_ASSERT_EQUAL(mock_usage().used_bytes, object_bytes(*tree) << 15);
}

const CU_TestInfo cms_tests[] = {
    TEST(cycle_frees_old_garbage_and_moves_nothing),
    TEST(only_live_young_objects_keep_old_ones),
    TEST(cycle_clears_references_and_weak_roots_and_unloads_classes),
    TEST(reference_on_a_dirty_card_fires_once),
    TEST(cycles_start_at_the_initiating_occupancy),
    TEST(remark_finds_what_a_root_has_gained),
    TEST(remark_finds_what_a_scanned_object_has_gained),
    TEST(store_is_remembered_after_a_young_collection_has_cleaned_its_card),
    TEST(remark_goes_through_objects_that_are_young_or_promoted_or_born_old),
    TEST(old_instance_keeps_a_class_whose_anchor_is_young),
    TEST(reference_that_the_program_clears_is_not_queued),
    TEST(verifier_catches_a_dropped_barrier_before_remark_and_after),
    TEST(promotion_fills_holes_among_objects_whose_cards_are_being_scanned),
    TEST(cycle_that_falls_behind_gives_way_to_compaction),
    TEST(requested_full_collection_interrupts_a_cycle),
    TEST(promotion_fails_if_every_hole_is_too_small),
    TEST(cycle_runs_in_a_sparse_heap_of_100_gigabytes),
    CU_TEST_INFO_NULL,
};
