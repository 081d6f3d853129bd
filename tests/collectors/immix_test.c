/* immix_test.c: where Immix puts objects, and when and how far it moves them. */
#include "kit/immix_candidates.h"
#include "kit/immix_space.h"
#include "tests/collectors/suite.h"

#define RAN_OUT "Defragmentation ran out of room"

static uintptr_t block_number(const Object *object) { return (uintptr_t)object / IMMIX_BLOCK_BYTES; }

/* A heap that was full of small objects, of which one in `period` is still live. */
static Handle start_fragmented(size_t period) {
    start_heap(8 * MIB);
    Handle list = mock_root(NULL);
    list_grow(list, 100, SIZE_MAX);
    list_thin(*list, period);
    return list;
}

/* Leaves a block in which every fourth line has a survivor, and returns the first. */
static Object *start_with_holes_of_three_lines(void) {
    start_heap(4 * MIB);
    Handle list = mock_root(NULL);
    Object *first = NULL;
    for (size_t line = 0; line < IMMIX_BLOCK_LINES; line += 4) {
        Object *survivor =
            mock_new_array((IMMIX_LINE_BYTES - ARRAY_HEADER_BYTES) >> encoding_shift(mock_vm.collector->encoding));
        mock_set(survivor, 0, *list);
        *list = survivor;
        first = first ? first : survivor;
        for (int dead = 0; dead < 3; dead++)
            mock_new_bytes(IMMIX_LINE_BYTES - ARRAY_HEADER_BYTES);
    }
    mock_collect(EFFORT_USUAL);
    return first;
}

static void test_small_objects_bump_through_holes_in_address_order(void) {
    const char *first = (char *)start_with_holes_of_three_lines();
    for (size_t line = 1; line < 40; line += line % 4 == 3 ? 2 : 1)
        CU_ASSERT_PTR_EQUAL(mock_new_bytes(IMMIX_LINE_BYTES - ARRAY_HEADER_BYTES), first + line * IMMIX_LINE_BYTES);
}

static void test_medium_object_overflows_and_skips_no_hole(void) {
    const Object *first = start_with_holes_of_three_lines();
    const Object *medium = mock_new_bytes(4 * IMMIX_LINE_BYTES);
    CU_ASSERT_NOT_EQUAL(block_number(medium), block_number(first));
    CU_ASSERT_PTR_EQUAL(mock_new_bytes(4 * IMMIX_LINE_BYTES), (char *)medium + object_bytes(medium));
    CU_ASSERT_PTR_EQUAL(mock_new_node(), (char *)first + IMMIX_LINE_BYTES);
    mock_collect(EFFORT_USUAL);
    CU_ASSERT_EQUAL(mock_tally("overflow_bytes"), IMMIX_BLOCK_BYTES);
}

static void test_medium_objects_find_holes_when_no_block_is_free(void) {
    mock_set_option(&option_immix_defragment, false);
    Handle list = start_fragmented(20);
    size_t collections = collection_count();
    CU_ASSERT_TRUE(list_grow(mock_root(NULL), 1000, 3 * MIB) >= 3 * MIB);
    CU_ASSERT_EQUAL(collection_count(), collections + 1);
    CU_ASSERT_TRUE(list_is_intact(*list));
}

static void test_dense_heap_is_marked_in_place(void) {
    start_heap(8 * MIB);
    Handle list = mock_root(NULL);
    list_grow(list, 100, 2 * MIB);
    const Object *head = *list;
    churn(32 * MIB);
    CU_ASSERT_TRUE(collection_count() > 3);
    CU_ASSERT_EQUAL(mock_tally("candidate_blocks"), 0);
    CU_ASSERT_PTR_EQUAL(*list, head);
}

static void test_blocks_with_most_holes_are_chosen_first(void) {
    Reservation reservation = reserve(MIB);
    PagePool pool = page_pool_create(&reservation, MIB);
    ImmixBlocks blocks = immix_blocks_create(&pool);
    MarkBitmap marks = mark_bitmap_create(pool.extent);
    const size_t hole_counts[] = {2, 64, 0, 8, 32, 1}, count = COUNT_OF(hole_counts);
    page_pool_resize(&pool, count * IMMIX_BLOCK_BYTES);
    for (size_t i = 0; i < count; i++) { /* each is half live, but the one with no hole */
        Range block = page_pool_take(&pool, PAGE_SMALL_OBJECTS, IMMIX_BLOCK_BYTES, IMMIX_BLOCK_BYTES);
        size_t run_bytes = hole_counts[i] ? IMMIX_BLOCK_BYTES / 2 / hole_counts[i] : IMMIX_BLOCK_BYTES;
        for (char *run = block.start; run < block.end; run += 2 * run_bytes)
            mark_bitmap_set_range(&marks, (Range){run, run + run_bytes}, EXCLUSIVE);
    }
    immix_blocks_sweep(&blocks, &marks, NO_GANG);

    /* The holes make two and a half blocks, and each candidate needs half a block and takes as much away. */
    CU_ASSERT_EQUAL(immix_choose_by_holes(&blocks, 75), 2);
    for (size_t i = 0; i < count; i++) {
        CU_ASSERT_EQUAL(blocks.table[i].hole_count, hole_counts[i]);
        CU_ASSERT_EQUAL(blocks.table[i].is_candidate, hole_counts[i] >= 32);
    }
    mark_bitmap_destroy(&marks);
    immix_blocks_destroy(&blocks);
    page_pool_destroy(&pool);
    reservation_destroy(&reservation);
}

/* marksweep_test.c shows that the same heap defeats a collector that never moves. */
static void test_defragmentation_makes_room_for_a_large_object(void) {
    Handle list = start_fragmented(2);
    CU_ASSERT_PTR_NOT_NULL(mock_new_bytes(2 * MIB));
    CU_ASSERT_TRUE(mock_tally("Defragment") > 0);
    CU_ASSERT_TRUE(list_is_intact(*list));
}

static void test_without_defragmentation_the_same_heap_runs_out(void) {
    mock_set_option(&option_immix_defragment, false);
    Handle list = start_fragmented(2);
    CU_ASSERT_PTR_NULL(mock_new_bytes(2 * MIB));
    CU_ASSERT_EQUAL(mock_tally("candidate_blocks"), 0);
    CU_ASSERT_TRUE(list_is_intact(*list));
}

static void test_large_objects_move_out_of_the_way_of_a_larger_one(void) {
    start_heap(8 * MIB);
    Handle list = mock_root(NULL);
    list_grow(list, 100 * KIB, SIZE_MAX);
    list_thin(*list, 4);
    CU_ASSERT_PTR_NOT_NULL(mock_new_bytes(4 * MIB));
    CU_ASSERT_TRUE(list_is_intact(*list));
}

static void test_objects_stay_where_they_are_when_room_runs_out(void) {
    mock_set_option(&option_immix_stress_defragment, true);
    start_heap(4 * MIB);
    Handle list = mock_root(NULL);
    list_grow(list, 100, 3 * MIB);
    size_t live_bytes = mock_verify().object_bytes;
    mock_collect(EFFORT_USUAL);
    CU_ASSERT_EQUAL(mock_tally(RAN_OUT), 1);
    CU_ASSERT_TRUE(usage_agrees_with(live_bytes) && list_is_intact(*list));
}

static void test_pinned_object_stays_until_its_last_pin_goes(void) {
    mock_set_option(&option_immix_stress_defragment, true);
    start_heap(4 * MIB);
    Object *pinned = mock_new_node(), *neighbour = mock_new_node();
    Handle root = mock_root(pinned);
    mock_set(pinned, 0, neighbour);
    immix_pin(pinned);
    immix_pin(pinned);
    for (int pins = 2; pins > 0; pins--) {
        neighbour = mock_get(pinned, 0);
        mock_collect(pins == 2 ? EFFORT_USUAL : EFFORT_FULL);
        CU_ASSERT_PTR_EQUAL_FATAL(*root, pinned);
        CU_ASSERT_PTR_NOT_EQUAL(mock_get(pinned, 0), neighbour);
        immix_unpin(pinned);
    }
    mock_collect(EFFORT_FULL);
    CU_ASSERT_PTR_NOT_EQUAL(*root, pinned);
    CU_ASSERT_EQUAL(mock_tally("pinned_objects"), 2);
}

static void test_pin_keeps_nothing_alive(void) {
    start_heap(4 * MIB);
    Handle watch = mock_weak_root(mock_new_node());
    immix_pin(*watch);
    mock_collect(EFFORT_USUAL);
    CU_ASSERT_PTR_NULL(*watch);
}

static void test_room_is_made_around_pinned_objects_or_else_refused(void) {
    Handle list = start_fragmented(4);
    Object *head = *list;
    immix_pin(head);
    CU_ASSERT_PTR_NOT_NULL(mock_new_bytes(3 * MIB));
    CU_ASSERT_PTR_EQUAL(*list, head);

    *list = NULL;
    list_grow(list, 100, SIZE_MAX);
    list_thin(*list, 4);
    for (Object *node = *list; node; node = mock_get(node, 0))
        immix_pin(node);
    CU_ASSERT_PTR_NULL(mock_new_bytes(3 * MIB));
    CU_ASSERT_TRUE(list_is_intact(*list));
}

/* Each line keeps one small survivor, so there are no holes until objects move. */
static void test_headroom_widens_to_recover_the_waste_within_lines(void) {
    start_heap(8 * MIB);
    Handle list = mock_root(NULL);
    for (size_t bytes = 0; bytes < 5 * MIB; bytes += IMMIX_LINE_BYTES) {
        Object *node = mock_new_node();
        mock_set(node, 0, *list);
        *list = node;
        mock_new_bytes(IMMIX_LINE_BYTES - object_bytes(node) - ARRAY_HEADER_BYTES);
    }
    while (collection_count() < 2)
        churn(KIB);
    CU_ASSERT_TRUE(mock_tally("candidate_blocks") > 2 * MIB / IMMIX_BLOCK_BYTES);
}

const CU_TestInfo immix_tests[] = {
    TEST(small_objects_bump_through_holes_in_address_order),
    TEST(medium_object_overflows_and_skips_no_hole),
    TEST(medium_objects_find_holes_when_no_block_is_free),
    TEST(dense_heap_is_marked_in_place),
    TEST(blocks_with_most_holes_are_chosen_first),
    TEST(defragmentation_makes_room_for_a_large_object),
    TEST(without_defragmentation_the_same_heap_runs_out),
    TEST(large_objects_move_out_of_the_way_of_a_larger_one),
    TEST(objects_stay_where_they_are_when_room_runs_out),
    TEST(headroom_widens_to_recover_the_waste_within_lines),
    TEST(room_is_made_around_pinned_objects_or_else_refused),
    CU_TEST_INFO_NULL,
};

/* With a nursery too. */
const CU_TestInfo pinning_tests[] = {
    TEST(pinned_object_stays_until_its_last_pin_goes),
    TEST(pin_keeps_nothing_alive),
    CU_TEST_INFO_NULL,
};
