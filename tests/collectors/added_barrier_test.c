/* added_barrier_test.c: what each choice of -XX:AddBarrier records, and when one is refused. The heap is epsilon's. */
#include "kit/added_barrier.h"
#include "kit/log_queue.h"
#include "tests/collectors/suite.h"

static void test_added_card_barrier_dirties_cards_under_a_collector_that_has_none(void) {
    mock_set_text_option(&option_add_barrier, "card");
    start_heap(4 * MIB);
    Object *node = mock_new_node();
    Card *card = card_for(mock_vm.collector->barriers.card_base, mock_field(node, 0).address);
    CU_ASSERT_EQUAL(*card, CARD_CLEAN);
    mock_set(node, 0, node);
    CU_ASSERT_EQUAL(*card, CARD_DIRTY);
}

static void test_added_field_log_barrier_disarms_each_field_at_its_first_store(void) {
    mock_set_text_option(&option_add_barrier, "field-log");
    start_heap(4 * MIB);
    Object *array = mock_new_array(1000);
    uintptr_t base = mock_vm.collector->barriers.unlogged_base;
    for (size_t i = 0; i < mock_field_count(array); i++) {
        const char *address = mock_field(array, i).address;
        CU_ASSERT_TRUE(*unlogged_byte(base, address) >> unlogged_bit(address) & 1);
        mock_set(array, i, array);
        CU_ASSERT_FALSE(*unlogged_byte(base, address) >> unlogged_bit(address) & 1);
    }
    CU_ASSERT_PTR_NOT_NULL(added_barrier_install(&(Collector){.barriers = {.pre_store = PRE_STORE_SNAPSHOT}}, 0));
}

static void test_added_barrier_leaves_a_collectors_own_alone(void) {
    mock_set_text_option(&option_add_barrier, "card");
    Collector carded = {.barriers = {.post_store = POST_STORE_CARD, .card_base = 1}};
    CU_ASSERT_PTR_NULL(added_barrier_install(&carded, 0));
    CU_ASSERT_EQUAL(carded.barriers.card_base, 1);
    CU_ASSERT_PTR_NOT_NULL(added_barrier_install(&(Collector){.barriers = {.post_store = POST_STORE_CALL}}, 0));
    mock_set_text_option(&option_add_barrier, "cart");
    CU_ASSERT_PTR_NOT_NULL(added_barrier_install(&carded, 0));
}

static void test_added_region_barrier_dirties_cards_that_point_to_other_regions(void) {
    mock_set_text_option(&option_add_barrier, "region");
    start_heap(8 * MIB);
    Object *node = mock_new_node();
    Card *card = card_for(mock_vm.collector->barriers.card_base, mock_field(node, 0).address);
    mock_set(node, 0, node);
    CU_ASSERT_EQUAL(*card, CARD_CLEAN);
    churn(2 * MIB);
    mock_set(node, 0, mock_new_node());
    CU_ASSERT_EQUAL(*card, CARD_DIRTY);
}

static void test_added_snapshot_barrier_is_always_active(void) {
    mock_set_text_option(&option_add_barrier, "snapshot");
    start_heap(4 * MIB);
    Object *node = mock_new_node();
    for (size_t i = 0; i < 2 * (size_t)LOG_CAPACITY; i++)
        mock_set(node, 0, node);
    CU_ASSERT_EQUAL(mock_vm.collector->barriers.pre_store, PRE_STORE_SNAPSHOT);
    CU_ASSERT_TRUE(*mock_vm.collector->barriers.is_marking);
}

static void test_added_g1_barriers_are_the_snapshot_and_region_ones(void) {
    mock_set_text_option(&option_add_barrier, "g1");
    start_heap(4 * MIB);
    CU_ASSERT_EQUAL(mock_vm.collector->barriers.pre_store, PRE_STORE_SNAPSHOT);
    CU_ASSERT_EQUAL(mock_vm.collector->barriers.post_store, POST_STORE_REGION);
}

const CU_TestInfo added_barrier_tests[] = {
    TEST(added_card_barrier_dirties_cards_under_a_collector_that_has_none),
    TEST(added_field_log_barrier_disarms_each_field_at_its_first_store),
    TEST(added_barrier_leaves_a_collectors_own_alone),
    TEST(added_region_barrier_dirties_cards_that_point_to_other_regions),
    TEST(added_snapshot_barrier_is_always_active),
    TEST(added_g1_barriers_are_the_snapshot_and_region_ones),
    CU_TEST_INFO_NULL,
};
